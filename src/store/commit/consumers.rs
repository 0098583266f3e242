//! Writes that change who is in a consumer group, or who holds what. No entry moves.

use redis::cmd;

use super::channel::Channel;
use super::script::{self, Invocation, Lua};
use super::{Batch, Fate, Outcome, batch};
use crate::model::{Locator, Name, StoreError};
use crate::store::connection::Resend;
use crate::store::{Result, reply};

/// `XCLAIM` checks the idle time itself, so this needs no script.
pub(super) fn claim(
    channel: &Channel,
    batch: &Batch,
    group: &Name,
    consumer: &Name,
    min_idle: i64,
) -> Result<Outcome> {
    let key = &batch.source.key;
    let ids: Vec<_> = batch.items.iter().map(|item| item.entry.id()).collect();
    let mut command = cmd("XCLAIM");
    command
        .arg(key.as_bytes())
        .arg(group.as_bytes())
        .arg(consumer.as_bytes())
        .arg(min_idle);
    let reply = channel.send(key, command.arg(&ids).arg("JUSTID"), Resend::Never)?;
    let claimed = reply::each(reply, reply::text).ok_or(StoreError::UnexpectedReply("XCLAIM"))?;
    let fate = |id| {
        if claimed.contains(id) {
            Fate::Taken(None)
        } else {
            Fate::NotTaken
        }
    };
    Ok(Outcome::done(ids.iter().map(fate).collect()))
}

pub(super) fn delete(
    channel: &Channel,
    batch: &Batch,
    group: &Name,
    min_idle: Option<i64>,
) -> Result<Outcome> {
    let mut consumers = Vec::new();
    for item in &batch.items {
        if let Locator::Name(name) = &item.locator {
            consumers.push(Lua::name(name));
        }
    }
    let mut call = vec![
        ("group", Lua::name(group)),
        ("consumers", Lua::List(consumers)),
    ];
    if let Some(idle) = min_idle {
        call.push(("idle", Lua::Number(idle)));
    }
    let keys = vec![("source", batch.source.key.clone())];
    let invocation = Invocation {
        script: &script::DELETE_CONSUMERS,
        keys,
        call,
        plan: &[],
    };
    let flags = reply::bytes(channel.run(&invocation, Resend::Safe)?.next()).unwrap_or_default();
    Ok(Outcome::done(batch::fates(
        &flags,
        Vec::new(),
        Fate::NotTaken,
    )))
}
