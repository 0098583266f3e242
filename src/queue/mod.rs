//! What several commands need to know of a queue. Read-only.

mod dlq;
mod lag;
mod pel;
mod stream;
mod unfinished;

pub(crate) use dlq::{Dlq, Reading, Stranded};
pub(crate) use lag::{Lag, LagQuestion, true_lags};
pub(crate) use pel::{PelWalk, PendingPage};
pub(crate) use stream::Stream;
pub(crate) use unfinished::{Claims, Unfinished};
