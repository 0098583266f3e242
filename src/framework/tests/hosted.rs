//! Celery, Laravel and Horizon, whose dead jobs are not kept beside their queues.

use super::*;
use crate::model::{Part, Purpose, State};

fn capture(framework: &str, case: &str) -> Value {
    let mut all = captures(framework).into_iter();
    all.find(|capture| text(&capture["case"]).ends_with(case))
        .unwrap()
}

/// The first item of a captured key.
fn first_of<'a>(capture: &'a Value, key: &Name) -> &'a Value {
    let mut keys = items(&capture["keys"]).iter();
    let found = keys.find(|each| *key == text(&each["key"]).into());
    &found.unwrap()["value"][0]
}

/// How the first of the queue's keys that holds this state is read.
fn context_of(framework: &str, id: QueueId, state: State) -> Context {
    let queue = Queue::of_jobs(named(framework).unwrap(), &id);
    let location = queue.locations.iter().find(|it| it.holds(state));
    Context::of_location(&queue, location.unwrap())
}

/// Decodes the entry, and checks the result against what its producer recorded.
fn checked_letter(capture: &Value, entry: &Entry, context: &Context) -> DeadLetter {
    let letter = decode(entry, context, Detail::Full);
    let cause = Causes::default().of(&letter);
    let shown = json!(Document::new(&context.key, entry, &letter, cause));
    for key in ["error", "exception", "type", "message_id", "source"] {
        if let Some(wanted) = capture["want"].get(key) {
            assert_eq!(&shown[key], wanted, "{key} of {}", capture["case"]);
        }
    }
    letter
}

#[test]
fn a_waiting_celery_task_decodes_in_every_encoding_and_moves_to_another_queue() {
    let context = context_of("celery", QueueId::new("", "celery"), State::Waiting);
    for case in ["json", "pickle", "compressed", "countdown"] {
        let capture = capture("celery", case);
        let entry = Entry::loose(Body::Element(bytes(first_of(&capture, &context.key))));
        let renamed = DeadLetter {
            source: Some("mail".into()),
            ..checked_letter(&capture, &entry, &context)
        };
        let sent = live::replay(Decoded::new(&entry.body, &renamed, &context)).unwrap();
        assert_eq!(commands(sent.effects), ["LPush mail"]);
    }
}

#[test]
fn a_celery_failure_decodes_from_its_result_and_stays_unless_that_is_extended() {
    let capture = capture("celery", "failure-result");
    let context = context_of("celery", QueueId::new("", "celery"), State::Dead);
    let stored = &capture["keys"][0];
    let key = text(&stored["key"]).into();
    let mut record = Part::new("record", key, Shape::Record, Purpose::Show);
    record.rows = rows(stored, Shape::Record, b"");
    let entry = Entry::loose(Body::Job(Box::new(Job {
        member: text(&capture["want"]["message_id"]).into(),
        parts: vec![record],
        ..Job::default()
    })));
    let letter = checked_letter(&capture, &entry, &context);
    let dead = Decoded::new(&entry.body, &letter, &context);
    let skip = of(&letter).moves.route(dead).unwrap_err();
    assert_eq!(skip.code(), "not-extended");
}

#[test]
fn a_delayed_laravel_job_decodes_and_is_run_now_with_a_notification() {
    let capture = capture("horizon", "beside-waiting-and-delayed");
    let id = QueueId::new("shop_database_", "orders");
    let context = context_of("laravel", id, State::Scheduled);
    let first = first_of(&capture, &context.key);
    let entry = Entry::loose(Body::Job(Box::new(Job {
        member: bytes(&first[0]),
        score: first[1].to_string(),
        parts: Vec::new(),
    })));
    let letter = decode(&entry, &context, Detail::Summary);
    assert_eq!(letter.kind.as_deref(), Some("Charge"));
    assert_eq!(letter.due_at, Some(1_798_702_257_000));

    let sent = live::replay(Decoded::new(&entry.body, &letter, &context)).unwrap();
    assert_eq!(sent.body.stored(), entry.body.stored());
    assert_eq!(
        commands(sent.effects),
        [
            "RPush shop_database_queues:orders",
            "RPush shop_database_queues:orders:notify"
        ]
    );
}

#[test]
fn a_failed_job_of_horizons_goes_back_under_a_new_id_that_the_dashboard_lists() {
    for capture in captures("horizon") {
        let (entry, context) = dead_job(named("horizon").unwrap(), &capture);
        let letter = checked_letter(&capture, &entry, &context);
        let dead = Decoded::new(&entry.body, &letter, &context);
        let sent = replay(dead, &Edits::default()).unwrap();
        let payload: Value = serde_json::from_slice(sent.body.stored()).unwrap();
        let (old, new) = (lossy(&dead.job().unwrap().member), text(&payload["id"]));
        assert_ne!(new, old);
        assert_eq!(payload["retry_of"], old);
        assert_eq!(payload["attempts"], 0);
        assert_eq!(
            commands(sent.effects),
            [
                format!("HSet shop_horizon:{new}"),
                format!("PExpire shop_horizon:{new}"),
                "ZAdd shop_horizon:recent_jobs".into(),
                "ZAdd shop_horizon:pending_jobs".into(),
                format!("HSet shop_horizon:{old}"),
            ]
        );
    }
}

#[test]
fn a_job_that_horizon_has_retried_stays() {
    let mut capture = capture("horizon", "retried-and-failed-again");
    // The retry's own failure comes first in the set, and the job that was retried second.
    for key in capture["keys"].as_array_mut().unwrap() {
        if key["key"] == "shop_horizon:failed_jobs" {
            key["value"].as_array_mut().unwrap().reverse();
        }
    }
    let (entry, context) = dead_job(named("horizon").unwrap(), &capture);
    let letter = decode(&entry, &context, Detail::Summary);
    let dead = Decoded::new(&entry.body, &letter, &context);
    let skip = replay(dead, &Edits::default()).unwrap_err();
    assert_eq!(skip.code(), "retried");
}
