//! Text for a person at a terminal. It is always styled; whoever prints it may leave the styles out.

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
pub(crate) mod style;
pub(crate) mod transfer;
pub(crate) mod triage;

pub(crate) use page::{TextPage, wrap};
pub(crate) use shown::Shown;

use crate::store::Lag;
use crate::words::number;

pub(crate) const NO_QUEUE: &str =
    "No queue was found. If that is a surprise, check the server and --db.";

fn lag(lag: Option<Lag>) -> String {
    lag.map_or_else(
        || "unknown".into(),
        |lag| number(lag.count) + if lag.capped { "+" } else { "" },
    )
}
