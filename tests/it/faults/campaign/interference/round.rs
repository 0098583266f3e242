//! One run of redlq beside the rival, and the count of every message afterwards.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::rival::{Act, Key, Rival, copies};
use crate::support::{
    Container, DLQ, Output, Proxy, QUEUE, Site, archives, fill, numbers_archived, scripts,
    set_policy, write,
};

const ACTS_IN_A_ROUND: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Redrive,
    Purge,
    Restore,
    /// `enforce` of a DLQ's `max_len`, into an archive.
    Retention,
    /// `enforce` of a queue's `ttl`.
    Expiry,
}

impl Work {
    fn line(self) -> &'static str {
        match self {
            Self::Redrive => "redrive orders:dlq --create --max-backlog none",
            Self::Purge => "purge orders:dlq --all --archive kept/a.jsonl",
            Self::Restore => "restore kept/a.jsonl",
            Self::Retention | Self::Expiry => "enforce",
        }
    }
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub acts: Vec<Act>,
    pub messages: usize,
    /// What the run says that it moved, deleted or restored.
    pub moved: usize,
    pub lost: usize,
    pub doubled: usize,
    /// Taken from under a group that had not finished them, or published to a second group.
    pub unguarded: usize,
    /// Consumed by the rival while reserved across slots, and published too, with a warning.
    pub reported: usize,
}

/// What the groups forbid until the rival next acts.
#[derive(Default)]
struct Guards {
    unfinished: BTreeSet<usize>,
    destination_depth: Option<usize>,
}

pub struct Round<'a> {
    site: &'a dyn Site,
    work: Work,
    random: Rng,
    rival: Rival,
    /// The key that redlq takes from, or that it restores.
    source: Key<'a>,
    destination: Key<'a>,
    guards: Guards,
    /// Stream entries that a reservation may have covered while the rival acted on their key.
    exposed: BTreeSet<usize>,
    /// Those of them that the rival took out of the key, once for each time.
    snatched: Vec<usize>,
    /// The messages that a restore held twice in the DLQ at some moment.
    twins: BTreeSet<usize>,
    outcome: Outcome,
}

impl<'a> Round<'a> {
    pub fn new(site: &'a dyn Site, work: Work, container: Container, seed: u64) -> Self {
        let key = |name| Key {
            server: site.owner(name),
            name,
            container,
        };
        let (source, destination) = match work {
            Work::Expiry => (key(QUEUE), key(DLQ)),
            _ => (key(DLQ), key(QUEUE)),
        };
        Self {
            site,
            work,
            random: Rng::with_seed(seed),
            rival: Rival::default(),
            source,
            destination,
            guards: Guards::default(),
            exposed: BTreeSet::new(),
            snatched: Vec::new(),
            twins: BTreeSet::new(),
            outcome: Outcome::default(),
        }
    }

    pub fn play(mut self, proxy: &Proxy, url: &str) -> Outcome {
        let staged = self.stage();
        let output = self.run(proxy, url);
        assert!([0, 1, 3].contains(&output.code), "{output}");
        if self.work == Work::Restore {
            self.count_restored(staged, &output);
        } else {
            self.count_moved(&output);
        }
        let report = output.json();
        let counts = ["moved", "expired", "removed"].map(|name| report[name].as_u64().unwrap_or(0));
        self.outcome.moved = counts.iter().sum::<u64>() as usize;
        self.outcome.messages = self.rival.made;
        self.outcome
    }

    /// Returns how many messages there are at the start.
    fn stage(&mut self) -> usize {
        let (
            home,
            Key {
                server,
                name,
                container,
            },
        ) = (&self.site.nodes()[0], self.source);
        self.site.flush();
        let kept = home.folder().join("kept");
        let _ = std::fs::remove_dir_all(&kept);
        std::fs::create_dir(kept).unwrap();
        if container == Container::Stream {
            self.site.owner(QUEUE).create_group(QUEUE, "workers");
        }
        let policy = match self.work {
            Work::Retention => {
                "[dead_letters.'orders:dlq']\nmax_len = 10\noldest = 'left'\narchive = 'kept'"
            }
            Work::Expiry => {
                "[dead_letters.'orders:dlq']\n[queues.orders]\nttl = '1d'\nexpiry = 'orders:dlq'"
            }
            _ => "",
        };
        set_policy(home, policy);

        // A restore writes full batches from the start, so it needs more messages for as many steps.
        let count = self.random.usize(if self.work == Work::Restore {
            520..600
        } else {
            100..200
        });
        fill(server, container, name, self.rival.make(count));
        if container == Container::Stream && name == DLQ && self.random.bool() {
            server.cmd(&format!("XGROUP CREATE {name} finished $"));
        }
        if self.work == Work::Restore {
            write(home, Work::Purge.line()).exits(0);
            server.cmd(&format!("DEL {name}"));
            // The DLQ holds a part of the archive already, as after an interrupted restore.
            let first = self.random.usize(..count / 2);
            fill(
                server,
                container,
                name,
                first..first + self.random.usize(..count / 2),
            );
        }
        count
    }

    /// Every command is carried out here, one at a time, so the rival's books miss no write.
    fn run(&mut self, proxy: &Proxy, url: &str) -> Output {
        let tap = proxy.intercept(|_| true);
        let line = format!("{} --yes --json --timeout 10m", self.work.line());
        let mut run = self.site.nodes()[0]
            .redlq(&line)
            .env("REDLQ_URL", url)
            .spawn();
        let mut is_under_way = false;
        while let Some(call) = tap.next(|| !run.is_running()) {
            // Before the run has looked at a key, an act would only be another starting state.
            if is_under_way {
                // A long pipeline of reads must leave most of the acts for the scripts.
                let (chance, most) = if call.is(scripts) {
                    (0.6, ACTS_IN_A_ROUND)
                } else {
                    (0.1, ACTS_IN_A_ROUND / 3)
                };
                while self.outcome.acts.len() < most && self.random.f64() < chance {
                    self.interfere();
                }
            }
            call.execute();
            is_under_way |= call.mentions(self.source.name);
        }
        self.check_guards();
        run.wait()
    }

    fn interfere(&mut self) {
        self.check_guards();
        let has_destination = [Work::Redrive, Work::Expiry].contains(&self.work);
        let on_source = !has_destination || self.random.u8(..3) != 0;
        let key = if on_source {
            self.source
        } else {
            self.destination
        };
        let act = Act::choose(&mut self.random, key.container);
        // The rival would itself be putting back messages that the archive holds.
        if self.work == Work::Restore && act == Act::RenameBack {
            return;
        }
        // List elements and expired entries leave their source as they are reserved.
        let is_reserved = on_source
            && (self.work, key.container) == (Work::Redrive, Container::Stream)
            && !self.site.helper_keys("reservation").is_empty();
        let before = key.numbers();
        if self.rival.act(act, key, &mut self.random) {
            self.outcome.acts.push(act);
        }
        if is_reserved {
            let after = copies(key.numbers());
            self.snatched
                .extend(before.iter().filter(|number| !after.contains_key(number)));
            self.exposed.extend(before);
        }
        self.guards = Guards::default();
        if [Work::Redrive, Work::Purge, Work::Retention].contains(&self.work) {
            self.guards.unfinished = self.source.unfinished();
        }
        if self.work == Work::Redrive && self.destination.groups().len() > 1 {
            self.guards.destination_depth = Some(self.destination.numbers().len());
        }
    }

    fn check_guards(&mut self) {
        let held = copies(self.source.numbers());
        let guards = std::mem::take(&mut self.guards);
        let gone = guards.unfinished.difference(&self.exposed);
        self.outcome.unguarded += gone.filter(|number| !held.contains_key(number)).count();
        if let Some(depth) = guards.destination_depth {
            self.outcome.unguarded += self.destination.numbers().len() - depth;
        }
        self.twins.extend(
            held.iter()
                .filter(|(_, count)| **count > 1)
                .map(|(number, _)| number),
        );
    }

    /// How often each message is in a key or in the rival's books.
    fn census(&self) -> BTreeMap<usize, usize> {
        let mut everywhere = self.rival.taken.clone();
        for key in [self.source, self.destination] {
            everywhere.extend(key.numbers());
            everywhere.extend(key.aside());
        }
        copies(everywhere)
    }

    /// Each message must be in exactly one place, once any open reservation is finished.
    fn count_moved(&mut self, output: &Output) {
        let home = &self.site.nodes()[0];
        let mut warnings = output.json()["warnings"].as_array().unwrap().len();
        if !self.site.helper_keys("reservation").is_empty() {
            // An operator would first put right the destination that refused the move.
            let Key {
                server,
                name,
                container,
            } = self.destination;
            if container == Container::Stream {
                for (group, _) in self.destination.groups() {
                    server.cmd(&format!("XGROUP DESTROY {name} {group}"));
                }
                server.create_group(name, "workers");
            }
            let line = format!(
                "repair reservations {} --stale-after-seconds 0",
                self.source.name
            );
            let repaired = write(home, &line);
            assert_eq!(self.site.helper_keys("reservation"), [""; 0], "{repaired}");
            warnings += repaired.json()["warnings"].as_array().unwrap().len();
        }
        let mut census = self.census();
        for number in archives(home, "kept")
            .iter()
            .flat_map(|file| numbers_archived(file))
        {
            *census.entry(number).or_default() += 1;
        }
        let snatched = copies(self.snatched.iter().copied());
        for number in 0..self.rival.made {
            let excused = 1 + snatched.get(&number).copied().unwrap_or(0);
            match census.get(&number).copied().unwrap_or(0) {
                0 => self.outcome.lost += 1,
                1 => {}
                count if count <= excused && warnings > 0 => self.outcome.reported += 1,
                _ => self.outcome.doubled += 1,
            }
        }
    }

    /// What the rival took may rightly be restored again, but the DLQ must never hold it twice.
    fn count_restored(&mut self, archived: usize, output: &Output) {
        let census = self.census();
        // A run that says that it did not finish owes only the messages that are not its own.
        let owed = if output.code == 0 { 0 } else { archived }..self.rival.made;
        let mut lost: BTreeSet<_> = owed.filter(|number| !census.contains_key(number)).collect();

        let before = self.source.numbers();
        write(&self.site.nodes()[0], Work::Restore.line()).exits(0);
        self.check_guards();
        let held = copies(self.source.numbers());
        lost.extend(
            (0..archived)
                .chain(before)
                .filter(|number| !held.contains_key(number)),
        );
        (self.outcome.lost, self.outcome.doubled) = (lost.len(), self.twins.len());
    }
}
