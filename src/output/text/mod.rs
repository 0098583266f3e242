//! Text for a person at a terminal. It is always styled; the output stream strips what is not wanted.

pub(crate) mod audit;
pub(crate) mod baseline;
pub(crate) mod diff;
pub(crate) mod entry;
pub(crate) mod find;
pub(crate) mod grid;
pub(crate) mod history;
mod next_step;
pub(crate) mod overview;
mod page;
pub(crate) mod secrets;
mod shown;
pub(crate) mod status;
pub(crate) mod transfer;
pub(crate) mod triage;

pub(crate) use page::{Page, wrap};
pub(crate) use shown::Shown;

use crate::store::Lag;
use crate::words::number;

fn lag(lag: Option<Lag>) -> String {
    lag.map_or_else(
        || "unknown".into(),
        |lag| number(lag.count) + if lag.capped { "+" } else { "" },
    )
}
