//! The Lua scripts, and how their arguments and answers travel.

use std::sync::LazyLock;

use redis::Value;
use rmp::encode::{self, ByteBuf};

use super::error::{Result, StoreError};
use super::reply;
use super::router::{Call, Route};
use crate::model::Name;

pub(super) struct Script {
    source: &'static str,
    hash: LazyLock<String>,
    /// It takes part in the permission probe that `prelude.lua` describes.
    pub probes: bool,
}

macro_rules! scripts {
    (probes: $probes:literal; $($name:ident = $($file:literal),+;)+) => {$(
        pub(super) static $name: Script = {
            const SOURCE: &str = concat!(include_str!("lua/prelude.lua"), $(include_str!($file)),+);
            let hash = LazyLock::new((|| redis::Script::new(SOURCE).get_hash().to_owned()) as fn() -> String);
            Script { source: SOURCE, hash, probes: $probes }
        };
    )+};
}

scripts! {
    probes: true;
    MOVE = "lua/take.lua", "lua/put.lua", "lua/move.lua";
    OPEN_FENCE = "lua/put.lua", "lua/open_fence.lua";
    RESERVE = "lua/take.lua", "lua/reserve.lua";
    PUBLISH = "lua/put.lua", "lua/publish.lua";
    CLOSE = "lua/take.lua", "lua/close.lua";
    RESTORE = "lua/put.lua", "lua/restore.lua";
}

scripts! {
    probes: false;
    ADOPT = "lua/adopt.lua";
    DELETE_CONSUMERS = "lua/delete_consumers.lua";
}

/// A value for a script. Bytes travel as MessagePack strings, the only kind that Redis's Lua reads.
#[derive(Clone)]
pub(super) enum Lua<'a> {
    True,
    Number(i64),
    Bytes(&'a [u8]),
    Text(String),
    List(Vec<Lua<'a>>),
    Table(Table<'a>),
}

pub(super) type Table<'a> = Vec<(&'static str, Lua<'a>)>;

impl Lua<'_> {
    pub(super) fn word(word: &'static str) -> Self {
        Self::Bytes(word.as_bytes())
    }

    pub(super) fn count(count: u64) -> Self {
        Self::Number(count.try_into().unwrap_or(i64::MAX))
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
            Self::Number(number) => drop(encode::write_sint(out, *number)),
            Self::Bytes(bytes) => {
                let _ = encode::write_str_len(out, bytes.len() as u32);
                out.as_mut_vec().extend_from_slice(bytes);
            }
            Self::Text(text) => Lua::Bytes(text.as_bytes()).pack(out),
            Self::List(items) => {
                let _ = encode::write_array_len(out, items.len() as u32);
                items.iter().for_each(|item| item.pack(out));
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
    pub script: &'static Script,
    pub keys: Vec<(&'static str, Name)>,
    pub call: Table<'a>,
    pub plan: &'a [u8],
}

impl Invocation<'_> {
    pub(super) fn to_call(&self, probe: Option<&'static str>, by_hash: bool) -> Call {
        let mut command = redis::cmd(if by_hash { "EVALSHA" } else { "EVAL" });
        command
            .arg(if by_hash { self.script.hash.as_str() } else { self.script.source })
            .arg(self.keys.len());
        let mut roles = Table::new();
        for ((role, key), index) in self.keys.iter().zip(1..) {
            command.arg(key.as_bytes());
            roles.push((role, Lua::Number(index)));
        }
        let mut call = self.call.clone();
        call.push(("keys", Lua::Table(roles)));
        call.extend(probe.map(|stage| ("probe", Lua::word(stage))));
        command.arg(Lua::Table(call).packed()).arg(self.plan);
        Call { route: self.keys.first().map_or(Route::Any, |(_, key)| Route::Key(key.clone())), command }
    }
}

/// A script's status, and what follows it.
pub(super) struct Answer {
    pub status: String,
    rest: std::vec::IntoIter<Value>,
}

impl Answer {
    pub(super) fn parse(value: Value) -> Result<Self> {
        let mut rest = reply::array(value).unwrap_or_default().into_iter();
        let status = rest.next().and_then(reply::text).ok_or_else(|| StoreError::unexpected("a script"))?;
        Ok(Self { status, rest })
    }

    pub(super) fn next(&mut self) -> Value {
        self.rest.next().unwrap_or_default()
    }
}
