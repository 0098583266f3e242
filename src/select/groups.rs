//! Joins errors that differ only where many different values stand, such as names or hosts.
//!
//! Masking sees one error at a time, and so can't tell a customer's name from the name of a missing
//! field. Many errors together can: forty different words in one place are data, and three are not.

#[cfg(test)]
mod failures;
mod tokens;

use std::collections::{BTreeSet, HashMap, HashSet};

use tokens::{ANY, Kind, Quoted, Token, names_a_class, tokens};

/// A place holds data once the weights of its different tokens add up to this.
const PROOF: usize = 20;
/// The fewest errors that can prove it.
const MANY: usize = 5;
/// The most words of a value, and of an error that is searched for ordinary words that vary.
const LONGEST_VALUE: usize = 5;
const LONGEST_ERROR: usize = 60;

/// Five hosts or full names show that a place holds data, as do ten words or twenty identifiers.
fn weight(kind: Kind) -> usize {
    match kind {
        Kind::Value => 4,
        Kind::Word | Kind::Initial | Kind::Label => 2,
        Kind::Identifier => 1,
        Kind::Code => 0,
    }
}

fn stands_out(token: &Token) -> bool {
    matches!(token.kind, Kind::Value | Kind::Label | Kind::Identifier)
}

fn any(token: Token) -> Token {
    Token {
        text: ANY,
        kind: Kind::Value,
        ..token
    }
}

/// How many of the places that are `is_fixed` have a word of the message. An exception's class is
/// none, since one class is raised for many failures.
fn fixed_words(tokens: &[Token], is_fixed: impl Fn(usize) -> bool) -> usize {
    let first_space = tokens.iter().position(|token| token.gap.contains(' '));
    let after_class = first_space.filter(|&at| tokens[at].gap.starts_with(": "));
    let is_word = |text: &str| text.contains(char::is_alphanumeric) && !names_a_class(text);
    (after_class.unwrap_or(0)..tokens.len())
        .filter(|&at| is_fixed(at) && is_word(tokens[at].text))
        .count()
}

/// A word with which all of these begin, such as `Customer`. It is no part of the names after it.
fn title<'a>(values: &HashSet<Token<'a>>) -> Option<&'a str> {
    let first_word = |token: &Token<'a>| Some(token.text.split_once(' ')?.0);
    let title = first_word(values.iter().next()?)?;
    let is_shared = values.iter().all(|token| first_word(token) == Some(title));
    (is_shared && title.starts_with(char::is_uppercase)).then_some(title)
}

/// Whether these different tokens of one place are data, in errors that share so many words.
fn are_data(values: &HashSet<Token>, shared: usize) -> bool {
    let has_title = title(values).is_some();
    let kinds = values.iter().map(|token| match token.kind {
        Kind::Value if has_title && token.text.split(' ').count() == 2 => Kind::Label,
        kind => kind,
    });
    match shared {
        0 => false,
        1 => kinds.filter(|kind| *kind == Kind::Value).count() >= 2 * MANY,
        _ => kinds.map(weight).sum::<usize>() >= PROOF,
    }
}

/// Among errors that are the same but for the tokens that `is_open`, blanks each place that has many values.
/// It leaves out errors of fewer tokens than `shortest`.
fn blank_places(
    errors: &mut [Vec<Token>],
    shortest: usize,
    is_open: impl Fn(&[Token], &Token) -> bool,
) {
    let mut families: HashMap<Vec<(&str, &str)>, Vec<usize>> = HashMap::new();
    for (index, tokens) in errors.iter().enumerate() {
        if tokens.len() < shortest {
            continue;
        }
        let mut outline = Vec::with_capacity(tokens.len());
        for token in tokens {
            let is_open = is_open(tokens, token);
            outline.push((token.gap, if is_open { ANY } else { token.text }));
        }
        families.entry(outline).or_default().push(index);
    }
    for (outline, members) in families.iter().filter(|(_, members)| members.len() >= MANY) {
        let values_at = |at: usize| members.iter().map(|&index| errors[index][at]).collect();
        let places: Vec<HashSet<Token>> = (0..outline.len()).map(values_at).collect();
        // A place with only a few different tokens stays in the pattern, and so counts as fixed.
        let shared = fixed_words(&errors[members[0]], |at| !are_data(&places[at], 2));
        for (at, values) in places.iter().enumerate().rev() {
            if !are_data(values, shared) {
                continue;
            }
            let title = title(values);
            for &index in members {
                let token = errors[index][at];
                errors[index][at] = any(token);
                if let Some(text) = title {
                    errors[index][at].gap = " ";
                    errors[index].insert(at, Token { text, ..token });
                }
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
    if error[0].kind == Kind::Code {
        return false;
    }
    let goes_on = error[1..]
        .iter()
        .take_while(|token| token.gap == " " && token.kind != Kind::Code);
    let longest = 1 + goes_on.take(LONGEST_VALUE - 1).count();
    // Several plain words in a row are a sentence, and so another failure.
    let is_value =
        |length: usize| length == 1 || error[length - 1].text.starts_with(char::is_uppercase);
    (1..=longest).any(|length| is_value(length) && fits(rest, &error[length..]))
}

/// A pattern for each of these different, masked errors. Those with the same pattern are one failure.
fn patterns(errors: &[String]) -> Vec<String> {
    let mut all = Vec::from_iter(errors.iter().map(|error| tokens(error, Quoted::Sentence)));
    blank_places(&mut all, 1, |_, token| stands_out(token));
    blank_places(&mut all, 1, |_, token| {
        stands_out(token) || token.kind == Kind::Initial
    });
    let longest = all.iter().map(Vec::len).max().unwrap_or(0);
    for place in 0..longest.min(LONGEST_ERROR) {
        // An error may name its customer twice, so a word is open wherever it is repeated.
        blank_places(&mut all, place + 1, |error, token| {
            stands_out(token) || (token.kind == Kind::Word && token.text == error[place].text)
        });
    }
    // Titles come last, so that a quoted error has already lost the names that made it look like one.
    let patterns = nearest_patterns(&all);
    let mut all = Vec::from_iter(patterns.iter().map(|error| tokens(error, Quoted::Title)));
    blank_places(&mut all, 1, |_, token| stands_out(token));
    all.iter().map(|tokens| text(tokens)).collect()
}

/// The pattern that each of these masked errors has among all of them. They may repeat.
pub(crate) fn patterns_of<'a>(
    errors: impl IntoIterator<Item = &'a String>,
) -> HashMap<String, String> {
    let different = Vec::from_iter(BTreeSet::from_iter(errors).into_iter().cloned());
    let patterns = patterns(&different);
    different.into_iter().zip(patterns).collect()
}

/// One name of an unusual form should not stand alone beside forty others, so it takes their pattern.
fn nearest_patterns(all: &[Vec<Token>]) -> Vec<String> {
    let mut sizes: HashMap<&[Token], usize> = HashMap::new();
    for tokens in all {
        if tokens.iter().any(|token| token.text == ANY) && fixed_words(tokens, |_| true) >= 2 {
            *sizes.entry(tokens).or_default() += 1;
        }
    }
    let mut common: Vec<_> = sizes
        .into_iter()
        .filter(|(tokens, size)| *size >= MANY && tokens.len() <= LONGEST_ERROR)
        .collect();
    common.sort_by_cached_key(|(tokens, size)| (std::cmp::Reverse(*size), text(tokens)));
    common.truncate(LONGEST_ERROR);
    let mut patterns = Vec::new();
    for tokens in all {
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
    fn a_class_alone_joins_nothing() {
        for class in ["RuntimeError", "Shop::Billing::Declined"] {
            let errors = (0..40).map(|n| format!("{class}: shop{n}.example.com"));
            assert_eq!(groups(errors).len(), 40);
        }
    }

    #[test]
    fn a_reason_is_not_taken_for_one_more_name() {
        let mut errors = each("could not charge: {}", &NAMES);
        errors.extend(each("could not charge: {}", &["timeout", "card_declined"]));
        assert_eq!(groups(errors).len(), 3);
    }

    #[test]
    fn any_text_is_its_own_pattern_when_it_is_alone() {
        for error in [
            "",
            "'",
            "\"é",
            "a 'b",
            "… * #",
            "it's 'x'y' z.",
            "É de",
            "`é'字かな''",
        ] {
            assert_eq!(patterns(&[error.into()]), [error]);
        }
    }
}
