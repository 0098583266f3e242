//! Every framework's decoding and moves, on entries that its real workers wrote.

mod hosted;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::*;
use crate::model::{ContainerKind, Job, Locator, Name, Row, Shape, StreamId};
use crate::select::{Causes, Document};
use crate::store::Verb;

fn captures(name: &str) -> Vec<Value> {
    let path = format!("{}/tests/captures/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn bytes(base64: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(text(base64)).unwrap()
}

/// Names that are plain, each with a value in base64.
fn pairs(value: &Value) -> Vec<(Vec<u8>, Vec<u8>)> {
    items(value)
        .iter()
        .map(|pair| (text(&pair[0]).into(), bytes(&pair[1])))
        .collect()
}

/// What the server would answer for a part of the job `member`.
fn rows(key: &Value, shape: Shape, member: &[u8]) -> Vec<Row> {
    let value = &key["value"];
    let entry = |entry: &Value| {
        let fields = pairs(&entry[1]).into_iter().flat_map(<[_; 2]>::from);
        [text(&entry[0]).into()].into_iter().chain(fields).collect()
    };
    match shape {
        Shape::Hash => pairs(value)
            .into_iter()
            .map(|(name, value)| vec![name, value])
            .collect(),
        Shape::Field => pairs(value)
            .into_iter()
            .filter(|(name, _)| name == member)
            .map(|(_, value)| vec![value])
            .collect(),
        Shape::List | Shape::Set => items(value).iter().map(|item| vec![bytes(item)]).collect(),
        Shape::Stream => items(value).iter().map(entry).collect(),
        Shape::Lock | Shape::Record => vec![vec![bytes(value)]],
        Shape::Presence => vec![Vec::new()],
    }
}

/// The one dead job of a capture.
fn dead_job(framework: &Framework, capture: &Value) -> (Entry, Context) {
    let find = |name: &Name| {
        items(&capture["keys"])
            .iter()
            .find(|key| *name == text(&key["key"]).into())
    };
    let origin = Origin {
        key: text(&capture["dlq"]).into(),
        framework: Some(framework.name.into()),
        ..Origin::default()
    };
    let dlq = find(&origin.key).unwrap();
    let first = &dlq["value"][0];
    let mut entry = Entry::loose(match text(&dlq["type"]) {
        "list" => Body::Element(bytes(first)),
        "stream" => Body::Fields(pairs(&first[1])),
        _ => Body::Job(Box::new(Job {
            member: bytes(&first[0]),
            score: first[1].to_string().trim_matches('"').into(),
            parts: Vec::new(),
        })),
    });
    let context = Dlq::archived(&origin, entry.body.kind(), &Reading::default()).context;
    match &mut entry.body {
        Body::Fields(_) => {
            entry.locator = Locator::Id(StreamId::parse(text(&first[0]).as_bytes()).unwrap())
        }
        // The first parts may name further ones.
        Body::Job(job) => {
            for _ in 0..2 {
                job.parts = context.parts_of(job);
                for part in &mut job.parts {
                    part.rows = find(&part.key)
                        .map_or(Vec::new(), |key| rows(key, part.shape, &job.member));
                }
            }
        }
        Body::Element(_) => {}
    }
    (entry, context)
}

fn job_frameworks() -> impl Iterator<Item = &'static Framework> {
    // The captures of the others are laid out differently, so `hosted` tests those.
    FRAMEWORKS
        .iter()
        .copied()
        .filter(|each| each.is_for_jobs() && each.host.is_none())
}

#[test]
fn every_captured_job_decodes_to_what_its_worker_recorded() {
    for framework in job_frameworks() {
        for capture in captures(framework.name) {
            let (entry, context) = dead_job(framework, &capture);
            let letter = decode(&entry, &context, Detail::Full);
            let cause = Causes::default().of(&letter);
            let shown = json!(Document::new(&context.key, &entry, &letter, cause));
            for key in [
                "error",
                "exception",
                "type",
                "message_id",
                "source",
                "attempts",
            ] {
                assert_eq!(
                    shown[key], capture["want"][key],
                    "{key} of {framework:?} {}",
                    capture["case"]
                );
            }
            if shown["problem"].is_null() && shown["raw_b64"].is_null() {
                assert_eq!(
                    shown["payload"], capture["want"]["payload"],
                    "{framework:?} {}",
                    capture["case"]
                );
            }
        }
    }
}

/// Where the framework's first capture goes, and the commands that put it there.
fn way_back(name: &str) -> (String, Vec<String>) {
    let framework = named(name).unwrap();
    let (entry, context) = dead_job(framework, &captures(name)[0]);
    let letter = decode(&entry, &context, Detail::Summary);
    let route = framework
        .moves
        .route(Decoded::new(&entry.body, &letter, &context))
        .unwrap();
    let queue = Queue::of_jobs(framework, route.job_queue.as_ref().unwrap());
    assert_eq!(queue.locations[0].key, route.key);
    assert!(queue.dlqs().any(|dlq| dlq == context.key));
    let dead = Decoded::new(&entry.body, &letter, &context);
    let effects = replay(dead, &Edits::default()).unwrap().effects;
    (route.key.to_string(), commands(effects))
}

fn commands(effects: Vec<Effect>) -> Vec<String> {
    let mut commands = Vec::new();
    for effect in effects {
        commands.push(match effect {
            Effect::Plain {
                verb: Verb::HDel,
                key,
                args,
            } => format!("HDel {key} {}", lossy(&args[0])),
            Effect::Plain { verb, key, .. } => format!("{verb:?} {key}"),
            Effect::Chosen { .. } => "chosen".into(),
        });
    }
    commands
}

#[test]
fn each_job_goes_back_by_its_frameworks_recipe() {
    for (name, queue, commands) in [
        (
            "bullmq",
            "bull:orders:wait",
            "chosen, HDel bull:orders:1 finishedOn",
        ),
        (
            "bull",
            "bull:orders:wait",
            "chosen, HDel bull:orders:1 finishedOn, HSet bull:orders:1",
        ),
        ("sidekiq", "queue:orders", "LPush queue:orders, SAdd queues"),
        (
            "resque",
            "resque:queue:orders",
            "RPush resque:queue:orders, SAdd resque:queues",
        ),
        (
            "asynq",
            "asynq:{default}:pending",
            "LPush asynq:{default}:pending, HSet asynq:{default}:t:archived-by-hand",
        ),
        (
            "dramatiq",
            "dramatiq:orders",
            "HSet dramatiq:orders.msgs, RPush dramatiq:orders, HDel dramatiq:orders.XQ.msgs 2743de3b-27c2-4506-9ee4-08528ab08c10",
        ),
        (
            "rq",
            "rq:queue:orders",
            "RPush rq:queue:orders, SAdd rq:queues, HSet rq:job:retries, HDel rq:job:retries number_of_retries, Persist rq:job:retries, Persist rq:job:retries:dependents",
        ),
    ] {
        let (key, found) = way_back(name);
        assert_eq!((key.as_str(), found.join(", ").as_str()), (queue, commands));
    }
}

#[test]
fn only_the_jobs_that_could_not_run_again_are_held_back() {
    let mut held = Vec::new();
    for framework in job_frameworks() {
        for capture in captures(framework.name) {
            let (entry, context) = dead_job(framework, &capture);
            let letter = decode(&entry, &context, Detail::Summary);
            if letter.problem.is_none()
                && let Err(skip) = replay(
                    Decoded::new(&entry.body, &letter, &context),
                    &Edits::default(),
                )
            {
                held.push(format!("{framework:?} {}", skip.code()));
            }
        }
    }
    assert_eq!(
        held,
        [
            "asynq deadline",
            "bullmq flow",
            "rq rate-limited",
            "resque already-retried",
            "resque already-retried"
        ]
    );
}

#[test]
fn a_symfony_message_loses_its_failure_and_keeps_its_mark() {
    let symfony = named("symfony").unwrap();
    for capture in captures("symfony") {
        let (entry, context) = dead_job(symfony, &capture);
        let letter = decode(&entry, &context, Detail::Summary);
        let sent = replay(
            Decoded::new(&entry.body, &letter, &context),
            &Edits::default(),
        )
        .unwrap()
        .body;
        assert!(!lossy(sent.stored()).contains("SentToFailureTransportStamp"));
        let mark = symfony.records.mark(sent.stored());
        assert!(mark.is_some() && mark == symfony.records.mark(entry.body.stored()));
    }
}

#[test]
fn each_location_of_a_queue_leads_back_to_that_queue() {
    for (name, base) in [
        ("bullmq", "shop:bull:"),
        ("rq", "rq"),
        ("asynq", "asynq:"),
        ("dramatiq", "ns:"),
    ] {
        let keys = named(name).unwrap().keys;
        for location in keys.locations(&QueueId::new(base, "mail")) {
            if let Some(kind) = location.kind() {
                let found = keys.parse(&location.key, kind.as_str()).unwrap();
                assert_eq!(
                    (found.base, found.reach),
                    (base.into(), Reach::Queue("mail".into()))
                );
            }
        }
    }
    let dead = "dead".into();
    let keys = named("sidekiq").unwrap().keys;
    assert_eq!(
        keys.of_dead_set(&KeyInfo::new(&dead, ContainerKind::List)),
        None
    );
}

/// The format, the error, the destination and the message that a redrive makes of an entry.
fn redriven(dlq: &str, body: Body) -> (&'static str, Option<String>, String, Body) {
    let (entry, context) = (Entry::loose(body), Context::of_key(&dlq.into()));
    let letter = decode(&entry, &context, Detail::Summary);
    let route = of(&letter)
        .moves
        .route(Decoded::new(&entry.body, &letter, &context))
        .unwrap();
    let sent = replay(
        Decoded::new(&entry.body, &letter, &context),
        &Edits::default(),
    )
    .unwrap();
    (
        letter.format,
        letter.error.or(letter.reason),
        route.key.to_string(),
        sent.body,
    )
}

fn fields(pairs: &[(&str, &[u8])]) -> Body {
    Body::Fields(
        pairs
            .iter()
            .map(|&(name, value)| (name.into(), value.into()))
            .collect(),
    )
}

#[test]
fn an_eggai_message_goes_to_its_handlers_retry_stream_without_its_provenance() {
    let dead = br#"{"type":"paid","_retry_count":"3","_dlq_reason":"max_retries"}"#;
    assert_eq!(
        redriven("orders.shop-bill-0.dlq", fields(&[("__data__", dead)])),
        (
            "eggai",
            Some("max_retries".into()),
            "orders.shop-bill-0.retry".into(),
            fields(&[("__data__", br#"{"type":"paid"}"#)])
        )
    );
}

#[test]
fn a_babelqueue_envelope_goes_back_with_a_full_budget() {
    let dead = r#"{"job":"urn:a","data":{},"meta":{},"attempts":3,"dead_letter":{"reason":"failed","error":"boom"}}"#;
    let sent = r#"{"job":"urn:a","data":{},"meta":{},"attempts":0}"#;
    assert_eq!(
        redriven("orders.dlq", Body::Element(dead.into())),
        (
            "babelqueue",
            Some("boom".into()),
            "orders".into(),
            Body::Element(sent.into())
        )
    );
}

#[test]
fn a_watermill_message_goes_to_the_topic_that_it_names() {
    let message = |metadata| {
        fields(&[
            ("_watermill_message_uuid", b"u1"),
            ("metadata", metadata),
            ("payload", b"{}"),
        ])
    };
    let poisoned = b"\x82\xafreason_poisoned\xa4boom\xaetopic_poisoned\xa6orders";
    assert_eq!(
        redriven("poison", message(poisoned)),
        (
            "watermill",
            Some("boom".into()),
            "orders".into(),
            message(b"\x80")
        )
    );
}

#[test]
fn a_record_of_our_own_goes_back_as_the_message_was() {
    let (message, source) = (fields(&[("n", b"1")]), "orders".into());
    let quarantine = record::Quarantine {
        source: &source,
        group: None,
        reason: "expired",
        at: 0,
    };
    let dead = quarantine.record(&message, record::History::of(StreamId::MIN, &message));
    assert_eq!(
        redriven("expired", dead),
        ("redlq", Some("expired".into()), "orders".into(), message)
    );
}

#[test]
fn a_home_made_entry_loses_only_its_unmistakable_metadata() {
    let dead = r#"{"n":1,"dlq_error":"boom","attempts":4,"note":"x"}"#;
    let sent = r#"{"n":1,"attempts":0,"note":"x"}"#;
    assert_eq!(
        redriven("orders:dlq", Body::Element(dead.into())),
        (
            "fields",
            Some("boom".into()),
            "orders".into(),
            Body::Element(sent.into())
        )
    );
}
