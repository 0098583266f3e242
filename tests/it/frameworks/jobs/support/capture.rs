//! The dead jobs in `tests/captures/`, each with every key that its framework had written.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::Framework;
use crate::support::{Client, Fields, items, string, words};

pub struct Capture {
    pub framework: Framework,
    pub case: String,
    pub version: String,
    pub dlq: String,
    /// What triage should show. Null means that the record does not say.
    pub want: Value,
    keys: Value,
}

pub fn captures(framework: Framework) -> Vec<Capture> {
    let file = format!(
        "{}/tests/captures/{}.jsonl",
        env!("CARGO_MANIFEST_DIR"),
        framework.name()
    );
    let mut captures = Vec::new();
    for line in std::fs::read_to_string(file).unwrap().lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        let [case, version, dlq] =
            ["case", "version", "dlq"].map(|name| string(&row[name]).to_owned());
        let (want, keys) = (row["want"].clone(), row["keys"].clone());
        captures.push(Capture {
            framework,
            case,
            version,
            dlq,
            want,
            keys,
        });
    }
    assert!(!captures.is_empty());
    captures
}

pub fn capture(framework: Framework, case: &str) -> Capture {
    let found = captures(framework)
        .into_iter()
        .find(|capture| capture.case == case);
    found.unwrap_or_else(|| panic!("no capture {case}"))
}

impl Capture {
    pub fn title(&self) -> String {
        format!("{} {} {}", self.framework.name(), self.version, self.case)
    }

    /// The DLQ as a command's argument.
    pub fn target(&self) -> String {
        // With no valid member beside it, nothing shows whose set this is.
        let format = if self.case == "invalid-json" {
            " --format sidekiq"
        } else {
            ""
        };
        format!("'{}'{format}", self.dlq)
    }

    /// The member of a dead set, the element of a list, or the `message` of a stream entry.
    pub fn record(&self) -> Vec<u8> {
        let dlq = items(&self.keys)
            .iter()
            .find(|key| key["key"] == self.dlq)
            .unwrap();
        let first = &dlq["value"][0];
        match string(&dlq["type"]) {
            "zset" => bytes(&first[0]),
            "list" => bytes(first),
            _ => bytes(&first[1][0][1]),
        }
    }

    /// Empties the server, and writes the keys.
    pub fn load(&self, client: &Client) {
        println!("{}", self.title());
        client.cmd("FLUSHALL");
        for key in items(&self.keys) {
            let (name, value) = (string(&key["key"]), &key["value"]);
            load_key(client, name, string(&key["type"]), value);
            // A capture records no expiry, so the keys that had one get one again.
            let is_rq_job = name.starts_with("rq:job:") && !name.contains(":child");
            if is_rq_job || name.starts_with("rq:results:") || name.contains(":unique:") {
                client.send::<()>(words("EXPIRE").arg(name).arg(86_400));
            }
        }
        if self.framework == Framework::Symfony {
            client.create_group("messages", "symfony");
            client.create_group(&self.dlq, "symfony");
        }
    }
}

pub(super) fn load_key(client: &Client, key: &str, kind: &str, value: &Value) {
    if kind == "string" {
        return client.send(words("SET").arg(key).arg(bytes(value)));
    }
    for item in items(value) {
        match kind {
            "zset" => client.send(
                words("ZADD")
                    .arg(key)
                    .arg(item[1].to_string().trim_matches('"'))
                    .arg(bytes(&item[0])),
            ),
            "hash" => client.send(words("HSET").arg(key).arg(pair(item))),
            "list" => client.send(words("RPUSH").arg(key).arg(bytes(item))),
            "set" => client.send(words("SADD").arg(key).arg(bytes(item))),
            "stream" => {
                let fields: Fields = items(&item[1]).iter().map(pair).collect();
                client.xadd(key, string(&item[0]), &fields);
            }
            other => panic!("unknown type {other}"),
        }
    }
}

fn pair(field: &Value) -> (Vec<u8>, Vec<u8>) {
    (string(&field[0]).into(), bytes(&field[1]))
}

fn bytes(value: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(string(value)).unwrap()
}

/// Visits each row of a file of captures, on a server that holds just its keys.
pub fn each_loaded(client: &Client, file: &str, mut visit: impl FnMut(&Value)) {
    let rows = std::fs::read_to_string(format!(
        "{}/tests/captures/{file}.jsonl",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap();
    for line in rows.lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        println!("{}", row["case"]);
        client.cmd("FLUSHALL");
        for key in items(&row["keys"]) {
            load_key(
                client,
                string(&key["key"]),
                string(&key["type"]),
                &key["value"],
            );
        }
        visit(&row);
    }
}
