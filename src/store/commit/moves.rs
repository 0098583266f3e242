//! Takes a batch from its source and puts it in its destination, exactly once.

use super::channel::{Channel, RESENDS, new_token};
use super::script::{self, Answer, Invocation, Keys, Lua, Script};
use super::{Batch, Outcome, Receipt, Settlement, Take, crossing, plan};
use crate::model::{Fault, Handshake, StoreError};
use crate::store::connection::{Helper, Resend, helper_key};
use crate::store::{Result, container, reply};

/// The reply to a batch that was sent together with others.
pub(crate) struct Sent(Result<Answer>);

/// Sends all the batches in one round trip, or else none. Each must then be carried with its reply.
pub(super) fn send_ahead(channel: &Channel, batches: &[Batch]) -> Option<Vec<Sent>> {
    let mut parts = Vec::new();
    for batch in batches {
        if !matches!(batch.take, Take::Whole { .. }) || crosses(channel, batch) {
            return None;
        }
        let plan = batch.plan(&new_token().ok()?).ok()?;
        parts.push((batch, plan, channel.own_script(&script::MOVE, batch.lua())));
    }
    let mut invocations = Vec::new();
    for (batch, plan, own) in &parts {
        invocations.push(invocation(channel, batch, own.as_deref(), plan).ok()?);
    }
    let (mut sent, mut is_cut_off) = (Vec::new(), false);
    for answer in channel.run_all(&invocations)? {
        sent.push(Sent(match answer {
            // Nothing is read after the first such refusal, so the replies that follow are lost.
            Err(StoreError::TooLarge(why)) if is_cut_off => Err(StoreError::Dropped {
                address: channel.reader.endpoint().place(),
                why,
                handshake: Handshake::Answered,
            }),
            answer => answer,
        }));
        is_cut_off |= matches!(sent.last(), Some(Sent(Err(StoreError::TooLarge(_)))));
    }
    Some(sent)
}

pub(super) fn carry(channel: &Channel, batch: &Batch, sent: Option<Sent>) -> Result<Outcome> {
    // A server that has dropped the script is simply given it again.
    let mut sent = sent.filter(|sent| !matches!(sent, Sent(Err(StoreError::NoScript))));
    let source = &batch.source.key;
    // A receipt lets a script that is sent again give its first answer.
    let resend = if batch.ticket.is_some() {
        Resend::Safe
    } else {
        container(batch.source.kind).traits().resend
    };
    let mut tokens = Vec::new();
    let mut resends = 0;
    loop {
        // A token is sent once. A script that was thought lost may still run, and if it opened
        // a second reservation under the same token, the fence would take that for published.
        let token = new_token()?;
        let plan = if sent.is_some() {
            Vec::new()
        } else {
            batch.plan(&token)?
        };
        tokens.push(token);
        let reply_was_lost = resends > 0;
        let not_taken = if reply_was_lost && batch.ticket.is_none() {
            Receipt::Unconfirmed
        } else {
            Receipt::NotTaken
        };
        let unsure = |error: StoreError| {
            if reply_was_lost {
                StoreError::AfterLostReply(error.into())
            } else {
                error
            }
        };
        let answer = sent
            .take()
            .map_or_else(|| start(channel, batch, &plan), |sent| sent.0);
        let open = match answer {
            Ok(mut answer) => match answer.status.as_str() {
                "done" => {
                    let taken = reply::bytes(answer.next()).unwrap_or_default();
                    let ids = reply::each(answer.next(), reply::id).unwrap_or_default();
                    return Ok(Outcome::done(plan::receipts(&taken, ids, not_taken)));
                }
                "opened" => Some(crossing::opened(channel, source, answer.next())?.or_plan(plan)),
                "reserved" => crossing::adopt(channel, source).map_err(unsure)?,
                _ => return Ok(Outcome::Shifted),
            },
            Err(error) if channel.reveals_slots(&error) => continue,
            Err(error) if error.fault() == Fault::Dropped && resend == Resend::Never => {
                // Across slots, a reservation with our token proves that the script ran.
                if crosses(channel, batch)
                    && let Ok(Some(ours)) = crossing::adopt(channel, source)
                    && tokens.contains(&ours.token)
                {
                    Some(ours)
                } else {
                    return Ok(Outcome::Unknown(error));
                }
            }
            Err(error) if error.fault() == Fault::Dropped && resends < RESENDS => {
                resends += 1;
                continue;
            }
            Err(error) => return Err(unsure(error)),
        };
        match open {
            Some(ours) if tokens.contains(&ours.token) => {
                return crossing::finish_own(channel, ours, not_taken);
            }
            Some(theirs) => {
                let settled = crossing::settle(channel, theirs, Settlement::Finish)?;
                channel.settled.borrow_mut().push(settled);
            }
            None => {}
        }
    }
}

fn crosses(channel: &Channel, batch: &Batch) -> bool {
    batch
        .to
        .is_some_and(|to| !channel.together(&batch.source.key, &to.key))
}

/// Runs the whole move, or across slots its first step.
fn start(channel: &Channel, batch: &Batch, plan: &[u8]) -> Result<Answer> {
    if let Some(to) = batch.to
        && crosses(channel, batch)
    {
        return crossing::reserve(
            channel,
            batch.source,
            source_keys(channel, batch)?,
            to,
            plan,
        );
    }
    let own = channel.own_script(&script::MOVE, batch.lua());
    channel.run(
        &invocation(channel, batch, own.as_deref(), plan)?,
        Resend::Never,
    )
}

fn source_keys(channel: &Channel, batch: &Batch) -> Result<Keys> {
    let source = &batch.source.key;
    let mut keys = vec![
        ("source", source.clone()),
        ("reservation", helper_key(source, Helper::Reservation)),
    ];
    channel.add_wake_list(
        &mut keys,
        "source_wake",
        source,
        batch.source.wake_list.as_ref(),
    );
    if batch.mark().is_some() {
        keys.push(("ledger", helper_key(source, Helper::Ledger)));
    }
    if channel.slotted.get() {
        batch.require_one_slot()?;
    }
    Ok(keys)
}

/// The script of a move within one slot. `own` is that of the batch's framework, if it has one.
fn invocation<'a>(
    channel: &Channel,
    batch: &'a Batch,
    own: Option<&'a Script>,
    plan: &'a [u8],
) -> Result<Invocation<'a>> {
    let mut keys = source_keys(channel, batch)?;
    if let Some(to) = batch.to {
        keys.push(("to", to.key.clone()));
        channel.add_wake_list(&mut keys, "to_wake", &to.key, to.wake_list.as_ref());
    }
    let mut call = batch.turn();
    call.extend(channel.databases());
    call.push((
        "decisive",
        Lua::List(
            batch
                .source
                .decisive_fields
                .iter()
                .map(|name| Lua::word(name))
                .collect(),
        ),
    ));
    if let Some(ticket) = batch.ticket {
        keys.push((
            "receipt",
            helper_key(&batch.source.key, Helper::Receipt(ticket.archive)),
        ));
        call.extend(ticket.call());
    }
    keys.extend(batch.item_keys());
    Ok(Invocation {
        script: own.unwrap_or(&script::MOVE),
        keys,
        call,
        plan,
    })
}
