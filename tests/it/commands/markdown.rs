//! `-o markdown` holds nothing private, and whatever came from Redis renders as text.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::support::{Server, words};

const PRIVATE: [&str; 11] = [
    "ada.king@shop.example",
    "jürgen@müller.example",
    "4242 4242 4242 4242",
    "4000056655665556",
    "Bearer abcdefghijKLMNOP",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhZGEifQ.sigNATURE",
    "sk_live_zyxwvutsrqponm",
    "xoxb-1234567-qrstuvWXYZAB",
    "password=opensesame",
    "redis://app:trustnoone@db.internal",
    "'Grace Hopper'",
];
/// What must not be left of those, and of the payloads and the ids.
const TRACES: [&str; 15] = [
    "ada.king",
    "shop.example",
    "rgen",
    "müller",
    "4242",
    "5556",
    "abcdefghij",
    "eyJ",
    "NATURE",
    "zyxwv",
    "qrstuv",
    "opensesame",
    "trustnoone",
    "Hopper",
    "parcel",
];
const MARKUP: &str = "**b** _i_ ~~s~~ [l](http://a.example) ![i](x) <img src=x> `c` ``` | \\| &amp; @all #1 :tada:\n\n# h\n- l \\";

/// The names of the queues are as unruly as their errors.
fn troubled() -> Server {
    let server = Server::start();
    for (n, private) in PRIVATE.into_iter().chain([MARKUP]).enumerate() {
        let queue = if private.starts_with('\'') {
            "plain"
        } else {
            private
        };
        let error = format!(
            "{} refused {private} {}",
            "x".repeat(n + 1),
            MARKUP.replace('\n', " ")
        );
        let job = json!({
            "class": queue, "queue": queue, "jid": format!("parcel-{n}"), "args": [PRIVATE, "parcel"],
            "error_class": "Refusal", "error_message": error, "retry_count": 1, "enqueued_at": 1.7e9,
        });
        server.pipeline([
            words("SADD queues").arg(queue).clone(),
            words("ZADD dead 1700000000").arg(job.to_string()).clone(),
            words("LPUSH")
                .arg(format!("queue:{queue}"))
                .arg(job.to_string())
                .clone(),
        ]);
    }
    server.cmds("SET bull:mail:id 1; LPUSH bull:mail:wait parcel-without-data");
    server
}

/// Panics unless the document is only redlq's own headings, paragraphs and tables. It returns the text of the tables.
#[track_caller]
fn rendered(markdown: &str) -> String {
    let (mut text, mut rows, mut headings) = (String::new(), 0, 0);
    for event in Parser::new_ext(markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Start(Tag::Heading { .. }) => headings += 1,
            Event::Start(Tag::TableRow) => rows += 1,
            Event::Start(Tag::Paragraph | Tag::Table(_) | Tag::TableHead | Tag::TableCell)
            | Event::End(_) => {}
            Event::Code(code) => text += &code,
            // Outside a code span, some dialect makes a link, a mention or an emoji of these.
            Event::Text(plain) => {
                assert!(
                    !plain.contains(['@', '#', '/', '`', '|', '<', '*', '&']),
                    "{plain:?} in {markdown}"
                );
                text += &plain;
            }
            other => panic!("{other:?} in {markdown}"),
        }
    }
    let lines: Vec<_> = markdown
        .lines()
        .filter(|line| line.starts_with('|'))
        .collect();
    assert_eq!((headings, rows + 2), (1, lines.len()), "{markdown}");
    assert!(
        lines
            .iter()
            .all(|line| line.matches('|').count() == lines[0].matches('|').count()),
        "{markdown}"
    );
    text
}

#[test]
fn no_report_holds_an_address_a_card_a_token_a_payload_or_an_id_and_none_holds_markup() {
    let server = troubled();
    let check = |line: &str, code: i32, expected: &[&str]| {
        let markdown = server
            .redlq(&format!("{line} -o markdown --reveal"))
            .run()
            .exits(code)
            .stdout;
        // The heading has the server's port, which may be any digits.
        let body = markdown.split_once(" UTC\n").unwrap().1;
        for trace in TRACES {
            assert!(!body.contains(trace), "{trace} in {markdown}");
        }
        let text = rendered(&markdown);
        for words in expected.iter().chain(&["<img"]) {
            assert!(text.contains(words), "no {words} in {markdown}");
        }
    };
    check("status", 0, &["MISSING JOB", "NO WORKER"]);
    check(
        "audit --match *",
        2,
        &["no-worker", "missing-job", "12 dead letters"],
    );
    check(
        "triage",
        0,
        &["12 jobs", "refused", "2023-11-14 22:13:20 UTC"],
    );
    let note = format!("{} {MARKUP}", PRIVATE[0]);
    server
        .redlq("purge dead --error refused|parcel --yes --note")
        .arg(note)
        .run()
        .exits(0);
    check("history", 0, &["purge dead", "refused"]);
}

#[test]
fn a_report_that_is_incomplete_says_so_and_one_of_payloads_is_refused() {
    let server = troubled();
    let output = server
        .redlq("triage dead -o markdown --where .payload|error")
        .run()
        .exits(0);
    assert!(
        output.stdout.contains("may be incomplete") && !output.stdout.contains("parcel"),
        "{output}"
    );
    server
        .redlq("audit gone -o markdown")
        .run()
        .exits(3)
        .prints("1 error");
    server
        .redlq("triage -o markdown --group-by .payload")
        .run()
        .exits(3)
        .complains("--group-by");
}
