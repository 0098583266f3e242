//! The entries in `tests/captures/`, which the real SDKs wrote.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{Client, Fields, repository};

/// A stream entry, with `id` and `fields`, or a list element, with `element`.
#[derive(Clone, Debug)]
pub struct Capture {
    pub case: String,
    pub key: String,
    pub id: Option<String>,
    pub fields: Fields,
    /// The stream entry as it was before it failed.
    pub original: Fields,
    pub element: Vec<u8>,
}

impl Capture {
    /// Puts it under the key that it was found in.
    pub fn load(&self, client: &Client) {
        match &self.id {
            Some(id) => drop(client.xadd(&self.key, id, &self.fields)),
            None => client.rpush_all(&self.key, [&self.element]),
        }
    }
}

/// Every capture of `eggai` or of `babelqueue`.
pub fn captures(sdk: &str) -> Vec<Capture> {
    let bytes = |value: &Value| {
        BASE64_STANDARD
            .decode(value.as_str().unwrap_or_default())
            .unwrap()
    };
    let fields = |pairs: &Value| {
        let pairs = pairs.as_array().into_iter().flatten();
        pairs
            .map(|pair| (bytes(&pair[0]), bytes(&pair[1])))
            .collect()
    };
    let parse = |line| {
        let row: Value = serde_json::from_str(line).unwrap();
        let string = |name| row[name].as_str().map(str::to_owned);
        Capture {
            case: string("case").unwrap(),
            key: string("key").unwrap(),
            id: string("id"),
            fields: fields(&row["fields"]),
            original: fields(&row["original"]),
            element: bytes(&row["value_b64"]),
        }
    };
    let file = repository().join(format!("tests/captures/{sdk}.jsonl"));
    std::fs::read_to_string(file)
        .unwrap()
        .lines()
        .map(parse)
        .collect()
}

/// One capture by its `case`, such as `v0.8.0/garbage` or `failed-framed`.
pub fn capture(case: &str) -> Capture {
    let mut all = captures("eggai").into_iter().chain(captures("babelqueue"));
    all.find(|capture| capture.case == case)
        .unwrap_or_else(|| panic!("no capture {case}"))
}
