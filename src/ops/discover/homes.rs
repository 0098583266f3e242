//! Works out which keys belong to job frameworks, and has their queues inspected.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use crate::framework::inspect::{
    Clue, Home, INSPECTORS, Inspection, JobQueue, Look, NO_WORKER, Reach,
};
use crate::model::{Fault, Name, StoreError};
use crate::store::Reader;

/// Workers that poll, or that start for each burst of jobs, come round within this time.
const POLL: Duration = Duration::from_millis(1_200);
/// A job that has waited this many milliseconds needs no second look.
const LONG_WAIT: i64 = 10_000;

/// Whether keys whose name says nothing are looked at too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Guesses {
    Follow,
    Ignore,
}

/// The installations that were found. Each is known by the index of its inspector, and its base.
#[derive(Default)]
pub(crate) struct Homes {
    homes: BTreeMap<(usize, Name), Home>,
    whole: HashSet<(usize, Name)>,
    /// The witnesses that bore their clue out.
    confirmed: HashSet<(usize, Name)>,
    /// Why some clue could not be followed.
    pub failure: Option<StoreError>,
}

impl Homes {
    /// Says for each key, given with its type, whether a framework owns it.
    pub(crate) fn claim(
        &mut self,
        reader: &Reader,
        keys: &[(Name, &str)],
        guesses: Guesses,
    ) -> Vec<bool> {
        let (mut clues, mut open, mut asked) = (Vec::new(), Vec::new(), HashSet::new());
        for (at, (key, kind)) in keys.iter().enumerate() {
            for (index, inspector) in INSPECTORS.iter().enumerate() {
                let Some(clue) = inspector.clue(key, kind) else {
                    continue;
                };
                if clue.is_guess && guesses == Guesses::Ignore {
                    continue;
                }
                let witness = (index, clue.witness.clone());
                if !self.confirmed.contains(&witness) && asked.insert(witness) {
                    open.push((index, clue.clone()));
                }
                clues.push((at, index, clue));
            }
        }
        let verdicts = reader.side_by_side(&open, |(index, clue)| {
            INSPECTORS[*index].confirms(reader, clue)
        });
        for ((index, clue), verdict) in open.into_iter().zip(verdicts) {
            match verdict {
                Ok(true) => drop(self.confirmed.insert((index, clue.witness))),
                Err(error) if error.fault() != Fault::WrongType && !clue.is_guess => {
                    self.failure.get_or_insert(error);
                }
                Ok(false) | Err(_) => {}
            }
        }
        let mut owned = vec![false; keys.len()];
        for (at, index, clue) in clues {
            if !owned[at] && self.confirmed.contains(&(index, clue.witness.clone())) {
                owned[at] = true;
                self.add(index, clue);
            }
        }
        owned
    }

    fn add(&mut self, index: usize, Clue { base, reach, .. }: Clue) {
        if reach == Reach::Nothing {
            return;
        }
        let home = self
            .homes
            .entry((index, base.clone()))
            .or_insert_with(|| Home {
                base: base.clone(),
                ..Home::default()
            });
        match reach {
            Reach::Queue(name) => home.queues.insert(name),
            _ => self.whole.insert((index, base)),
        };
    }

    /// Takes in the keys that a user or a framework named, which need not exist.
    pub(crate) fn claim_named(&mut self, reader: &Reader, keys: &[Name], kind: &str) -> Vec<bool> {
        let keys: Vec<_> = keys.iter().map(|key| (key.clone(), kind)).collect();
        self.claim(reader, &keys, Guesses::Ignore)
    }

    pub(crate) fn inspect(&self, look: &Look) -> Inspection {
        let mut all = Inspection::default();
        all.signs
            .gaps
            .extend(self.failure.clone().map(|why| (NO_WORKER, why)));
        for (index, inspector) in INSPECTORS.iter().enumerate() {
            let mut homes = Vec::new();
            for (place, home) in self.homes.iter().filter(|((owner, _), _)| *owner == index) {
                let mut home = home.clone();
                if self.whole.contains(place) {
                    let registered = inspector.registered(look.reader, &home.base);
                    home.queues
                        .extend(all.signs.read(NO_WORKER, registered).into_iter().flatten());
                }
                homes.push(home);
            }
            if !homes.is_empty() {
                let Inspection { queues, signs } = inspector.inspect(look, &homes);
                all.queues.extend(queues);
                all.signs.findings.extend(signs.findings);
                all.signs.gaps.extend(signs.gaps);
            }
        }
        look_again(look, &mut all.queues);
        all
    }
}

/// A queue whose oldest job is taken within a moment has a worker, even if none was seen.
fn look_again(look: &Look, queues: &mut [JobQueue]) {
    let mut doubtful = Vec::new();
    for queue in queues {
        let is_recent = queue.since.is_none_or(|since| since > look.now - LONG_WAIT);
        if let (Some(0), None, Some(head), true) =
            (queue.workers, queue.paused, &queue.head, is_recent)
        {
            doubtful.push((head.clone(), &mut queue.workers));
        }
    }
    if doubtful.is_empty() {
        return;
    }
    look.reader.sleep(POLL);
    let unmoved = look
        .reader
        .side_by_side(&doubtful, |(head, _)| head.is_still_there(look.reader));
    for ((_, workers), is_unmoved) in doubtful.into_iter().zip(unmoved) {
        if !is_unmoved {
            *workers = None;
        }
    }
}
