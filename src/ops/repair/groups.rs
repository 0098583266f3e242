//! Destroys the consumer groups of a stream that are abandoned and hold nothing.

use std::time::Duration;

use crate::engine::{Action, Event, Page, Run, Step, Verdict, drain};
use crate::limits::LISTED_CONSUMERS;
use crate::model::{Body, ContainerKind, Entry, Locator, Name, Result, Skip, StreamId, Warning};
use crate::ops::Operation;
use crate::policy::{Overrides, Thresholds};
use crate::store::stream::{self, GroupInfo};
use crate::store::{self, Claims, Reader, Source, Stream, Take};

const SECOND_LOOK: Duration = Duration::from_secs(5);

pub(crate) struct Groups {
    pub stream: Name,
    pub thresholds: Overrides,
}

impl Operation for Groups {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        let (reader, policy, key) = (run.reader, run.policy, &self.stream);
        let (stream, now) = (Stream::require(reader, key)?, reader.now());
        let min_idle = policy.thresholds(key, &self.thresholds).dead_after;
        let verdicts = reader.side_by_side(&stream.groups, |group| {
            let idle = Thresholds::new(&self.thresholds, policy.group(key, &group.name)).dead_after;
            is_abandoned(reader, key, group, idle, now)
        });
        let mut abandoned = Vec::new();
        for (group, verdict) in stream.groups.iter().zip(verdicts) {
            let skip = match verdict? {
                false => continue,
                true if policy.declares_group(key, &group.name) => Skip::DeclaredGroup,
                true if group.pending > 0 => Skip::GroupHolds,
                true => {
                    abandoned.push(Entry {
                        locator: Locator::Name(group.name.clone()),
                        body: Body::Fields(vec![(
                            "cursor".into(),
                            group.cursor.to_string().into(),
                        )]),
                    });
                    continue;
                }
            };
            let id = Some(group.name.to_string());
            run.emit(Event::Skipped { skip, count: 1, id });
        }
        // Such ids do not show how long an entry has waited. The script spares a group that reads meanwhile.
        if !abandoned.is_empty() && stream.info.last.is_some_and(|id| id.clock_time().is_none()) {
            run.warn(Warning::AbandonedUnsure(key.clone()));
            if !run.is_dry() {
                reader.sleep(SECOND_LOOK);
            }
        }
        if !abandoned.is_empty() && abandoned.len() == stream.groups.len() {
            run.warn(Warning::NoGroupLeft(key.clone()));
        }
        let source = Source::new(key, ContainerKind::Stream);
        let mut page = Some(Page::new(source, abandoned, Claims::default()));
        drain(run, &mut |_: &mut Run| Ok(page.take()), |_| {
            Verdict::Write(Step::new(Action::Destroyed, Take::Group { min_idle })).into()
        })
    }
}

/// As the audit means it: an entry has waited for the group this long, and no consumer was seen meanwhile.
fn is_abandoned(
    reader: &Reader,
    key: &Name,
    group: &GroupInfo,
    idle: i64,
    now: i64,
) -> store::Result<bool> {
    let unread = reader.ask(stream::ids(key, group.cursor, StreamId::MAX, 1))?;
    if group.consumers > LISTED_CONSUMERS
        || unread
            .first()
            .is_none_or(|id| now.saturating_sub(id.time()) < idle)
    {
        return Ok(false);
    }
    let consumers = reader.ask(stream::consumers(key, &group.name))?;
    Ok(consumers.iter().all(|consumer| consumer.idle >= idle))
}
