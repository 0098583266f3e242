//! Numbered dead letters, and runs beside a client that acts between two of redlq's commands.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{Call, Container, Fields, LONG_AGO, Output, Proxy, Rig, Running, Server, Site};
use super::{contents, failed, flat, items, string, words};

/// Adds the dead letters with these numbers. In a stream their ids are times long ago, the same at each call.
pub fn fill(server: &Server, container: Container, key: &str, numbers: Range<usize>) {
    let records = numbers.map(|number| failed(number, "timeout"));
    if container != Container::Stream {
        return container.add(server, key, records);
    }
    server.pipeline(records.zip(1..).map(|(record, id)| {
        let id = format!("{LONG_AGO}-{id}");
        words("XADD").arg(key).arg(id).arg(flat(&record)).take()
    }));
}

/// The number of a message that was made by [`failed`], dead or re-driven.
pub fn number_of(entry: &Fields) -> usize {
    let (name, value) = &entry[0];
    let document: Value = serde_json::from_slice(value).unwrap();
    let payload = if name.is_empty() {
        &document["payload"]
    } else {
        &document
    };
    payload["n"].as_u64().unwrap() as usize
}

/// The numbers of the messages in a stream or list, in order.
pub fn numbers_in(server: &Server, key: &str) -> Vec<usize> {
    contents(server, key).iter().map(number_of).collect()
}

/// The numbers of the messages that an archive says were removed, read without redlq's help.
pub fn numbers_archived(path: &Path) -> Vec<usize> {
    let decode = |value: &Value| BASE64_STANDARD.decode(string(value)).unwrap();
    let mut removed = BTreeMap::new();
    // A run that removes nothing need not create its archive.
    for line in std::fs::read_to_string(path).unwrap_or_default().lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        if let Some(stayed) = line.get("not_removed") {
            for n in items(stayed) {
                removed.remove(&n.as_u64().unwrap());
            }
            continue;
        }
        let first = match line.get("fields") {
            Some(fields) => (decode(&fields[0][0]), decode(&fields[0][1])),
            None => (Vec::new(), decode(&line["value_b64"])),
        };
        removed.insert(line["n"].as_u64().unwrap(), number_of(&vec![first]));
    }
    removed.into_values().collect()
}

/// Asserts that `found` holds each of `expected` once, in any order, and nothing else.
#[track_caller]
pub fn assert_each_once(found: &[usize], expected: Range<usize>, context: impl std::fmt::Display) {
    let mut copies = BTreeMap::<usize, usize>::new();
    for number in found {
        *copies.entry(*number).or_default() += 1;
    }
    let lost = expected
        .clone()
        .filter(|number| !copies.contains_key(number))
        .count();
    let surplus = found.len() + lost - expected.len();
    assert!(
        lost == 0 && surplus == 0,
        "{lost} lost and {surplus} too many: {context}"
    );
}

impl<S: Site> Rig<S> {
    /// Runs `line` once for each of its scripts, on what `stage` makes of an empty site. `meddle`
    /// acts just before that script, and `check` gets its result with the output of the run.
    pub fn meddle_before_each_script<T>(
        &self,
        line: &str,
        stage: impl Fn(),
        meddle: impl Fn() -> T,
        check: impl Fn(T, Output),
    ) {
        for step in 0.. {
            self.site.flush();
            let _ = std::fs::remove_file(self.site.nodes()[0].folder().join("a.jsonl"));
            stage();
            let mut run = self.start(line);
            for _ in 0..step {
                run.advance();
            }
            if run.is_over() {
                assert!(step >= 2, "too few scripts in {}", run.finish());
                return;
            }
            let seen = meddle();
            check(seen, run.finish());
        }
    }
}

/// A server that redlq reaches through a proxy.
pub struct Distant {
    pub server: Server,
    pub proxy: Proxy,
    pub url: String,
}

impl Distant {
    pub fn start() -> Self {
        Self::behind(Proxy::default())
    }

    pub fn behind(proxy: Proxy) -> Self {
        let (server, port) = proxy.front(|_| Server::start());
        let url = format!("redis://127.0.0.1:{port}");
        Self { server, proxy, url }
    }

    /// Runs `redlq LINE`, and shows `meddle` each command before the server gets it.
    pub fn run(&self, line: &str, mut meddle: impl FnMut(&Call, &mut Running)) -> Output {
        let tap = self.proxy.intercept(|_| true);
        let mut run = self.server.redlq(line).env("REDLQ_URL", &self.url).spawn();
        while let Some(call) = tap.next(|| !run.is_running()) {
            meddle(&call, &mut run);
        }
        run.wait()
    }
}
