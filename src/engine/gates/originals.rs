//! Lets a dead letter's original entry become pending again, if that takes it from nobody.

use std::collections::HashSet;

use super::Gate;
use crate::engine::{Decision, Page, Run, Step, Target, Verdict};
use crate::limits::DISTINCT_MESSAGES;
use crate::model::{DeadLetter, Entry, Field, KeyType, Name, Payload, Result, Skip, StreamId};
use crate::store::{Claims, Reader, query, stream};

pub(crate) struct Originals<'a> {
    group: &'a Name,
    /// The originals that a dry run would have made pending. In a real run the server knows them.
    foreseen: HashSet<(Name, StreamId)>,
}

impl Gate for Originals<'_> {
    fn screen(&mut self, run: &mut Run, _: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        let obstacles = run.reader.side_by_side(decisions, |decision| {
            match (decision.step(), &decision.letter) {
                (
                    Some(Step {
                        to: Some(to),
                        original: Some(id),
                        ..
                    }),
                    Some(letter),
                ) => self.obstacle(run.reader, letter, to, *id),
                _ => Ok(None),
            }
        });
        let mut in_page = HashSet::new();
        for (Decision { verdict, .. }, obstacle) in decisions.iter_mut().zip(obstacles) {
            let Verdict::Write(Step {
                to: Some(to),
                original: Some(id),
                ..
            }) = &verdict
            else {
                continue;
            };
            let original = (to.destination.key.clone(), *id);
            if let Some(skip) = obstacle? {
                *verdict = Verdict::Skip(skip);
            } else if (run.is_dry() && self.foreseen.contains(&original))
                || !in_page.insert(original)
            {
                *verdict = Verdict::Skip(Skip::OriginalUnfinished(self.group.clone()));
            }
        }
        Ok(())
    }

    fn passed(&mut self, _: &Entry, decision: &Decision, new_id: Option<StreamId>) {
        if let Some(Step {
            to: Some(to),
            original: Some(id),
            ..
        }) = decision.step()
            && new_id.is_none()
            && self.foreseen.len() < DISTINCT_MESSAGES
        {
            self.foreseen.insert((to.destination.key.clone(), *id));
        }
    }
}

/// A stream that was made anew can hold another message under the same id. That shows where the
/// two have fields of the same names, and agree in none of them.
fn is_another_message(letter: &DeadLetter, original: &[Field]) -> bool {
    let Payload::Fields(fields) = &letter.payload else {
        return false;
    };
    let shares_name = |(name, _): &Field| original.iter().any(|(other, _)| other == name);
    fields.iter().any(shares_name) && !fields.iter().any(|field| original.contains(field))
}

impl<'a> Originals<'a> {
    pub(crate) fn new(group: &'a Name) -> Self {
        Self {
            group,
            foreseen: HashSet::new(),
        }
    }

    /// Why the original `id` can't be made pending, if it can't.
    fn obstacle(
        &self,
        reader: &Reader,
        letter: &DeadLetter,
        to: &Target,
        id: StreamId,
    ) -> Result<Option<Skip>> {
        let (key, group) = (&to.destination.key, self.group);
        let is_owner = |name: &Name| {
            letter.handler.as_deref() == Some(&*String::from_utf8_lossy(name.as_bytes()))
        };
        let mut groups = to.stream.iter().flat_map(|stream| &stream.groups);
        if !is_owner(group)
            && let Some(owner) = groups.find(|group| is_owner(&group.name))
        {
            return Ok(Some(Skip::OtherGroup(owner.name.clone())));
        }
        // Ids are unique only within a stream. A source that is gone may have been renamed to this one.
        if let Some(original) = letter.source.as_deref().map(Name::from)
            && original != *key
            && reader
                .ask(query::key_type(&original))
                .is_ok_and(|found| found != KeyType::Missing)
        {
            return Ok(Some(Skip::OriginalElsewhere {
                original,
                to: key.clone(),
            }));
        }
        let original = match &to.stream {
            Some(found) => {
                reader.ask(stream::entry_at(key, id).weighing(found.entry_weight(reader)))?
            }
            None => None,
        };
        if original.is_none_or(|original| is_another_message(letter, original.body.fields())) {
            return Ok(Some(Skip::OriginalGone(key.clone())));
        }
        let original = [Entry::gone(id)];
        let is_unfinished = Claims::read(reader, key, &original)?
            .on(&original[0])
            .any(|(holder, _)| holder == group);
        Ok(is_unfinished.then(|| Skip::OriginalUnfinished(group.clone())))
    }
}
