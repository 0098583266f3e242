//! What every kind of write is built from: running a script, and waiting for replicas.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use redis::{Cmd, Value, cmd};

use super::script::{Answer, Invocation, Keys, Lua, Script, Table};
use super::{Batch, Destination, Outcome, Settled};
use crate::limits::JOURNAL_RECORDS;
use crate::model::{Fault, Name, StoreError};
use crate::store::connection::slots::slot;
use crate::store::connection::{Call, Resend, Route};
use crate::store::{Reader, Result, query, reply, stream};
use crate::time;

/// How often one batch is sent again after a lost reply.
pub(super) const RESENDS: u32 = 5;

pub(super) struct Channel {
    pub reader: Reader,
    replicas: Option<u32>,
    /// The server keeps slots apart. Some that do so look like a single server.
    pub slotted: Cell<bool>,
    /// The server can't be asked about permissions from a script, as on Redis 6.2.
    probes: Cell<bool>,
    /// The hashes of the scripts that have run, and that a server will therefore know.
    loaded: RefCell<HashSet<String>>,
    /// The scripts that were put together for frameworks, by their names and each framework's own Lua.
    own_scripts: RefCell<HashMap<(&'static str, &'static str), Arc<Script>>>,
    /// A request was refused for its size.
    pub limits_requests: Cell<bool>,
    /// For each slot that is written to, how many replicas must confirm a write.
    confirmers: RefCell<HashMap<usize, u32>>,
    /// The slot of the latest write, unless its replicas have been waited for.
    unreplicated: Cell<Option<Name>>,
    /// The destinations that passed `open_fence.lua`.
    pub fenced: RefCell<HashSet<Destination>>,
    pub settled: RefCell<Vec<Settled>>,
    pub contested: Cell<u64>,
}

impl Channel {
    pub(super) fn new(reader: Reader, replicas: Option<u32>) -> Self {
        reader.router.borrow_mut().wait_out_failovers();
        let slotted = reader.router.borrow().hello.cluster.into();
        Self {
            reader,
            replicas,
            slotted,
            probes: false.into(),
            loaded: RefCell::default(),
            own_scripts: RefCell::default(),
            limits_requests: false.into(),
            confirmers: RefCell::default(),
            unreplicated: Cell::default(),
            fenced: RefCell::default(),
            settled: RefCell::default(),
            contested: Cell::default(),
        }
    }

    /// Whether `error` is the first sign that the server keeps slots apart, which is then noted.
    pub(super) fn reveals_slots(&self, error: &StoreError) -> bool {
        error.fault() == Fault::CrossSlot && !self.slotted.replace(true)
    }

    /// Whether one script can hold both keys.
    pub(super) fn together(&self, a: &Name, b: &Name) -> bool {
        !self.slotted.get() || slot(a) == slot(b)
    }

    /// What a script needs in order to reach the database of records.
    pub(super) fn databases(&self) -> Table<'static> {
        let endpoint = &self.reader.router.borrow().endpoint;
        match endpoint.records_db {
            Some(db) => vec![
                ("records_db", Lua::Number(db.into())),
                ("db", Lua::Number(endpoint.login.db.into())),
            ],
            None => Vec::new(),
        }
    }

    /// Adds a queue's wake list to a script's keys, if it has one that the script can reach.
    pub(super) fn add_wake_list(
        &self,
        keys: &mut Keys,
        role: &'static str,
        queue: &Name,
        list: Option<&Name>,
    ) {
        if let Some(list) = list
            && self.together(queue, list)
        {
            keys.push((role, list.clone()));
        }
    }

    /// Updates the wake lists that no script could reach. They only wake workers, so a failure is let go.
    pub(super) fn wake_across_slots(&self, batch: &Batch, count: usize) {
        if count == 0 {
            return;
        }
        if let Some(list) = &batch.source.wake_list
            && !self.together(&batch.source.key, list)
        {
            let _ = self.send(
                list,
                cmd("LTRIM").arg(list.as_bytes()).arg(count).arg(-1),
                Resend::Never,
            );
        }
        if let Some(Destination {
            key,
            wake_list: Some(list),
            ..
        }) = batch.to
            && !self.together(key, list)
        {
            let _ = self.send(
                list,
                cmd("RPUSH").arg(list.as_bytes()).arg(vec!["1"; count]),
                Resend::Never,
            );
        }
    }

    /// A line that a failover loses is no message, and one that is sent twice is read as one.
    pub(super) fn log(&self, key: &Name, field: &str, line: &[u8]) -> Result<Outcome> {
        // The cap would delete the messages of a queue that was named by mistake.
        let newest = self.reader.ask(stream::newest(key))?;
        if newest.is_some_and(|entry| entry.body.field(field).is_none()) {
            return Err(StoreError::NotAJournal);
        }
        let mut command = cmd("XADD");
        command
            .arg(key.as_bytes())
            .arg(&["MAXLEN", "~"])
            .arg(JOURNAL_RECORDS);
        let sent = self.send(key, command.arg("*").arg(field).arg(line), Resend::Safe);
        self.need_not_wait();
        sent.map(|_| Outcome::done(Vec::new()))
    }

    pub(super) fn send(&self, key: &Name, command: &mut Cmd, resend: Resend) -> Result<Value> {
        self.call(
            &Call {
                route: Route::Key(key.clone()),
                command: command.take(),
            },
            resend,
        )
    }

    fn call(&self, call: &Call, resend: Resend) -> Result<Value> {
        if let Route::Key(key) = &call.route {
            self.unreplicated.set(Some(key.clone()));
        }
        self.reader.router.borrow_mut().call(call, resend)
    }

    /// The script with a framework's own Lua in it, if there is any.
    pub(super) fn own_script(
        &self,
        script: &Script,
        lua: Option<&'static str>,
    ) -> Option<Arc<Script>> {
        let (lua, mut scripts) = (lua?, self.own_scripts.borrow_mut());
        Some(Arc::clone(
            scripts
                .entry((script.name, lua))
                .or_insert_with(|| script.choosing(lua).into()),
        ))
    }

    /// Runs a script. Its refusals come back as errors, and mean that it wrote nothing.
    pub(super) fn run(&self, invocation: &Invocation, resend: Resend) -> Result<Answer> {
        let eval = |probe, resend| {
            let reply = match self.call(&invocation.by_hash(probe), resend) {
                Err(StoreError::NoScript) => self.call(&invocation.by_source(probe), resend),
                reply => reply,
            };
            let answer = Answer::of(reply?, invocation)?;
            self.loaded
                .borrow_mut()
                .insert(invocation.script.hash.clone());
            Ok::<_, StoreError>(answer)
        };
        if !(invocation.script.declares_writes && self.probes.get()) {
            let answer = eval(None, resend)?;
            if answer.status != "probe" {
                return Ok(answer);
            }
            self.probes.set(true);
        }
        eval(Some("now"), Resend::Safe).map_err(StoreError::outside_script)?;
        eval(Some("done"), resend)
    }

    /// Like `run`, for a script that does no harm if it is sent again after a lost reply.
    pub(super) fn run_idempotent(
        &self,
        script: &Script,
        keys: Keys,
        call: Table,
        plan: &[u8],
    ) -> Result<Answer> {
        let invocation = Invocation {
            script,
            keys,
            call,
            plan,
        };
        self.run(&invocation, Resend::Safe)
    }

    /// Whether several scripts may be on their way at once. The replicas are waited for after each.
    pub(super) fn sends_ahead(&self) -> bool {
        self.reader.is_far() && self.replicas.unwrap_or(0) == 0 && !self.limits_requests.get()
    }

    /// Runs scripts in one round trip. The result is `None` if none was run.
    pub(super) fn run_all(&self, invocations: &[Invocation]) -> Option<Vec<Result<Answer>>> {
        let is_loaded =
            |invocation: &Invocation| self.loaded.borrow().contains(&invocation.script.hash);
        if !invocations.iter().all(is_loaded) {
            return None;
        }
        let eval_all = |probe, resend| {
            let calls: Vec<_> = invocations.iter().map(|each| each.by_hash(probe)).collect();
            let mut replies = vec![Err(StoreError::UnexpectedReply("a script")); calls.len()];
            let mut router = self.reader.router.borrow_mut();
            router.exchange(&Vec::from_iter(&calls), resend, &mut |at, reply| {
                replies[at] = reply
            });
            let answers = replies.into_iter().zip(invocations);
            Vec::from_iter(answers.map(|(reply, invocation)| Answer::of(reply?, invocation)))
        };
        if !self.probes.get() {
            return Some(eval_all(None, Resend::Never));
        }
        let is_permitted = eval_all(Some("now"), Resend::Safe)
            .iter()
            .all(Result::is_ok);
        is_permitted.then(|| eval_all(Some("done"), Resend::Never))
    }

    /// Refuses to start on a server that has too few replicas to ever confirm a write.
    pub(super) fn require_replicas(&self, key: &Name, is_crossing: bool) -> Result<()> {
        if self.confirmers.borrow().contains_key(&slot(key)) {
            return Ok(());
        }
        let wanted = self.replicas_wanted(key, is_crossing);
        if wanted > 0 {
            // `WAIT` goes to the server that answered last, so this read chooses it.
            self.reader.ask(query::key_type(key))?;
            self.count_replicas(wanted)?;
        }
        if wanted > 0 || is_crossing {
            self.confirmers.borrow_mut().insert(slot(key), wanted);
        }
        Ok(())
    }

    /// Like `require_replicas`, for a move that is under way, which must go as far as it can.
    pub(super) fn expect_replicas(&self, key: &Name) {
        let mut confirmers = self.confirmers.borrow_mut();
        confirmers
            .entry(slot(key))
            .or_insert_with(|| self.replicas_wanted(key, true));
    }

    /// A failover undoes a move within one slot as a whole. Across slots it could undo half of one,
    /// so unless the user has said otherwise, one replica must confirm each step if there is any.
    fn replicas_wanted(&self, key: &Name, is_crossing: bool) -> u32 {
        self.replicas
            .unwrap_or_else(|| (is_crossing && self.reader.may_have_replica(key)).into())
    }

    /// Waits until the latest write has reached the replicas that must confirm it.
    pub(super) fn wait_for_replicas(&self) -> Result<()> {
        let Some(key) = self.unreplicated.take() else {
            return Ok(());
        };
        let Some(wanted @ 1..) = self.confirmers.borrow().get(&slot(&key)).copied() else {
            return Ok(());
        };
        match self.count_replicas(wanted) {
            // The one replica may have become the primary since the run began.
            Err(StoreError::TooFewReplicas { .. }) if self.replicas_wanted(&key, true) == 0 => {
                self.confirmers.borrow_mut().insert(slot(&key), 0);
                Ok(())
            }
            counted => counted,
        }
    }

    /// Says that the latest write may be lost in a failover without harm.
    pub(super) fn need_not_wait(&self) {
        self.unreplicated.set(None);
    }

    fn count_replicas(&self, wanted: u32) -> Result<()> {
        let mut router = self.reader.router.borrow_mut();
        // The server must give up before the socket does.
        let patience = (time::millis(router.endpoint.timeout) * 4 / 5).max(1);
        let reply = router.follow_up(cmd("WAIT").arg(wanted).arg(patience).take())?;
        let confirmed = reply::count(reply).unwrap_or(0);
        tracing::debug!("step wait: {confirmed} of {wanted} replicas answered");
        if confirmed < wanted.into() {
            return Err(StoreError::TooFewReplicas { confirmed, wanted });
        }
        Ok(())
    }
}

/// Names one batch. It also marks a list's elements for removal, so no element may ever equal it.
pub(crate) fn new_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| StoreError::NoRandomness(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
