//! One connection to one server. It never retries: only its caller knows what is safe to repeat.

use std::io::{BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;

use redis::{RedisError, Value};

use super::endpoint::{Address, Login, TlsOptions};
use super::refusal::classify;
use super::resp::Replies;
use super::socket::{self, Socket};
use super::tls;
use crate::model::{Fault, Handshake, StoreError};
use crate::store::Result;
use crate::store::reply::{self, Record};
use crate::time;

const READ_BYTES: usize = 64 << 10;

/// What a server says of itself in `HELLO`, which every user may send.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::store) struct Hello {
    pub cluster: bool,
    pub sentinel: bool,
    pub replica: bool,
}

/// Who is at the other end, for explaining failures.
#[derive(Clone)]
pub(super) struct Peer {
    pub address: Address,
    pub tls: Option<TlsOptions>,
    pub timeout: Duration,
}

pub(super) struct Link {
    replies: Replies<BufReader<Box<dyn Socket>>>,
    peer: Peer,
    pub hello: Hello,
    handshake: Handshake,
}

impl Link {
    pub(super) fn open(peer: Peer, login: &Login) -> Result<Self> {
        tracing::debug!("connecting to {}", peer.address);
        let handshake = if peer.tls.is_some() {
            Handshake::SilentOverTls
        } else {
            Handshake::SilentInPlain
        };
        let mut link = Self {
            replies: Replies::new(BufReader::with_capacity(READ_BYTES, peer.connect()?)),
            peer,
            hello: Hello::default(),
            handshake,
        };
        match link.greet(login) {
            Ok(()) => Ok(link),
            Err(error) if error.fault() == Fault::Dropped => {
                Err(StoreError::WhileGreeting(error.into()))
            }
            Err(error) => Err(error),
        }
    }

    fn greet(&mut self, login: &Login) -> Result<()> {
        let mut greeting = redis::pipe();
        let logs_in = login.password.is_some() || login.user.is_some();
        if logs_in {
            greeting
                .cmd("AUTH")
                .arg(&login.user)
                .arg(login.password.as_deref().unwrap_or(""));
        }
        greeting.cmd("HELLO").arg(2);
        if login.db != 0 {
            greeting.cmd("SELECT").arg(login.db);
        }
        self.send(&greeting.get_packed_pipeline())?;
        if logs_in && let Value::ServerError(error) = self.receive()? {
            if let Some(as_user) = login.as_user_without_password() {
                for _ in 1..greeting.len() {
                    self.receive()?;
                }
                return self.greet(&as_user);
            }
            return Err(self.peer.explain_login(&error, login));
        }
        let mut lacks_hello = false;
        match self.receive()? {
            Value::ServerError(error) if matches!(error.code(), "NOAUTH" | "DENIED") => {
                return Err(classify(&error, "the connection"));
            }
            Value::ServerError(_) => lacks_hello = true,
            reply => {
                let record = Record::from(reply);
                let says = |key: &str, word: &str| record.bytes(key) == Some(word.as_bytes());
                self.hello = Hello {
                    cluster: says("mode", "cluster"),
                    sentinel: says("mode", "sentinel"),
                    replica: says("role", "replica") || says("role", "slave"),
                };
            }
        }
        if login.db != 0
            && let Value::ServerError(error) = self.receive()?
        {
            let said = error.details().unwrap_or_default().to_owned();
            return Err(match classify(&error, "SELECT") {
                busy @ StoreError::NotReady(_) => busy,
                _ => StoreError::Database { db: login.db, said },
            });
        }
        if lacks_hello {
            self.hello = self.ask_in_other_ways()?;
        }
        Ok(())
    }

    /// Some services disable `HELLO`. One that answers neither of these passes for a single primary.
    fn ask_in_other_ways(&mut self) -> Result<Hello> {
        let slots = self.call(redis::cmd("CLUSTER").arg("SLOTS"))?;
        let role = reply::tuple(self.call(&redis::cmd("ROLE"))?);
        let role = role
            .and_then(|[role]| reply::text(role))
            .unwrap_or_default();
        Ok(Hello {
            cluster: reply::array(slots).is_some_and(|ranges| !ranges.is_empty()),
            sentinel: role == "sentinel",
            replica: role == "slave" || role == "replica",
        })
    }

    pub(super) fn send(&mut self, packed: &[u8]) -> Result<()> {
        let socket = self.replies.input.get_mut();
        let sent = socket.write_all(packed).and_then(|()| socket.flush());
        let Err(error) = sent else { return Ok(()) };
        let error = self.peer.explain(&error.into(), self.handshake);
        // A server hangs up on a request that is too large, but first says why.
        if error.fault() == Fault::Dropped
            && let Ok(Value::ServerError(reply)) = self.receive()
            && let too_large @ StoreError::TooLarge(_) = classify(&reply, "a command")
        {
            return Err(too_large);
        }
        Err(error)
    }

    /// The next reply. An error reply is a value; `Err` means that the link is no longer usable.
    pub(super) fn receive(&mut self) -> Result<Value> {
        let reply = self
            .replies
            .read()
            .map_err(|error| self.peer.explain(&error, self.handshake))?;
        self.handshake = Handshake::Answered;
        Ok(reply)
    }

    pub(super) fn call(&mut self, command: &redis::Cmd) -> Result<Value> {
        self.send(&command.get_packed_command())?;
        self.receive()
    }
}

impl Peer {
    fn connect(&self) -> Result<Box<dyn Socket>> {
        let tls = match (&self.tls, &self.address) {
            (Some(options), Address::Tcp(host, _)) => Some(tls::config(options, host)?),
            _ => None,
        };
        let (address, timeout) = (self.address.clone(), self.timeout);
        // Looking up a host name has no timeout of its own.
        let (done, connected) = mpsc::channel();
        std::thread::spawn(move || done.send(socket::open(&address, tls, timeout)).is_ok());
        let why = match connected.recv_timeout(timeout) {
            Ok(Ok(socket)) => return Ok(socket),
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("timed out after {}", time::exact(time::millis(timeout))),
        };
        Err(StoreError::Unreachable {
            address: self.address.to_string(),
            why,
        })
    }

    /// The server's own words are left out, since one that lacks AUTH quotes the password back.
    fn explain_login(&self, error: &redis::ServerError, login: &Login) -> StoreError {
        let address = self.address.to_string();
        let said = error.details().unwrap_or_default();
        if error.code() == "DENIED" || said.contains("max number of clients") {
            classify(error, "the connection")
        } else if said.contains("without any password configured") {
            StoreError::NoPasswordSet(address)
        } else {
            StoreError::LoginFailed {
                address,
                user: match &login.user {
                    Some(_) if login.user_may_be_secret => "***".into(),
                    Some(user) => user.clone(),
                    None => "default".into(),
                },
            }
        }
    }

    fn explain(&self, error: &RedisError, handshake: Handshake) -> StoreError {
        let (address, why) = (self.address.to_string(), error.to_string());
        if self.tls.is_some()
            && let Some(failure) = tls::failure(&why)
        {
            StoreError::Tls { address, failure }
        } else if error.is_timeout() {
            StoreError::Timeout {
                address,
                waited: time::millis(self.timeout),
                handshake,
            }
        } else if error.is_io_error() || handshake == Handshake::Answered {
            StoreError::Dropped {
                address,
                why,
                handshake,
            }
        } else {
            StoreError::NotRedis { address, handshake }
        }
    }
}
