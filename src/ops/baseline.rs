//! Which of a triage's causes an earlier one did not have.
//!
//! A cause's id changes whenever masking improves. So the earlier causes are masked again, from the
//! sample of its error that each has, and compared by what they are.

use std::collections::HashSet;

use serde::Deserialize;

use super::triage::{Cause, Summary};
use crate::select::{self, CauseId, Causes};

pub(crate) type NewCauses = HashSet<CauseId>;

/// A cause, as every release has printed it.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct Earlier {
    id: String,
    source: Option<String>,
    handler: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    reason: Option<String>,
    exception: Option<String>,
    error: Option<String>,
    problem: Option<String>,
}

impl Earlier {
    fn of(cause: &Cause) -> Self {
        Self {
            id: cause.id.to_string(),
            source: cause.source.clone(),
            handler: cause.handler.clone(),
            kind: cause.kind.clone(),
            reason: cause.reason.clone(),
            exception: cause.exception.clone(),
            error: cause.error.clone(),
            problem: cause.problem.clone(),
        }
    }

    /// What went wrong, masked, whether or not a release keeps the exception apart from the error.
    fn failure(&self) -> String {
        let failure = Causes::failure(self.exception.as_deref(), self.error.as_deref());
        let parts = [&self.reason, &failure, &self.problem]
            .into_iter()
            .flatten();
        Vec::from_iter(parts.map(|part| Causes::pattern(part))).join(": ")
    }
}

pub(crate) struct Baseline {
    pub causes: Vec<Earlier>,
    /// An older release wrote it, which may not have found all that this one finds in an entry.
    pub is_old: bool,
}

impl Baseline {
    pub(crate) fn new_causes(&self, summary: &Summary) -> NewCauses {
        let causes = summary.causes();
        let are_known = self.know(&Vec::from_iter(
            causes.iter().map(|cause| Earlier::of(cause)),
        ));
        let new = causes
            .iter()
            .zip(are_known)
            .filter(|(_, is_known)| !is_known);
        new.map(|(cause, _)| cause.id).collect()
    }

    /// Whether the baseline has each of these causes.
    fn know(&self, causes: &[Earlier]) -> Vec<bool> {
        let ids: HashSet<_> = self.causes.iter().map(|cause| &cause.id).collect();
        let before: Vec<_> = self.causes.iter().map(Earlier::failure).collect();
        let now: Vec<_> = causes.iter().map(Earlier::failure).collect();
        let patterns_before = select::patterns_of(&before);
        let patterns = select::patterns_of(before.iter().chain(&now));
        let mut known = Vec::new();
        for (earlier, failure) in self.causes.iter().zip(&before) {
            known.push((earlier, failure, &patterns_before[failure]));
        }
        let mut are_known = Vec::new();
        for (cause, failure) in causes.iter().zip(&now) {
            let pattern = &patterns[failure];
            // One more customer's name is no new cause, where the baseline itself has many in that place.
            let is_same = |&(earlier, its_failure, its_pattern): &(&Earlier, &String, &String)| {
                (its_pattern == pattern || is_same_text(its_failure, failure))
                    && self.has_same_origin(earlier, cause)
            };
            are_known.push(ids.contains(&cause.id) || known.iter().any(is_same));
        }
        are_known
    }

    fn has_same_origin(&self, earlier: &Earlier, cause: &Earlier) -> bool {
        let fits =
            |before: &Option<String>, now| before == now || (self.is_old && before.is_none());
        fits(&earlier.source, &cause.source)
            && fits(&earlier.handler, &cause.handler)
            && fits(&earlier.kind, &cause.kind)
    }
}

/// Two samples of a long error were cut off at different places, so they are compared up to the last whole word.
fn is_same_text(one: &str, other: &str) -> bool {
    let start = |text: &str| Some(text.strip_suffix('…')?.rsplit_once(' ')?.0.len());
    match start(one).into_iter().chain(start(other)).min() {
        Some(length) => one.as_bytes().get(..length) == other.as_bytes().get(..length),
        None => one == other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(error: &str) -> Earlier {
        Earlier {
            id: error.into(),
            kind: Some("charge".into()),
            error: Some(error.into()),
            ..Earlier::default()
        }
    }

    fn know<const N: usize>(before: &[String], now: [Earlier; N]) -> Vec<bool> {
        Baseline {
            causes: before.iter().map(|error| cause(error)).collect(),
            is_old: false,
        }
        .know(&now)
    }

    #[test]
    fn a_cause_is_known_by_its_masked_failure_and_its_origin() {
        let before = [
            "Timeout: order 17 took 30s".to_owned(),
            "KeyError: 'email'".into(),
        ];
        let now = [
            cause("Timeout: order 4711 took 2s"),
            Earlier {
                exception: Some("Timeout".into()),
                ..cause("order 9 took 1s")
            },
            cause("KeyError: 'price'"),
            Earlier {
                kind: Some("refund".into()),
                ..cause("Timeout: order 1 took 1s")
            },
        ];
        assert_eq!(know(&before, now), [true, true, false, false]);
    }

    #[test]
    fn another_name_is_known_only_where_the_baseline_has_many() {
        let names = [
            "Ada King", "Bo Lind", "Cy Young", "Di Ross", "Ed Wood", "Flo Rida",
        ];
        let errors = names.map(|name| format!("no account was found for {name} today"));
        let now = || [cause("no account was found for Gil Evans today")];
        assert_eq!(know(&errors, now()), [true]);
        assert_eq!(know(&errors[..4], now()), [false]);
    }

    #[test]
    fn samples_that_were_cut_off_are_compared_as_far_as_both_go() {
        assert!(is_same_text(
            "the order # was refu…",
            "the order # was refused by t…"
        ));
        assert!(!is_same_text(
            "the order # is refu…",
            "the order # was refused by t…"
        ));
        assert!(!is_same_text("the order", "the order # was refused by t…"));
    }
}
