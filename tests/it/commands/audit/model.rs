//! Random histories, with the truth kept on this side.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Server, audit, items, words};

const STREAMS: usize = 60;
const ROUNDS: usize = 40;
const POISON_THRESHOLD: u32 = 2;

/// One stream with one group. An id `n` is `n-0`.
#[derive(Debug, Default)]
struct Model {
    key: String,
    /// Without XDEL the server's counters prove a loss, so that the audit must find it.
    deletes: bool,
    last: u64,
    entries: BTreeSet<u64>,
    cursor: u64,
    deliveries: BTreeMap<u64, u32>,
    lost: u64,
    lost_since_read: u64,
    history: Vec<String>,
}

impl Model {
    /// Applies a random command to the model, and returns it for the server.
    fn step(&mut self, rng: &mut Rng, claim_drops_orphans: bool) -> String {
        let key = &self.key;
        let consumer = rng.u8(..3);
        let pending = rng
            .choice(self.deliveries.keys())
            .copied()
            .unwrap_or(self.last + 1);
        let line = match rng.u8(..20) {
            7..=9 => {
                let count = rng.usize(1..5);
                for &id in self.entries.range(self.cursor + 1..).take(count) {
                    self.deliveries.insert(id, 1);
                    (self.cursor, self.lost_since_read) = (id, 0);
                }
                format!("XREADGROUP GROUP g c{consumer} COUNT {count} STREAMS {key} >")
            }
            10..=12 => {
                self.deliveries.remove(&pending);
                format!("XACK {key} g {pending}-0")
            }
            13..=16 => {
                if claim_drops_orphans && !self.entries.contains(&pending) {
                    self.deliveries.remove(&pending);
                }
                self.deliveries
                    .entry(pending)
                    .and_modify(|count| *count += 1);
                format!("XCLAIM {key} g c{consumer} 0 {pending}-0")
            }
            17 => {
                let keep = rng.usize(..8);
                while self.entries.len() > keep {
                    let unread = u64::from(self.entries.pop_first().unwrap() > self.cursor);
                    self.lost += unread;
                    self.lost_since_read += unread;
                }
                format!("XTRIM {key} MAXLEN {keep}")
            }
            18.. if self.deletes => {
                let id = rng.choice(&self.entries).copied().unwrap_or(self.last + 1);
                self.entries.remove(&id);
                format!("XDEL {key} {id}-0")
            }
            _ => {
                self.last += 1;
                self.entries.insert(self.last);
                format!("XADD {key} {}-0 n 1", self.last)
            }
        };
        self.history.push(line.clone());
        line
    }

    /// The count and the first twenty of the pending entries that pass `test`, or `None` if none does.
    fn pending_where(&self, test: impl Fn(bool, u32) -> bool) -> Option<(Value, Value)> {
        let passed = self
            .deliveries
            .iter()
            .filter(|(id, count)| test(self.entries.contains(id), **count));
        let ids: Vec<_> = passed.map(|(id, _)| format!("{id}-0")).collect();
        (!ids.is_empty()).then(|| (json!(ids.len()), json!(ids[..ids.len().min(20)])))
    }

    fn check(&self, group: &Value, counts_reads: bool) {
        let context = || format!("{group}\nafter {}", self.history.join("; "));
        let critical: BTreeMap<_, _> = items(&group["findings"])
            .iter()
            .filter(|finding| finding["severity"] == "CRITICAL")
            .map(|finding| (finding["kind"].as_str().unwrap(), &finding["details"]))
            .collect();
        let ids = |kind| {
            critical
                .get(kind)
                .map(|found| (found["total"].clone(), found["shown"].clone()))
        };

        assert_eq!(
            group["lag"],
            self.entries.range(self.cursor + 1..).count(),
            "{}",
            context()
        );
        assert_eq!(
            group["pending_total"],
            self.deliveries.len(),
            "{}",
            context()
        );
        assert_eq!(
            ids("orphaned-pel-entry"),
            self.pending_where(|present, _| !present),
            "{}",
            context()
        );
        let poison = self.pending_where(|present, count| present && count > POISON_THRESHOLD);
        assert_eq!(ids("poison-candidate"), poison, "{}", context());

        let lost = critical
            .get("unread-entries-lost")
            .map(|found| found["lost"].as_u64().unwrap());
        assert!(
            lost.is_none_or(|lost| (1..=self.lost).contains(&lost)),
            "a false loss: {}",
            context()
        );
        if counts_reads && !self.deletes && self.cursor > 0 {
            assert!(
                lost.unwrap_or(0) >= self.lost_since_read,
                "a missed loss: {}",
                context()
            );
        }
        let known = [
            "orphaned-pel-entry",
            "poison-candidate",
            "unread-entries-lost",
        ];
        assert!(
            critical.keys().all(|kind| known.contains(kind)),
            "{}",
            context()
        );
    }
}

#[test]
fn the_audit_matches_the_truth_in_2400_random_states() {
    let server = Server::start();
    let modern = server.version() >= (7, 0);
    let mut rng = Rng::with_seed(0x5EED);
    let mut models: Vec<_> = (0..STREAMS)
        .map(|n| Model {
            key: format!("m{n}"),
            deletes: n % 2 == 0,
            ..Model::default()
        })
        .collect();
    models
        .iter()
        .for_each(|model| server.create_group(&model.key, "g"));

    let mut seen = BTreeMap::<String, usize>::new();
    for _ in 0..ROUNDS {
        for model in &mut models {
            server.pipeline((0..4).map(|_| words(&model.step(&mut rng, modern))));
        }
        let report = audit(
            &server,
            &format!("--match m* --poison-threshold {POISON_THRESHOLD}"),
        );
        for model in &models {
            let group = items(&report.json["groups"])
                .iter()
                .find(|group| group["stream"] == *model.key);
            model.check(group.unwrap(), modern);
        }
        for finding in report.findings() {
            *seen
                .entry(finding["kind"].as_str().unwrap().to_owned())
                .or_default() += 1;
        }
    }
    for kind in [
        "orphaned-pel-entry",
        "poison-candidate",
        "unread-entries-lost",
    ] {
        assert!(
            seen[kind] >= 50,
            "the histories hardly exercise {kind}: {seen:?}"
        );
    }
}
