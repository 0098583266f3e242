use super::*;

const FILE: &str = r#"
[plans.p]
ack_timeout = "1m"
redeliver = true
max_delivery_attempts = 9
dead_letter = "dead"
dlq_warn = 3
dlq_critical = 30
[dead_letters.dead]
dlq_warn = 5
[queues.q]
plan = "p"
redelivery_delay = "1s"
groups.slow = { ack_timeout = "1h", retry_to = "q:slow" }
[queues.stray]
dead_letter = "nowhere"
"#;

fn policy() -> Policy {
    Policy::parse("redlq.toml".as_ref(), FILE).unwrap()
}

#[test]
fn a_group_wins_over_its_queue_and_a_retry_stream_takes_its_groups_settings() {
    let due = |key: &str, group: &str| {
        policy()
            .group(&key.into(), &group.into())
            .unwrap()
            .delivery
            .due_after(1)
    };
    assert_eq!(due("q", "any"), Some(61_000));
    assert_eq!(due("q", "slow"), Some(3_601_000));
    assert_eq!(due("q:slow", "any"), Some(3_601_000));
}

#[test]
fn thresholds_come_from_the_request_then_the_dlq_then_its_queue() {
    let own = policy().thresholds(&"dead".into(), &Overrides::default());
    assert_eq!((own.dlq.warn, own.dlq.critical, own.poison), (5, 30, 9));
    let asked = Overrides {
        dlq: [Some(7), None],
        ..Overrides::default()
    };
    assert_eq!(policy().thresholds(&"dead".into(), &asked).dlq.warn, 7);
}

#[test]
fn an_undeclared_target_breaks_its_own_queue_only() {
    assert!(policy().queues[&"q".into()].broken.is_empty());
    assert!(matches!(
        policy().queues[&"stray".into()].broken[..],
        [Error::Policy { line: 16, .. }]
    ));
}
