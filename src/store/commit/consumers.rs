//! Writes about consumer groups: who is in them, who holds what, and what all have finished. No entry moves.

use redis::cmd;

use super::channel::Channel;
use super::script::{self, Lua, Script, Table};
use super::{Batch, Outcome, Receipt, plan};
use crate::model::{Locator, Name, StoreError, StreamId};
use crate::store::connection::{Helper, Resend, helper_key};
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
    let receipt = |id| {
        if claimed.contains(id) {
            Receipt::Taken(None)
        } else {
            Receipt::NotTaken
        }
    };
    Ok(Outcome::done(ids.iter().map(receipt).collect()))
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
    run_on_names(channel, batch, &script::DELETE_CONSUMERS, call)
}

/// Each item is a group, whose entry holds its cursor as the field `cursor`.
pub(super) fn destroy(channel: &Channel, batch: &Batch, min_idle: i64) -> Result<Outcome> {
    let mut groups = Vec::new();
    for item in &batch.items {
        if let (Locator::Name(name), Some(cursor)) =
            (&item.locator, item.entry.body.field("cursor"))
        {
            groups.push(Lua::Table(vec![
                ("name", Lua::name(name)),
                ("cursor", Lua::Bytes(cursor)),
            ]));
        }
    }
    let call = vec![
        ("groups", Lua::List(groups)),
        ("idle", Lua::Number(min_idle)),
    ];
    run_on_names(channel, batch, &script::DESTROY_GROUPS, call)
}

pub(super) fn trim(channel: &Channel, key: &Name, before: StreamId) -> Result<Outcome> {
    let keys = vec![
        ("source", key.clone()),
        ("reservation", helper_key(key, Helper::Reservation)),
    ];
    let call = vec![("before", Lua::Text(before.to_string()))];
    let mut answer = channel.run_idempotent(&script::TRIM, keys, call, &[])?;
    let count = reply::count(answer.next()).unwrap_or(0);
    Ok(Outcome::done(vec![Receipt::Taken(None); count as usize]))
}

fn run_on_names(channel: &Channel, batch: &Batch, script: &Script, call: Table) -> Result<Outcome> {
    let keys = vec![("source", batch.source.key.clone())];
    let mut answer = channel.run_idempotent(script, keys, call, &[])?;
    let flags = reply::bytes(answer.next()).unwrap_or_default();
    Ok(Outcome::done(plan::receipts(
        &flags,
        Vec::new(),
        Receipt::NotTaken,
    )))
}
