//! The manual's commands are run on a terminal, and print what it shows.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and what follows is its output.
//! A line with only `…` stands for any number of lines. A command must exit 0, unless `$ echo $?`
//! shows another code. In an `sh` block, each line that runs redlq must not exit 3.
//!
//! Each section of a page starts with a fresh [`shop`], and every question is answered with yes.

use regex::Regex;

use super::{page, shop};
use crate::support::{Server, Terminal, wait_until};

/// What differs from one run to the next. An entry's id is a hash of bytes that hold times, and a
/// histogram's buckets are aligned to the clock.
const VARYING: [(&str, &str); 6] = [
    (r"127\.0\.0\.1:\d+", "ADDRESS"),
    (r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|\d{8}T\d{6}Z", "TIME"),
    (r"\b\d+(ms|[hms])\b( \d+(ms|[ms])\b)?", "DURATION"),
    (r"\b[0-9a-f]{12}\b", "ID"),
    ("[·▁-█]{24}", "HISTOGRAM"),
    (r"~\d+", "ESTIMATE"),
];

/// The text on one line, since where it wraps depends on what varies.
fn steady(text: &str) -> String {
    let words = text.split_whitespace().filter(|word| *word != "\\");
    let flat = words.collect::<Vec<_>>().join(" ");
    VARYING.iter().fold(flat, |text, (pattern, name)| {
        let pattern = Regex::new(pattern).unwrap();
        pattern.replace_all(&text, *name).into_owned()
    })
}

fn is_shown_as(printed: &str, shown: &str) -> bool {
    let gap = Regex::new("(?m)^…$").unwrap();
    let pieces: Vec<_> = gap
        .split(shown)
        .map(|it| regex::escape(&steady(it)))
        .collect();
    Regex::new(&format!("^{}$", pieces.join(".*")))
        .unwrap()
        .is_match(&steady(printed))
}

/// The exit code, and what is left on the screen below the line that names the server.
fn run(server: &Server, line: &str) -> (i32, String) {
    const ROWS: u16 = 200;
    const COLUMNS: u16 = 80;
    let command = server.shell(line).env("TERM", "xterm-256color");
    let (mut terminal, mut has_answered) = (Terminal::run(command, COLUMNS, ROWS), false);
    wait_until(line, || {
        shop::send_emails(server);
        if !has_answered && terminal.screen().contains("[y/N]") {
            terminal.type_in("y\n");
            has_answered = true;
        }
        terminal.has_ended()
    });
    let mut parser = vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
    parser.process(&terminal.bytes_from(0));
    let screen = Vec::from_iter(parser.screen().rows(0, COLUMNS)).join("\n");
    let (_, rest) = screen
        .split_once("(from REDLQ_URL)")
        .unwrap_or(("", &screen));
    (terminal.wait().code, rest.trim().to_owned())
}

/// What is false in a `console` block.
fn check_transcript(server: &Server, block: &str) -> Vec<String> {
    let block = format!("\n{block}");
    let steps = block.split("\n$ ").skip(1);
    let mut steps = steps
        .map(|it| it.split_once('\n').unwrap_or((it, "")))
        .peekable();
    let mut faults = Vec::new();
    while let Some((line, shown)) = steps.next() {
        let echo = steps.next_if(|(line, _)| *line == "echo $?");
        let expected = echo.map_or(0, |(_, code)| code.trim().parse().unwrap());
        let (code, printed) = run(server, line);
        if code != expected || !is_shown_as(&printed, shown) {
            faults.push(format!("`{line}` exits {code}, and prints:\n{printed}"));
        }
    }
    faults
}

/// The lines of an `sh` block that fail.
fn check_lines(server: &Server, block: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for line in block.lines().filter(|line| line.starts_with("redlq ")) {
        if let (3.., printed) = run(server, line) {
            faults.push(format!("`{line}` fails:\n{printed}"));
        }
    }
    faults
}

fn check_page(path: &str) {
    let (mut faults, mut blocks) = (Vec::new(), 0);
    for section in page(path).split("\n## ") {
        let mut server = None;
        for block in section.split("```").skip(1).step_by(2) {
            let (check, text): (fn(&Server, &str) -> Vec<String>, _) = match block.split_once('\n')
            {
                Some(("console", text)) => (check_transcript, text),
                Some(("sh", text)) => (check_lines, text),
                _ => continue,
            };
            faults.extend(check(server.get_or_insert_with(shop::staged), text));
            blocks += 1;
        }
    }
    assert!(blocks > 0, "{path} has no examples");
    assert!(faults.is_empty(), "in {path}:\n\n{}", faults.join("\n\n"));
}

#[test]
fn the_readme_is_true() {
    check_page("README.md");
}

#[test]
fn the_runbook_is_true() {
    check_page("docs/runbook.md");
}

#[test]
fn the_usage_page_is_true() {
    check_page("docs/usage.md");
}

#[test]
fn only_gaps_and_what_varies_may_differ() {
    let printed = "Plan: purge.\nPurged 500 entries\nafter 3m 2s";
    assert!(is_shown_as(printed, "…\nPurged 500 entries after 9s"));
    assert!(is_shown_as(printed, "Plan: purge.\n…\n"));
    assert!(!is_shown_as(printed, "…\nPurged 501 entries\n…\n"));
    assert!(!is_shown_as(printed, "Purged 500 entries\n…\n"));
    assert!(!is_shown_as(printed, "…\nPurged 500 entries\n"));
}
