//! The keys.

use owo_colors::Style;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use crate::console::view::{Context, Hint, Step, View, hint};
use crate::console::widgets::Scroll;

/// A line that is not indented is a heading. In the others, the keys have a column of their own.
const KEYS: &str = "\
Everywhere
  ↑ ↓ j k  Move. PgUp, PgDn, g and G move further.
  Enter    Open what is selected.
  Esc      Go back, cancel a plan, or stop a run after its batch.
  /        Filter a list, by text or by a jq condition like .attempts > 3.
  s        Scan again. A large DLQ is never scanned again unasked.
  q        Quit, and print the command lines of what was done.
Queues
  f        Show the audit's findings. There, r runs a finding's repair.
  o        Show the queue's policy, and change its DLQs.
Causes and entries
  Space    Mark. An action takes what is marked, or else the whole cause.
  r        Re-drive: send them back to their queue.
  p        Purge: delete them, after saving them to an archive file.
  x        Export: copy them to an archive file.
  e        Edit one entry's payload in $EDITOR, and re-drive it.
Plans
  y        Go ahead. Nothing is written before that.
  c w t    Set a redrive's canary, how long it is watched, or a rate.
  d a      Choose a redrive's destination, or allow what it would skip.";

#[derive(Default)]
pub(in crate::console) struct Help {
    scroll: Scroll,
}

impl View for Help {
    fn title(&self) -> String {
        "Help".into()
    }

    fn hints(&self) -> Vec<Hint> {
        vec![hint("Esc", "back")]
    }

    fn press(&mut self, key: KeyCode, _: &mut Context) -> Step {
        self.scroll.press(key);
        match key {
            KeyCode::Esc | KeyCode::Enter => Step::Back,
            _ => Step::Stay,
        }
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, context: &Context) {
        self.scroll.draw(area, buffer, |page| {
            if let Some(why) = &context.read_only {
                page.caution(format!("Writing is disabled, because {why}."));
            }
            for line in KEYS.lines() {
                match line.strip_prefix("  ").and_then(|row| row.split_once("  ")) {
                    Some((keys, text)) => {
                        let style = Style::new().cyan().bold();
                        page.headed(2, &format!("{keys:9}"), style, text.trim_start());
                    }
                    None => page.aside(line),
                }
            }
        });
    }
}
