//! Reduces an error to what it shares with others of its kind.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::fixed;

const MASK: char = '#';
/// Ports from here on are given out by chance, and those below say which service was meant.
const FIRST_EPHEMERAL_PORT: u16 = 32_768;

/// What varies but is not simply a word with digits in it.
static VARYING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u)
          \b[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b                  # a UUID
        | \b[\w.+-]+@[\w-]+(\.[\w-]+)+                                            # an email address
        | \d{4}-\d\d-\d\d[T\ ]\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d:?\d\d)?      # an ISO time
        | \b(Mon|Tue|Wed|Thu|Fri|Sat|Sun),?\ (\d+\ )?[A-Z][a-z]{2}\ +\d+          # a date in words
        | \b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\ +\d+\b
        | \b(January|February|March|April|June|July|August|September|October|November|December)\ \d+\b
        | \b([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}\b                                    # IPv6 addresses
        | (\b[0-9a-f]{1,4}(:[0-9a-f]{1,4})*|\B)::[0-9a-f]{1,4}(:[0-9a-f]{1,4})*\b
        | \b[b-df-hj-np-tv-xz24-9]{8,10}-[b-df-hj-np-tv-xz24-9]{5}\b              # the end of a pod's name
        | [A-Za-z0-9+/]{32,}={1,2}\B                                              # base64
        | \btmp[a-z0-9_]{8}\b                                                     # a temporary file
    ";
    fixed(pattern)
});

/// A possible id whose alphabet has `-` and `_`, which would otherwise cut it into short words.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| fixed(r"(?-u)[\w-]{20,}"));

/// A code that its own spelling gives away: of SMTP, of Windows, or of MySQL as Python prints it.
static SPELT_CODE: LazyLock<Regex> = LazyLock::new(|| {
    fixed(
        r"(?-u)\b[245]\d\d[ -][245]\.\d{1,3}\.\d{1,3}\b|\b0x[8Cc][[:xdigit:]]{7}\b|(^|: )\([1-4]\d{3}, ",
    )
});

/// The record that Ruby prints whole when a method is missing. Only its class tells anything.
static RECEIVER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
          (?<object>\bfor\ \#<\w+(::\w+)*)(:0x|\ )("(\\.|[^"\\])*"|=>|\#<[^>]*>|[^>])*
        | (?<literal>\bfor\ )["\[{].*(?<class>:(Hash|Array|String)\b)
    "#;
    fixed(pattern)
});

/// An IPv6 address before a port.
static IPV6_HOST: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"(?-u)(\[[[:xdigit:]]*:[[:xdigit:]]*:[\w:.%]*\]|\B::1):"));

/// A number right after one of these words names the error instead of describing this instance.
const CODE_WORDS: [&str; 16] = [
    "http",
    "https",
    "status",
    "statuscode",
    "code",
    "errno",
    "error",
    "err",
    "sqlstate",
    "exit",
    "signal",
    "response",
    "returned",
    "responded",
    "ora",
    "smtp",
];

/// A three-digit number right before one of these is an HTTP status.
const STATUS_WORDS: [&str; 20] = [
    "bad",
    "unauthorized",
    "payment",
    "forbidden",
    "not",
    "method",
    "request",
    "conflict",
    "gone",
    "precondition",
    "payload",
    "unsupported",
    "unprocessable",
    "too",
    "internal",
    "service",
    "gateway",
    "client",
    "server",
    "error",
];

/// A quantity is often printed in whichever of these suits its size.
const UNITS: [&str; 13] = [
    "ns", "ms", "s", "B", "KB", "kB", "MB", "GB", "TB", "KiB", "MiB", "GiB", "TiB",
];

/// The text cut into words, each with what comes before it.
fn words(text: &str) -> Vec<(&str, &str)> {
    let mut rest = text;
    let mut words = Vec::with_capacity(32);
    while !rest.is_empty() {
        let (gap, after) = rest.split_at(
            rest.find(|c: char| c.is_ascii_alphanumeric())
                .unwrap_or(rest.len()),
        );
        let (word, after) = after.split_at(
            after
                .find(|c: char| !c.is_ascii_alphanumeric())
                .unwrap_or(after.len()),
        );
        words.push((gap, word));
        rest = after;
    }
    words
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_service_port(words: &[(&str, &str)], at: usize) -> bool {
    let (gap, word) = words[at];
    let is_named = match words[..at] {
        [.., (_, a), (".", b), (".", c), (".", d)] if gap == ":" => {
            [a, b, c, d].into_iter().all(is_number)
        }
        [.., (_, "localhost")] => gap == ":",
        [.., (_, "port" | "Port")] => true,
        _ => false,
    };
    is_named
        && word
            .parse()
            .is_ok_and(|port: u16| port < FIRST_EPHEMERAL_PORT)
}

/// Whether the word is an id, or the end of one, that only its place gives away.
fn is_id_by_place(words: &[(&str, &str)], at: usize) -> bool {
    let (gap, word) = words[at];
    let before = at.checked_sub(1).map_or("", |at| words[at].1);
    let is_shouted = || word.bytes().all(|byte| byte.is_ascii_uppercase());
    match gap {
        "_" => is_prefixed_id(before, word),
        // A request's id may end in the name of the data centre that served it.
        "-" => {
            word.len() == 3
                && is_shouted()
                && before.len() >= 12
                && fixed_prefix(before) == Some("")
        }
        _ => {
            word.len() >= 12
                && ["id", "Id", "ID"].iter().any(|end| before.ends_with(end))
                && is_shouted()
        }
    }
}

/// Whether these are the two parts of an id like `cus_NffrFeUfNVxHib`. It differs from a name in
/// camel case by having a part that can't be spoken.
fn is_prefixed_id(prefix: &str, id: &str) -> bool {
    if id.len() < 14 || prefix.contains(char::is_uppercase) {
        return false;
    }
    let has_no_vowel =
        |letters: &[u8]| !letters.iter().any(|letter| b"aeiouyAEIOU".contains(letter));
    let mut parts = id.as_bytes().chunk_by(|_, next| !next.is_ascii_uppercase());
    id.contains(char::is_lowercase)
        && id.contains(char::is_uppercase)
        && parts.any(|part| has_no_vowel(part) || part.windows(5).any(has_no_vowel))
}

fn is_code(words: &[(&str, &str)], at: usize) -> bool {
    let among =
        |known: &[&str], word: &str| known.iter().any(|known| word.eq_ignore_ascii_case(known));
    let before = |back: usize| at.checked_sub(back).map_or("", |at| words[at].1);
    let ((gap, word), (next_gap, next)) =
        (words[at], words.get(at + 1).copied().unwrap_or_default());
    let part_of_more =
        matches!(next_gap, "." | ":" | "-") && next.starts_with(|c: char| c.is_ascii_digit());
    if word.len() > 5 || part_of_more || gap.contains(['/', MASK]) {
        return false;
    }
    let is_number = is_number(word);
    let is_status = is_number && word.len() == 3 && word.starts_with(['1', '2', '3', '4', '5']);
    let after_version = before(3).eq_ignore_ascii_case("http")
        || (before(2).eq_ignore_ascii_case("http") && before(1).len() == 1);
    let phrase = next.starts_with(|c: char| c.is_ascii_uppercase()) && among(&STATUS_WORDS, next);
    match before(1).to_ascii_lowercase().as_str() {
        "returned" | "responded" | "response" => is_status && (phrase || !next.ends_with('s')),
        "failed" => is_status && gap.contains(':') && !next.ends_with('s'),
        // Prisma's P2002 and TypeScript's TS2304 are codes too.
        "error" | "code" if word.starts_with(|c: char| c.is_ascii_uppercase()) => {
            !word.contains(|c: char| c.is_ascii_lowercase())
        }
        "with" if before(2) == "failed" => is_status && (phrase || !next.ends_with('s')),
        "with" => is_status && (phrase || among(&CODE_WORDS, before(2))),
        "sqlstate" => true,
        previous => {
            (is_number && among(&CODE_WORDS, previous)) || (is_status && (after_version || phrase))
        }
    }
}

/// Whether more than one character in `share` is a capital, and the case changes as often.
fn is_random(word: &str, share: usize) -> bool {
    let capitals = || word.bytes().map(|byte| byte.is_ascii_uppercase());
    let changes = capitals()
        .zip(capitals().skip(1))
        .filter(|(one, next)| one != next)
        .count();
    changes.min(capitals().filter(|&capital| capital).count()) * share > word.len()
}

/// The word with its varying part masked, as a prefix to keep. `None` if nothing in it varies.
fn fixed_prefix(word: &str) -> Option<&str> {
    if is_number(word) {
        return Some("");
    }
    let is_hex = word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let Some(first_digit) = word.find(|c: char| c.is_ascii_digit()) else {
        // A long id may happen to have no digit; words are not that random.
        let random = word.len() >= 12 && is_random(word, 3);
        return ((is_hex && word.len() >= 6 && word != "facade" && word != "decade") || random)
            .then_some("");
    };
    let (letters, rest) = word.split_at(first_digit);
    let counts_up = rest.bytes().all(|byte| byte.is_ascii_digit()) && !(is_hex && word.len() >= 4);
    let names_a_type = ["Error", "Exception"].iter().any(|end| word.ends_with(end));
    let plain = letters.len() <= 10
        && (letters.bytes().skip(1).all(|b| b.is_ascii_lowercase())
            || letters.bytes().all(|b| b.is_ascii_uppercase()));
    (!names_a_type).then_some(if counts_up && plain { letters } else { "" })
}

/// The line with ids, counts, times and addresses replaced by `#`. Status and error codes stay,
/// and so do the ports of services.
pub(super) fn masked(line: &str) -> String {
    // Few errors need these two patterns, and a plain search is much quicker than they are.
    let mut line = Cow::from(line);
    if line.contains("method ") {
        line = RECEIVER
            .replace(&line, "${object}${literal}${class}")
            .into_owned()
            .into();
    }
    if line.contains("]:") || line.contains("::1:") {
        line = IPV6_HOST.replace_all(&line, "0.0.0.0:").into_owned().into();
    }
    let line = super::values::without_values(&line);
    let (mut out, mut end) = (String::new(), 0);
    for code in SPELT_CODE.find_iter(&line) {
        out += &masked_words(&line[end..code.start()]);
        out += code.as_str();
        end = code.end();
    }
    let rest = masked_words(&line[end..]);
    if end == 0 { rest } else { out + &rest }
}

fn without_tokens(line: &str) -> String {
    let (mut out, mut end) = (String::with_capacity(line.len()), 0);
    for found in TOKEN.find_iter(line) {
        let token = found.as_str();
        let is_id = token.contains(|c: char| c.is_ascii_digit()) && is_random(token, 4);
        let parts = token.rsplit_once('_');
        if is_id || parts.is_some_and(|(prefix, id)| is_prefixed_id(prefix, id)) {
            out.extend([&line[end..found.start()], "0000000"]);
            end = found.end();
        }
    }
    out + &line[end..]
}

fn masked_words(line: &str) -> String {
    let line = VARYING.replace_all(line, "0000000");
    let line = without_tokens(&line);
    let words = words(&line);
    let mut out = String::with_capacity(line.len());
    for (at, &(gap, word)) in words.iter().enumerate() {
        let is_unit = || out.ends_with(MASK) && gap == " " && UNITS.contains(&word);
        let prefix = match fixed_prefix(word) {
            Some(_) if is_code(&words, at) || is_service_port(&words, at) => None,
            None if is_id_by_place(&words, at) => Some(""),
            prefix => prefix,
        };
        match prefix {
            // `1.5`, `1,000`, `10.0.0.1`, `12:30:00` and `1, 2, 3` are each one value.
            Some("")
                if out.ends_with(MASK)
                    && matches!(gap, "." | "," | ", " | ":" | "-" | "/" | " " | "]:") => {}
            Some(prefix) => {
                let gap = if [" -", "=-", "(-", " +", "=+"]
                    .iter()
                    .any(|sign| gap.ends_with(sign))
                {
                    &gap[..gap.len() - 1]
                } else {
                    gap
                };
                out.extend([gap, prefix]);
                out.push(MASK);
            }
            None if is_unit() => {}
            // `1 row` and `2 rows` are one.
            None if out.ends_with(MASK)
                && gap == " "
                && word.len() > 3
                && !word.ends_with("ss") =>
            {
                out.extend([gap, word.strip_suffix('s').unwrap_or(word)]);
            }
            None => out.extend([gap, word]),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_that_differ_only_in_details_are_one() {
        for (a, b) in [
            ("order 17 not found", "order 1,204 not found"),
            ("order 404 not found", "order 7 not found"),
            ("timeout after 30s", "timeout after 1.25s"),
            ("cannot allocate 512.00 MiB", "cannot allocate 2.25 GiB"),
            ("balance is -4", "balance is 12.5"),
            (
                "connect 10.0.0.1:5432 refused",
                "connect 192.168.4.20:5432 refused",
            ),
            (
                "connect [fe80::1]:80 refused",
                "connect [2001:db8::ff00:42:8329]:80 refused",
            ),
            ("no user ann@example.com", "no user bo.b+1@mail.example.org"),
            (
                "id b175ad1b-21e0-4206-85b6-7d26c48f7cb9 bad",
                "id deadbeef-aaaa-bbbb-cccc-ddddeeeeffff bad",
            ),
            (
                "charge ch_3MqLiJ2eZvKYlo2C failed",
                "charge ch_Ab9xQ77zzTop1KKa failed",
            ),
            (
                "at 2026-12-25T05:14:28.135+00:00 stale",
                "at 2027-01-02 06:00:00Z stale",
            ),
            (
                "expired Fri, 25 Dec 2026 05:14:28 GMT",
                "expired Sat, 02 Jan 2027 15:00:01 GMT",
            ),
            ("object at 0x7f3a2c", "object at 0xdeadbeef"),
            ("sha 123456 differs", "sha abc12f differs"),
            ("user42 is locked", "user7 is locked"),
            ("query returned 120 rows", "query returned 450 rows"),
            ("HTTP 500 for /orders/404", "HTTP 500 for /orders/17"),
            ("cannot open /data/in/ann.png", "cannot open C:\\in\\bo.png"),
            (r#"dup key: { n: "ann" }"#, r#"dup key: { n: "bob" }"#),
            ("open 'My Report.pdf'", "open 'tax form.pdf'"),
            ("report.pdf is empty", "minutes.docx is empty"),
            (
                "GET https://a.example/users/ann failed",
                "GET https://a.example/teams?q=x failed",
            ),
            (
                "invalid input syntax for type uuid: \"abc\"",
                "invalid input syntax for type uuid: \"not one\"",
            ),
            (
                "could not convert string to float: 'n/a'",
                "could not convert string to float: 'ten'",
            ),
            ("订单 17 不存在", "订单 2048 不存在"),
        ] {
            assert_eq!(masked(a), masked(b));
        }
    }

    #[test]
    fn errors_that_differ_in_kind_are_two() {
        for (a, b) in [
            ("HTTP 429", "HTTP 500"),
            ("HTTP/1.1 502", "HTTP/1.1 504"),
            ("upstream returned 502", "upstream returned 503"),
            ("status_code=401", "status_code=403"),
            ("502 Server Error for url", "503 Server Error for url"),
            ("[Errno 111] failed", "[Errno 110] failed"),
            ("SQLSTATE[23505]", "SQLSTATE[40P01]"),
            ("KeyError: 'sku'", "KeyError: 'price'"),
            (
                "GET https://a.example/x failed",
                "GET https://b.example/x failed",
            ),
            (
                r#"400 {"error":"invalid_grant"}"#,
                r#"400 {"error":"slow_down"}"#,
            ),
            (
                "null value in column \"email\"",
                "null value in column \"price\"",
            ),
            (
                "Key (email)=(a) already exists",
                "Key (slug)=(a) already exists",
            ),
            (
                "unsupported type application/json",
                "unsupported type text/html",
            ),
            ("No module named 'yaml'", "No module named 'attr'"),
            ("Request failed: 429", "Request failed: 500"),
            ("Prisma error P2002", "Prisma error P2025"),
            ("connect 10.0.0.1:5432", "connect 10.0.0.1:6379"),
            ("connect localhost:5432", "connect localhost:6379"),
            ("sp_GetOrderByUserId failed", "sp_GetInvoiceByUserId failed"),
            ("S3 is down", "SQS is down"),
        ] {
            assert_ne!(masked(a), masked(b));
        }
    }
}
