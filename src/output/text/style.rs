//! The styles of text. They are `ratatui`'s, so that the console can draw a page as it is.

use owo_colors::OwoColorize;
pub(crate) use ratatui::style::Style;
use ratatui::style::{Color, Modifier};

use crate::model::Severity;

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const DIM: Style = PLAIN.dim();
pub(crate) const STRONG: Style = PLAIN.bold();
pub(crate) const CAUTION: Style = STRONG.yellow();
pub(crate) const ALERT: Style = STRONG.red();

pub(crate) const fn of_severity(severity: Severity) -> Style {
    match severity {
        Severity::Critical => ALERT,
        Severity::Warning => CAUTION,
        Severity::Info => PLAIN.blue(),
    }
}

/// The text between the escape sequences that give it this style on a terminal.
pub(crate) fn escaped(text: &str, style: Style) -> String {
    let plain = owo_colors::Style::new();
    let mut ansi = match style.fg {
        Some(Color::Red) => plain.red(),
        Some(Color::Green) => plain.green(),
        Some(Color::Yellow) => plain.yellow(),
        Some(Color::Blue) => plain.blue(),
        Some(Color::Cyan) => plain.cyan(),
        _ => plain,
    };
    if style.add_modifier.contains(Modifier::BOLD) {
        ansi = ansi.bold();
    }
    if style.add_modifier.contains(Modifier::DIM) {
        ansi = ansi.dimmed();
    }
    text.style(ansi).to_string()
}
