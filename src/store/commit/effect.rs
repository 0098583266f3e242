//! The writes to a job's own keys that go with its move.
//!
//! They are a closed set, so that `effects.lua` can check every type and permission before the first write.

use crate::model::{Job, Name, Part, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum Verb {
    LPush,
    RPush,
    SAdd,
    SRem,
    ZAdd,
    ZRem,
    HSet,
    HDel,
    XAdd,
    Set,
    Del,
    PExpire,
    Persist,
    /// Sets a counter to the argument, unless it is that high already.
    Raise,
    /// The arguments are a command, which is run on the key in the database of records.
    Record,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Plain {
        verb: Verb,
        key: Name,
        args: Vec<Vec<u8>>,
    },
    /// Writes that a framework chooses on the server. Its `lua` sets `choose`, which `effects.lua` describes.
    Chosen {
        lua: &'static str,
        keys: Vec<(&'static str, Name)>,
        args: Vec<(&'static str, Vec<u8>)>,
    },
}

impl Effect {
    pub(crate) fn new<A: AsRef<[u8]>>(
        verb: Verb,
        key: &Name,
        args: impl IntoIterator<Item = A>,
    ) -> Self {
        Self::Plain {
            verb,
            key: key.clone(),
            args: args.into_iter().map(|arg| arg.as_ref().to_vec()).collect(),
        }
    }

    /// A command that takes nothing but its key.
    pub(crate) fn on(verb: Verb, key: &Name) -> Self {
        Self::Plain {
            verb,
            key: key.clone(),
            args: Vec::new(),
        }
    }

    /// The writes that delete a job's belongings.
    pub(crate) fn deleting(job: &Job) -> Vec<Self> {
        let delete = |part: &Part| match part.shape {
            Shape::Field => Self::new(Verb::HDel, &part.key, [&job.member]),
            Shape::Record => Self::new(Verb::Record, &part.key, ["DEL"]),
            _ => Self::on(Verb::Del, &part.key),
        };
        job.belongings().map(delete).collect()
    }

    /// The writes that bring them back, at the time `now`.
    pub(crate) fn restoring(job: &Job, now: i64) -> Vec<Self> {
        let mut effects = Vec::new();
        for Part {
            key,
            shape,
            rows,
            expires_at,
            ..
        } in job.belongings()
        {
            for row in rows {
                effects.push(match shape {
                    Shape::Hash => Self::new(Verb::HSet, key, row),
                    Shape::Field => {
                        Self::new(Verb::HSet, key, [&job.member].into_iter().chain(row))
                    }
                    Shape::List => Self::new(Verb::RPush, key, row),
                    Shape::Set => Self::new(Verb::SAdd, key, row),
                    Shape::Stream => Self::new(Verb::XAdd, key, row),
                    Shape::Record => {
                        Self::new(Verb::Record, key, [&b"SET".to_vec()].into_iter().chain(row))
                    }
                    Shape::Lock | Shape::Presence => Self::new(Verb::Set, key, row),
                });
            }
            if let Some(at) = expires_at {
                let life = (at - now).max(1).to_string();
                effects.push(match shape {
                    Shape::Record => Self::new(Verb::Record, key, ["PEXPIRE", &life]),
                    _ => Self::new(Verb::PExpire, key, [life]),
                });
            }
        }
        effects
    }

    /// The Lua of the framework that chooses it, if one does.
    pub(super) fn lua(&self) -> Option<&'static str> {
        match self {
            Self::Chosen { lua, .. } => Some(lua),
            Self::Plain { .. } => None,
        }
    }

    pub(crate) fn keys(&self) -> Vec<&Name> {
        match self {
            Self::Plain { key, .. } => vec![key],
            Self::Chosen { keys, .. } => keys.iter().map(|(_, key)| key).collect(),
        }
    }
}
