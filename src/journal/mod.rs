//! The journal: who wrote what, and when. `docs/compatibility.md` has its format.
//!
//! A run is recorded as it starts and again as it ends, so one that is killed still shows.

mod file;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

pub(crate) use file::{append, lines};

use crate::model::Warning;

const VERSION: u64 = 1;
pub(crate) const SWITCHED_OFF: &str =
    "the journal is switched off; unset REDLQ_JOURNAL, or name a file in it";

/// One line of the journal. It holds no payload and no password. Times are RFC 3339, in UTC.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    pub v: u64,
    /// Both records of one run have the same id.
    pub id: String,
    pub at: String,
    pub finished_at: Option<String>,
    pub user: String,
    pub host: String,
    pub server: String,
    pub profile: Option<String>,
    pub command: String,
    pub key: Option<String>,
    /// The flags that chose the entries, as they would be typed.
    pub selection: Option<String>,
    pub note: Option<String>,
    pub moved: Option<u64>,
    pub skipped: Option<u64>,
    #[serde(default)]
    pub actions: Vec<Done>,
    #[serde(default)]
    pub targets: Vec<Target>,
    #[serde(default)]
    pub causes: Vec<Cause>,
    /// Payloads were rewritten on their way.
    #[serde(default)]
    pub rewritten: bool,
    pub archive: Option<String>,
    /// Commands for `redis-cli` that undo the run, where no archive does.
    #[serde(default)]
    pub undo: Vec<String>,
    pub exit_code: Option<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Done {
    pub action: String,
    pub count: u64,
    pub key: String,
    pub to: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Target {
    pub key: String,
    pub count: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cause {
    pub id: String,
    pub count: u64,
    pub error: Option<String>,
    pub exception: Option<String>,
    /// The type of jobs that had not failed.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

impl Cause {
    /// The most telling thing that was recorded of it.
    pub(crate) fn headline(&self) -> Option<&str> {
        let error = self.error.as_deref().or(self.exception.as_deref());
        error.or(self.kind.as_deref())
    }
}

impl Record {
    pub(crate) fn to_line(&self) -> Vec<u8> {
        let versioned = Self {
            v: VERSION,
            ..self.clone()
        };
        serde_json::to_vec(&versioned).unwrap_or_default()
    }

    /// The record as the whole team may see it: without any text from an error or a selection.
    pub(crate) fn for_sharing(&self) -> Self {
        let mut shared = self.clone();
        shared.selection = self.selection.as_deref().and_then(flag_names);
        for cause in &mut shared.causes {
            cause.error = None;
        }
        shared
    }

    /// Whether the run took from this key, or added to it.
    pub(crate) fn concerns(&self, key: &str) -> bool {
        self.key.as_deref() == Some(key)
            || self.actions.iter().any(|done| done.key == key)
            || self.targets.iter().any(|target| target.key == key)
    }
}

/// The flags among these shell words, each without its value.
fn flag_names(selection: &str) -> Option<String> {
    let mut names = Vec::new();
    for word in shlex::split(selection)? {
        if word.starts_with("--") {
            names.extend(word.split('=').next().map(str::to_owned));
        }
    }
    names.dedup();
    (!names.is_empty()).then(|| names.join(" "))
}

/// The runs that some lines record, newest first. Each line comes with the words that say where it is.
pub(crate) fn runs(place: &str, lines: Vec<(String, Vec<u8>)>) -> (Vec<Record>, Option<Warning>) {
    let (mut runs, mut places, mut damaged) = (Vec::new(), HashMap::new(), Vec::new());
    for (position, line) in lines {
        let record = match serde_json::from_slice::<Record>(&line) {
            Ok(record) if record.v == VERSION => record,
            Ok(_) => {
                damaged.push(format!("{position}, which a newer release wrote"));
                continue;
            }
            Err(_) => {
                damaged.push(position);
                continue;
            }
        };
        match places.get(&record.id) {
            Some(&at) => runs[at] = record,
            None => {
                places.insert(record.id.clone(), runs.len());
                runs.push(record);
            }
        }
    }
    runs.sort_by(|a, b| a.at.cmp(&b.at));
    runs.reverse();
    let warning = damaged.first().map(|first| Warning::JournalDamaged {
        place: place.to_owned(),
        count: damaged.len() as u64,
        first: first.clone(),
    });
    (runs, warning)
}
