//! Removes the data that an error quotes, and keeps what names the failure: a key, a column, a
//! constraint, a host, a status or a code.

use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex};

use super::fixed;

/// What stands in for a value. The masking of words then takes it for a number.
const VALUE: &str = "0000000";

const QUOTES: &str = "'\"";

/// In each pattern, the groups `before` and `after` are kept, and the rest is a value. Every match
/// holds one of the characters beside it. Compiling is slow, so it waits for a line that does.
const PATTERNS: [(&str, &str); 14] = [
    // An IPv6 address in brackets, and an id of several parts.
    ("[", r"\[[[:xdigit:]]*:[[:xdigit:]]*:[\w:.%]*\]"),
    (
        ":",
        r"\b[a-z][\w-]*:([\w-]+:)*[[:xdigit:]]{13,}\b(:[\w-]+)*|(?<before>\b(job|task|message) )[a-z][\w-]*(:[\w-]+)*:\d+\b",
    ),
    // The title of a record, before its number.
    (
        "(",
        r"(?<before>\b(of|as|named|titled) )[^():]{1,80}(?<after> \(#\d+\))",
    ),
    // The name of a data file that has spaces in it, and so starts with a capital in the middle of a sentence.
    (
        ".",
        r"(?<before>[a-z] )[A-Z][\w-]*( [\w()-]+){1,5}\.(?i:png|jpe?g|pdf|csv|txt|xlsx?|docx?|zip|mp[34]|mov)\b",
    ),
    // A statement that is appended to the error, with its values.
    (
        "([",
        r"(?<before>[(\[](Connection: \w+, )?(SQL|parameters): ).*",
    ),
    // A row's values, as databases and pydantic give them.
    (
        "(",
        r"(?<before>\)=\(|\bvalue is \(|\brow contains \().*(?<after>\))",
    ),
    ("=", r"(?<before>\binput_value=).*?(?<after>, input_type=)"),
    // Quoted text after a word that announces data.
    (
        QUOTES,
        r#"(?i)(?<before>\b(entry|value|input|string|literal|parsing|token|time data|user|username|customer|account|file|(for type|to|for enum) [\w ]{1,30}:|with base \d+:):? )b?('[^']*'|"[^"]*")"#,
    ),
    // All of a URL but its host.
    (
        "/",
        r#"(?<before>\b[a-z][a-z0-9+]*://[^/\s'"<>]+/)[^\s'"<>),]*"#,
    ),
    // Absolute paths, and relative ones that are too deep to be a word like `application/json`.
    (
        "/\\",
        r#"(?<before>^|[\s'"`(=\[])((\.{1,2}|~)?/[\w.~%-]|[A-Za-z]:\\)[^\s'"`<>():,]*"#,
    ),
    (
        "/",
        r#"(?<before>^|[\s'"`(=\[])[\w.-]+/[\w.-]+/[^\s'"`<>():,]*"#,
    ),
    // The name of a data file.
    (
        ".",
        r#"(?i)(?<before>['"])[^'":]{1,200}\.(png|jpe?g|gif|pdf|csv|txt|xlsx?|docx?|zip|mp[34])(?<after>['"])"#,
    ),
    (
        ".",
        r"(?i)[\w./-]+\.(png|jpe?g|gif|webp|heic|svg|pdf|csv|tsv|txt|xlsx?|docx?|zip|gz|tar|mp[34]|mov|wav|parquet)\b",
    ),
    (".", r"(?i)[\w./-]+\.(json|xml|ya?ml)(?<after>[^\w(]|$)"),
];

/// The members of an embedded object whose values name the failure.
const NAMING: &str = r"(?i)code|err|message|msg|type|reason|status|expected|received|path|field|detail|title|description|keyword|validation|param|property|constraint|column|cause";

static COMPILED: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];
static MEMBER: LazyLock<Regex> = LazyLock::new(|| {
    fixed(r#"(?<before>[{,]\s*["']?(?<name>[\w-]+)["']?\s*(:|=>)\s*)('[^']*'|"[^"]*")"#)
});
static LONE_FILE: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"(^|: )(?<name>[^:/]{1,200}\.[[:alpha:]]{3,4}): "));
static NAMING_MEMBER: LazyLock<Regex> = LazyLock::new(|| fixed(NAMING));

pub(super) fn without_values(line: &str) -> String {
    let mut line = line.to_owned();
    // A file's name that stands alone and is then repeated shows where it starts and ends.
    if line.contains('.')
        && let Some(found) = LONE_FILE.captures(&line)
        && let name = found["name"].to_owned()
        && line.matches(&name).count() > 1
    {
        line = line.replace(&name, VALUE);
    }
    let replacement = format!("${{before}}{VALUE}${{after}}");
    for ((signs, pattern), compiled) in PATTERNS.iter().zip(&COMPILED) {
        if signs.chars().any(|sign| line.contains(sign)) {
            let pattern = compiled.get_or_init(|| fixed(pattern));
            line = pattern.replace_all(&line, &replacement).into_owned();
        }
    }
    if !QUOTES.chars().any(|quote| line.contains(quote)) {
        return line;
    }
    let mask_member = |found: &Captures| {
        if NAMING_MEMBER.is_match(&found["name"]) {
            found[0].to_owned()
        } else {
            format!("{}{VALUE}", &found["before"])
        }
    };
    MEMBER.replace_all(&line, mask_member).into_owned()
}
