use super::{Details, Finding, Fix, GroupSnapshot, Kind, Remedy, Severity, pending_of, rescue};
use crate::store::stream::{ConsumerInfo, OWN_CONSUMER};
use crate::time;
use crate::words::counted;

/// Judged by `idle`. The server's `inactive` would call a live consumer on a quiet stream dead.
pub(super) fn check(group: &GroupSnapshot, consumer: &ConsumerInfo) -> Option<Finding> {
    let is_ours = consumer.name.as_bytes() == OWN_CONSUMER
        && !group.pel.holdings.contains_key(&consumer.name);
    if is_ours || consumer.pending == 0 || !group.is_silent(consumer) {
        return None;
    }
    let name = &consumer.name;
    let look = |explanation: &str| Remedy::new(pending_of(group, Some(name)), explanation);
    let remedy = match group.pel.holdings.get(name) {
        // All that it holds is waiting out a back-off, after which `enforce` redelivers it.
        None if group.thresholds.backoff.is_some() => return None,
        Some(holding) if holding.movable.total > 0 => rescue(group, &[name]),
        Some(holding) if holding.poison > 0 => {
            Some(look("What it holds is poison; set that aside.").by(Fix::QuarantinePoison))
        }
        Some(_) => Some(look("What it holds no longer exists; ack that.").by(Fix::AckOrphans)),
        None => None,
    };
    let remedy = remedy.unwrap_or_else(|| {
        look("No write is safe yet: start a consumer for this group, then audit again.")
    });
    let caveat = if consumer.polls_count {
        "One that is blocked with BLOCK 0 looks the same."
    } else {
        "On this server that proves only no progress: a live consumer with nothing to read looks the same."
    };
    let message = format!(
        "{name} holds {} and has been idle for {}. {caveat}",
        counted(consumer.pending, "entry"),
        time::rough(consumer.idle)
    );
    let figures = vec![
        ("pending", Some(consumer.pending)),
        ("idle_ms", Some(consumer.idle.unsigned_abs())),
        ("inactive_ms", consumer.inactive.map(i64::unsigned_abs)),
    ];
    Some(Finding {
        consumer: Some(name.clone()),
        ..Finding::new(Kind::DeadConsumerCandidate, Severity::Warning, message)
            .with(Details::Figures(figures), remedy)
    })
}
