//! Reads the snapshots. Each step is pipelined across all groups, so that a thousand streams cost
//! few more round trips than one.

use std::rc::Rc;

use super::Audit;
use super::snapshot::{GroupSnapshot, Pel};
use crate::limits::LISTED_CONSUMERS;
use crate::model::{Kind, StreamId, Warning};
use crate::policy::Thresholds;
use crate::store::stream::{self, ENTRY_OVERHEAD, GroupInfo};
use crate::store::{Lag, LagQuestion, Stream, true_lags};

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
            for error in chosen.iter().filter_map(|name| stream.group(name).err()) {
                self.report.fail(error);
            }
            let wanted = stream
                .groups
                .iter()
                .filter(|group| chosen.is_empty() || chosen.contains(&&group.name));
            groups.extend(wanted.map(|group| self.blank(&stream, group)));
        }
        self.read_consumers(&mut groups);
        self.read_lags(&mut groups);
        self.read_oldest_unread(&mut groups);
        self.read_pels(&mut groups);
        for siblings in groups.chunk_by_mut(|a, b| a.stream.key == b.stream.key) {
            let is_read = siblings.iter().any(|group| !group.is_unattended());
            for group in siblings {
                let declared = self
                    .policy
                    .declares_group(&group.stream.key, &group.group.name);
                group.may_be_leaked = is_read && !declared;
            }
        }
        for each in groups.iter().filter(|group| group.pel.released > 0) {
            self.report.warn(Warning::Released {
                stream: each.stream.key.clone(),
                group: each.group.name.clone(),
                count: each.pel.released,
            });
        }
        groups
    }

    fn blank(&self, stream: &Rc<Stream>, group: &GroupInfo) -> GroupSnapshot {
        let settings = self.policy.group(&stream.key, &group.name);
        GroupSnapshot {
            stream: Rc::clone(stream),
            group: group.clone(),
            thresholds: Thresholds::new(&self.options.thresholds, settings),
            now: self.now,
            replica: self.reader.is_replica(),
            can_requeue: stream.groups.len() == 1
                || settings.is_some_and(|settings| settings.retry_to.is_some()),
            consumers: (group.consumers == 0).then(Vec::new),
            lag: Ok(Lag::default()),
            oldest_unread: None,
            is_partial: false,
            may_be_leaked: false,
            pel: Pel::default(),
        }
    }

    fn read_consumers(&mut self, groups: &mut [GroupSnapshot]) {
        let (listable, crowded): (Vec<_>, Vec<_>) = groups
            .iter_mut()
            .filter(|group| group.consumers.is_none())
            .partition(|group| group.group.consumers <= LISTED_CONSUMERS);
        for GroupSnapshot { stream, group, .. } in crowded {
            self.report.warn(Warning::TooManyConsumers {
                stream: stream.key.clone(),
                group: group.name.clone(),
            });
        }
        let query = |GroupSnapshot { stream, group, .. }: &GroupSnapshot| {
            stream::consumers(&stream.key, &group.name)
                .weighing(group.consumers as usize * ENTRY_OVERHEAD)
        };
        let answers = self
            .reader
            .ask_all(listable.iter().map(|group| query(group)));
        for (group, consumers) in listable.into_iter().zip(answers) {
            group.consumers = consumers.map_err(|error| self.report.fail(error)).ok();
        }
    }

    fn read_lags(&mut self, groups: &mut [GroupSnapshot]) {
        let mut questions = Vec::new();
        for each in groups.iter() {
            let (stream, group, levels) = (&*each.stream, &each.group, each.thresholds.lag);
            let cap = levels.critical.max(levels.warn);
            questions.push(LagQuestion { stream, group, cap });
        }
        let lags = true_lags(self.reader, &questions);
        for (group, lag) in groups.iter_mut().zip(lags) {
            if let Err(error) = &lag {
                self.report.unchecked(Kind::GroupLag, error.clone());
            }
            group.lag = lag;
        }
    }

    fn read_oldest_unread(&mut self, groups: &mut [GroupSnapshot]) {
        let (from_first, inside): (Vec<_>, Vec<_>) = groups
            .iter_mut()
            .filter(|group| group.stream.info.last > Some(group.group.cursor))
            .partition(|group| group.stream.info.first > Some(group.group.cursor));
        for group in from_first {
            group.oldest_unread = group.stream.info.first;
        }
        let query = |GroupSnapshot { stream, group, .. }: &GroupSnapshot| {
            stream::ids(&stream.key, group.cursor, StreamId::MAX, 1)
                .weighing(stream.entry_weight(self.reader))
        };
        let answers = self.reader.ask_all(inside.iter().map(|group| query(group)));
        for (group, ids) in inside.into_iter().zip(answers) {
            match ids {
                Ok(mut ids) => group.oldest_unread = ids.pop().map(|(id, _)| id),
                Err(error) => {
                    group.is_partial = true;
                    if group.is_unattended() {
                        self.report.unchecked(Kind::AbandonedGroup, error.clone());
                    }
                    self.report.unchecked(Kind::QueueDelay, error);
                }
            }
        }
    }
}
