//! Appends an archive's entries. One run at a time owns a DLQ's restore, and the latest to begin wins.

use redis::{Cmd, Value, cmd};

use super::channel::{Channel, RESENDS};
use super::forms::Forms;
use super::script::{self, Invocation, Lua};
use super::{Batch, Item, Outcome, Receipt, plan};
use crate::limits;
use crate::model::{Fault, Field, Locator, Name, StoreError};
use crate::store::connection::{Helper, Resend, helper_key};
use crate::store::{Result, reply};

/// The helper key has no expiry, so that a `volatile-*` policy never evicts it.
pub(super) fn begin(channel: &Channel, key: &Name, owner: &str) -> Result<Outcome> {
    let progress = helper_key(key, Helper::Restore);
    channel.send(
        &progress,
        cmd("HSET")
            .arg(progress.as_bytes())
            .arg(&["owner", owner, "reach", "0"]),
        Resend::Safe,
    )?;
    Ok(Outcome::done(Vec::new()))
}

fn position(item: &Item) -> u64 {
    if let Locator::Archived(position) = item.locator {
        position
    } else {
        0
    }
}

/// No script can write thousands of fields, so a transaction checks the owner instead. If its reply
/// is lost, a later restore finds the entry by its content.
fn append_unscripted(channel: &Channel, key: &Name, fields: &[Field], owner: &str) -> Result<()> {
    let progress = helper_key(key, Helper::Restore);
    let send = |command: &mut Cmd| channel.send(key, command, Resend::Never);
    send(cmd("WATCH").arg(progress.as_bytes()))?;
    let found = send(cmd("HGET").arg(progress.as_bytes()).arg("owner"))?;
    if reply::text(found).as_deref() != Some(owner) {
        return Err(StoreError::RestoreUnderWay);
    }
    send(&mut cmd("MULTI"))?;
    let queued = send(cmd("XADD").arg(key.as_bytes()).arg("*").arg(fields));
    let executed = send(&mut cmd("EXEC"));
    match queued.and(executed)? {
        Value::Nil => Err(StoreError::RestoreUnderWay),
        replies => match reply::each(replies, reply::id) {
            Some(_) => Ok(()),
            None => Err(StoreError::UnexpectedReply("XADD")),
        },
    }
}

pub(super) fn append(
    channel: &Channel,
    batch: &Batch,
    owner: &str,
    archive: Option<u64>,
) -> Result<Outcome> {
    let (Some(to), Some(first), Some(last)) = (batch.to, batch.items.first(), batch.items.last())
    else {
        return Ok(Outcome::done(Vec::new()));
    };
    let (mut items, mut forms) = (Vec::new(), Forms::default());
    for item @ Item { entry, .. } in &batch.items {
        let fields = entry.body.fields();
        if fields.len() > limits::FIELDS {
            append_unscripted(channel, &to.key, fields, owner)?;
        } else {
            items.push(item.restoring(&mut forms)?);
        }
    }
    let mut plan = to.plan();
    let is_scripted = !items.is_empty();
    plan.extend([("items", Lua::List(items)), ("floor", Lua::Number(0))]);
    plan.extend(forms.plan());
    let plan = Lua::Table(plan).packed();
    let mut call = vec![
        ("owner", Lua::Bytes(owner.as_bytes())),
        ("from", Lua::count(position(first))),
        ("reach", Lua::count(position(last).saturating_add(1))),
        super::receipt::kept(),
    ];
    call.extend(channel.databases());
    let own = channel.own_script(&script::RESTORE, batch.lua());
    let mut resends = 0;
    let mut answer = loop {
        let mut keys = vec![
            ("to", to.key.clone()),
            ("progress", helper_key(&to.key, Helper::Restore)),
        ];
        channel.add_wake_list(&mut keys, "to_wake", &to.key, to.wake_list.as_ref());
        keys.extend(archive.map(|id| ("restored", helper_key(&to.key, Helper::Restored(id)))));
        keys.extend(batch.item_keys());
        let invocation = Invocation {
            script: own.as_deref().unwrap_or(&script::RESTORE),
            keys,
            call: call.clone(),
            plan: &plan,
        };
        match channel.run(&invocation, Resend::Never) {
            Err(error) if channel.reveals_slots(&error) => {}
            Err(error) if error.fault() == Fault::Dropped && resends < RESENDS => resends += 1,
            answer => break answer?,
        }
    };
    if answer.status != "done" {
        return Err(StoreError::RestoreUnderWay);
    }
    let flags = if is_scripted {
        reply::bytes(answer.next()).unwrap_or_default()
    } else {
        vec![b'1'; batch.items.len()]
    };
    Ok(Outcome::done(plan::receipts(
        &flags,
        Vec::new(),
        Receipt::NotTaken,
    )))
}

pub(super) fn end(channel: &Channel, key: &Name) -> Result<Outcome> {
    let progress = helper_key(key, Helper::Restore);
    let mut command = cmd("HDEL");
    command.arg(progress.as_bytes()).arg(&["owner", "reach"]);
    channel.send(&progress, &mut command, Resend::Safe)?;
    Ok(Outcome::done(Vec::new()))
}
