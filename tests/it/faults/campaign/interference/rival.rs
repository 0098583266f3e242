//! Another client of the same keys, which keeps its own books of every message that it handles.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;
use redis::Value;

use crate::support::{Container, Server, failed, fill, number_of, numbers_in};

const GROUP: &str = "rival";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    Push,
    Pop,
    Trim,
    Delete,
    /// Renames the key, and leaves none in its place.
    RenameAway,
    /// Renames a key that was set aside over this one.
    RenameBack,
    /// Renames the key, and puts new messages in its place, under ids that start again.
    Recreate,
    /// Replaces the key by a copy that lacks some entries in the middle.
    CopyOver,
    CreateGroup,
    DestroyGroup,
    /// Reads through its group, and acks some of what it read.
    ReadGroup,
}

impl Act {
    /// An act that leaves a run nothing to do is listed less often.
    const ON_ANY_KEY: [Self; 13] = [
        Self::Push,
        Self::Push,
        Self::Push,
        Self::Pop,
        Self::Pop,
        Self::Pop,
        Self::Trim,
        Self::Trim,
        Self::CopyOver,
        Self::Delete,
        Self::RenameAway,
        Self::RenameBack,
        Self::Recreate,
    ];
    const ON_STREAMS: [Self; 5] = [
        Self::CreateGroup,
        Self::CreateGroup,
        Self::DestroyGroup,
        Self::DestroyGroup,
        Self::ReadGroup,
    ];

    pub fn choose(random: &mut Rng, container: Container) -> Self {
        let mut acts = Self::ON_ANY_KEY.to_vec();
        if container == Container::Stream {
            acts.extend(Self::ON_STREAMS);
        }
        random.choice(acts).unwrap()
    }
}

#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub server: &'a Server,
    pub name: &'static str,
    pub container: Container,
}

impl Key<'_> {
    pub fn numbers(&self) -> Vec<usize> {
        numbers_in(self.server, self.name)
    }

    /// The tag keeps it in the slot of this key, as `RENAME` requires.
    fn beside(&self, suffix: &str) -> String {
        format!("{{{}}}:{suffix}", self.name)
    }

    pub fn aside(&self) -> Vec<usize> {
        numbers_in(self.server, &self.beside("aside"))
    }

    /// Each group's name, with the last id that it has read.
    pub fn groups(&self) -> Vec<(String, (u64, u64))> {
        if self.container == Container::List || !self.exists(self.name) {
            return Vec::new();
        }
        let groups: Vec<HashMap<String, Value>> =
            self.server.query(&format!("XINFO GROUPS {}", self.name));
        let text = |value: &Value| redis::from_redis_value::<String>(value.clone()).unwrap();
        let row = |group: &HashMap<_, _>| {
            (
                text(&group["name"]),
                parse(&text(&group["last-delivered-id"])),
            )
        };
        groups.iter().map(row).collect()
    }

    /// The messages that some group has not read, or not acked.
    pub fn unfinished(&self) -> BTreeSet<usize> {
        let mut unfinished = BTreeSet::new();
        for (group, cursor) in self.groups() {
            let pending = self.server.pending(self.name, &group);
            for entry in self.server.stream(self.name) {
                if parse(&entry.id) > cursor || pending.iter().any(|row| row.id == entry.id) {
                    unfinished.insert(number_of(&entry.fields));
                }
            }
        }
        unfinished
    }

    fn exists(&self, name: &str) -> bool {
        self.server.query(&format!("EXISTS {name}"))
    }

    fn rename(&self, from: &str, to: &str) {
        if self.exists(from) {
            self.server.cmd(&format!("RENAME {from} {to}"));
        }
    }

    fn push(&self, random: &mut Rng, numbers: std::ops::Range<usize>) {
        let at_the_head = self.container == Container::List && random.bool();
        for letter in numbers.map(|number| failed(number, "timeout")) {
            if at_the_head {
                self.server.cmd(&format!("LPUSH {} '{letter}'", self.name));
            } else {
                self.container.add(self.server, self.name, [letter]);
            }
        }
    }

    fn pop(&self, random: &mut Rng) {
        let (server, name, count) = (self.server, self.name, random.usize(1..6));
        if self.container == Container::List {
            let end = random.choice(["LPOP", "LPOP", "RPOP"]).unwrap();
            server.cmd(&format!("{end} {name} {count}"));
            return;
        }
        for entry in server
            .stream(name)
            .iter()
            .skip(random.usize(..8))
            .take(count)
        {
            server.cmd(&format!("XDEL {name} {}", entry.id));
        }
    }

    fn trim(&self, random: &mut Rng) {
        let (server, name, count) = (self.server, self.name, random.usize(1..30));
        let kept = server.depth(name).saturating_sub(count);
        server.cmd(&match self.container {
            Container::List | Container::SortedSet => format!("LTRIM {name} {count} -1"),
            Container::Stream => format!("XTRIM {name} MAXLEN {kept}"),
        });
    }

    fn copy_over(&self, random: &mut Rng) {
        let (server, copy) = (self.server, self.beside("copy"));
        let mut index = 0;
        let mut stays = || {
            index += 1;
            index == 1 || random.u8(..8) != 0
        };
        if self.container == Container::List {
            server.rpush_all(
                &copy,
                server.list(self.name).into_iter().filter(|_| stays()),
            );
        } else {
            let entries = server.stream(self.name).into_iter().filter(|_| stays());
            server.pipeline(entries.map(|entry| {
                redis::cmd("XADD")
                    .arg(&copy)
                    .arg(entry.id)
                    .arg(entry.fields)
                    .take()
            }));
        }
        self.rename(&copy, self.name);
    }

    fn read_group(&self, random: &mut Rng) {
        let Some((group, _)) = random.choice(self.groups()) else {
            return;
        };
        let read = self
            .server
            .read_group(self.name, &group, "c", random.usize(1..200));
        let acked = read.into_iter().filter(|_| random.u8(..10) != 0);
        self.server.pipeline(acked.map(|entry| {
            redis::cmd("XACK")
                .arg(&[self.name, &group, &entry.id])
                .take()
        }));
    }
}

fn parse(id: &str) -> (u64, u64) {
    let (time, sequence) = id.split_once('-').unwrap();
    (time.parse().unwrap(), sequence.parse().unwrap())
}

#[derive(Default)]
pub struct Rival {
    /// The messages `0..made` exist.
    pub made: usize,
    /// What it consumed or destroyed, once for each copy.
    pub taken: Vec<usize>,
}

impl Rival {
    pub fn make(&mut self, count: usize) -> std::ops::Range<usize> {
        self.made += count;
        self.made - count..self.made
    }

    /// Returns whether the act changed anything. Nobody else may write meanwhile.
    pub fn act(&mut self, act: Act, key: Key, random: &mut Rng) -> bool {
        let (server, name, aside) = (key.server, key.name, key.beside("aside"));
        let state = || server.query::<Option<Vec<u8>>>(&format!("DUMP {name}"));
        let (before, held, made) = (state(), [key.numbers(), key.aside()].concat(), self.made);
        match act {
            Act::Push => {
                let numbers = self.make(random.usize(1..6));
                key.push(random, numbers);
            }
            Act::Pop => key.pop(random),
            Act::Trim => key.trim(random),
            Act::Delete => drop(server.cmd(&format!("DEL {name}"))),
            Act::RenameAway => key.rename(name, &aside),
            Act::RenameBack => key.rename(&aside, name),
            Act::Recreate => {
                let groups = key.groups();
                key.rename(name, &aside);
                fill(
                    server,
                    key.container,
                    name,
                    self.make(random.usize(20..120)),
                );
                for (group, _) in groups {
                    server.create_group(name, &group);
                }
            }
            Act::CopyOver => key.copy_over(random),
            Act::CreateGroup => {
                if key.groups().iter().all(|(group, _)| group != GROUP) {
                    let start = random.choice(["0", "$"]).unwrap();
                    server.cmd(&format!("XGROUP CREATE {name} {GROUP} {start} MKSTREAM"));
                }
            }
            Act::DestroyGroup => {
                if let Some((group, _)) = random.choice(key.groups()) {
                    server.cmd(&format!("XGROUP DESTROY {name} {group}"));
                }
            }
            Act::ReadGroup => key.read_group(random),
        }
        let mut left = copies([key.numbers(), key.aside()].concat());
        for number in held.into_iter().chain(made..self.made) {
            match left.get_mut(&number) {
                Some(count @ 1..) => *count -= 1,
                _ => self.taken.push(number),
            }
        }
        state() != before
    }
}

/// How often each number occurs.
pub fn copies(numbers: impl IntoIterator<Item = usize>) -> BTreeMap<usize, usize> {
    let mut copies = BTreeMap::new();
    for number in numbers {
        *copies.entry(number).or_default() += 1;
    }
    copies
}
