//! A stack trace, in which the application's own frames stand out from those of its libraries.

use super::MORE_LINES;
use crate::console::theme;
use crate::output::text::{TextPage, secrets};
use crate::words::counted;

/// What the path of a library, or of a language's runtime, holds.
const LIBRARIES: [&str; 16] = [
    "node_modules/",
    "node:",
    "(<anonymous>)",
    "site-packages/",
    "dist-packages/",
    "/lib/python",
    "<frozen ",
    "/gems/",
    "/lib/ruby/",
    "<internal:",
    "vendor/",
    "[internal function]",
    "/pkg/mod/",
    "/go/src/runtime/",
    "at java.",
    "at System.",
];

/// A frame, with the source that Python quotes under it.
struct Frame<'a> {
    lines: Vec<&'a str>,
    is_of_library: bool,
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn frames(trace: &str) -> Vec<Frame<'_>> {
    let mut frames: Vec<Frame> = Vec::new();
    for line in trace.lines() {
        match frames.last_mut() {
            Some(frame)
                if frame.lines[0].trim_start().starts_with("File \"")
                    && indent(line) > indent(frame.lines[0]) =>
            {
                frame.lines.push(line);
            }
            _ => {
                // An error's own message may well name a library's file, and must stay in view.
                let is_message = indent(line) == 0
                    && !line.starts_with('#')
                    && line
                        .split(' ')
                        .next()
                        .is_some_and(|word| word.ends_with(':'));
                let path = line.replace('\\', "/");
                let is_of_library = !is_message && LIBRARIES.iter().any(|sign| path.contains(sign));
                frames.push(Frame {
                    lines: vec![line],
                    is_of_library,
                });
            }
        }
    }
    frames
}

/// No more than about `most` lines are written. The frames of libraries are dimmed, and folded too
/// unless `is_unfolded`.
pub(super) fn write(page: &mut TextPage, trace: &str, is_unfolded: bool, most: usize) {
    let trace = secrets::masked(trace);
    let mut lines = Vec::new();
    for run in frames(&trace).chunk_by(|a, b| a.is_of_library == b.is_of_library) {
        let (first, is_of_library) = (run[0].lines[0], run[0].is_of_library);
        if is_of_library && run.len() > 1 && !is_unfolded {
            let count = counted(run.len() as u64, "frame");
            let fold = format!("{}… {count} of libraries", &first[..indent(first)]);
            lines.push((fold, theme::DIM));
            continue;
        }
        let style = if is_of_library {
            theme::DIM
        } else {
            theme::PLAIN
        };
        for &line in run.iter().flat_map(|frame| &frame.lines) {
            lines.push((line.to_owned(), style));
        }
    }
    for (line, style) in lines.iter().take(most) {
        page.marked("", *style, &line.replace('\t', "    "), most);
    }
    if lines.len() > most {
        page.styled(0, theme::PLAIN.yellow(), MORE_LINES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(trace: &str, is_unfolded: bool) -> String {
        let mut page = TextPage::on_screen(200, 50);
        write(&mut page, trace, is_unfolded, usize::MAX);
        page.plain()
    }

    #[test]
    fn a_run_of_library_frames_is_folded_with_the_source_that_it_quotes() {
        let trace = r#"Traceback (most recent call last):
  File "/venv/lib/python3.12/site-packages/rq/worker.py", line 1431, in perform_job
    rv = job.perform()
  File "/venv/lib/python3.12/site-packages/rq/job.py", line 1280, in perform
    self._result = self._execute()
  File "/app/tasks.py", line 9, in charge
    gateway.charge(order)
KeyError: 'email'
"#;
        let folded = shown(trace, false);
        let lines = Vec::from_iter(folded.lines());
        assert_eq!(lines[1], "  … 2 frames of libraries");
        assert_eq!(lines[2..], Vec::from_iter(trace.lines().skip(5)));
        assert_eq!(shown(trace, true), trace);
    }

    #[test]
    fn the_frames_of_each_language_are_told_apart() {
        for (line, is_of_library) in [
            (
                "    at Worker.run (/app/node_modules/bullmq/dist/worker.js:1:2)",
                true,
            ),
            (
                "    at process.tick (node:internal/process/task_queues:95:5)",
                true,
            ),
            ("    at charge (/app/src/pay.js:4:9)", false),
            (
                "/usr/local/bundle/gems/sidekiq-8.0.1/lib/sidekiq/processor.rb:220:in 'execute_job'",
                true,
            ),
            ("app/jobs/charge_job.rb:7:in 'perform'", false),
            (
                "#3 /srv/vendor/symfony/messenger/Worker.php(161): dispatch()",
                true,
            ),
            (
                r"    at run (C:\app\node_modules\bull\lib\queue.js:1:2)",
                true,
            ),
            ("Error: Cannot find module '/app/node_modules/sharp'", false),
        ] {
            assert_eq!(frames(line)[0].is_of_library, is_of_library, "{line}");
        }
    }
}
