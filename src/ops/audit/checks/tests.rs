use std::rc::Rc;

use super::*;
use crate::model::{Rescue, StreamId};
use crate::ops::audit::snapshot::Pel;
use crate::policy::{Overrides, Thresholds};
use crate::store::stream::{ConsumerInfo, GroupInfo, Pending, StreamInfo};
use crate::store::{Lag, Stream};

const HOUR: i64 = 3_600_000;

fn healthy() -> GroupSnapshot {
    GroupSnapshot {
        stream: Rc::new(Stream {
            key: "orders".into(),
            info: StreamInfo::default(),
            groups: Vec::new(),
            size: crate::store::PageSize::new(&"orders".into(), 0),
        }),
        group: GroupInfo {
            name: "billing".into(),
            ..GroupInfo::default()
        },
        thresholds: Thresholds::new(&Overrides::default(), None),
        now: HOUR,
        replica: false,
        can_requeue: true,
        consumers: Some(Vec::new()),
        lag: Ok(Lag::default()),
        oldest_unread: None,
        is_partial: false,
        may_be_leaked: false,
        pel: Pel::default(),
    }
}

/// A group with one consumer, which holds an entry that has been idle for an hour.
fn holding(consumer_idle: i64, deliveries: i64) -> GroupSnapshot {
    let consumer = ConsumerInfo {
        name: "w1".into(),
        pending: 1,
        idle: consumer_idle,
        inactive: None,
        polls_count: true,
    };
    let mut group = GroupSnapshot {
        consumers: Some(vec![consumer]),
        ..healthy()
    };
    group.fold(
        Pending {
            id: StreamId { ms: 1, seq: 0 },
            owner: "w1".into(),
            idle: Some(HOUR),
            deliveries,
        },
        0,
    );
    group
}

fn found(group: &GroupSnapshot) -> Vec<(&'static str, Severity, Option<Fix>)> {
    let brief = |finding: Finding| {
        (
            finding.kind(),
            finding.severity,
            finding.remedy.unwrap().fix,
        )
    };
    of_group(group).into_iter().map(brief).collect()
}

#[test]
fn lag_is_judged_by_its_levels() {
    let lagging = |count| {
        found(&GroupSnapshot {
            lag: Ok(Lag {
                count,
                capped: false,
            }),
            ..healthy()
        })
    };
    assert_eq!(lagging(999), []);
    assert_eq!(lagging(1_000), [("group-lag", Severity::Warning, None)]);
    assert_eq!(lagging(10_000), [("group-lag", Severity::Critical, None)]);
}

#[test]
fn a_stale_entry_is_taken_only_from_an_owner_that_is_gone() {
    assert_eq!(
        found(&holding(0, 1)),
        [("stale-pending-entry", Severity::Warning, None)]
    );
    let fix = Some(Fix::Rescue {
        owners: vec!["w1".into()],
        how: Rescue::Requeue,
        idle: None,
    });
    assert_eq!(
        found(&holding(HOUR, 1)),
        [
            ("stale-pending-entry", Severity::Warning, fix.clone()),
            ("dead-consumer-candidate", Severity::Warning, fix)
        ]
    );
}

#[test]
fn a_poison_entry_is_not_also_stale() {
    assert_eq!(
        found(&holding(0, 6)),
        [(
            "poison-candidate",
            Severity::Critical,
            Some(Fix::QuarantinePoison)
        )]
    );
}

#[test]
fn delay_counts_only_ids_that_are_times_and_holds_beside_a_live_consumer() {
    const NOW: i64 = 1_798_000_000_000;
    let behind = |ms: i64| {
        let mut group = holding(0, 1);
        (group.now, group.pel) = (NOW, Pel::default());
        group.oldest_unread = Some(StreamId {
            ms: ms as u64,
            seq: 0,
        });
        found(&group)
    };
    assert_eq!(behind(NOW - HOUR / 5), []);
    assert_eq!(
        behind(NOW - HOUR / 4),
        [("queue-delay", Severity::Warning, None)]
    );
    assert_eq!(
        behind(NOW - 2 * HOUR),
        [("queue-delay", Severity::Critical, None)]
    );
    for counter in [7, NOW / 1_000, NOW * 1_000] {
        assert_eq!(behind(counter), []);
    }
}

#[test]
fn an_unread_entry_must_have_waited_before_its_group_is_abandoned() {
    let waiting = |ms| {
        found(&GroupSnapshot {
            oldest_unread: Some(StreamId { ms, seq: 0 }),
            ..healthy()
        })
    };
    assert_eq!(waiting(HOUR as u64 - 1_000), []);
    assert_eq!(waiting(1), [("abandoned-group", Severity::Warning, None)]);
}
