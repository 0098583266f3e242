//! Finds out whether the user may write, without writing.

use redis::{Cmd, cmd};

use super::{Reader, query};
use crate::model::{Fault, Name};

/// No script has this hash, so calling it runs nothing.
const NO_SCRIPT: &str = "0000000000000000000000000000000000000000";

impl Reader {
    /// Whether the server is sure to refuse this user every move from `key`.
    ///
    /// The server checks a command's permissions as it is queued in a transaction, which is then
    /// discarded. The commands all name an entry that can't exist.
    pub(crate) fn may_only_read(&self, key: &Name) -> bool {
        // This read chooses the connection, and shows that the key is within the user's reach.
        let may_read = self.ask(query::key_type(key)).is_ok();
        let mut router = self.router.borrow_mut();
        let mut send = |command: &mut Cmd| router.follow_up(command.take());
        let is_denied =
            |reply: super::Result<_>| reply.is_err_and(|error| error.fault() == Fault::Denied);
        if is_denied(send(cmd("EVALSHA").arg(NO_SCRIPT).arg(0))) {
            return true;
        }
        if !may_read || send(&mut cmd("MULTI")).is_err() {
            return false;
        }
        let key = key.as_bytes();
        let is_refused = is_denied(send(cmd("XDEL").arg(key).arg("0-0")))
            && is_denied(send(cmd("LREM").arg(key).arg(1).arg(NO_SCRIPT)))
            && is_denied(send(cmd("ZREM").arg(key).arg(NO_SCRIPT)));
        let _ = send(&mut cmd("DISCARD"));
        is_refused
    }
}
