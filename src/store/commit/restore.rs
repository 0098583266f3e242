//! Appends an archive's entries, and records how far it has got, so that none is added twice.

use std::time::Duration;

use redis::cmd;

use super::channel::{Channel, RESENDS};
use super::script::{self, Invocation, Lua};
use super::{Batch, Fate, Item, Outcome, batch};
use crate::limits;
use crate::model::{Fault, Locator, Name, StoreError};
use crate::store::connection::{Helper, Resend, helper_key};
use crate::store::{Result, query};

/// How long an interrupted restore can be resumed.
const KEPT: Duration = Duration::from_secs(30 * 86_400);

fn position(item: &Item) -> u64 {
    if let Locator::Archived(position) = item.locator { position } else { 0 }
}

pub(super) fn append(channel: &Channel, batch: &Batch, archive: &str) -> Result<Outcome> {
    let (Some(to), Some(first), Some(last)) = (batch.to, batch.items.first(), batch.items.last()) else {
        return Ok(Outcome::done(Vec::new()));
    };
    let mut items = Vec::new();
    for Item { entry, .. } in &batch.items {
        let fields = entry.body.fields();
        if fields.len() > limits::FIELDS {
            // No script can write so many fields. Killed right after this, a restore repeats the entry.
            channel.send(&to.key, cmd("XADD").arg(to.key.as_bytes()).arg("*").arg(fields), Resend::Never)?;
        } else {
            items.push(Lua::Table(vec![("body", batch::body_value(&entry.body)?)]));
        }
    }
    let mut plan = to.plan();
    plan.push(("items", Lua::List(items)));
    let plan = Lua::Table(plan).packed();
    let reach = position(last) + 1;
    let call = vec![
        ("archive", Lua::Bytes(archive.as_bytes())),
        ("from", Lua::count(position(first))),
        ("reach", Lua::count(reach)),
        ("ttl", Lua::Text(KEPT.as_millis().to_string())),
    ];
    let mut resends = 0;
    let answer = loop {
        let mut keys = vec![("to", to.key.clone()), ("progress", helper_key(&to.key, Helper::Restore))];
        channel.add_wake_list(&mut keys, "to_wake", &to.key, to.wake_list.as_ref());
        let invocation = Invocation { script: &script::RESTORE, keys, call: call.clone(), plan: &plan };
        match channel.run(&invocation, Resend::Never) {
            Err(error) if channel.reveals_slots(&error) => {}
            Err(error) if error.fault() == Fault::Dropped && resends < RESENDS => resends += 1,
            answer => break answer?,
        }
    };
    // Only after a lost reply can progress that is already there be our own.
    if answer.status != "done"
        && (resends == 0 || channel.reader.ask(query::restored(&to.key, archive))? != reach)
    {
        return Err(StoreError::RestoreUnderWay);
    }
    Ok(Outcome::done(vec![Fate::Taken(None); batch.items.len()]))
}

pub(super) fn end(channel: &Channel, key: &Name, archive: &str) -> Result<Outcome> {
    let progress = helper_key(key, Helper::Restore);
    channel.send(&progress, cmd("HDEL").arg(progress.as_bytes()).arg(archive), Resend::Safe)?;
    Ok(Outcome::done(Vec::new()))
}
