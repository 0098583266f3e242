//! JSON, a member to a line, with a colour for each kind of token.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::MORE_LINES;
use crate::console::theme;
use crate::console::widgets::Lines;
use crate::json;
use crate::output::text::{Shown, secrets};

/// The document may have been cut short. No more than about `most` lines are worked out.
pub(super) fn highlighted(document: &str, width: usize, most: usize) -> Lines {
    let start = &document[..document.floor_char_boundary(most.saturating_mul(width * 4))];
    // This closes a string that the cut has left open, and is dropped anywhere else.
    let indented = json::indented(&format!("{start} …\""));
    // Deep nesting can make the indented text far longer than the document.
    let shown = &indented[..indented.floor_char_boundary(most.saturating_mul(width * 4))];
    let (masked, mut lines) = (secrets::masked(shown), Vec::new());
    let mut rest = masked.lines();
    while lines.len() < most
        && let Some(line) = rest.next()
    {
        wrap(&tokens(Shown::exact(line).as_str()), width, &mut lines);
    }
    if rest.next().is_some() || start.len() < document.len() || shown.len() < indented.len() {
        lines.push(Line::styled(MORE_LINES, theme::PLAIN.yellow()));
    }
    lines
}

/// The length of the string that `text` starts with.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}

/// Masking may have left the line no longer valid, so any text must do.
fn tokens(mut rest: &str) -> Vec<(&str, Style)> {
    let is_punctuation = |c: char| " {}[],:".contains(c);
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => string_length(rest),
            _ => rest
                .find(|c| c == '"' || is_punctuation(c) != is_punctuation(first))
                .unwrap_or(rest.len()),
        };
        let token;
        (token, rest) = rest.split_at(length);
        let style = match first {
            '"' if rest.starts_with(':') => theme::PLAIN.blue(),
            _ if token.trim_matches('"') == "***" => theme::STRONG.yellow(),
            '"' => theme::PLAIN.green(),
            _ if is_punctuation(first) => theme::FAINT,
            _ => theme::PLAIN.magenta(),
        };
        tokens.push((token, style));
    }
    tokens
}

/// What does not fit goes on under the line's own start.
fn wrap(tokens: &[(&str, Style)], width: usize, lines: &mut Lines) {
    let first = tokens.first().map_or("", |(text, _)| text);
    let hang = (first.len() - first.trim_start().len() + 2).min(width / 2);
    let (mut line, mut used) = (Line::default(), 0);
    for &(text, style) in tokens {
        let mut start = 0;
        for (at, grapheme) in text.grapheme_indices(true) {
            if used + grapheme.width() > width {
                line.push_span(Span::styled(text[start..at].to_owned(), style));
                lines.push(std::mem::replace(&mut line, Line::raw(" ".repeat(hang))));
                (start, used) = (at, hang);
            }
            used += grapheme.width();
        }
        line.push_span(Span::styled(text[start..].to_owned(), style));
    }
    lines.push(line);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(document: &str, width: usize) -> Vec<String> {
        Vec::from_iter(
            highlighted(document, width, usize::MAX)
                .iter()
                .map(Line::to_string),
        )
    }

    #[test]
    fn a_name_is_told_from_a_string_that_looks_like_one() {
        let tokens = tokens(r#"  "a": "b\": 1","#);
        assert_eq!(tokens[1], (r#""a""#, theme::PLAIN.blue()));
        assert_eq!(tokens[3], (r#""b\": 1""#, theme::PLAIN.green()));
    }

    #[test]
    fn a_secret_is_masked_even_if_it_spans_lines() {
        let lines = plain(r#"{"credentials":{"user":"ann"},"n":1}"#, 40);
        assert_eq!(
            lines,
            ["{", r#"  "credentials": {***},"#, r#"  "n": 1"#, "}"]
        );
    }

    #[test]
    fn a_long_line_is_wrapped_by_its_width_on_the_screen() {
        assert_eq!(
            plain(r#"["订单订单订单"]"#, 10),
            ["[", "  \"订单订", "    单订单", "    \"", "]"]
        );
    }

    #[test]
    fn a_string_that_was_cut_short_is_still_shown() {
        assert_eq!(plain(r#"{"a":"long"#, 40), ["{", r#"  "a": "long …""#]);
        assert_eq!(plain("12", 40), ["12"]);
    }
}
