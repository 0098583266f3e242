//! Reads the servers' memory, and whether their clients are getting errors right now.

use std::time::Duration;

use super::checks;
use super::scope::Scope;
use super::snapshot::{GroupSnapshot, ServerSnapshot};
use super::{Audit, memory};
use crate::model::{Error, Finding, Kind, Name, Severity, StoreError, Warning};
use crate::store::{Info, query};

/// A client that gets an error usually tries again within this many pauses.
const PAUSES: u32 = 10;
const PAUSE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Servers {
    primaries: Vec<ServerSnapshot>,
    pub nogroup_now: bool,
    /// It is a replica that can't reach its primary.
    is_cut_off: bool,
}

impl Servers {
    pub(super) fn lowest_limit(&self) -> Option<u64> {
        let limits = self.primaries.iter().map(|server| server.maxmemory);
        limits.filter(|&limit| limit > 0).min()
    }

    /// The same, of the servers that use at least a quarter of theirs.
    pub(super) fn limit_if_strained(&self) -> Option<u64> {
        let strained = self.primaries.iter().filter(|server| server.is_at(25));
        strained.map(|server| server.maxmemory).min()
    }
}

fn snapshot(info: &Info, db: u32) -> Option<ServerSnapshot> {
    let databases = info.databases();
    let own = databases.iter().find(|(each, _)| *each == db);
    let uncounted = info.number("mem_not_counted_for_evict").unwrap_or(0);
    Some(ServerSnapshot {
        used_memory: info.number("used_memory")?.saturating_sub(uncounted),
        maxmemory: info.number("maxmemory")?,
        eviction_policy: info.text("maxmemory_policy")?.to_owned(),
        has_refused: info.errors("OOM") > 0,
        is_refusing: false,
        keys: own.map_or(0, |(_, keys)| *keys),
        has_other_databases: databases.iter().any(|(each, _)| *each != db),
        holders: Vec::new(),
        expiring: Vec::new(),
    })
}

impl Audit<'_> {
    pub(super) fn read_servers(&mut self, scope: &Scope) -> Servers {
        let mut servers = Servers::default();
        let lacks_groups = self.options.wants(Kind::NoConsumerGroup)
            && scope.streams.iter().any(|stream| stream.groups.is_empty());
        let infos = match self.reader.infos() {
            Ok(infos) => infos,
            Err(error) => {
                self.memory_unchecked(error.clone());
                if lacks_groups {
                    self.report.unchecked(Kind::NoConsumerGroup, error);
                }
                return servers;
            }
        };
        let db = self.reader.endpoint().login.db;
        let databases = infos.iter().flat_map(Info::databases).map(|(each, _)| each);
        self.report.other_databases = databases.filter(|&each| each != db).collect();
        servers.is_cut_off = infos
            .iter()
            .any(|info| info.text("master_link_status") == Some("down"));
        servers.primaries = infos.iter().filter_map(|info| snapshot(info, db)).collect();
        if servers.primaries.len() < infos.len() {
            self.memory_unchecked(StoreError::NoMemoryFigures);
        }
        // An audit of everything must also notice a client whose stream or group is gone altogether.
        let is_thorough = self.options.is_about_everything()
            && self.options.wants(Kind::NoConsumerGroup)
            && !self.options.is_brief;
        servers.nogroup_now = (lacks_groups || is_thorough) && self.is_rising(&infos, "NOGROUP");
        for server in &mut servers.primaries {
            if server.is_at(90) && !server.is_at(100) && self.options.wants(Kind::MemoryPressure) {
                server.is_refusing = server.has_refused && self.is_rising(&infos, "OOM");
            }
        }
        servers
    }

    /// On a replica, a check that rests on idle times or delivery counts is an error wherever it could have found something.
    pub(super) fn check_replica(&mut self, groups: &[GroupSnapshot], servers: &Servers) {
        if !self.reader.is_replica() {
            return;
        }
        self.report.warn(Warning::Replica);
        let has_pending = groups.iter().any(|group| group.group.pending > 0);
        let has_waited = groups.iter().any(|group| {
            group
                .oldest_unread
                .is_some_and(|id| self.now.saturating_sub(id.time()) >= group.thresholds.dead_after)
        });
        let is_crowded = groups
            .iter()
            .any(|group| group.group.consumers >= checks::MANY_CONSUMERS);
        let mut kinds = Vec::new();
        for (kind, could_hold) in [
            (Kind::PoisonCandidate, has_pending),
            (Kind::StalePendingEntry, has_pending),
            (Kind::DeadConsumerCandidate, has_pending),
            (Kind::AbandonedGroup, has_waited),
            (Kind::LeakedConsumers, is_crowded),
        ] {
            kinds.extend((could_hold && self.options.wants(kind)).then_some(kind));
        }
        if servers.is_cut_off {
            self.report.give_up(Error::ReplicaCutOff);
        }
        if !kinds.is_empty() {
            self.report.give_up(Error::UnjudgedOnReplica(kinds));
        }
    }

    fn memory_unchecked(&mut self, why: StoreError) {
        self.report.unchecked(Kind::EvictionRisk, why.clone());
        self.report.unchecked(Kind::MemoryPressure, why);
    }

    /// Whether some client gets this error while we watch. If none ever has, there is no wait.
    fn is_rising(&self, infos: &[Info], code: &str) -> bool {
        let total = |infos: &[Info]| infos.iter().map(|info| info.errors(code)).sum::<u64>();
        let before = total(infos);
        for _ in 0..if before > 0 { PAUSES } else { 0 } {
            self.reader.sleep(PAUSE);
            if self
                .reader
                .infos()
                .is_ok_and(|infos| total(&infos) > before)
            {
                return true;
            }
        }
        false
    }

    /// Of a cluster's findings of one kind, only the worst is kept.
    pub(super) fn check_servers(&mut self, scope: &Scope, servers: Servers) {
        let mut keys: Vec<&Name> = scope.keys.iter().chain(&scope.dlqs).collect();
        keys.sort();
        keys.dedup();
        let mut findings = Vec::new();
        let is_explained = |finding: &Finding| {
            finding.kind == Kind::NoConsumerGroup && finding.severity > Severity::Info
        };
        if servers.nogroup_now && !self.report.findings.iter().any(is_explained) {
            findings.push(checks::nogroup_somewhere());
        }
        for (at, mut server) in servers.primaries.into_iter().enumerate() {
            if server.is_at(90) && self.options.wants(Kind::MemoryPressure) {
                let known = memory::measure(self.reader, &keys);
                server.holders = memory::holders(self.reader, at, server.keys, &known)
                    .unwrap_or_else(|why| {
                        self.report
                            .warn(Warning::unchecked("which keys hold the memory", why));
                        memory::largest(known)
                    });
            }
            if server.maxmemory > 0 && server.eviction_policy.starts_with("volatile-") {
                let answers = self
                    .reader
                    .ask_all(keys.iter().map(|key| query::expires(key)));
                for (key, expires) in keys.iter().zip(answers) {
                    match expires {
                        Ok(true) => server.expiring.push((*key).clone()),
                        Ok(false) => {}
                        Err(error) => self.report.unchecked(Kind::EvictionRisk, error),
                    }
                }
            }
            findings.extend(checks::of_server(&server));
        }
        findings.sort_by_key(|finding| (finding.kind(), std::cmp::Reverse(finding.severity)));
        findings.dedup_by_key(|finding| finding.kind);
        self.report.findings.extend(findings);
    }
}
