//! An audit's JSON, checked on every run for what holds of all reports.

use std::fmt;

use serde_json::Value;

use super::{Output, Server, items, string};

/// Runs `redlq audit LINE --json`.
#[track_caller]
pub fn audit(server: &Server, line: &str) -> Report {
    Report::of(&server.redlq(&format!("audit {line} --json")).run())
}

pub struct Report {
    pub json: Value,
    code: i32,
}

impl Report {
    #[track_caller]
    pub fn of(output: &Output) -> Self {
        let report = Self {
            json: output.json(),
            code: output.code,
        };
        assert_eq!(report.json["exit_code"], output.code, "{output}");
        assert_eq!(
            items(&report.json["errors"]).is_empty(),
            output.code != 3,
            "{output}"
        );
        for finding in report
            .findings()
            .filter(|finding| finding["severity"] != "INFO")
        {
            for part in ["command", "explanation"] {
                let text = finding["remedy"][part].as_str().unwrap_or_default();
                assert!(!text.is_empty(), "no remedy.{part} in {finding:#}");
            }
        }
        report
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert!(self.code == code, "expected exit {code} with {self}");
        self
    }

    /// Asserts that the warnings and critical findings are exactly of these kinds.
    #[track_caller]
    pub fn raises(self, kinds: &[&str]) -> Self {
        let mut expected = kinds.to_vec();
        expected.sort_unstable();
        assert_eq!(self.alarms(), expected, "{self}");
        self
    }

    /// The kind of each warning and critical finding, sorted.
    pub fn alarms(&self) -> Vec<&str> {
        let alarms = self
            .findings()
            .filter(|finding| finding["severity"] != "INFO");
        let mut kinds: Vec<_> = alarms
            .map(|finding| finding["kind"].as_str().unwrap())
            .collect();
        kinds.sort_unstable();
        kinds
    }

    /// Those of every group, then those of none.
    pub fn findings(&self) -> impl Iterator<Item = &Value> {
        let groups = items(&self.json["groups"]).iter();
        groups
            .chain([&self.json])
            .flat_map(|owner| items(&owner["findings"]))
    }

    pub fn all(&self, kind: &str) -> Vec<&Value> {
        self.findings()
            .filter(|finding| finding["kind"] == kind)
            .collect()
    }

    /// The one finding of this kind.
    #[track_caller]
    pub fn the(&self, kind: &str) -> &Value {
        let found = self.all(kind);
        assert!(found.len() == 1, "expected one {kind} in {self}");
        found[0]
    }

    /// The one group.
    #[track_caller]
    pub fn group(&self) -> &Value {
        assert!(
            items(&self.json["groups"]).len() == 1,
            "expected one group in {self}"
        );
        &self.json["groups"][0]
    }

    /// Each audited group as `stream/group`, sorted.
    pub fn audited(&self) -> Vec<String> {
        let name =
            |group: &Value| format!("{}/{}", string(&group["stream"]), string(&group["group"]));
        let mut names: Vec<_> = items(&self.json["groups"]).iter().map(name).collect();
        names.sort();
        names
    }

    /// Whether `errors` or `warnings`, as `list` says, holds `word` in any case.
    pub fn lists(&self, list: &str, word: &str) -> bool {
        self.json[list]
            .to_string()
            .to_lowercase()
            .contains(&word.to_lowercase())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.5000}", self.json.to_string())
    }
}
