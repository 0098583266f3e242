//! The pieces that remedies are built from.

use super::snapshot::GroupSnapshot;
use super::{AuditOptions, Remedy};
use crate::limits::SHOWN_IDS;
use crate::model::Name;
use crate::policy::{Overrides, Policy};
use crate::store::Reader;
use crate::time;
use crate::words::CommandLine;

/// Writes `redlq` lines for the audited server, under the audit's policy and thresholds.
pub(super) struct Tools {
    context: CommandLine,
    given: Overrides,
}

fn duration(line: CommandLine, flag: &str, ms: Option<i64>) -> CommandLine {
    ms.into_iter().fold(line, |line, ms| line.flag(flag, time::exact(ms)))
}

impl Tools {
    pub(super) fn new(reader: &Reader, options: &AuditOptions, policy: &Policy) -> Self {
        Self { context: policy.flags().then(&reader.endpoint().flags()), given: options.thresholds }
    }

    pub(super) fn redlq(&self, command: &str, names: &[&Name], flags: CommandLine) -> CommandLine {
        CommandLine::new("redlq").then(&CommandLine::new(command)).with(names, &flags.then(&self.context))
    }

    fn repair(&self, what: &str, group: &GroupSnapshot, flags: CommandLine) -> CommandLine {
        self.redlq(&format!("repair {what}"), &[&group.stream.key, &group.group.name], flags)
    }

    fn poison_flag(&self) -> CommandLine {
        self.given
            .poison
            .into_iter()
            .fold(CommandLine::default(), |line, count| line.flag("--poison-threshold", count.to_string()))
    }

    pub(super) fn repair_orphans(&self, group: &GroupSnapshot) -> CommandLine {
        self.repair("orphans", group, CommandLine::default())
    }

    pub(super) fn repair_poison(&self, group: &GroupSnapshot) -> CommandLine {
        self.repair("poison", group, self.poison_flag())
    }

    pub(super) fn repair_consumers(&self, group: &GroupSnapshot) -> CommandLine {
        self.repair(
            "consumers",
            group,
            duration(CommandLine::default(), "--dead-consumer-after", self.given.dead_after),
        )
    }

    pub(super) fn repair_reservations(&self, key: &Name) -> CommandLine {
        self.redlq(
            "repair reservations",
            &[key],
            duration(CommandLine::default(), "--stale-after", self.given.stale_after),
        )
    }

    /// Takes the entries of dead `owners`, if there is anywhere safe to put them.
    pub(super) fn rescue(&self, group: &GroupSnapshot, owners: &[&Name]) -> Option<Remedy> {
        let (key, name) = (&group.stream.key, &group.group.name);
        let idle = group.for_the_dead().stale_after;
        let heir = group
            .judged_consumers()?
            .iter()
            .filter(|consumer| !group.is_silent(consumer))
            .min_by_key(|consumer| consumer.idle);
        let ids = owners
            .iter()
            .filter_map(|owner| group.pel.holdings.get(*owner))
            .flat_map(|holding| holding.movable.words());
        let command = match heir {
            Some(heir) => CommandLine::new("XCLAIM")
                .args([key, name, &heir.name])
                .arg(idle.to_string())
                .args(ids.take(SHOWN_IDS))
                .arg("JUSTID"),
            None => pending_of(group, owners.first().copied()),
        };
        let flags = owners.iter().fold(CommandLine::default(), |line, owner| line.flag("--consumer", owner));
        let (flags, explanation) = match heir {
            _ if group.can_requeue => (
                flags.arg("--requeue"),
                "Once you know that the owner is gone, publish its entries again and ack the old ones."
                    .to_owned(),
            ),
            Some(heir) => (
                flags.flag("--claim-to", &heir.name),
                format!(
                    "Once you know that the owner is gone, hand its entries to {}, which must read its own pending entries to see them.",
                    heir.name
                ),
            ),
            None => return None,
        };
        let stale_after = Some(idle)
            .filter(|&idle| self.given.stale_after.is_some() || idle != group.thresholds.stale_after);
        let flags = duration(flags, "--stale-after", stale_after).then(&self.poison_flag());
        Some(Remedy::new(command, explanation).with_shell(self.repair("stale", group, flags)))
    }
}

/// Lists a group's first pending entries, or one consumer's.
pub(super) fn pending_of(group: &GroupSnapshot, owner: Option<&Name>) -> CommandLine {
    CommandLine::new("XPENDING")
        .args([&group.stream.key, &group.group.name])
        .args(["-", "+", "20"])
        .args(owner)
}

pub(super) fn groups_of(group: &GroupSnapshot) -> CommandLine {
    CommandLine::new("XINFO GROUPS").arg(&group.stream.key)
}
