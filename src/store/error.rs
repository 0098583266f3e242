//! What went wrong with the server, as a cause and a next step.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, StoreError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// No connection could be made, so nothing was sent.
    Unreachable,
    /// The connection broke. A command in flight may or may not have run.
    Dropped,
    /// No reply in time. A command in flight may still run.
    Timeout,
    /// A cluster, a failover or a restart needs a moment. The command did not run.
    NotReady,
    Denied,
    WrongType,
    NoSuchKey,
    NoSuchGroup,
    NoScript,
    CrossSlot,
    ReadOnly,
    Full,
    /// A move across slots stopped with its reservation open.
    Unfinished,
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct StoreError {
    pub fault: Fault,
    message: String,
}

impl StoreError {
    pub(crate) fn new(fault: Fault, message: impl Into<String>) -> Self {
        Self { fault, message: message.into() }
    }

    /// Whether entries may have left their source even though the write failed.
    pub(crate) fn may_have_written(&self) -> bool {
        matches!(self.fault, Fault::Dropped | Fault::Timeout | Fault::Unfinished)
    }

    pub(super) fn unexpected(what: &str) -> Self {
        let message = format!(
            "the server's reply to {what} has an unexpected shape; check that it is Redis 6.2 or later, or Valkey"
        );
        Self::new(Fault::Other, message)
    }

    /// Explains an error reply. `subject` names the command and its key.
    pub(super) fn from_reply(reply: &redis::ServerError, subject: &str) -> Self {
        let details = reply.details().unwrap_or_default();
        // A script's error ends with its hash and line, which help nobody on call.
        let said = details.split(" script: ").next().unwrap_or(details).trim_end_matches('.');
        let in_script = |word: &str| details.contains("user_script") && details.contains(word);
        let is = |code: &str| reply.code() == code || in_script(&format!("{code} "));
        let (fault, message) = if is("NOPERM")
            || in_script("can't run")
            || in_script("can't access")
            || in_script("ACL failure")
        {
            let scripts =
                if said.contains("'eval") { " (redlq writes with scripts: +eval +evalsha)" } else { "" };
            (
                Fault::Denied,
                format!(
                    "permission denied for {subject}: {said}{scripts}; grant that with ACL SETUSER, or choose another user with --user"
                ),
            )
        } else if is("NOAUTH") {
            (
                Fault::Other,
                "the server requires a password; give it with --password-file, REDLQ_PASSWORD or the URL"
                    .into(),
            )
        } else if is("WRONGTYPE") {
            (Fault::WrongType, format!("wrong key type for {subject}: {said}; check the key's name and --db"))
        } else if is("READONLY") {
            (
                Fault::ReadOnly,
                "this server is a read-only replica; point --url at the primary, or use --sentinel".into(),
            )
        } else if is("OOM") {
            (Fault::Full, "the server is out of memory (maxmemory) and refuses writes; free memory or raise maxmemory, then run again".into())
        } else {
            match reply.code() {
                "NOGROUP" => {
                    (Fault::NoSuchGroup, format!("{said}; `redlq status` on the stream lists its groups"))
                }
                "NOSCRIPT" => (Fault::NoScript, "the server dropped a script; run again".into()),
                "CROSSSLOT" => (
                    Fault::CrossSlot,
                    format!("the keys of {subject} are in different cluster slots; give them one hash tag"),
                ),
                "TRYAGAIN" | "CLUSTERDOWN" | "LOADING" | "MASTERDOWN" | "BUSY" | "MOVED" | "ASK" => (
                    Fault::NotReady,
                    format!("the server is not ready ({} {said}); try again when it is", reply.code()),
                ),
                _ if said.starts_with("no such key") => {
                    (Fault::NoSuchKey, format!("{subject} found no such key; check its name and --db"))
                }
                code => (
                    Fault::Other,
                    format!(
                        "the server refused {subject}: {code} {said}; settle that on the server, then run again"
                    ),
                ),
            }
        };
        Self::new(fault, message)
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for StoreError {}
