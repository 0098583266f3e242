//! Bars. They always start from zero, so that their heights can be compared.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Sparkline, Widget};

use super::take_bottom;
use crate::console::theme;
use crate::output::text::triage::sparkline;
use crate::words::number;

/// The tallest stops short of the row above.
const BARS: [char; 7] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇'];

/// A bar for each count, as tall as its share of the largest or of `least_top`. A count of 0 is a dot.
pub(in crate::console) fn bars(counts: &[u64], least_top: u64) -> String {
    sparkline(counts, least_top, &BARS)
}

/// Counts over time, several lines tall, with a scale and with labels under its start, its middle and its end.
pub(in crate::console) struct Chart<'a> {
    pub counts: &'a [u64],
    /// How many counts would fill the chart. Fewer are drawn at its right.
    pub slots: usize,
    /// The scale reaches at least this high.
    pub least_top: u64,
    pub style: Style,
    pub labels: [String; 3],
}

impl Widget for Chart<'_> {
    fn render(self, mut area: Rect, buffer: &mut Buffer) {
        let top = self
            .counts
            .iter()
            .copied()
            .fold(self.least_top.max(1), u64::max);
        let digits = number(top).len();
        let mut axis = take_bottom(&mut area, 1);
        let margin = digits as u16 + 2;
        if area.height < 2 || area.width <= margin {
            return;
        }
        for row in area.rows() {
            let label = match row.y {
                y if y == area.y => format!("{} ┤", number(top)),
                y if y + 1 == area.bottom() => format!("{:>digits$} ┤", 0),
                _ => format!("{:digits$} │", ""),
            };
            Line::styled(label, theme::FAINT).render(row, buffer);
        }
        for part in [&mut area, &mut axis] {
            (part.x, part.width) = (part.x + margin, part.width - margin);
        }
        let (width, slots) = (usize::from(area.width), self.slots.max(self.counts.len()));
        let mut heights = vec![0; width];
        for (&count, slot) in self.counts.iter().zip(slots - self.counts.len()..) {
            let first = slot * width / slots;
            // However small a count is, it is not drawn as none.
            let height = count
                .saturating_mul(8 * u64::from(area.height))
                .div_ceil(top);
            for column in &mut heights[first..((slot + 1) * width / slots).max(first + 1)] {
                *column = height.max(*column);
            }
        }
        let columns = Sparkline::default()
            .data(heights)
            .max(8 * u64::from(area.height));
        columns.style(self.style).render(area, buffer);
        let [start, middle, end] = self.labels;
        Line::styled(middle, theme::FAINT)
            .centered()
            .render(axis, buffer);
        Line::styled(start, theme::FAINT).render(axis, buffer);
        Line::styled(end, theme::FAINT)
            .right_aligned()
            .render(axis, buffer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_queue_that_has_lost_a_little_is_still_drawn_nearly_full() {
        assert_eq!(bars(&[18_000, 17_800, 17_657], 0), "▇▇▇");
        assert_eq!(bars(&[18_000, 9_000, 1, 0], 0), "▇▄▁·");
        assert_eq!(bars(&[3, 3], 100), "▁▁");
    }
}
