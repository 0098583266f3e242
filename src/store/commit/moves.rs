//! Takes a batch from its source and puts it in its destination, exactly once.

use super::channel::{Channel, RESENDS, new_token};
use super::script::{self, Answer, Invocation, Script};
use super::{Batch, Fate, Outcome, Settlement, batch, crossing};
use crate::model::{Fault, StoreError};
use crate::store::connection::{Helper, Resend, helper_key};
use crate::store::{Result, container, reply};

pub(super) fn carry(channel: &Channel, batch: &Batch) -> Result<Outcome> {
    let source = &batch.source.key;
    let resend = container(batch.source.kind).traits().resend;
    let mut tokens = Vec::new();
    let mut resends = 0;
    loop {
        // A token is sent once. A script that was thought lost may still run, and if it opened
        // a second reservation under the same token, the fence would take that for published.
        let token = new_token()?;
        let plan = batch.plan(&token)?;
        tokens.push(token);
        let reply_was_lost = resends > 0;
        let not_taken = if reply_was_lost {
            Fate::Unconfirmed
        } else {
            Fate::NotTaken
        };
        let unsure = |error: StoreError| {
            if reply_was_lost {
                StoreError::AfterLostReply(error.into())
            } else {
                error
            }
        };
        let open = match start(channel, batch, &plan) {
            Ok(mut answer) => match answer.status.as_str() {
                "done" => {
                    let taken = reply::bytes(answer.next()).unwrap_or_default();
                    let ids = reply::each(answer.next(), reply::id).unwrap_or_default();
                    return Ok(Outcome::done(batch::fates(&taken, ids, not_taken)));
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
    if let Some(to) = batch.to {
        if crosses(channel, batch) {
            return crossing::reserve(channel, batch.source, keys, to, plan);
        }
        keys.push(("to", to.key.clone()));
        channel.add_wake_list(&mut keys, "to_wake", &to.key, to.wake_list.as_ref());
    }
    keys.extend(batch.item_keys());
    let own = batch.lua().map(Script::choosing);
    channel.run(
        &Invocation {
            script: own.as_ref().unwrap_or(&script::MOVE),
            keys,
            call: Vec::new(),
            plan,
        },
        Resend::Never,
    )
}
