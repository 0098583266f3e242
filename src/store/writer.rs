//! The handle that writes. Every write re-checks its condition on the server, in the same step.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::Duration;

use redis::{Cmd, Value, cmd};

use super::batch::{self, Batch, Destination, Fate, Outcome, Source};
use super::crossing::Settled;
use super::error::{Fault, Result, StoreError};
use super::reader::Reader;
use super::router::{Call, Resend, Route};
use super::script::{self, Answer, Invocation, Lua};
use super::slots::{Helper, helper_key, slot};
use super::{query, reply};
use crate::limits;
use crate::model::{Body, Container, Name, StreamId};

/// How often one batch is sent again after a lost reply.
const RESENDS: u32 = 5;
/// How long an interrupted restore can be resumed.
const RESTORE_KEPT: Duration = Duration::from_secs(30 * 86_400);

pub(crate) struct Writer {
    reader: Reader,
    replicas: Option<u32>,
    /// The server keeps slots apart. Some that do look like a single server.
    pub(super) slotted: Cell<bool>,
    /// The server can't be asked about permissions from a script (Redis 6.2).
    probes: Cell<bool>,
    /// Keys whose server was seen to have enough replicas.
    replicated: RefCell<HashSet<Name>>,
    /// Destinations that passed `open_fence.lua`.
    pub(super) fenced: RefCell<HashSet<Destination>>,
    /// Reservations of other runs that this one settled.
    pub(super) adopted: RefCell<Vec<Settled>>,
}

impl Writer {
    pub(crate) fn new(reader: Reader, replicas: Option<u32>) -> Self {
        reader.router.borrow_mut().wait_out_failovers();
        let slotted = reader.router.borrow().hello.cluster.into();
        Self {
            reader,
            replicas,
            slotted,
            probes: false.into(),
            replicated: <_>::default(),
            fenced: <_>::default(),
            adopted: <_>::default(),
        }
    }

    pub(crate) fn reader(&self) -> &Reader {
        &self.reader
    }

    /// The reservations of other runs that were settled since this was last asked.
    pub(crate) fn take_adopted(&self) -> Vec<Settled> {
        self.adopted.take()
    }

    /// Moves or removes a batch. On `Err`, nothing left the source unless the error says it may have.
    pub(crate) fn execute(&self, batch: &Batch) -> Result<Outcome> {
        let source = batch.source;
        for key in [Some(&source.key), batch.to.map(|to| &to.key)].into_iter().flatten() {
            self.require_replicas(key)?;
        }
        let mut tokens = Vec::new();
        let mut resends = 0;
        let outcome = loop {
            // A token is sent once. A script that was thought lost may still run, and if it opened
            // a second reservation under the same token, the fence would take that for published.
            let token = new_token()?;
            let plan = batch.plan(&token)?;
            tokens.push(token);
            let lost = resends > 0;
            let not_taken = if lost { Fate::Unconfirmed } else { Fate::Left };
            // After a lost reply, no later failure proves that nothing was written.
            let unsure = |error: StoreError| {
                if lost { StoreError::new(Fault::Dropped, error.to_string()) } else { error }
            };
            let open = match self.start(batch, &plan) {
                Ok(mut answer) => match answer.status.as_str() {
                    "done" => {
                        let taken = reply::bytes(answer.next()).unwrap_or_default();
                        let ids = reply::each(answer.next(), reply::id).unwrap_or_default();
                        break Outcome::Done {
                            fates: batch::fates(&taken, ids, not_taken),
                            then: self.wait_for_replicas().err(),
                        };
                    }
                    "opened" => Some(self.opened(&source.key, answer.next())?.or_plan(plan)),
                    "reserved" => self.adopt(&source.key).map_err(unsure)?,
                    _ => return Ok(Outcome::Shifted),
                },
                Err(error) if self.reveals_slots(&error) => continue,
                // Sent again, a list's script would take the next twins, so it never is.
                Err(error) if error.fault == Fault::Dropped && source.container == Container::List => {
                    let open =
                        if self.crosses(batch) { self.adopt(&source.key).ok().flatten() } else { None };
                    match open.filter(|open| tokens.contains(&open.token)) {
                        Some(ours) => Some(ours),
                        None => return Ok(Outcome::Unknown(error)),
                    }
                }
                Err(error) if error.fault == Fault::Dropped && resends < RESENDS => {
                    resends += 1;
                    continue;
                }
                Err(error) => return Err(unsure(error)),
            };
            match open {
                Some(ours) if tokens.contains(&ours.token) => break self.finish_own(ours, not_taken)?,
                Some(theirs) => {
                    let settled = self.settle(theirs, false)?;
                    self.adopted.borrow_mut().push(settled);
                }
                None => {}
            }
        };
        if let Outcome::Done { fates, .. } = &outcome {
            let moved = fates.iter().filter(|&&fate| fate != Fate::Left).count().cast_signed();
            self.notify_across_slots(&source.key, source.notify, -moved);
            if let Some(to) = batch.to {
                self.notify_across_slots(&to.key, to.notify(), moved);
            }
        }
        Ok(outcome)
    }

    /// Whether `error` is the first sign that the server keeps slots apart, which is then noted.
    fn reveals_slots(&self, error: &StoreError) -> bool {
        error.fault == Fault::CrossSlot && !self.slotted.replace(true)
    }

    fn crosses(&self, batch: &Batch) -> bool {
        batch.to.is_some_and(|to| !self.together(&batch.source.key, &to.key))
    }

    fn together(&self, a: &Name, b: &Name) -> bool {
        !self.slotted.get() || slot(a) == slot(b)
    }

    /// A list's `:notify` key in its role, if it has one that a script on the list can reach.
    pub(super) fn notify_key(
        &self,
        role: &'static str,
        list: &Name,
        wanted: bool,
    ) -> Option<(&'static str, Name)> {
        Some((role, list.with_suffix(":notify"))).filter(|(_, key)| wanted && self.together(list, key))
    }

    /// Runs the whole move, or its first step.
    fn start(&self, batch: &Batch, plan: &[u8]) -> Result<Answer> {
        let Source { key, notify, .. } = batch.source;
        let mut keys = vec![("source", key.clone()), ("reservation", helper_key(key, Helper::Reservation))];
        keys.extend(self.notify_key("source_notify", key, *notify));
        keys.extend(batch.mark().map(|_| ("ledger", helper_key(key, Helper::Ledger))));
        if let Some(to) = batch.to {
            if self.crosses(batch) {
                return self.reserve(key, keys, to, plan);
            }
            keys.push(("to", to.key.clone()));
            keys.extend(self.notify_key("to_notify", &to.key, to.notify()));
        }
        self.run(&Invocation { script: &script::MOVE, keys, call: Vec::new(), plan }, Resend::Never)
    }

    /// `:notify` lists only wake workers, so where no script can reach them a failure is let go.
    fn notify_across_slots(&self, list: &Name, wanted: bool, change: isize) {
        let key = list.with_suffix(":notify");
        if !wanted || change == 0 || self.together(list, &key) {
            return;
        }
        let count = change.unsigned_abs();
        let mut command = match change > 0 {
            true => cmd("RPUSH").arg(key.as_bytes()).arg(vec!["1"; count]).take(),
            false => cmd("LTRIM").arg(key.as_bytes()).arg(count).arg(-1).take(),
        };
        let _ = self.send(&key, &mut command, Resend::Never);
    }

    fn send(&self, key: &Name, command: &mut Cmd, resend: Resend) -> Result<Value> {
        self.reader
            .router
            .borrow_mut()
            .call(&Call { route: Route::Key(key.clone()), command: command.take() }, resend)
    }

    /// Runs a script. Its refusals come back as errors, and mean that it wrote nothing.
    pub(super) fn run(&self, invocation: &Invocation, resend: Resend) -> Result<Answer> {
        let eval = |probe, resend| {
            let mut router = self.reader.router.borrow_mut();
            let reply = match router.call(&invocation.to_call(probe, true), resend) {
                Err(error) if error.fault == Fault::NoScript => {
                    router.call(&invocation.to_call(probe, false), resend)
                }
                reply => reply,
            };
            refusal_as_error(Answer::parse(reply?)?, invocation)
        };
        if !(invocation.script.probes && self.probes.get()) {
            let answer = eval(None, resend)?;
            if answer.status != "probe" {
                return Ok(answer);
            }
            self.probes.set(true);
        }
        eval(Some("now"), Resend::Safe)?;
        eval(Some("done"), resend)
    }

    /// Refuses to start on a server that has too few replicas to ever confirm a write.
    fn require_replicas(&self, key: &Name) -> Result<()> {
        if self.replicas.is_none() || self.replicated.borrow().contains(key) {
            return Ok(());
        }
        self.reader.ask(query::key_type(key))?;
        self.wait_for_replicas()?;
        self.replicated.borrow_mut().insert(key.clone());
        Ok(())
    }

    /// Waits until the latest write has reached the replicas that were asked for.
    pub(super) fn wait_for_replicas(&self) -> Result<()> {
        let Some(wanted) = self.replicas.filter(|&wanted| wanted > 0) else { return Ok(()) };
        let mut router = self.reader.router.borrow_mut();
        // The server must give up before the socket does.
        let patience = (crate::time::millis(router.endpoint.timeout) * 4 / 5).max(1);
        let confirmed =
            reply::count(router.follow_up(cmd("WAIT").arg(wanted).arg(patience).take())?).unwrap_or(0);
        if confirmed >= wanted.into() {
            return Ok(());
        }
        let message = format!(
            "only {confirmed} of the {wanted} replicas that --wait-replicas asks for answered; bring them back, or lower the number"
        );
        Err(StoreError::new(Fault::Other, message))
    }

    /// Hands pending entries that are still idle to `consumer`, without counting a delivery.
    pub(crate) fn claim(
        &self,
        key: &Name,
        group: &Name,
        consumer: &Name,
        min_idle: i64,
        ids: &[StreamId],
    ) -> Result<Vec<StreamId>> {
        let mut command = cmd("XCLAIM");
        command.arg(key.as_bytes()).arg(group.as_bytes()).arg(consumer.as_bytes()).arg(min_idle);
        command.arg(ids.iter().map(ToString::to_string).collect::<Vec<_>>()).arg("JUSTID");
        let claimed = reply::each(self.send(key, &mut command, Resend::Never)?, reply::id);
        self.wait_for_replicas()?;
        claimed.ok_or_else(|| StoreError::unexpected("XCLAIM"))
    }

    /// Deletes those of the consumers that hold nothing and, if given, are still idle that long.
    /// Says of each whether it was deleted.
    pub(crate) fn delete_consumers(
        &self,
        key: &Name,
        group: &Name,
        names: &[Name],
        min_idle: Option<i64>,
    ) -> Result<Vec<bool>> {
        let consumers = Lua::List(names.iter().map(|name| Lua::Bytes(name.as_bytes())).collect());
        let mut call = vec![("group", Lua::Bytes(group.as_bytes())), ("consumers", consumers)];
        call.extend(min_idle.map(|idle| ("idle", Lua::Number(idle))));
        let invocation = Invocation {
            script: &script::DELETE_CONSUMERS,
            keys: vec![("source", key.clone())],
            call,
            plan: &[],
        };
        let flags = reply::bytes(self.run(&invocation, Resend::Safe)?.next()).unwrap_or_default();
        self.wait_for_replicas()?;
        Ok(flags.into_iter().map(|flag| flag == b'1').collect())
    }

    /// Appends `bodies` as the archive's entries `span`, unless that has been done already.
    pub(crate) fn restore(
        &self,
        to: &Destination,
        archive: &str,
        span: std::ops::Range<u64>,
        bodies: &[Body],
    ) -> Result<()> {
        self.require_replicas(&to.key)?;
        let (bodies, oversized) = match bodies {
            [only] if only.fields().len() > limits::FIELDS => (&[][..], Some(only)),
            _ => (bodies, None),
        };
        // No script can write so many fields. Killed right after this, a restore repeats the entry.
        if let Some(body) = oversized {
            self.send(
                &to.key,
                cmd("XADD").arg(to.key.as_bytes()).arg("*").arg(body.fields()),
                Resend::Never,
            )?;
        }
        let items = bodies.iter().map(|body| Ok(Lua::Table(vec![("body", batch::body_value(body)?)])));
        let mut plan = to.plan();
        plan.push(("items", Lua::List(items.collect::<Result<_>>()?)));
        let plan = Lua::Table(plan).packed();
        let call = vec![
            ("archive", Lua::Bytes(archive.as_bytes())),
            ("from", Lua::count(span.start)),
            ("reach", Lua::count(span.end)),
            ("ttl", Lua::Text(RESTORE_KEPT.as_millis().to_string())),
        ];
        let mut resends = 0;
        let answer = loop {
            let mut keys = vec![("to", to.key.clone()), ("progress", helper_key(&to.key, Helper::Restore))];
            keys.extend(self.notify_key("to_notify", &to.key, to.notify()));
            let invocation = Invocation { script: &script::RESTORE, keys, call: call.clone(), plan: &plan };
            match self.run(&invocation, Resend::Never) {
                Err(error) if self.reveals_slots(&error) => {}
                Err(error) if error.fault == Fault::Dropped && resends < RESENDS => resends += 1,
                answer => break answer?,
            }
        };
        // Only after a lost reply can progress that is already there be our own.
        if answer.status != "done"
            && (resends == 0 || self.reader.ask(query::restored(&to.key, archive))? != span.end)
        {
            return Err(StoreError::new(
                Fault::Other,
                "another run is restoring this archive; let it finish",
            ));
        }
        self.wait_for_replicas()?;
        self.notify_across_slots(&to.key, to.notify(), bodies.len().cast_signed());
        Ok(())
    }

    /// Forgets a finished restore, so that the archive can be restored again.
    pub(crate) fn end_restore(&self, key: &Name, archive: &str) -> Result<()> {
        let progress = helper_key(key, Helper::Restore);
        self.send(&progress, cmd("HDEL").arg(progress.as_bytes()).arg(archive), Resend::Safe).map(drop)
    }
}

/// Names one batch. It is also the tombstone in a list, so no element may ever equal it.
pub(super) fn new_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| {
        StoreError::new(Fault::Other, format!("the system gave no random bytes: {error}"))
    })?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn refusal_as_error(mut answer: Answer, invocation: &Invocation) -> Result<Answer> {
    if !matches!(answer.status.as_str(), "denied" | "refused") {
        return Ok(answer);
    }
    let key =
        |role: &str| invocation.keys.iter().find(|(name, _)| *name == role).map(|(_, key)| key.to_string());
    let to = key("to").unwrap_or_default();
    let [cause, detail] = [answer.next(), answer.next()].map(|value| reply::text(value).unwrap_or_default());
    let (fault, message) = match cause.as_str() {
        "type" => (
            Fault::WrongType,
            format!(
                "the destination {to} has the wrong type: it is a {detail}; check its name, or choose another with --to"
            ),
        ),
        "missing" => {
            (Fault::NoSuchKey, format!("the destination {to} no longer exists; create it, or add --create"))
        }
        "ids" => (
            Fault::Other,
            format!("the destination {to} has run out of stream ids; choose another with --to"),
        ),
        "claim" => (
            Fault::Other,
            format!("entry {detail} of {to} was just deleted or handed to a consumer; run again"),
        ),
        command => {
            let grant = command.to_lowercase();
            (
                Fault::Denied,
                format!(
                    "permission denied: this user may not run {command}, which the move needs; grant +{grant} with ACL SETUSER, or choose another user with --user"
                ),
            )
        }
    };
    Err(StoreError::new(fault, message))
}
