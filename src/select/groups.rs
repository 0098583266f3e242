//! Joins errors that differ only where many different values stand, such as names or hosts.
//!
//! Masking sees one error at a time, and so can't tell a customer's name from the name of a missing
//! field. Many errors together can: forty different words in one place are data, and three are not.

use std::collections::{HashMap, HashSet};

/// So many different values make a place one of data, if they look like values.
const MANY: usize = 5;
/// This many are needed where they look like ordinary words, or where little else is the same.
const VERY_MANY: usize = 10;
/// What stands in such a place.
const ANY: &str = "*";
/// The most words of a value, and of an error that is searched for ordinary words that vary.
const LONGEST_VALUE: usize = 5;
const LONGEST_ERROR: usize = 60;
/// Words that stand inside people's names.
const PARTICLES: [&str; 12] = [
    "van", "von", "der", "den", "de", "del", "la", "da", "di", "bin", "al", "&",
];

/// A word, a quoted text or a name, with the punctuation and the spaces that come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Token<'a> {
    gap: &'a str,
    text: &'a str,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    /// It names the failure, however many different ones there are: `503`, `ECONNRESET`, `KeyError`.
    Code,
    Word,
    /// It starts a sentence with a capital, as a name would too.
    Initial,
    Value,
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "#*_".contains(c)
}

/// The length of the word or the quoted text that `text` starts with. A host or a path is one word.
fn token_length(text: &str) -> usize {
    if let Some(quote) = text.chars().next().filter(|c| "'\"`".contains(*c)) {
        let closes = |&(at, _): &(usize, &str)| !text[at + 2..].starts_with(is_in_word);
        return text[1..]
            .match_indices(quote)
            .find(closes)
            .map_or(1, |(at, _)| at + 2);
    }
    let end = text
        .find(|c| !is_in_word(c) && !".-@/'’+".contains(c))
        .unwrap_or(text.len());
    text[..end].trim_end_matches(|c| !is_in_word(c)).len()
}

fn kind(text: &str, starts_sentence: bool) -> Kind {
    let is_quoted = text.starts_with(['\'', '"', '`']);
    let has_lower_case = text.contains(char::is_lowercase);
    let names_a_class = ["Error", "Exception"].iter().any(|end| text.ends_with(end));
    let is_shouted =
        !has_lower_case && text.len() > 1 && text.is_ascii() && !text.contains(['#', '.']);
    if !is_quoted && (names_a_class || is_shouted) {
        Kind::Code
    } else if is_quoted
        || !text
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || byte == b'\'')
    {
        Kind::Value
    } else if !text.contains(char::is_uppercase) {
        Kind::Word
    } else if starts_sentence {
        Kind::Initial
    } else {
        Kind::Value
    }
}

/// Values that follow each other, as the parts of a name do, are one token.
fn tokens(error: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at): (Vec<(usize, Token)>, _) = (Vec::new(), 0);
    while at < error.len() {
        let rest = &error[at..];
        let (gap, rest) = rest.split_at(
            rest.find(|c| is_in_word(c) || "'\"`".contains(c))
                .unwrap_or(rest.len()),
        );
        let (start, text) = (at + gap.len(), &rest[..token_length(rest)]);
        let follows_a_letter = error[..at]
            .rsplit(' ')
            .next()
            .is_some_and(|word| word.len() == 1);
        let kind = kind(
            text,
            at == 0 || (gap.contains([':', '.', '!']) && !follows_a_letter),
        );
        at = start + text.len();
        let particles = tokens
            .iter()
            .rev()
            .take_while(|(_, word)| word.gap == " " && PARTICLES.contains(&word.text))
            .count();
        let before = tokens.len().checked_sub(particles + 1);
        match before.map(|before| &mut tokens[before]) {
            Some((from, name))
                if kind == Kind::Value
                    && matches!(gap, " " | " & " | ". ")
                    && matches!(name.kind, Kind::Value | Kind::Initial)
                    && (name.kind == Kind::Value || text.starts_with(char::is_uppercase)) =>
            {
                name.text = &error[*from..at];
                tokens.truncate(tokens.len() - particles);
            }
            _ => tokens.push((start, Token { gap, text, kind })),
        }
    }
    tokens.into_iter().map(|(_, token)| token).collect()
}

fn any(token: Token) -> Token {
    Token {
        text: ANY,
        kind: Kind::Value,
        ..token
    }
}

fn constants(tokens: &[Token]) -> usize {
    tokens
        .iter()
        .filter(|token| token.text != ANY && !token.text.is_empty())
        .count()
}

/// Blanks one place of these errors. A word with which they all open a sentence there, such as
/// `Customer`, is no part of the names that follow it.
fn blank(errors: &mut [Vec<Token>], members: &[usize], at: usize) {
    let mut labels = HashSet::new();
    for &index in members {
        let token = errors[index][at];
        labels.insert(
            token
                .text
                .split_once(' ')
                .filter(|_| token.kind == Kind::Initial)
                .map(|(first, _)| first),
        );
    }
    let label = labels
        .iter()
        .next()
        .copied()
        .flatten()
        .filter(|_| labels.len() == 1);
    for &index in members {
        let token = errors[index][at];
        errors[index][at] = any(token);
        if let Some(text) = label {
            errors[index][at].gap = " ";
            errors[index].insert(at, Token { text, ..token });
        }
    }
}

/// Among errors that are the same but for the tokens that `is_open`, blanks each place that has many values.
fn blank_places(errors: &mut [Vec<Token>], is_open: impl Fn(usize, &Token) -> bool) {
    let mut families: HashMap<Vec<Token>, Vec<usize>> = HashMap::new();
    for (index, tokens) in errors.iter().enumerate() {
        let blanked = |(at, &token): (usize, _)| {
            if is_open(at, &token) {
                any(token)
            } else {
                token
            }
        };
        families
            .entry(tokens.iter().enumerate().map(blanked).collect())
            .or_default()
            .push(index);
    }
    for (outline, members) in families.iter().filter(|(_, members)| members.len() >= MANY) {
        let values_at = |at: usize| {
            HashSet::<_>::from_iter(members.iter().map(|&index| errors[index][at].text)).len()
        };
        let counts: Vec<_> = (0..outline.len()).map(values_at).collect();
        let shared = counts
            .iter()
            .zip(outline)
            .filter(|(count, token)| **count == 1 && !token.text.is_empty())
            .count();
        for (at, count) in counts.into_iter().enumerate().rev() {
            let are_values = members
                .iter()
                .all(|&index| errors[index][at].kind == Kind::Value);
            let needed = if are_values && shared >= 2 {
                MANY
            } else {
                VERY_MANY
            };
            if count >= needed && shared >= if are_values { 1 } else { 2 } {
                blank(errors, members, at);
            }
        }
    }
}

/// Whether the error is the pattern, with a few words of one phrase in each blank place.
fn fits(pattern: &[Token], error: &[Token]) -> bool {
    let Some((first, rest)) = pattern.split_first() else {
        return error.is_empty();
    };
    if error.first().is_none_or(|token| token.gap != first.gap) {
        return false;
    }
    if first.text != ANY {
        return error[0].text == first.text && fits(rest, &error[1..]);
    }
    let goes_on = error[1..]
        .iter()
        .take_while(|token| token.gap == " " && token.kind != Kind::Code);
    let longest = 1 + goes_on.take(LONGEST_VALUE - 1).count();
    // Several plain words in a row are a sentence, and so another failure.
    let is_value = |length: usize| length == 1 || error[length - 1].kind == Kind::Value;
    (1..=longest).any(|length| is_value(length) && fits(rest, &error[length..]))
}

/// A pattern for each of these different, masked errors. Those with the same pattern are one failure.
pub(crate) fn patterns(errors: &[String]) -> Vec<String> {
    let mut all: Vec<_> = errors.iter().map(|error| tokens(error)).collect();
    blank_places(&mut all, |_, token| token.kind == Kind::Value);
    blank_places(&mut all, |_, token| {
        matches!(token.kind, Kind::Value | Kind::Initial)
    });
    let longest = all
        .iter()
        .map(Vec::len)
        .max()
        .unwrap_or(0)
        .min(LONGEST_ERROR);
    for place in 0..longest {
        blank_places(&mut all, |at, token| {
            token.kind == Kind::Value || (at == place && token.kind == Kind::Word)
        });
    }
    // One name of an unusual form should not stand alone beside forty others.
    let mut sizes: HashMap<&[Token], usize> = HashMap::new();
    for tokens in all
        .iter()
        .filter(|tokens| constants(tokens) >= 2 && tokens.iter().any(|token| token.text == ANY))
    {
        *sizes.entry(tokens).or_default() += 1;
    }
    let mut common: Vec<_> = sizes
        .into_iter()
        .filter(|(tokens, size)| *size >= MANY && tokens.len() <= LONGEST_ERROR)
        .collect();
    common.sort_by_cached_key(|(tokens, size)| (std::cmp::Reverse(*size), text(tokens)));
    common.truncate(LONGEST_ERROR);
    let mut patterns = Vec::new();
    for tokens in &all {
        let fitting = common.iter().find(|(pattern, _)| fits(pattern, tokens));
        patterns.push(text(fitting.map_or(tokens, |(pattern, _)| pattern)));
    }
    patterns
}

fn text(tokens: &[Token]) -> String {
    tokens
        .iter()
        .flat_map(|token| [token.gap, token.text])
        .collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const NAMES: [&str; 14] = [
        "Ann Lee",
        "Bob",
        "María de la Cruz",
        "Jan van der Berg",
        "Li Wei",
        "Sean O'Brien",
        "Zoë Müller",
        "Acme & Sons",
        "Kim Park-Lee",
        "Ola Nordmann",
        "李娜",
        "J. Smith",
        "Tom Hale",
        "ACME",
    ];
    const WORDS: [&str; 12] = [
        "alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi", "ivan", "judy", "ken",
        "liz",
    ];

    fn groups(errors: impl IntoIterator<Item = String>) -> Vec<String> {
        Vec::from_iter(BTreeSet::from_iter(patterns(&Vec::from_iter(errors))))
    }

    fn each(template: &str, values: &[&str]) -> Vec<String> {
        values
            .iter()
            .map(|value| template.replace("{}", value))
            .collect()
    }

    #[test]
    fn a_place_with_many_names_is_blanked_whatever_form_they_have() {
        for (template, pattern) in [
            (
                "customer {} has no payment method",
                "customer * has no payment method",
            ),
            ("{} is not allowed to order", "* is not allowed to order"),
            ("Customer {} has no card", "Customer * has no card"),
            (
                "can't charge '{}': card declined",
                "can't charge *: card declined",
            ),
            (
                "no account for {} (asked by {})",
                "no account for * (asked by *)",
            ),
        ] {
            assert_eq!(groups(each(template, &NAMES)), [pattern]);
            assert_eq!(groups(each(template, &WORDS)), [pattern]);
        }
    }

    #[test]
    fn hosts_are_values_and_codes_are_not() {
        let hosts = [
            "a.example.com",
            "mail.b.org",
            "db-eu.internal",
            "x.io",
            "shop.test",
        ];
        let errors = [
            each("getaddrinfo ENOTFOUND {}", &hosts),
            each("getaddrinfo EAI_AGAIN {}", &hosts),
        ];
        assert_eq!(
            groups(errors.concat()),
            ["getaddrinfo EAI_AGAIN *", "getaddrinfo ENOTFOUND *"]
        );
        let codes = [
            "400", "401", "403", "404", "409", "410", "422", "429", "500", "502", "503",
        ];
        assert_eq!(
            groups(each("the gateway answered HTTP {}", &codes)).len(),
            codes.len()
        );
    }

    #[test]
    fn a_few_values_are_different_failures() {
        let keys = each("KeyError: '{}'", &["email", "price", "sku"]);
        assert_eq!(groups(keys.clone()), keys);
        let mut errors = each("{} refused the card: expired", &NAMES);
        errors.extend(each("{} refused the card: stolen", &NAMES));
        errors.push("the bank said that it refused the card: stolen".into());
        assert_eq!(groups(errors).len(), 3);
    }

    #[test]
    fn any_text_is_its_own_pattern_when_it_is_alone() {
        for error in ["", "'", "\"é", "a 'b", "… * #", "it's 'x'y' z.", "É de"] {
            assert_eq!(patterns(&[error.into()]), [error]);
        }
    }
}
