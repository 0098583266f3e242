//! Checks masking and grouping together, on the errors in `failures.txt`.

use std::collections::{BTreeMap, BTreeSet};

use super::patterns;
use crate::select::mask::masked;
use crate::select::telling::telling_part;

const VARIANTS: usize = 40;
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const WORDS: &str = "acme|globex|initech|umbrella|hooli|stark|wayne|wonka|tyrell|cyberdyne|soylent|vandelay|dunder|pied|aperture|oscorp";
const FIRST_NAMES: &str = "Ann|Bob|Carla|Dmitri|Elif|Femi|Gus|Hana|Ivo|Jo|Kai|Lena|Zoë";
const LAST_NAMES: &str = "Smith|O'Brien|van der Berg|Müller|McKay|García López|Smith-Jones";

/// Makes the same varying parts in every run.
struct Parts {
    state: u64,
    word: &'static str,
}

impl Parts {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005);
        self.state = self.state.wrapping_add(1);
        (self.state >> 33) as usize % limit
    }

    fn one_of(&mut self, choices: &'static str) -> &'static str {
        let choices = Vec::from_iter(choices.split('|'));
        choices[self.below(choices.len())]
    }

    fn id(&mut self, alphabet: &str, length: usize) -> String {
        let letter = |_| char::from(alphabet.as_bytes()[self.below(alphabet.len())]);
        (0..length).map(letter).collect()
    }

    fn several(&mut self, kind: &str, most: usize, separator: &str) -> String {
        let count = 2 + self.below(most - 1);
        Vec::from_iter((0..count).map(|_| self.part(kind))).join(separator)
    }

    fn part(&mut self, kind: &str) -> String {
        match kind {
            "n" => self.below(99_999).to_string(),
            "digit" => self.below(10).to_string(),
            "port" => (32_768 + self.below(28_000)).to_string(),
            "ip" => format!("10.0.{}.{}", self.below(10), self.below(250)),
            "list" => self.several("n", 6, ", "),
            "hex" => self.id("0123456789abcdef", 16),
            "uuid" => format!("{:08x}-21e0-4206-85b6-7d26c48f7cb9", self.below(1 << 30)),
            "id14" => self.id(LETTERS, 14),
            "id24" => self.id(LETTERS, 24),
            "ID" => self.id(LETTERS, 16).to_uppercase(),
            "base64" => self.id(&format!("{LETTERS}+/"), 75) + "=",
            "word" => {
                self.word = self.one_of(WORDS);
                self.word.into()
            }
            "same" => self.word.into(),
            "few" => self.one_of("acme|globex|hooli|stark|wonka").into(),
            "title" => self.several("word", 5, " "),
            "login" => self.several("word", 2, "_"),
            "name" => [self.one_of(FIRST_NAMES), self.one_of(LAST_NAMES)].join(" "),
            "NAME" => self.part("name").to_uppercase(),
            "kanji" => [self.one_of("田|佐|鈴|高|山"), self.one_of("中|藤|木|橋")].concat(),
            "flag" => self.one_of("true|false").into(),
            "note" => self.one_of("nil|\"a > b\"|\"gift\"").into(),
            "place" => self.one_of("AMS|FRA|LHR").into(),
            "day" => self.one_of("3 March 2026|17 Dec 2026|June 5, 2027").into(),
            _ => panic!("no part is called {kind}"),
        }
    }

    fn fill(&mut self, template: &str) -> String {
        let mut error = String::new();
        for (at, piece) in template.split('%').enumerate() {
            error += &match at % 2 {
                0 => piece.replace("\\n", "\n"),
                _ => self.part(piece),
            };
        }
        error
    }
}

fn templates() -> Vec<String> {
    let mut templates = Vec::new();
    for line in include_str!("failures.txt").lines() {
        if let Some((before, rest)) = line.split_once("[[")
            && let Some((choices, after)) = rest.split_once("]]")
            && !line.starts_with('#')
        {
            let choices = choices.split('|');
            templates.extend(choices.map(|choice| [before, choice, after].concat()));
        } else if !line.is_empty() && !line.starts_with('#') {
            templates.push(line.into());
        }
    }
    templates
}

#[test]
fn each_failure_is_one_group_and_no_two_share_one() {
    let (templates, mut parts) = (templates(), Parts { state: 1, word: "" });
    let mut failures = Vec::new();
    for template in &templates {
        for _ in 0..VARIANTS {
            failures.push((template, masked(&telling_part(&parts.fill(template)))));
        }
    }
    let different = BTreeSet::from_iter(failures.iter().map(|(_, error)| error.clone()));
    let different = Vec::from_iter(different);
    let patterns = BTreeMap::from_iter(different.iter().zip(patterns(&different)));

    let mut joined: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let mut split = joined.clone();
    for (template, error) in &failures {
        let pattern = &patterns[error];
        joined.entry(pattern).or_default().insert(*template);
        split.entry(*template).or_default().insert(pattern);
    }
    joined.retain(|_, templates| templates.len() > 1);
    split.retain(|_, patterns| patterns.len() > 1);
    assert!(
        joined.is_empty() && split.is_empty(),
        "of {} failures, {} are joined and {} are split: {joined:#?} {split:#?}",
        templates.len(),
        joined.values().flatten().count(),
        split.len(),
    );
}
