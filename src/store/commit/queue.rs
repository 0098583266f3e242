//! Writes that are about a whole queue, and take nothing from it.

use super::channel::Channel;
use super::forms::Forms;
use super::script::{self, Lua};
use super::{Effect, Outcome, Source};
use crate::model::{End, Name};
use crate::store::Result;
use crate::store::connection::{Helper, helper_key};

/// The effects must do no harm if they are applied twice, as they are after a lost reply.
pub(super) fn apply(channel: &Channel, key: &Name, effects: &[Effect]) -> Result<Outcome> {
    let mut keys = vec![("reservation", helper_key(key, Helper::Reservation))];
    keys.extend(
        effects
            .iter()
            .flat_map(Effect::keys)
            .map(|key| ("", key.clone())),
    );
    let mut forms = Forms::default();
    let item = Lua::Table(forms.add(&[], std::iter::empty(), effects));
    let mut plan = vec![("items", Lua::List(vec![item]))];
    plan.extend(forms.plan());
    let plan = Lua::Table(plan).packed();
    let own = channel.own_script(&script::APPLY, effects.iter().find_map(Effect::lua));
    channel.run_idempotent(
        own.as_deref().unwrap_or(&script::APPLY),
        keys,
        Vec::new(),
        &plan,
    )?;
    Ok(Outcome::done(Vec::new()))
}

pub(super) fn rotate(channel: &Channel, list: &Source, count: u64, last: &[u8]) -> Result<Outcome> {
    let mut call = vec![("count", Lua::count(count))];
    if list.oldest == End::Right {
        call.push(("from_right", Lua::True));
    }
    channel.run_idempotent(
        &script::ROTATE,
        vec![("source", list.key.clone())],
        call,
        last,
    )?;
    Ok(Outcome::done(Vec::new()))
}
