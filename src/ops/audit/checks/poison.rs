use super::{Details, Finding, Fix, GroupSnapshot, Kind, RedisCommand, Remedy, Severity};
use crate::words::counted;

/// The Redis command only reads: no single one can set an entry aside without losing it.
pub(super) fn check(group: &GroupSnapshot) -> Option<Finding> {
    let ids = &group.pel.poison;
    let first = ids.words().next()?;
    let limit = counted(group.thresholds.poison.unsigned_abs(), "time");
    let message = format!(
        "{} delivered more than {limit} and still not acked.",
        counted(ids.total, "pending entry")
    );
    let command = RedisCommand::new("XRANGE")
        .arg(&group.stream.key)
        .args([&first, &first]);
    let remedy = Remedy::new(
        command,
        "Set them aside in a dead-letter queue, from where they can be re-driven later.",
    )
    .by(Fix::QuarantinePoison);
    Some(
        Finding::new(Kind::PoisonCandidate, Severity::Critical, message)
            .with(Details::Ids(ids.clone()), remedy),
    )
}
