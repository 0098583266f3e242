//! The verdict of `triage --baseline`, which comes last.

use super::TextPage;
use super::style;
use super::triage::{headline, origin};
use crate::ops::baseline::NewCauses;
use crate::ops::triage::Summary;
use crate::words::{counted, number};

const SHOWN: usize = 5;

pub(crate) fn render(page: &mut TextPage, summary: &Summary, new: &NewCauses) {
    page.blank();
    if new.is_empty() {
        return page.strong("No new cause since the baseline.");
    }
    page.caution(format!(
        "{} since the baseline:",
        counted(new.len() as u64, "new cause")
    ));
    for cause in summary
        .causes()
        .into_iter()
        .filter(|cause| new.contains(&cause.id))
        .take(SHOWN)
    {
        let text = format!("{}  {}", number(cause.count), headline(cause));
        page.clipped(0, &format!("{}  ", cause.id), style::CAUTION, &text);
        if let Some(origin) = origin(cause) {
            page.marked("  ", style::DIM, &origin, 1);
        }
    }
    if new.len() > SHOWN {
        let more = number((new.len() - SHOWN) as u64);
        page.text(format!("… and {more} more; --json lists all"));
    }
}
