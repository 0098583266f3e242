//! Leaves out the targets that hold nothing.

use super::{Target, Targets};
use crate::model::{Fault, KeyType, Warning};
use crate::store::{Info, Reader, RecordScan, Storage, query};

impl Targets {
    /// Records may well be kept elsewhere, so to find none is no count of 0.
    pub(super) fn drop_unrecorded(&mut self, reader: &Reader) {
        for target in std::mem::take(&mut self.list) {
            let (key, context) = match &target {
                Target::Of(location, context) if location.holds_records() => {
                    (&location.key, context)
                }
                _ => {
                    self.list.push(target);
                    continue;
                }
            };
            match RecordScan::new(key).finds_any(reader) {
                Ok(true) => {
                    self.states.extend(context.view.states.iter().flatten());
                    self.list.push(target);
                }
                Ok(false) => {
                    let endpoint = reader.endpoint();
                    let db = endpoint.records_db.unwrap_or(endpoint.login.db);
                    let mut others: Vec<_> = reader
                        .infos()
                        .iter()
                        .flatten()
                        .flat_map(Info::databases)
                        .collect();
                    others.retain(|&(other, _)| other != db && other != endpoint.login.db);
                    self.warn_once(Warning::NoRecords {
                        framework: context.claimed.map_or("", |it| it.title),
                        pattern: key.clone(),
                        db,
                        others,
                    });
                }
                Err(why) if why.fault() == Fault::Denied => {
                    self.warnings.push(Warning::unchecked(key.to_string(), why))
                }
                Err(why) => self.errors.push(why.into()),
            }
        }
    }

    /// Most locations of most queues are empty, and one round trip shows that for all.
    pub(super) fn drop_missing(&mut self, reader: &Reader) {
        let key_of = |target: &Target| match target {
            Target::Of(location, _) if !location.holds_records() => {
                Some(query::key_type(&location.key))
            }
            _ => None,
        };
        let mut types = reader
            .ask_all(self.list.iter().filter_map(key_of))
            .into_iter();
        self.list.retain(
            |target| match (target, key_of(target).and_then(|_| types.next())) {
                (_, Some(Ok(KeyType::Missing))) => false,
                // A key whose name was only a guess may be another application's.
                (Target::Of(location, context), Some(found)) if context.claimed.is_none() => {
                    match found {
                        Ok(KeyType::Queue(kind)) => {
                            location.kind().is_none_or(|wanted| wanted == kind)
                        }
                        Ok(_) => false,
                        Err(_) => location.storage != Storage::Unknown,
                    }
                }
                _ => true,
            },
        );
    }
}
