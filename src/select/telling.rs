//! Finds the part of an error that says what went wrong.

use std::sync::LazyLock;

use regex::Regex;

use super::fixed;

const LONGEST: usize = 1_000;
/// The most words and bytes that are kept of each end of a longer line.
const HEAD: (usize, usize) = (60, 650);
const TAIL: (usize, usize) = (20, 300);
/// How many lines are read after one that only introduces them.
const MOST_LINES: usize = 40;

/// A line that leads up to the failure without naming it.
static INTRODUCTION: LazyLock<Regex> = LazyLock::new(|| {
    fixed(
        r"(?i)[:\[{(]$|\bvalidation errors? for \S+$|^[\w.]+error$|^(\w+ )?failed\.?$|\wexception$",
    )
});

/// A frame of a stack trace, after which nothing more is told.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    fixed(r#"^(at |File "|from \S+:\d|#\d+ |\S+:\d+:in |\.\.\. \d+ |Stack trace:|goroutine \d)"#)
});

/// A line of quoted source code, or a pointer to documentation.
static ASIDE: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"^(→|\d+ |\d+$|[\^~]+$|\S+:\d+:\d+$|For further information)"));

/// A first line that only says that a program failed, whose own output follows.
static PROGRAM: LazyLock<Regex> = LazyLock::new(|| {
    fixed(r"(?i)command .*failed|\bexit(ed)? (with )?(code|status)|non-zero exit|\bstderr\b")
});

/// A line of such output that tells of a failure.
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    fixed(
        r"(?i)\b(error|fatal|denied|refused|cannot|can't|unable|invalid|unknown|missing|no such|no space|not found)\b",
    )
});

/// A later line that names the failure, whatever the first one was.
static VERDICT: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"(?i)\b(error code|errno)\b\W{1,3}\w|^(cause|reason): "));

/// The text from the innermost failure on. Python puts that after the frames of its last
/// traceback, and Java and .NET after the last of their markers.
fn innermost(error: &str) -> &str {
    if let Some((_, last)) = error.rsplit_once("Traceback (most recent call last):") {
        let mut lines = last.split_inclusive('\n');
        let mut start = lines.next().map_or(0, str::len);
        for line in lines {
            if !line.starts_with(char::is_whitespace) {
                return &last[start..];
            }
            start += line.len();
        }
    }
    let mut start = 0;
    for marker in [
        "Caused by: ",
        "caused by: ",
        "Caused by:\n",
        "[cause]: ",
        "---> ",
    ] {
        let mut found = error.rmatch_indices(marker).map(|(at, _)| at);
        let starts_line = |at: &usize| {
            marker == "---> "
                || error[..*at]
                    .trim_end_matches([' ', '\t'])
                    .chars()
                    .next_back()
                    .is_none_or(|before| before == '\n')
        };
        if let Some(at) = found.find(starts_line) {
            start = start.max(at + marker.len());
        }
    }
    &error[start..]
}

/// A long line keeps its end too, where wrapped errors have their reason. It is cut by words, so
/// that the length of an id does not move the cut.
fn shortened(line: &str) -> String {
    if line.len() <= LONGEST {
        return line.to_owned();
    }
    let head = &line[..line.floor_char_boundary(HEAD.1)];
    let tail = &line[line.ceil_char_boundary(line.len() - TAIL.1)..];
    let head_end = head.match_indices(' ').nth(HEAD.0 - 1);
    let tail_start = tail.rmatch_indices(' ').nth(TAIL.0 - 1);
    let head = head_end.map_or(head, |(at, _)| &head[..at]);
    let tail = tail_start.map_or(tail, |(at, _)| &tail[at + 1..]);
    format!("{head} … {tail}")
}

/// It is one line, made of several where the first only introduces the others, or does not name the failure.
pub(super) fn telling_part(error: &str) -> String {
    let mut lines = innermost(error)
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or("");
    let mut told = shortened(first);
    let later = lines
        .take(MOST_LINES)
        .take_while(|line| !FRAME.is_match(line));
    if error.contains('\n') && INTRODUCTION.is_match(first) {
        for line in later {
            if !ASIDE.is_match(line) && told.len() < LONGEST {
                told.extend([" ", &shortened(line)]);
            }
        }
    } else if error.contains('\n') {
        let later: Vec<_> = later.collect();
        let names_it = if PROGRAM.is_match(first) {
            &COMPLAINT
        } else {
            &VERDICT
        };
        // A program that says nothing of the kind most often ends on what stopped it.
        let last = later.last().filter(|_| PROGRAM.is_match(first));
        if let Some(line) = later.iter().rfind(|line| names_it.is_match(line)).or(last) {
            told.extend([" ", &shortened(line)]);
        }
    }
    if told.len() > LONGEST {
        told = shortened(&told);
    }
    told
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_keeps_both_its_ends() {
        for filler in ["step 1: ", "é"] {
            let told = telling_part(&format!("sync: {} disk full", filler.repeat(900)));
            assert!(told.starts_with("sync: ") && told.ends_with(" disk full"));
            assert!(told.len() <= LONGEST);
        }
    }

    #[test]
    fn a_stack_trace_is_summed_up_by_its_innermost_failure() {
        for (error, told) in [
            (
                "Traceback (most recent call last):\n  File \"a.py\", line 3\n    f()\nOSError: a\n\nDuring handling:\n\nTraceback (most recent call last):\n  File \"b.py\", line 9\n    g()\nKeyError: 'sku'\n",
                "KeyError: 'sku'",
            ),
            (
                "java.lang.RuntimeException: wrapped\n\tat A.b(A.java:1)\nCaused by: java.net.ConnectException: refused\n\t... 3 more",
                "java.net.ConnectException: refused",
            ),
            (
                "\nTypeError: x is undefined\n    at run (a.js:1:2)",
                "TypeError: x is undefined",
            ),
            (
                "DbException: see inner\r\n ---> SqlException: deadlock\r\n   at A.B()",
                "SqlException: deadlock",
            ),
            (
                "Invalid `a.b()` invocation:\n\n  7 const x\n→ 8 await a.b(\nNo record\n    at f (a.js:1:2)",
                "Invalid `a.b()` invocation: No record",
            ),
        ] {
            assert_eq!(telling_part(error), told);
        }
    }
}
