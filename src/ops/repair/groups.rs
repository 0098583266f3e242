//! Destroys the consumer groups of a stream that are abandoned and hold nothing.

use std::time::Duration;

use crate::engine::{Action, Event, Run, Step, Verdict, drain_stream};
use crate::limits::LISTED_CONSUMERS;
use crate::model::{
    Body, Entry, Locator, Name, RedisCommand, Result, Skip, StoreError, StreamId, Warning,
};
use crate::ops::Operation;
use crate::policy::{Overrides, Thresholds};
use crate::store::stream::{self, GroupInfo};
use crate::store::{self, Claims, Reader, Stream, Take};

const SECOND_LOOK: Duration = Duration::from_secs(5);

pub(crate) struct Groups {
    pub stream: Name,
    pub thresholds: Overrides,
}

impl Operation for Groups {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        let (reader, policy, key) = (run.reader, run.policy, &self.stream);
        let (stream, now) = (Stream::require(reader, key)?, reader.now());
        let min_idle = policy.thresholds(key, &self.thresholds).destroy_after;
        let has_no_times = stream.info.last.is_some_and(|id| id.clock_time().is_none());
        let verdicts = reader.side_by_side(&stream.groups, |group| {
            let thresholds = Thresholds::new(&self.thresholds, policy.group(key, &group.name));
            let idle = abandoned_for(reader, &stream, group, now)?;
            // Without a consumer or a time in the ids, nothing shows for how long that has been so.
            let is_known =
                !has_no_times || group.consumers > 0 || self.thresholds.dead_after.is_some();
            let is_long = is_known && idle >= Some(thresholds.destroy_after);
            Ok::<_, StoreError>((idle >= Some(thresholds.dead_after)).then_some(is_long))
        });
        let mut abandoned = Vec::new();
        for (group, verdict) in stream.groups.iter().zip(verdicts) {
            let skip = match verdict? {
                None => continue,
                Some(_) if policy.declares_group(key, &group.name) => Skip::DeclaredGroup,
                Some(_) if group.pending > 0 => Skip::GroupHolds,
                Some(false) => Skip::GroupMayStart,
                Some(true) => {
                    let create = RedisCommand::new("XGROUP CREATE").arg(key).arg(&group.name);
                    run.emit(Event::Undo(create.arg(group.cursor.to_string())));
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
            run.skip(skip, group.name.to_string());
        }
        // Such ids do not show how long an entry has waited. The script spares a group that reads meanwhile.
        if !abandoned.is_empty() && has_no_times {
            run.warn(Warning::AbandonedUnsure(key.clone()));
            if !run.is_dry() {
                reader.sleep(SECOND_LOOK);
            }
        }
        if !abandoned.is_empty() && abandoned.len() == stream.groups.len() {
            run.warn(Warning::NoGroupLeft(key.clone()));
        }
        let mut page = Some((abandoned, Claims::default()));
        drain_stream(
            run,
            key,
            |_| Ok(page.take()),
            |_| Verdict::Write(Step::new(Action::Destroyed, Take::Group { min_idle })),
        )
    }
}

/// As the audit means it: for how long an entry has waited for the group, with no consumer seen
/// meanwhile. It is `None` if none waits.
fn abandoned_for(
    reader: &Reader,
    stream: &Stream,
    group: &GroupInfo,
    now: i64,
) -> store::Result<Option<i64>> {
    let next = stream::ids(&stream.key, group.cursor, StreamId::MAX, 1);
    let unread = reader.ask(next.weighing(stream.entry_weight(reader)))?;
    let Some((id, _)) = unread
        .first()
        .filter(|_| group.consumers <= LISTED_CONSUMERS)
    else {
        return Ok(None);
    };
    let consumers = reader.ask(stream::consumers(&stream.key, &group.name))?;
    let idle_times = consumers.iter().map(|consumer| consumer.idle);
    Ok(idle_times.chain([now.saturating_sub(id.time())]).min())
}
