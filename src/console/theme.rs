//! What each colour means, and the shade in which it is painted.
//!
//! Red is lost or stopped work, yellow is work that is failing, green is progress, and cyan is
//! something to type. No meaning rests on colour alone.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

use crate::model::State;
pub(super) use crate::output::text::style::{ALERT, CAUTION, DIM, PLAIN, STRONG, of_severity};

pub(super) const KEY: Style = Style::new().cyan().bold();
pub(super) const FAINT: Style = Style::new().dark_gray();

/// White on this colour, for what is selected or must not be missed.
pub(super) const fn badge(background: Color) -> Style {
    Style::new().white().bg(background).bold()
}

pub(super) const fn of_state(state: State) -> Style {
    match state {
        State::Waiting => PLAIN.blue(),
        State::Active => PLAIN.cyan(),
        State::Retrying => PLAIN.yellow(),
        State::Scheduled | State::Blocked => PLAIN.magenta(),
        State::Done => PLAIN.green(),
        State::Dead => PLAIN.red(),
    }
}

/// A terminal's own yellow can't be read on white, nor its blue on black. These shades of the
/// 256-colour palette are of middle brightness, and so read on both.
fn ink(colour: Color) -> Color {
    Color::Indexed(match colour {
        Color::Red => 167,
        Color::Yellow => 136,
        Color::Green => 29,
        Color::Cyan => 31,
        Color::Blue => 33,
        Color::Magenta => 134,
        Color::DarkGray => 244,
        Color::White => 231,
        other => return other,
    })
}

/// Darker shades, on which white can be read.
fn paper(colour: Color) -> Color {
    Color::Indexed(match colour {
        Color::Red => 160,
        Color::Yellow => 130,
        Color::Green => 29,
        Color::Cyan => 30,
        Color::Blue => 25,
        Color::Magenta => 97,
        Color::DarkGray => 241,
        other => return other,
    })
}

/// Gives a drawn screen its shades. Without colour, a background becomes reverse video.
pub(super) fn paint(buffer: &mut Buffer, has_colour: bool) {
    for cell in &mut buffer.content {
        if has_colour {
            if cell.modifier.contains(Modifier::DIM) && cell.fg == Color::Reset {
                cell.modifier.remove(Modifier::DIM);
                cell.fg = Color::DarkGray;
            }
            (cell.fg, cell.bg) = (ink(cell.fg), paper(cell.bg));
            continue;
        }
        if cell.fg == Color::DarkGray {
            cell.modifier.insert(Modifier::DIM);
        }
        if cell.bg != Color::Reset {
            cell.modifier.insert(Modifier::REVERSED);
        }
        (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
    }
}
