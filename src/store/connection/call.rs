//! One command, and where it goes.

use redis::{Arg, Cmd, Value, cmd};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::endpoint::{Address, Endpoint};
use super::link::Link;
use crate::model::{Name, StoreError};
use crate::store::Result;

/// Which server a command is for.
#[derive(Clone)]
pub(in crate::store) enum Route {
    Any,
    Key(Name),
    /// The same, in the database of records.
    Record(Name),
    Node(Address),
}

#[derive(Clone)]
pub(in crate::store) struct Call {
    pub route: Route,
    pub command: Cmd,
}

impl Call {
    /// It is the same for calls with the same command.
    pub(in crate::store) fn hash(&self) -> u64 {
        let mut hash = 0;
        for argument in self.command.args_iter() {
            if let Arg::Simple(bytes) = argument {
                hash = xxh3_64_with_seed(bytes, hash);
            }
        }
        hash
    }

    /// The command and its key. No other argument is named, since it could be a payload.
    pub(super) fn subject(&self) -> String {
        let verb = match self.command.args_iter().next() {
            Some(Arg::Simple(b"EVAL" | b"EVALSHA")) => "a script".into(),
            Some(Arg::Simple(verb)) => String::from_utf8_lossy(verb),
            _ => "a command".into(),
        };
        match &self.route {
            Route::Key(key) | Route::Record(key) => format!("{verb} on {key}"),
            Route::Any | Route::Node(_) => verb.into_owned(),
        }
    }

    /// The database that it must go to, unless that is the connection's own.
    fn other_db(&self, endpoint: &Endpoint) -> Option<u32> {
        endpoint
            .records_db
            .filter(|_| matches!(self.route, Route::Record(_)))
    }

    /// Adds the command to a request, with those that must surround it. It `is_asking` after an `ASK` redirect.
    pub(super) fn pack(&self, is_asking: bool, endpoint: &Endpoint, request: &mut Vec<u8>) {
        if is_asking {
            cmd("ASKING").write_packed_command(request);
        }
        let Some(db) = self.other_db(endpoint) else {
            return self.command.write_packed_command(request);
        };
        cmd("SELECT").arg(db).write_packed_command(request);
        self.command.write_packed_command(request);
        cmd("SELECT")
            .arg(endpoint.login.db)
            .write_packed_command(request);
    }

    /// Reads all the replies to what `pack` sent. After an `Err` the link must not be used again.
    pub(super) fn receive(
        &self,
        is_asking: bool,
        endpoint: &Endpoint,
        link: &mut Link,
    ) -> Result<Value> {
        if is_asking {
            link.receive()?;
        }
        let Some(db) = self.other_db(endpoint) else {
            return link.receive();
        };
        let (there, reply, back) = (link.receive()?, link.receive()?, link.receive()?);
        for selected in [there, back] {
            if let Value::ServerError(error) = selected {
                let said = error.details().unwrap_or_default().to_owned();
                return Err(StoreError::RecordsDatabase { db, said });
            }
        }
        Ok(reply)
    }
}
