//! Lets a dead letter's original entry become pending again, if that takes it from nobody.

use super::Gate;
use crate::engine::{Decision, Page, Run, Step, Target, Verdict};
use crate::model::{DeadLetter, Entry, KeyType, Name, Result, Skip, StreamId};
use crate::store::{Claims, Reader, query, stream};

/// It holds the group that gets the entries.
pub(crate) struct Originals<'a>(pub &'a Name);

impl Gate for Originals<'_> {
    fn screen(&mut self, run: &mut Run, _: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        for Decision { verdict, letter, .. } in decisions {
            if let (Verdict::Write(Step { to: Some(to), original: Some(id), .. }), Some(letter)) =
                (&verdict, letter)
                && let Some(skip) = self.obstacle(run.reader, letter, to, *id)?
            {
                *verdict = Verdict::Skip(skip);
            }
        }
        Ok(())
    }
}

impl Originals<'_> {
    fn obstacle(
        &self,
        reader: &Reader,
        letter: &DeadLetter,
        to: &Target,
        id: StreamId,
    ) -> Result<Option<Skip>> {
        let (key, group) = (&to.destination.key, self.0);
        let is_owner =
            |name: &Name| letter.handler.as_deref() == Some(&*String::from_utf8_lossy(name.as_bytes()));
        let mut groups = to.stream.iter().flat_map(|stream| &stream.groups);
        if !is_owner(group)
            && let Some(owner) = groups.find(|group| is_owner(&group.name))
        {
            return Ok(Some(Skip::OtherGroup(owner.name.clone())));
        }
        // Ids are unique only within a stream. A source that is gone may have been renamed to this one.
        if let Some(original) = letter.source.as_deref().map(Name::from)
            && original != *key
            && reader.ask(query::key_type(&original)).is_ok_and(|found| found != KeyType::Missing)
        {
            return Ok(Some(Skip::OriginalElsewhere { original, to: key.clone() }));
        }
        if !reader.ask(stream::exists(key, id))? {
            return Ok(Some(Skip::OriginalGone(key.clone())));
        }
        let original = [Entry::gone(id)];
        let is_unfinished =
            Claims::read(reader, key, &original)?.on(&original[0]).any(|(holder, _)| holder == group);
        Ok(is_unfinished.then(|| Skip::OriginalUnfinished(group.clone())))
    }
}
