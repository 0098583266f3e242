use super::{Details, Finding, Fix, Kind, RedisCommand, Remedy, Severity};
use crate::model::Name;
use crate::store::query::OpenReservation;
use crate::store::{Helper, helper_key};
use crate::time;
use crate::words::counted;

/// Judges one of redlq's own moves across slots.
pub(in crate::ops::audit) fn check(
    key: &Name,
    open: &OpenReservation,
    age: i64,
    stale_after: i64,
) -> Option<Finding> {
    if age < stale_after {
        return None;
    }
    let message = format!(
        "A move of {} to {} was interrupted {} ago.",
        counted(open.count, "entry"),
        open.to,
        time::rough(age)
    );
    let command = RedisCommand::new("HMGET")
        .arg(helper_key(key, Helper::Reservation))
        .args(["to", "count", "at"]);
    let remedy = Remedy::new(command, "Nothing is lost.").by(Fix::FinishMove);
    Some(
        Finding::new(Kind::StrandedReservation, Severity::Warning, message)
            .on(key)
            .with(Details::figure("total", open.count), remedy),
    )
}
