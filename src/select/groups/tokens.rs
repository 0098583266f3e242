//! Cuts a masked error into words and names, and judges how much each looks like data.

/// What stands in a place that has many values.
pub(super) const ANY: &str = "*";
const QUOTES: [char; 3] = ['\'', '"', '`'];
/// The most words of a title in quotes.
const LONGEST_TITLE: usize = 8;

/// Words that stand inside people's names.
const PARTICLES: &str = "van von der den de del la da di bin al &";
/// The ends of host names, beside those of two letters.
const DOMAINS: &str = "com net org dev app cloud internal local svc test example";
/// Whatever has one of these words in it tells what went wrong.
const FAILURES: &str = "error exception failed failure not no cannot bad too invalid unknown \
    missing required denied refused rejected declined forbidden unauthorized unavailable \
    unsupported expired exceeded timeout duplicate conflict";
/// What is quoted after one of these is a part of the program, and so needs a fix of its own.
const PARTS: &str = "reading setting property attribute method function variable constant class \
    module argument parameter field key column relation table constraint index";
/// What ends a phrase after one of these is the reason for the failure.
const VERDICTS: &str = "error exception failed failure code reason status type message";
/// What is quoted after one of these is somebody's name.
const OWNERS: &str = "tenant organization org company shop store team workspace project bucket";

/// A word, a quoted text or a name, with the punctuation and the spaces that come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Token<'a> {
    pub gap: &'a str,
    pub text: &'a str,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// It names the failure, however many different ones there are: `503`, `refused`, `KeyError`.
    Code,
    /// It is spelt as programs spell, though a login may be too: `rate_limit`, `ECONNRESET`.
    Identifier,
    Word,
    /// It starts a sentence with a capital, as a name would too.
    Initial,
    /// A word that quotes or a capital set apart from its sentence.
    Label,
    /// A host, or a name of several words.
    Value,
}

/// How to read a quoted text of several ordinary words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoted {
    /// As an error inside the error, word by word.
    Sentence,
    /// As one token.
    Title,
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|each| each.eq_ignore_ascii_case(word))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "#*_".contains(c)
}

pub(super) fn names_a_class(text: &str) -> bool {
    text.ends_with("Error") || text.ends_with("Exception")
}

/// Japanese and Chinese have no spaces, so a change of script is all that shows a word's end.
fn script(c: char) -> u8 {
    match c {
        '\u{3040}'..='\u{309f}' => 1,
        '\u{30a0}'..='\u{30ff}' => 2,
        '\u{3005}' | '\u{3400}'..='\u{9fff}' => 3,
        _ => 0,
    }
}

fn is_name(text: &str) -> bool {
    let is_of_a_name = |word: &str| {
        word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
            || is_among(PARTICLES, word)
    };
    text.split(' ').all(is_of_a_name)
}

fn is_host(text: &str) -> bool {
    let host = text.split('/').next().unwrap_or(text);
    let is_domain = |end: &str| (end.len() == 2 && end != "id") || is_among(DOMAINS, end);
    !host.contains(|c: char| c.is_uppercase() || c == '_' || c == ' ')
        && host.rsplit_once('.').is_some_and(|(_, end)| is_domain(end))
}

/// Whether the token is a path whose last part could be the start of a name.
fn is_open_path(token: &Token) -> bool {
    let last = token.text.rsplit_once('/').map_or("", |(_, last)| last);
    let starts_a_name = last.starts_with(char::is_uppercase) && last.contains(char::is_lowercase);
    token.kind != Kind::Code && starts_a_name && !last.ends_with('#')
}

/// The length of the token that `text` starts with, if any. A host or a path is one word.
fn token_length(text: &str, quoted: Quoted) -> Option<usize> {
    let first = text.chars().next()?;
    if is_in_word(first) {
        let ends = |c| script(c) != script(first) || !(is_in_word(c) || ".-@/'’+".contains(c));
        let word = &text[..text.find(ends).unwrap_or(text.len())];
        return Some(word.trim_end_matches(|c| !is_in_word(c)).len());
    }
    let rest = text.strip_prefix(QUOTES)?;
    // Ruby closes a backtick with an apostrophe.
    let mut ends = rest.match_indices([first, if first == '`' { '\'' } else { first }]);
    let (end, _) = ends.find(|(at, _)| !rest[at + 1..].starts_with(is_in_word))?;
    let inside = &rest[..end];
    let most_words = match quoted {
        Quoted::Title => LONGEST_TITLE,
        Quoted::Sentence => 1,
    };
    let is_one = inside.split(' ').count() <= most_words || is_name(inside);
    // Punctuation follows a quote that closes a sentence.
    let opens = !inside.starts_with([',', ':', ';', ')', ']', '}', ' ']);
    (is_one && opens).then_some(end + 2)
}

/// What a token is, judged by its spelling alone.
fn kind_by_form(text: &str) -> Kind {
    let inside = text.trim_matches(QUOTES);
    let tells_a_failure = || {
        let mut words = inside.split(|c: char| !c.is_alphabetic());
        words.any(|word| is_among(FAILURES, word))
    };
    // Hyphens and numbers make the names of things that run, such as `acme-worker-#`.
    let is_of_a_word =
        |c: char| c.is_alphabetic() || "'’-".contains(c) || (c == '#' && inside.contains('-'));
    let is_capitalized = |part: &str| !part.chars().skip(1).any(char::is_uppercase);
    if is_host(inside) || inside.contains("://") {
        Kind::Value
    } else if names_a_class(inside) || tells_a_failure() || text.parse::<u32>().is_ok() {
        Kind::Code
    } else if inside.contains(' ') && is_name(inside) {
        Kind::Value
    } else if !inside.chars().all(is_of_a_word) || !inside.split(['-', '\'']).all(is_capitalized) {
        Kind::Identifier
    } else if text != inside || text.contains(|c: char| c.is_uppercase() || c == '-') {
        Kind::Label
    } else {
        Kind::Word
    }
}

/// What a token is, given the one before it and the text after it.
fn kind(previous: &str, gap: &str, text: &str, after: &str) -> Kind {
    let form = kind_by_form(text);
    if matches!(form, Kind::Code | Kind::Value) {
        return form;
    }
    let is_quoted = text.starts_with(QUOTES);
    let previous = previous.trim_matches(QUOTES).to_ascii_lowercase();
    // `KeyError` and `error_code` announce the same as their last words.
    let follows = |list: &str| list.split(' ').any(|word| previous.ends_with(word));
    let ends_phrase = !after.starts_with(' ') || after.starts_with(" (");
    let is_verdict = ends_phrase && gap.contains([':', '=']) && follows(VERDICTS);
    let is_symbol = gap.ends_with(" :");
    let is_qualified = gap.ends_with("::") || gap.ends_with('\\') || after.starts_with('(');
    let starts_sentence =
        previous.is_empty() || (gap.contains([':', '.', '!']) && previous.len() > 1);
    if is_symbol || (is_quoted && (is_verdict || follows(PARTS))) {
        Kind::Code
    } else if is_quoted && is_among(OWNERS, &previous) {
        Kind::Value
    } else if is_qualified || (is_verdict && form == Kind::Word) {
        Kind::Identifier
    } else if form == Kind::Label && starts_sentence && text.starts_with(char::is_uppercase) {
        Kind::Initial
    } else {
        form
    }
}

/// Words with capitals that follow each other, as the parts of a name do, are one token.
pub(super) fn tokens(error: &str, quoted: Quoted) -> Vec<Token<'_>> {
    let (mut tokens, mut at): (Vec<(usize, Token)>, _) = (Vec::new(), 0);
    let mut previous = "";
    while at < error.len() {
        let rest = &error[at..];
        let token_at = |(skip, _)| Some((at + skip, token_length(&rest[skip..], quoted)?));
        let found = rest.char_indices().find_map(token_at);
        let (start, length) = found.unwrap_or((error.len(), 0));
        let (gap, text) = (&error[at..start], &error[start..start + length]);
        at = start + length;
        let kind = kind(previous, gap, text, &error[at..]);
        let token = Token { gap, text, kind };

        let is_particle = |token: &Token| token.gap == " " && is_among(PARTICLES, token.text);
        let particles = tokens
            .iter()
            .rev()
            .take_while(|(_, word)| word.kind == Kind::Word && is_particle(word))
            .count();
        let is_of_a_name =
            |token: &Token| token.kind != Kind::Code && token.text.starts_with(char::is_uppercase);
        let goes_on = matches!(gap, " " | " & ") || (gap == ". " && previous.len() == 1);
        let before = tokens.len().checked_sub(particles + 1);
        match before.map(|before| &mut tokens[before]) {
            Some((from, name)) if goes_on && is_of_a_name(name) && is_of_a_name(&token) => {
                name.text = &error[*from..at];
                name.kind = match (name.kind, kind) {
                    (Kind::Identifier, _) | (_, Kind::Identifier) => Kind::Identifier,
                    _ => Kind::Value,
                };
                tokens.truncate(tokens.len() - particles);
            }
            // Masking finds only the end of a file's name that has spaces in it.
            Some((from, path))
                if goes_on && is_open_path(path) && (is_of_a_name(&token) || text == "#") =>
            {
                path.text = &error[*from..at];
                path.kind = Kind::Value;
                tokens.truncate(tokens.len() - particles);
            }
            _ => tokens.push((start, token)),
        }
        previous = text;
    }
    tokens.into_iter().map(|(_, token)| token).collect()
}
