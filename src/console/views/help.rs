//! The keys.

use super::text::TextView;
use crate::console::theme;
use crate::console::view::View;

pub(in crate::console) const TITLE: &str = "Help";

/// A line that is not indented is a heading. In the others, the keys have a column of their own.
const KEYS: &str = "\
Everywhere
  1 2 3 4  Go to the queues, all failures, the findings, or the history.
  f        Find a text in every job, in every queue and state.
  ↑ ↓ j k  Move. PgUp, PgDn, g and G move further.
  Enter    Open what is selected. Esc goes back, or stops a run.
  /        Filter a list, by text or by a jq condition like .attempts > 3.
  s        Scan again. A long queue is never scanned again unasked.
  v        Show or mask secrets.
  q        Quit, and print the command lines of what was done.
Queues
  ← → h l  Sort the list by another column. In a queue, change the state.
  P o      Pause or resume the queue, or show its policy.
Groups and jobs
  Space    Mark. An action takes what is marked, or else the whole group.
  r        Re-drive dead jobs, or run retrying and scheduled ones now.
  p x      Purge them into an archive file, or export a copy to one.
  m        Move waiting jobs to another queue.
  u        Undo a purge, from its result or from the history.
  e        Edit one dead job's payload in $EDITOR, and re-drive it.
  c z      Split the groups into causes. Unfold the frames of libraries.
Plans
  y        Go ahead. Nothing is written before that.
  c w t    Set a redrive's canary, how long it is watched, or a rate.
  d a      Choose a redrive's destination, or allow what a plan leaves out.
Figures
  ~ -      An estimate from a sample, and what can't be seen.
  RATE     Jobs that arrive less jobs that leave, in the last half minute.
  PROBLEM  Capitals are critical, and brackets only inform.";

pub(in crate::console) fn view() -> impl View {
    TextView::new(TITLE, |page, context| {
        if let Some(why) = &context.read_only {
            page.caution(format!("Writing is disabled, because {why}."));
        }
        for line in KEYS.lines() {
            match line.strip_prefix("  ").and_then(|row| row.split_once("  ")) {
                Some((keys, text)) => {
                    page.headed(2, &format!("{keys:9}"), theme::KEY, text.trim_start())
                }
                None => page.strong(line),
            }
        }
    })
}
