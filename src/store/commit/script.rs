//! The Lua scripts, and how their arguments and answers travel.

use std::sync::LazyLock;

use redis::Value;
use rmp::encode::{self, ByteBuf};

use crate::model::{Name, StoreError};
use crate::store::connection::{Call, Route};
use crate::store::{Result, container, reply};

const LONGEST_UNHASHED: usize = 8 << 10;

pub(super) struct Script {
    pub name: &'static str,
    source: String,
    /// The part of it that is its own.
    main: &'static str,
    pub hash: String,
    /// It declares its writes with `need`, and so takes part in the probe that `prelude.lua` describes.
    pub declares_writes: bool,
}

impl Script {
    /// A script that takes from containers or puts into them.
    fn moving(name: &'static str, main: &'static str) -> Self {
        Self::plain(name, main).choosing("")
    }

    /// The same script, with a framework's own Lua for choosing effects.
    pub(super) fn choosing(&self, lua: &str) -> Self {
        let shared = [
            include_str!("lua/forms.lua"),
            &container::lua(),
            include_str!("lua/items.lua"),
            include_str!("lua/effects.lua"),
            lua,
        ];
        Self {
            declares_writes: true,
            ..Self::joined(self.name, &shared.concat(), self.main)
        }
    }

    fn plain(name: &'static str, main: &'static str) -> Self {
        Self::joined(name, "", main)
    }

    fn joined(name: &'static str, shared: &str, main: &'static str) -> Self {
        let source = [include_str!("lua/prelude.lua"), shared, main].concat();
        let hash = sha1(source.as_bytes());
        Self {
            name,
            source,
            main,
            hash,
            declares_writes: false,
        }
    }

    /// A script that uses what the containers share, and needs no probe.
    fn unprobed(name: &'static str, main: &'static str) -> Self {
        Self {
            declares_writes: false,
            ..Self::moving(name, main)
        }
    }
}

fn sha1(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).hexdigest()
}

macro_rules! scripts {
    ($($constant:ident = $build:ident($name:literal);)+) => {$(
        pub(super) static $constant: LazyLock<Script> =
            LazyLock::new(|| Script::$build($name, include_str!(concat!("lua/", $name, ".lua"))));
    )+};
}

scripts! {
    MOVE = moving("move");
    OPEN_FENCE = moving("open_fence");
    RESERVE = moving("reserve");
    PUBLISH = moving("publish");
    CLOSE = moving("close");
    RESTORE = moving("restore");
    APPLY = moving("apply");
    ROTATE = unprobed("rotate");
    OPEN_RECEIPT = plain("open_receipt");
    ADOPT = plain("adopt");
    DELETE_CONSUMERS = plain("delete_consumers");
    DESTROY_GROUPS = plain("destroy_groups");
    TRIM = plain("trim");
}

/// A value for a script. Bytes travel as MessagePack strings, the only kind that Redis's Lua reads.
#[derive(Clone, PartialEq)]
pub(super) enum Lua<'a> {
    True,
    False,
    Number(i64),
    Bytes(&'a [u8]),
    Text(String),
    List(Vec<Lua<'a>>),
    Table(Table<'a>),
}

pub(super) type Table<'a> = Vec<(&'static str, Lua<'a>)>;

/// A script's keys, each with the role by which the script knows it. The role is empty for a key that the plan names.
pub(super) type Keys = Vec<(&'static str, Name)>;

impl<'a> Lua<'a> {
    pub(super) fn name(name: &'a Name) -> Self {
        Self::Bytes(name.as_bytes())
    }

    pub(super) fn word(word: &'static str) -> Self {
        Self::Bytes(word.as_bytes())
    }

    pub(super) fn count(count: u64) -> Self {
        Self::Number(count.try_into().unwrap_or(i64::MAX))
    }

    /// What `is_like` compares a string with. Hashing costs the server more than comparing, so it
    /// is worth it only where it keeps the request small.
    pub(super) fn comparand(bytes: &'a [u8]) -> Self {
        if bytes.len() <= LONGEST_UNHASHED {
            Self::Bytes(bytes)
        } else {
            Self::List(vec![Self::Text(sha1(bytes))])
        }
    }

    pub(super) fn packed(&self) -> Vec<u8> {
        let mut out = ByteBuf::new();
        self.pack(&mut out);
        out.into_vec()
    }

    /// Writing to memory can't fail, and Redis's own limits keep every length within 32 bits.
    fn pack(&self, out: &mut ByteBuf) {
        match self {
            Self::True => drop(encode::write_bool(out, true)),
            Self::False => drop(encode::write_bool(out, false)),
            Self::Number(number) => drop(encode::write_sint(out, *number)),
            Self::Bytes(bytes) => {
                let _ = encode::write_str_len(out, bytes.len() as u32);
                out.as_mut_vec().extend_from_slice(bytes);
            }
            Self::Text(text) => Lua::Bytes(text.as_bytes()).pack(out),
            Self::List(items) => {
                let _ = encode::write_array_len(out, items.len() as u32);
                for item in items {
                    item.pack(out);
                }
            }
            Self::Table(members) => {
                let _ = encode::write_map_len(out, members.len() as u32);
                for (name, value) in members {
                    Lua::word(name).pack(out);
                    value.pack(out);
                }
            }
        }
    }
}

/// One run of a script. All keys must share a slot; the first decides the server.
pub(super) struct Invocation<'a> {
    pub script: &'a Script,
    pub keys: Keys,
    pub call: Table<'a>,
    pub plan: &'a [u8],
}

impl Invocation<'_> {
    pub(super) fn by_hash(&self, probe: Option<&'static str>) -> Call {
        self.to_call("EVALSHA", &self.script.hash, probe)
    }

    pub(super) fn by_source(&self, probe: Option<&'static str>) -> Call {
        self.to_call("EVAL", &self.script.source, probe)
    }

    fn to_call(&self, verb: &str, script: &str, probe: Option<&'static str>) -> Call {
        let mut command = redis::cmd(verb);
        command.arg(script).arg(self.keys.len());
        let mut roles = Table::new();
        for ((role, key), index) in self.keys.iter().zip(1..) {
            command.arg(key.as_bytes());
            if !role.is_empty() {
                roles.push((role, Lua::Number(index)));
            }
        }
        let mut call = self.call.clone();
        call.push(("keys", Lua::Table(roles)));
        call.extend(probe.map(|stage| ("probe", Lua::word(stage))));
        command.arg(Lua::Table(call).packed()).arg(self.plan);
        Call {
            route: self
                .keys
                .first()
                .map_or(Route::Any, |(_, key)| Route::Key(key.clone())),
            command,
        }
    }
}

/// A script's status, and what follows it.
pub(super) struct Answer {
    pub status: String,
    rest: std::vec::IntoIter<Value>,
}

impl Answer {
    /// A refusal comes back as an error.
    pub(super) fn of(value: Value, invocation: &Invocation) -> Result<Self> {
        let mut rest = reply::array(value).unwrap_or_default().into_iter();
        let status = rest
            .next()
            .and_then(reply::text)
            .ok_or(StoreError::UnexpectedReply("a script"))?;
        tracing::debug!("step {}: {status}", invocation.script.name);
        Self { status, rest }.unless_refused(invocation)
    }

    pub(super) fn next(&mut self) -> Value {
        self.rest.next().unwrap_or_default()
    }

    /// Turns the statuses `denied` and `refused` into errors.
    fn unless_refused(mut self, invocation: &Invocation) -> Result<Self> {
        if !matches!(self.status.as_str(), "denied" | "refused") {
            return Ok(self);
        }
        let to = invocation.keys.iter().find(|(role, _)| *role == "to");
        let to = to.map(|(_, key)| key.clone()).unwrap_or_default();
        let [cause, detail] =
            [self.next(), self.next()].map(|value| reply::text(value).unwrap_or_default());
        let to = reply::name(self.next()).unwrap_or(to);
        Err(match cause.as_str() {
            "type" => StoreError::DestinationType { to, found: detail },
            "missing" => StoreError::DestinationGone(to),
            "reader gone" => StoreError::ReaderGone { to, group: detail },
            "reader added" => StoreError::ReaderAdded(to),
            "ids" => StoreError::OutOfIds(to),
            "claim" => StoreError::OriginalTaken { to, id: detail },
            _ => StoreError::WriteDenied {
                command: cause,
                key: Some(detail).filter(|key| !key.is_empty()),
            },
        })
    }
}
