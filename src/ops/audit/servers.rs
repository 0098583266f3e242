//! Reads the servers' memory, and whether their clients are getting errors right now.

use std::time::Duration;

use super::Audit;
use super::checks::{self};
use super::scope::Scope;
use super::snapshot::ServerSnapshot;
use crate::model::{Finding, Kind, Name, Severity, StoreError};
use crate::store::{Info, query};

/// A client that gets an error usually tries again within this many pauses.
const PAUSES: u32 = 10;
const PAUSE: Duration = Duration::from_millis(200);
const LARGEST_NAMED: usize = 3;

#[derive(Default)]
pub(super) struct Servers {
    primaries: Vec<ServerSnapshot>,
    pub nogroup_now: bool,
}

impl Servers {
    pub(super) fn lowest_limit(&self) -> Option<u64> {
        let limits = self.primaries.iter().map(|server| server.maxmemory);
        limits.filter(|&limit| limit > 0).min()
    }
}

fn snapshot(info: &Info) -> Option<ServerSnapshot> {
    let uncounted = info.number("mem_not_counted_for_evict").unwrap_or(0);
    Some(ServerSnapshot {
        used_memory: info.number("used_memory")?.saturating_sub(uncounted),
        maxmemory: info.number("maxmemory")?,
        eviction_policy: info.text("maxmemory_policy")?.to_owned(),
        has_refused: info.errors("OOM") > 0,
        is_refusing: false,
        largest: Vec::new(),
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
        servers.primaries = infos.iter().filter_map(snapshot).collect();
        if servers.primaries.len() < infos.len() {
            self.memory_unchecked(StoreError::NoMemoryFigures);
        }
        // An audit of everything must also notice a client whose stream or group is gone altogether.
        let is_thorough = self.options.patterns.contains(&"*".into())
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
        for mut server in servers.primaries {
            if server.is_at(90) {
                let sizes = self
                    .reader
                    .ask_all(keys.iter().map(|key| query::memory_usage(key)));
                for (key, size) in keys.iter().zip(sizes) {
                    server
                        .largest
                        .extend(size.ok().map(|size| ((*key).clone(), size as u64)));
                }
                server
                    .largest
                    .sort_by_key(|(_, size)| std::cmp::Reverse(*size));
                server.largest.truncate(LARGEST_NAMED);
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
