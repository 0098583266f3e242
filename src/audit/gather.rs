//! Reads the snapshots. Each step is pipelined across all groups, so that a thousand streams cost
//! few more round trips than one.

use std::rc::Rc;

use super::snapshot::{GroupSnapshot, Pel};
use super::{Audit, Kind};
use crate::limits::LISTED_CONSUMERS;
use crate::model::StreamId;
use crate::policy::{Key, Thresholds};
use crate::queue::{Lag, LagQuestion, Stream, true_lags};
use crate::store::Fault;
use crate::store::streams::{self, ENTRY_OVERHEAD, GroupInfo};
use crate::words::{counted, number};

impl Audit<'_> {
    pub(super) fn gather(&mut self, streams: &[Stream]) -> Vec<GroupSnapshot> {
        let mut groups = Vec::new();
        for stream in streams {
            let stream = Rc::new(stream.clone());
            let chosen: Vec<_> = self
                .options
                .groups
                .iter()
                .filter(|(key, _)| *key == stream.key)
                .map(|(_, group)| group)
                .collect();
            chosen
                .iter()
                .filter_map(|name| stream.group(name).err())
                .for_each(|error| self.report.fail(error));
            let wanted =
                stream.groups.iter().filter(|group| chosen.is_empty() || chosen.contains(&&group.name));
            groups.extend(wanted.map(|group| self.blank(&stream, group)));
        }
        self.read_consumers(&mut groups);
        self.read_lags(&mut groups);
        self.read_oldest_unread(&mut groups);
        self.read_pels(&mut groups);
        for GroupSnapshot { stream, group, pel, .. } in groups.iter().filter(|group| group.pel.released > 0) {
            let entries = counted(pel.released, "pending entry");
            self.report.warn(format!(
                "group {} of {} has {entries} released by XNACK, with no idle time to judge staleness by",
                group.name, stream.key
            ));
        }
        groups
    }

    fn blank(&self, stream: &Rc<Stream>, group: &GroupInfo) -> GroupSnapshot {
        let settings = self.policy.settings_for(&stream.key, &group.name);
        GroupSnapshot {
            stream: Rc::clone(stream),
            group: group.clone(),
            thresholds: Thresholds::new(&self.options.thresholds, settings),
            now: self.now,
            replica: self.reader.is_replica(),
            can_requeue: stream.groups.len() == 1
                || settings.is_some_and(|settings| settings.name(Key::RetryTo).is_some()),
            consumers: (group.consumers == 0).then(Vec::new),
            lag: Ok(Lag::default()),
            oldest_unread: None,
            pel: Pel::default(),
        }
    }

    fn read_consumers(&mut self, groups: &mut [GroupSnapshot]) {
        let (listable, crowded): (Vec<_>, Vec<_>) = groups
            .iter_mut()
            .filter(|group| group.consumers.is_none())
            .partition(|group| group.group.consumers <= LISTED_CONSUMERS);
        for GroupSnapshot { stream, group, .. } in crowded {
            self.report.warn(format!(
                "group {} of {} has more consumers than the {} that are listed, so dead-consumer-candidate and abandoned-group could not be checked",
                group.name,
                stream.key,
                number(LISTED_CONSUMERS)
            ));
        }
        let query = |GroupSnapshot { stream, group, .. }: &GroupSnapshot| {
            streams::consumers(&stream.key, &group.name).weighing(group.consumers as usize * ENTRY_OVERHEAD)
        };
        let answers = self.reader.ask_all(listable.iter().map(|group| query(group)));
        for (group, consumers) in listable.into_iter().zip(answers) {
            group.consumers = consumers.map_err(|error| self.report.fail(error)).ok();
        }
    }

    fn read_lags(&mut self, groups: &mut [GroupSnapshot]) {
        let questions: Vec<_> = groups
            .iter()
            .map(|GroupSnapshot { stream, group, thresholds, .. }| LagQuestion {
                stream,
                group,
                cap: thresholds.lag.critical.max(thresholds.lag.warn),
            })
            .collect();
        let lags = true_lags(self.reader, &questions);
        for (group, lag) in groups.iter_mut().zip(lags) {
            group.lag = lag.map_err(|error| {
                if error.fault != Fault::Denied {
                    self.report.fail(&error);
                }
                error.to_string()
            });
        }
    }

    fn read_oldest_unread(&mut self, groups: &mut [GroupSnapshot]) {
        let unattended = |group: &&mut GroupSnapshot| {
            let silent = group
                .judged_consumers()
                .is_some_and(|consumers| consumers.iter().all(|consumer| group.is_silent(consumer)));
            silent && group.stream.info.last > Some(group.group.cursor)
        };
        let (from_first, inside): (Vec<_>, Vec<_>) = groups
            .iter_mut()
            .filter(unattended)
            .partition(|group| group.stream.info.first > Some(group.group.cursor));
        from_first.into_iter().for_each(|group| group.oldest_unread = group.stream.info.first);
        let query = |GroupSnapshot { stream, group, .. }: &GroupSnapshot| {
            streams::ids(&stream.key, group.cursor, StreamId::MAX, 1).weighing(stream.info.entry_weight)
        };
        let answers = self.reader.ask_all(inside.iter().map(|group| query(group)));
        for (group, ids) in inside.into_iter().zip(answers) {
            group.oldest_unread = ids
                .map_err(|error| self.report.unchecked(Kind::Abandoned, &error))
                .ok()
                .and_then(|mut ids| ids.pop());
        }
    }
}
