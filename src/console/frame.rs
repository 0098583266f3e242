//! The lines above and below every view: where the user is, and which keys work there.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::theme;
use super::view::{Context, Hint};
use super::widgets::{self, span};
use crate::output::text::grid::elided;
use crate::output::text::secrets;
use crate::words::printable;

/// The screens that one key leads to from any other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Queues,
    Failures,
    Findings,
    History,
    Find,
}

const SECTIONS: [(char, &str, Section); 5] = [
    ('1', "Queues", Section::Queues),
    ('2', "Failures", Section::Failures),
    ('3', "Findings", Section::Findings),
    ('4', "History", Section::History),
    ('f', "Find", Section::Find),
];

impl Section {
    pub(super) fn of_key(key: char) -> Option<Self> {
        SECTIONS
            .iter()
            .find(|(its, ..)| *its == key)
            .map(|&(.., section)| section)
    }
}

/// The server is always named, on a line of its own if need be.
pub(super) fn heading(area: &mut Rect, buffer: &mut Buffer, current: Section, context: &Context) {
    let mut tabs = Line::default();
    for (key, title, section) in SECTIONS {
        if section == current {
            tabs.push_span(span(format!(" {key} {title} "), theme::badge(Color::Blue)));
        } else {
            tabs.extend([
                span(format!(" {key}"), theme::KEY),
                span(format!(" {title} "), theme::PLAIN),
            ]);
        }
    }
    let (endpoint, mut badges) = (&context.site.endpoint, Line::default());
    let profile = endpoint
        .profile
        .as_ref()
        .map(|profile| format!("profile {}", elided(&printable(&profile.name), 20)));
    for (text, colour) in [
        (profile.as_deref(), Color::Magenta),
        (
            context.read_only.as_ref().map(|_| "READ-ONLY"),
            Color::Green,
        ),
        (
            secrets::are_revealed().then_some("SECRETS SHOWN"),
            Color::Red,
        ),
    ] {
        if let Some(text) = text {
            badges.extend([
                Span::raw(" "),
                span(format!(" {text} "), theme::badge(colour)),
            ]);
        }
    }
    let room = usize::from(area.width).saturating_sub(badges.width() + 2);
    let mut server = Line::from(span(
        format!(" {}", elided(&printable(&endpoint.place()), room)),
        theme::STRONG,
    ));
    server.extend(badges.spans);
    server.push_span(" ");
    if tabs.width() + server.width() > area.width.into() {
        return widgets::top_lines(area, buffer, &[server, tabs]);
    }
    let line = widgets::take_top(area, 1);
    tabs.render(line, buffer);
    server.right_aligned().render(line, buffer);
}

/// The last of the `hints` make room for those that are `always` shown. A key that is disabled is
/// put in brackets, which shows on any terminal.
pub(super) fn keys(
    area: &mut Rect,
    buffer: &mut Buffer,
    mut hints: Vec<Hint>,
    always: &[Hint],
    context: &Context,
) {
    let is_disabled = |hint: &Hint| hint.writes && context.read_only.is_some();
    let width = |hints: &[Hint]| -> usize {
        let each = |hint: &Hint| {
            hint.key.width() + hint.does.width() + 3 + 2 * usize::from(is_disabled(hint))
        };
        hints.iter().map(each).sum()
    };
    while width(&hints) + width(always) > usize::from(area.width) + 1 && hints.pop().is_some() {}
    let mut line = Line::raw(" ");
    for hint in hints.iter().chain(always) {
        if is_disabled(hint) {
            line.push_span(Span::styled(
                format!("({} {})", hint.key, hint.does),
                theme::FAINT.crossed_out(),
            ));
        } else {
            let style = if hint.writes {
                theme::STRONG.yellow()
            } else {
                theme::KEY
            };
            line.extend([
                Span::styled(hint.key, style),
                Span::raw(format!(" {}", hint.does)),
            ]);
        }
        line.push_span("  ");
    }
    line.render(widgets::take_bottom(area, 1), buffer);
}
