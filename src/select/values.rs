//! Removes the data that an error quotes, and keeps what names the failure: a key, a column, a
//! constraint, a host, a status or a code.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// What stands in for a value. The masking of words then takes it for a number.
const VALUE: &str = "0000000";

/// In each pattern, the groups `before` and `after` are kept, and the rest is a value.
const PATTERNS: [&str; 10] = [
    // A statement that is appended to the error, with its values.
    r"(?<before>[(\[](Connection: \w+, )?(SQL|parameters): ).*",
    // A row's values, as databases and pydantic give them.
    r"(?<before>\)=\(|\bvalue is \(|\brow contains \().*(?<after>\))",
    r"(?<before>\binput_value=).*?(?<after>, input_type=)",
    // Quoted text after a word that announces data.
    r#"(?i)(?<before>\b(entry|value|input|string|literal|parsing|token|time data|user|username|customer|account|file|(for type|to|for enum) [\w ]{1,30}:|with base \d+:):? )b?('[^']*'|"[^"]*")"#,
    // All of a URL but its host.
    r#"(?<before>\b[a-z][a-z0-9+]*://[^/\s'"<>]+/)[^\s'"<>),]*"#,
    // Absolute paths, and relative ones that are too deep to be a word like `application/json`.
    r#"(?<before>^|[\s'"`(=\[])((\.{1,2}|~)?/[\w.~%-]|[A-Za-z]:\\)[^\s'"`<>():,]*"#,
    r#"(?<before>^|[\s'"`(=\[])[\w.-]+/[\w.-]+/[^\s'"`<>():,]*"#,
    // The name of a data file.
    r#"(?i)(?<before>['"])[^'":]{1,200}\.(png|jpe?g|gif|pdf|csv|txt|xlsx?|docx?|zip|mp[34])(?<after>['"])"#,
    r"(?i)[\w./-]+\.(png|jpe?g|gif|webp|heic|svg|pdf|csv|tsv|txt|xlsx?|docx?|zip|gz|tar|mp[34]|mov|wav|parquet)\b",
    r"(?i)[\w./-]+\.(json|xml|ya?ml)(?<after>[^\w(]|$)",
];

/// The members of an embedded object whose values name the failure.
const NAMING: &str = r"(?i)code|err|message|msg|type|reason|status|expected|received|path|field|detail|title|description|keyword|validation|param|property|constraint|column|cause";

static VALUES: LazyLock<[Regex; 10]> = LazyLock::new(|| PATTERNS.map(fixed));
static MEMBER: LazyLock<Regex> = LazyLock::new(|| {
    fixed(r#"(?<before>[{,]\s*["']?(?<name>[\w-]+)["']?\s*(:|=>)\s*)('[^']*'|"[^"]*")"#)
});
static NAMING_MEMBER: LazyLock<Regex> = LazyLock::new(|| fixed(NAMING));

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

pub(super) fn without_values(line: &str) -> String {
    let mut line = line.to_owned();
    // Compiling the patterns takes longer than most runs need them for.
    if !line.contains(['/', '\\', '.', '\'', '"', '(', '[', '=']) {
        return line;
    }
    let replacement = format!("${{before}}{VALUE}${{after}}");
    for pattern in VALUES.iter() {
        line = pattern.replace_all(&line, &replacement).into_owned();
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
