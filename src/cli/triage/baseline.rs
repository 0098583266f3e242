//! Reads the file of `--baseline`, which is what `triage --json` of any release printed.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::ops::baseline::{Baseline, Earlier};

const MAKE_ONE: &str = "make one with `redlq triage --json > FILE`, with the same queues";

#[derive(Deserialize)]
struct Printed {
    causes: Vec<PrintedCause>,
    /// No other command prints this beside its causes.
    #[serde(rename = "matched")]
    _matched: IgnoredAny,
    error_groups: Option<IgnoredAny>,
    #[serde(default)]
    errors: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct PrintedCause {
    #[serde(flatten)]
    cause: Earlier,
    /// Only a group of `--group-by` has this, though it may be null.
    #[serde(default, deserialize_with = "is_present")]
    key: bool,
}

fn is_present<'de, D: serde::Deserializer<'de>>(value: D) -> Result<bool, D::Error> {
    IgnoredAny::deserialize(value).map(|_| true)
}

pub(super) fn read(path: &Path) -> Result<Baseline> {
    let name = path.display();
    let bytes = std::fs::read(path)
        .map_err(|why| anyhow!("can't read the baseline {name}: {why}; {MAKE_ONE}"))?;
    // Windows PowerShell redirects into UTF-16, with a mark that says so.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let printed: Printed = serde_json::from_str(&text).map_err(|why| {
        anyhow!(
            "the baseline {name} is not triage's JSON (see line {}); {MAKE_ONE}",
            why.line()
        )
    })?;
    if !printed.errors.is_empty() {
        bail!("the baseline {name} is of a triage that failed, so it may lack causes; {MAKE_ONE}");
    }
    if printed.causes.iter().any(|cause| cause.key) {
        bail!("the baseline {name} was made with --group-by, so it has no causes; {MAKE_ONE}");
    }
    Ok(Baseline {
        causes: printed
            .causes
            .into_iter()
            .map(|printed| printed.cause)
            .collect(),
        is_old: printed.error_groups.is_none(),
    })
}
