//! Numbered messages on their way from one key to another, and the proof that each arrived once.

use std::collections::BTreeMap;
use std::fmt;

use super::{Babel, Container, LONG_AGO, Output, Site, fields, text, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `redrive` of a DLQ. A list holds long runs of identical elements.
    Redrive(Container),
    /// `repair poison`, out of a group's pending entries.
    Poison,
    /// `enforce` of a queue's `ttl`.
    Expiry,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Redrive(container) => write!(f, "{container:?}"),
            other => write!(f, "{other:?}"),
        }
    }
}

/// A redrive from each container.
pub const DEAD_LETTERS: [Kind; Container::ALL.len()] = redrives_and(&[]);
pub const EVERY_KIND: [Kind; Container::ALL.len() + 2] =
    redrives_and(&[Kind::Poison, Kind::Expiry]);

/// A redrive from each container, followed by `others`.
const fn redrives_and<const N: usize>(others: &[Kind]) -> [Kind; N] {
    let mut kinds = [Kind::Poison; N];
    let mut index = 0;
    while index < Container::ALL.len() {
        kinds[index] = Kind::Redrive(Container::ALL[index]);
        index += 1;
    }
    kinds.split_at_mut(index).1.copy_from_slice(others);
    kinds
}

/// In another slot than its DLQ, and on another shard of two or of three.
pub const APART: &str = "orders";
/// In the same slot as its DLQ.
pub const TOGETHER: &str = "{orders}";
/// Enough for more than one batch.
pub const FEW: usize = 40;

pub struct Job {
    pub kind: Kind,
    pub source: String,
    pub destination: String,
    pub count: usize,
    queue: String,
}

impl Job {
    pub fn new(kind: Kind, queue: &str, count: usize) -> Self {
        let (queue, dlq) = (queue.to_owned(), format!("{queue}.dlq"));
        let (source, destination) = if DEAD_LETTERS.contains(&kind) {
            (dlq, queue.clone())
        } else {
            (queue.clone(), dlq)
        };
        Self {
            kind,
            source,
            destination,
            count,
            queue,
        }
    }

    /// Empties the site, and puts the messages in the source.
    pub fn stage(&self, site: &dyn Site) {
        site.flush();
        self.stage_beside_others(site);
    }

    pub fn stage_beside_others(&self, site: &dyn Site) {
        if self.is_on_streams() {
            site.owner(&self.queue).create_group(&self.queue, "workers");
        }
        self.add(site, 0);
    }

    /// Puts the same messages in the source once more, as the `round`th to fail after the first.
    pub fn add(&self, site: &dyn Site, round: usize) {
        let (source, server) = (&self.source, site.owner(&self.source));
        if !self.is_on_streams() {
            return server.rpush_all(
                source,
                self.numbers().map(|number| self.letter(number).dead()),
            );
        }
        let id = |number: usize| format!("{}-{number}", LONG_AGO + round);
        let entry = |number: usize| fields(&[("number", number.to_string())]);
        server.pipeline(
            self.numbers()
                .map(|n| words("XADD").arg(source).arg(id(n)).arg(entry(n)).clone()),
        );
        if self.kind == Kind::Poison {
            server.read_group(source, "workers", "worker", self.count);
            let mut claim = words("XCLAIM");
            claim
                .arg(source)
                .arg(&["workers", "worker", "0"])
                .arg(self.numbers().map(id).collect::<Vec<_>>());
            server.send::<()>(claim.arg(&["IDLE", "600000", "RETRYCOUNT", "9", "JUSTID"]));
        }
        if self.kind == Kind::Expiry {
            let to = &self.destination;
            let policy = format!(
                "[dead_letters.{to:?}]\n[queues.{source:?}]\nttl = '1d'\nexpiry = {to:?}\n"
            );
            std::fs::write(site.nodes()[0].folder().join("policy.toml"), policy).unwrap();
        }
    }

    /// The command that moves them all. Run it in the first node's folder.
    pub fn line(&self) -> String {
        let Self {
            source,
            destination,
            ..
        } = self;
        match self.kind {
            Kind::Redrive(_) => format!("redrive '{source}' --max-backlog none --yes --json"),
            Kind::Poison => {
                format!("repair poison '{source}' workers --to '{destination}' --yes --json")
            }
            Kind::Expiry => "enforce --config policy.toml --yes --json".to_owned(),
        }
    }

    /// How many messages a run says that it moved.
    pub fn reported(&self, output: &Output) -> usize {
        let key = if self.kind == Kind::Expiry {
            "expired"
        } else {
            "moved"
        };
        output.json()[key]
            .as_u64()
            .unwrap_or_else(|| panic!("no count in {output}")) as usize
    }

    pub fn delivered(&self, site: &dyn Site) -> usize {
        site.depth_of(&self.destination)
    }

    /// How many messages the source still offers.
    pub fn left(&self, site: &dyn Site) -> usize {
        match self.kind {
            Kind::Poison => site
                .owner(&self.source)
                .pending(&self.source, "workers")
                .len(),
            _ => site.depth_of(&self.source),
        }
    }

    /// How many messages the destination lacks, and how many it has too often, after `rounds`.
    pub fn lost_and_doubled(&self, site: &dyn Site, rounds: usize) -> (usize, usize) {
        let mut owed = BTreeMap::<usize, isize>::new();
        self.numbers()
            .for_each(|number| *owed.entry(number).or_default() += rounds as isize);
        self.arrivals(site)
            .into_iter()
            .for_each(|number| *owed.entry(number).or_default() -= 1);
        let sum = |sign: isize| {
            owed.values()
                .map(|balance| (sign * balance).max(0) as usize)
                .sum()
        };
        (sum(1), sum(-1))
    }

    /// Every message arrived exactly once, dead letters in order, and nothing is left or reserved.
    #[track_caller]
    pub fn assert_done(&self, site: &dyn Site, when: &str) {
        self.assert_rounds_done(site, 1, when);
    }

    #[track_caller]
    pub fn assert_rounds_done(&self, site: &dyn Site, rounds: usize, when: &str) {
        self.assert_each_arrived(site, rounds, when);
        let in_order = (0..rounds)
            .flat_map(|_| self.numbers())
            .eq(self.arrivals(site));
        // A run that has read past reserved pending entries does not go back when they are returned.
        assert!(
            in_order || self.kind == Kind::Poison,
            "out of order: {self}, {when}"
        );
    }

    /// Every message arrived once a round, in any order, and nothing is left or reserved.
    #[track_caller]
    pub fn assert_each_arrived(&self, site: &dyn Site, rounds: usize, when: &str) {
        assert_eq!(
            self.lost_and_doubled(site, rounds),
            (0, 0),
            "lost and doubled: {self}, {when}"
        );
        assert_eq!(self.left(site), 0, "left in the source: {self}, {when}");
        assert_eq!(
            site.helper_keys("reservation"),
            [""; 0],
            "still reserved: {self}, {when}"
        );
    }

    fn is_on_streams(&self) -> bool {
        match self.kind {
            Kind::Redrive(Container::Stream) | Kind::Poison | Kind::Expiry => true,
            Kind::Redrive(_) => false,
        }
    }

    fn numbers(&self) -> impl Iterator<Item = usize> + use<> {
        // A run of twins is longer than a batch, so a script that runs twice finds the same bytes.
        let twins = if self.is_on_streams() {
            1
        } else {
            self.count * 9 / 10
        };
        (0..self.count).map(move |index| index.saturating_sub(twins.max(1) - 1))
    }

    fn letter(&self, number: usize) -> Babel {
        // In the Laravel layout, an entry names its queue without the prefix.
        Babel {
            queue: self.queue.trim_start_matches("queues:").into(),
            ..Babel::new(number)
        }
    }

    fn arrivals(&self, site: &dyn Site) -> Vec<usize> {
        let server = site.owner(&self.destination);
        if self.is_on_streams() {
            let entries = server.stream(&self.destination);
            return entries
                .iter()
                .map(|entry| text(entry.get("number").unwrap()).parse().unwrap())
                .collect();
        }
        let distinct = 0..=self.numbers().last().unwrap();
        let known: BTreeMap<_, _> = distinct
            .map(|number| (self.letter(number).redriven(), number))
            .collect();
        let number = |bytes: &Vec<u8>| {
            *known
                .get(bytes)
                .unwrap_or_else(|| panic!("damaged: {}", text(bytes)))
        };
        server.list(&self.destination).iter().map(number).collect()
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} from {}", self.kind, self.source)
    }
}
