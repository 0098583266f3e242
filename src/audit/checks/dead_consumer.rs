use super::{Details, Finding, GroupSnapshot, Kind, Remedy, Severity, Tools, pending_of};
use crate::store::streams::ConsumerInfo;
use crate::time;
use crate::words::counted;

/// Judged by `idle`. The server's `inactive` would call a live consumer on a quiet stream dead.
pub(super) fn check(group: &GroupSnapshot, tools: &Tools) -> Vec<Finding> {
    let silent = group
        .judged_consumers()
        .unwrap_or_default()
        .iter()
        .filter(|consumer| consumer.pending > 0 && group.is_silent(consumer));
    silent.filter_map(|consumer| finding(group, consumer, tools)).collect()
}

fn finding(group: &GroupSnapshot, consumer: &ConsumerInfo, tools: &Tools) -> Option<Finding> {
    let name = &consumer.name;
    let look = |explanation: &str| Remedy::new(pending_of(group, Some(name)), explanation);
    let remedy = match group.pel.holdings.get(name) {
        // All that it holds is waiting out a back-off, after which `enforce` redelivers it.
        None if group.thresholds.backoff.is_some() => return None,
        Some(holding) if holding.movable.total > 0 => tools.rescue(group, &[name]),
        Some(holding) if holding.poison > 0 => {
            Some(look("What it holds is poison; set that aside.").with_shell(tools.repair_poison(group)))
        }
        Some(_) => {
            Some(look("What it holds no longer exists; ack that.").with_shell(tools.repair_orphans(group)))
        }
        None => None,
    };
    let remedy = remedy
        .unwrap_or_else(|| look("No write is safe yet: start a consumer for this group, then audit again."));
    let caveat = match consumer.polls_count {
        true => "One that is blocked with BLOCK 0 looks the same.",
        false => {
            "On this server that proves only no progress: a live consumer with nothing to read looks the same."
        }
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
        ..Finding::new(Kind::DeadConsumer, Severity::Warning, message).with(Details::Figures(figures), remedy)
    })
}
