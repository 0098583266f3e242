//! What a full audit finds, the worst first.

use std::cmp::Reverse;

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::finding::{self, FindingView};
use crate::console::task::{Load, Task};
use crate::console::theme;
use crate::console::view::{Context, Hint, News, Step, View, hint, writing};
use crate::console::widgets::{self, Column, Cursor, panes, span};
use crate::model::{Finding, Name};
use crate::ops::audit::{self, AuditOptions};
use crate::output::AuditReport;
use crate::output::text::audit::{self as words, subject, verdict};

#[derive(Default)]
pub(in crate::console) struct Findings {
    /// The key whose first finding is selected at the start.
    focus: Option<Name>,
    report: Load<AuditReport>,
    findings: Vec<Finding>,
    cursor: Cursor,
}

impl Findings {
    pub(in crate::console) fn new(focus: Option<Name>) -> Self {
        Self {
            focus,
            ..Self::default()
        }
    }
}

impl View for Findings {
    fn title(&self) -> String {
        "Findings".into()
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            hint("Enter", "explain"),
            writing("r", "repair"),
            hint("s", "audit again"),
            hint("Esc", "back"),
        ]
    }

    fn is_busy(&self) -> bool {
        self.report.is_busy()
    }

    fn hear(&mut self, _: News) {
        self.report = Load::Wanted;
        self.findings.clear();
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        let start = || {
            let options = AuditOptions {
                patterns: context.patterns(),
                ..AuditOptions::default()
            };
            let flags = context.flags();
            Task::read(&context.site, move |reader, client| {
                AuditReport::new(
                    audit::audit(reader, &options, client),
                    &flags,
                    &options.thresholds,
                )
            })
        };
        if self.report.advance(start)
            && let Some(report) = self.report.done()
        {
            self.findings = report.findings().cloned().collect();
            self.findings
                .sort_by_key(|finding| Reverse(finding.severity));
            let focused = self
                .findings
                .iter()
                .position(|finding| self.focus.is_some() && finding.stream == self.focus);
            self.cursor.at = focused.unwrap_or(0);
        }
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        self.cursor.press(key, self.findings.len());
        match (key, self.findings.get(self.cursor.at)) {
            (KeyCode::Esc, _) => return Step::Back,
            (KeyCode::Enter, Some(finding)) => {
                return Step::open(FindingView::new(finding.clone()));
            }
            (KeyCode::Char('r'), Some(finding)) => {
                return finding::mend(finding, context, Step::Open);
            }
            (KeyCode::Char('s'), _) => self.hear(News::Written),
            _ => {}
        }
        Step::Stay
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, context: &Context) {
        let selected = self.findings.get(self.cursor.at);
        let preview = selected.and_then(|_| {
            panes::below(&mut area, self.findings.len() + 7).or_else(|| panes::split(&mut area))
        });
        let mut area = panes::focused(area, buffer, &context.path);
        widgets::top(&mut area, buffer, |page| {
            match &self.report {
                Load::Done(report) => {
                    page.aside(verdict(report));
                    widgets::problems(page, &report.ending, 2);
                }
                Load::Failed(why) => widgets::error(page, why),
                _ => page.aside("Auditing…"),
            }
            page.blank();
        });
        match (selected, preview) {
            (Some(finding), Some(room)) => {
                let mut room = panes::preview(room, buffer, "Finding");
                widgets::top(&mut room, buffer, |page| words::finding(page, finding));
            }
            (Some(finding), None) => {
                let mut foot = widgets::foot(&mut area, buffer, 3);
                widgets::top(&mut foot, buffer, |page| {
                    page.labelled(0, "", &finding.message, 3)
                });
            }
            (None, _) => {}
        }
        let columns = [
            Column::fixed("SEVERITY"),
            Column::fixed("FINDING"),
            Column::name("WHERE"),
            Column::prose("WHAT").spare(1),
        ];
        self.cursor
            .draw(area, buffer, &columns, &self.findings, |finding| {
                let cells = vec![
                    span(
                        finding.severity.to_string(),
                        theme::of_severity(finding.severity),
                    ),
                    span(finding.kind(), theme::PLAIN),
                    span(subject(finding), theme::STRONG),
                    span(&finding.message, theme::FAINT),
                ];
                cells.into()
            });
    }
}
