//! The installations of job frameworks that were found, and the inspection of their queues.

use std::collections::BTreeMap;

use crate::framework::inspect::{Checked, Inspection, Inspector, Installation};
use crate::framework::{Effort, FRAMEWORKS, Framework, Identifier, Queue, QueueId, Reach};
use crate::model::{Kind, Name};
use crate::store::{self, Reader};

/// An installation is told of at most this many others.
const NEIGHBOURS: usize = 20;

/// Each is known by the name of its framework, and its base.
#[derive(Default)]
pub(crate) struct Installations {
    identifier: Identifier,
    found: BTreeMap<(&'static str, Name), Installation>,
}

impl Installations {
    /// Takes in the keys that a framework owns, and says which those are. Each is given with its type.
    pub(crate) fn claim(
        &mut self,
        reader: &Reader,
        keys: &[(Name, &str)],
        effort: Effort,
    ) -> Vec<bool> {
        let owners = self.identifier.owners(reader, keys, effort);
        let are_owned = owners.iter().map(Option::is_some).collect();
        for (framework, found) in owners.into_iter().flatten() {
            match found.reach {
                Reach::Nothing => {}
                Reach::Queue(name) => drop(self.at(framework, &found.base).queues.insert(name)),
                Reach::AllQueues => {
                    let installation = self.at(framework, &found.base);
                    installation.shared_keys.insert(found.proof);
                }
            }
        }
        are_owned
    }

    /// The same for keys that a user or a framework named, which need not exist.
    pub(crate) fn claim_named(&mut self, reader: &Reader, keys: &[Name], kind: &str) -> Vec<bool> {
        let keys: Vec<_> = keys.iter().map(|key| (key.clone(), kind)).collect();
        self.claim(reader, &keys, Effort::NotAtAll)
    }

    /// Takes in a queue that was found by its name.
    pub(crate) fn add(&mut self, Queue { framework, id, .. }: &Queue) {
        if let Some(framework) = framework {
            self.at(framework, &id.base).queues.insert(id.name.clone());
        }
    }

    fn at(&mut self, framework: &Framework, base: &Name) -> &mut Installation {
        let entry = self.found.entry((framework.name, base.clone()));
        entry.or_insert_with(|| Installation {
            base: base.clone(),
            ..Installation::default()
        })
    }

    /// The framework's installations, with every queue that is wanted of each.
    fn of(
        &self,
        reader: &Reader,
        framework: &Framework,
        checked: &mut Checked,
    ) -> Vec<Installation> {
        let all = self.found.iter().filter(|(at, _)| at.0 == framework.name);
        let mut installations = Vec::new();
        for (place, found) in all.clone() {
            let mut installation = found.clone();
            for (_, other) in all.clone().filter(|(at, _)| *at != place).take(NEIGHBOURS) {
                installation.neighbours.extend(other.ids().next());
            }
            if let Some(queues) = framework.queues.filter(|_| found.is_whole()) {
                let registered =
                    checked.read(Kind::NoWorker, queues.registered(reader, &found.base));
                installation.queues.extend(registered.unwrap_or_default());
            }
            installations.push(installation);
        }
        installations
    }

    /// Every queue. Each installation that is wanted whole has one more, without a name, which stands
    /// for the keys that its queues share.
    pub(super) fn queues(&self, reader: &Reader) -> store::Result<Vec<Queue>> {
        let (mut queues, mut checked) = (Vec::new(), Checked::default());
        for &framework in FRAMEWORKS {
            let installations = self.of(reader, framework, &mut checked);
            queues.extend(Installation::survey_all(&installations, reader, framework)?);
            for installation in installations {
                if installation.is_whole() {
                    let mut shared =
                        Queue::of_jobs(framework, &QueueId::new(installation.base, ""));
                    shared.locations.retain(|location| location.is_shared);
                    queues.push(shared);
                }
            }
        }
        let gap = checked.gaps.pop().map(|(_, why)| why);
        match gap.or(self.identifier.failure.clone()) {
            Some(why) => Err(why),
            None => Ok(queues),
        }
    }

    pub(crate) fn inspect(&self, inspector: &Inspector) -> Inspection {
        let mut all = Inspection::default();
        if let Some(why) = &self.identifier.failure {
            all.checked.gaps.push((Kind::NoWorker, why.clone()));
        }
        for framework in FRAMEWORKS {
            let installations = self.of(inspector.reader, framework, &mut all.checked);
            if let Some(capability) = framework.queues.filter(|_| !installations.is_empty()) {
                let Inspection { queues, checked } = capability.inspect(inspector, &installations);
                all.queues.extend(queues);
                all.checked.extend(checked);
            }
        }

        all
    }
}
