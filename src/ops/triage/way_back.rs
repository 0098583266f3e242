//! Works out for each cause what a redrive of it needs, by trying one on its examples.

use std::collections::HashMap;

use super::{Cause, Report};
use crate::framework::{self, Declaration, Detail, Dlq};
use crate::model::{Entry, Error, Fault, Name, NextStep, Skip};
use crate::ops::redrive::{Needs, Redrive};
use crate::policy::Policy;
use crate::store::Reader;

/// Each trial takes a few round trips, so only the largest causes get one of their own.
const TRIALS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum WayBack {
    /// A redrive with these options moves it.
    Open(Needs),
    /// The user must decide something first.
    Blocked(Skip),
    /// Its entries need different options.
    Divided,
    /// It is in a file, and in no DLQ.
    Archived,
    /// None of its jobs is dead.
    Alive,
    Unknown,
}

/// What the outcome of a trial depends on.
#[derive(PartialEq, Eq, Hash)]
struct Conditions {
    dlq: Name,
    format: &'static str,
    source: Option<String>,
    handler: Option<String>,
    shape: Option<(u64, Option<String>)>,
    poison: bool,
    problem: Option<String>,
}

struct Trials<'a> {
    reader: &'a Reader,
    policy: &'a Policy,
    outcomes: HashMap<Conditions, WayBack>,
}

pub(super) fn fill_in(report: &mut Report, reader: &Reader, policy: &Policy) {
    let mut trials = Trials {
        reader,
        policy,
        outcomes: HashMap::new(),
    };
    let ids: Vec<_> = report
        .summary
        .causes()
        .iter()
        .map(|cause| cause.id)
        .collect();
    for id in ids {
        if let Some(cause) = report.summary.causes.get_mut(&id)
            && let Some(surveyed) = report.dlqs.iter().find(|each| each.dlq.key == cause.dlq)
            && !reader.is_cancelled()
        {
            trials.judge(&surveyed.dlq, cause);
        }
    }
}

impl Report {
    /// What was inferred of a DLQ's layout, unless it holds no home-made entry.
    pub(crate) fn declaration(&self, dlq: &Dlq) -> Option<Declaration> {
        let (mut examples, mut ways_back) = (Vec::new(), Vec::new());
        for cause in self
            .summary
            .causes()
            .into_iter()
            .filter(|cause| cause.dlq == dlq.key)
        {
            let guessed = cause.examples.iter().filter(|(shape, _)| shape.is_some());
            examples.extend(guessed.map(|(_, entry)| dlq.message(&entry.body)));
            ways_back.push(&cause.way_back);
        }
        if examples.is_empty() {
            return None;
        }
        // A declared destination takes every entry, so all must need the same.
        ways_back.dedup();
        let needs = match ways_back[..] {
            [WayBack::Open(needs)] => needs.clone(),
            _ => Needs::default(),
        };
        let has_ends = dlq.stream.is_none() && dlq.extent.length > 1;
        Some(Declaration {
            fields: framework::inferred_fields(examples.iter().map(AsRef::as_ref), &dlq.context),
            oldest: (has_ends && dlq.knows_oldest).then_some(dlq.extent.oldest),
            to: needs.to,
            reshape: needs.reshape,
        })
    }
}

impl Trials<'_> {
    fn judge(&mut self, dlq: &Dlq, cause: &mut Cause) {
        for (at, (shape, entry)) in cause.examples.iter().enumerate() {
            let way_back = self.of_entry(dlq, entry);
            if at == 0 {
                cause.way_back = way_back;
                if shape.is_some() && cause.error.is_none() {
                    cause.text_fields =
                        framework::text_fields(&dlq.message(&entry.body), &dlq.context);
                }
            } else if way_back != cause.way_back {
                cause.way_back = WayBack::Divided;
            }
        }
    }

    fn of_entry(&mut self, dlq: &Dlq, entry: &Entry) -> WayBack {
        let letter = dlq.decode(entry, Detail::Summary);
        let conditions = Conditions {
            dlq: dlq.key.clone(),
            format: letter.format,
            source: letter.source,
            handler: letter.handler,
            shape: letter
                .guess
                .map(|guess| (guess.shape, guess.possible_source)),
            poison: letter.poison,
            problem: letter.problem,
        };
        if let Some(known) = self.outcomes.get(&conditions) {
            return known.clone();
        }
        if self.outcomes.len() >= TRIALS {
            return WayBack::Unknown;
        }

        let redrive = Redrive::default().under(self.policy, &dlq.key);
        let way_back = match redrive.advise(self.reader, self.policy, dlq, entry) {
            Ok(advice) => match advice.undecided {
                // What holds one job back says nothing of the others.
                Some(Skip::Framework {
                    next: NextStep::None,
                    ..
                }) if dlq.context.claimed.is_some() => WayBack::Open(advice.needs),
                Some(Skip::Denied(_)) | None => WayBack::Open(advice.needs),
                Some(skip) => WayBack::Blocked(skip),
            },
            // Whoever re-drives may be allowed more than whoever looks, and is then told what is needed.
            Err(Error::Store(error)) if error.fault() == Fault::Denied => {
                WayBack::Open(Needs::default())
            }
            Err(error) => WayBack::Blocked(Skip::WrongType(error.into())),
        };
        self.outcomes.insert(conditions, way_back.clone());
        way_back
    }
}
