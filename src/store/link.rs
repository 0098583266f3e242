//! One connection to one server. It never retries: only its caller knows what is safe to repeat.

use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use redis::io::tcp::TcpSettings;
use redis::{
    Client, ClientTlsConfig, Connection, ConnectionAddr, IntoConnectionInfo, RedisConnectionInfo, RedisError,
    TlsCertificates, Value,
};

use super::endpoint::{Address, Login, TlsOptions};
use super::error::{Fault, Result, StoreError};
use super::reply::Record;

/// What a server says of itself in `HELLO`, which every user may send.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hello {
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
    connection: Connection,
    peer: Peer,
    pub hello: Hello,
    /// Until the first reply, a failure may mean that one side speaks TLS and the other does not.
    answered: bool,
}

impl Link {
    pub(super) fn open(peer: Peer, login: &Login) -> Result<Self> {
        let mut link = Self { connection: peer.connect()?, peer, hello: Hello::default(), answered: false };
        link.greet(login).map_err(|error| match error.fault {
            Fault::Dropped => StoreError::new(Fault::Unreachable, error.to_string()),
            _ => error,
        })?;
        Ok(link)
    }

    fn greet(&mut self, login: &Login) -> Result<()> {
        let mut greeting = redis::pipe();
        let logs_in = login.password.is_some() || login.user.is_some();
        if logs_in {
            greeting.cmd("AUTH").arg(&login.user).arg(login.password.as_deref().unwrap_or(""));
        }
        greeting.cmd("HELLO").arg(2);
        if login.db != 0 {
            greeting.cmd("SELECT").arg(login.db);
        }
        self.send(&greeting.get_packed_pipeline())?;
        if logs_in && let Value::ServerError(error) = self.receive()? {
            return Err(self.peer.explain_login(&error, login));
        }
        match self.receive()? {
            Value::ServerError(error) if matches!(error.code(), "NOAUTH" | "DENIED") => {
                return Err(StoreError::from_reply(&error, "the connection"));
            }
            // Some proxies lack HELLO. They pass for a single primary.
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
            let said = error.details().unwrap_or_default();
            return Err(StoreError::new(
                Fault::Other,
                format!("can't select database {}: {said}; check --db or the URL", login.db),
            ));
        }
        Ok(())
    }

    pub(super) fn send(&mut self, packed: &[u8]) -> Result<()> {
        self.connection.send_packed_command(packed).map_err(|error| self.peer.explain(&error, self.answered))
    }

    /// The next reply. An error reply is a value; `Err` means that the link is no longer usable.
    pub(super) fn receive(&mut self) -> Result<Value> {
        let reply =
            self.connection.recv_response().map_err(|error| self.peer.explain(&error, self.answered))?;
        self.answered = true;
        Ok(reply)
    }

    pub(super) fn call(&mut self, command: &redis::Cmd) -> Result<Value> {
        self.send(&command.get_packed_command())?;
        self.receive()
    }
}

impl Peer {
    fn connect(&self) -> Result<Connection> {
        let client = self.client()?;
        let timeout = self.timeout;
        // Looking up a host name has no timeout of its own.
        let (done, connected) = mpsc::channel();
        std::thread::spawn(move || done.send(client.get_connection_with_timeout(timeout)).is_ok());
        let unreachable = |why: &dyn std::fmt::Display| {
            let message = format!(
                "can't connect to {}: {why}; check that the server is running, and the address in --url, --host or --port",
                self.address
            );
            StoreError::new(Fault::Unreachable, message)
        };
        let connection = connected
            .recv_timeout(timeout)
            .map_err(|_| unreachable(&format_args!("timed out after {}", self.timeout_text())))?
            .map_err(|error| unreachable(&error))?;
        connection
            .set_read_timeout(Some(timeout))
            .and_then(|()| connection.set_write_timeout(Some(timeout)))
            .map_err(|error| unreachable(&error))?;
        Ok(connection)
    }

    fn client(&self) -> Result<Client> {
        let address = match (self.address.clone(), &self.tls) {
            (Address::Unix(path), _) => ConnectionAddr::Unix(path),
            (Address::Tcp(host, port), None) => ConnectionAddr::Tcp(host, port),
            (Address::Tcp(host, port), Some(tls)) => {
                ConnectionAddr::TcpTls { host, port, insecure: tls.insecure, tls_params: None }
            }
        };
        let unusable = |error: RedisError| {
            StoreError::new(
                Fault::Other,
                format!(
                    "the TLS settings are unusable: {error}; check that --cacert, --cert and --key name PEM files"
                ),
            )
        };
        let info = address
            .into_connection_info()
            .map_err(unusable)?
            .set_tcp_settings(TcpSettings::default().set_nodelay(true))
            .set_redis_settings(RedisConnectionInfo::default().set_skip_set_lib_name());
        let Some(tls) = &self.tls else { return Client::open(info).map_err(unusable) };
        // Fails only if a provider is installed already, which serves as well.
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds with only a C compiler"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client_tls = match (&tls.cert, &tls.key) {
            (Some(cert), Some(key)) => Some(ClientTlsConfig {
                client_cert: read_pem(cert, "--cert")?,
                client_key: read_pem(key, "--key")?,
            }),
            _ => None,
        };
        let root_cert = tls.cacert.as_deref().map(|path| read_pem(path, "--cacert")).transpose()?;
        Client::build_with_tls(info, TlsCertificates { client_tls, root_cert }).map_err(unusable)
    }

    fn timeout_text(&self) -> String {
        crate::time::exact(crate::time::millis(self.timeout))
    }

    /// The server's own words are left out, since one that lacks AUTH quotes the password back.
    fn explain_login(&self, error: &redis::ServerError, login: &Login) -> StoreError {
        let address = &self.address;
        let said = error.details().unwrap_or_default();
        let user = login.user.as_deref().unwrap_or("default");
        let message = match error.code() {
            "DENIED" => return StoreError::from_reply(error, "the connection"),
            _ if said.contains("max number of clients") => {
                return StoreError::from_reply(error, "the connection");
            }
            _ if said.contains("without any password configured") => {
                format!(
                    "a password was given, but {address} has none; leave it out (REDLQ_PASSWORD and REDISCLI_AUTH too), or add --user"
                )
            }
            _ => format!(
                "authentication failed at {address}: wrong password, or user {user} is unknown or disabled; check the password and --user"
            ),
        };
        StoreError::new(Fault::Other, message)
    }

    fn explain(&self, error: &RedisError, answered: bool) -> StoreError {
        let address = &self.address;
        let said = error.to_string();
        let secure = self.tls.is_some();
        let mentions = |words: &[&str]| secure && words.iter().any(|word| said.contains(word));
        let tls_cause = if mentions(&["UnknownIssuer", "BadSignature"]) {
            Some("its certificate is signed by an unknown CA; name that CA with --cacert".to_owned())
        } else if mentions(&["not valid for name", "NotValidForName"]) {
            Some(format!(
                "its certificate is for another host name ({said}); connect by a name that the certificate lists"
            ))
        } else if mentions(&["CertificateRequired"]) {
            Some("it requires a client certificate; give one with --cert and --key".to_owned())
        } else if mentions(&["received fatal alert"]) {
            Some(format!(
                "it refused the handshake or the client certificate ({said}); check --cert and --key"
            ))
        } else if mentions(&["invalid peer certificate"]) {
            Some(format!("{said}; renew the server's certificate, or check --cacert"))
        } else if mentions(&["corrupt message"]) {
            Some("the port does not speak TLS; drop --tls, or use redis:// instead of rediss://".to_owned())
        } else {
            None
        };
        if let Some(cause) = tls_cause {
            return StoreError::new(Fault::Other, format!("TLS to {address} failed: {cause}"));
        }
        let mismatch = match (answered, secure) {
            (true, _) => "",
            (false, true) => {
                ". If the port does not speak TLS, drop --tls or use redis://; if it wants a client certificate, give --cert and --key"
            }
            (false, false) => ". If the port expects TLS, add --tls or use rediss://",
        };
        if error.is_timeout() {
            let waited = self.timeout_text();
            let mismatch = if secure { mismatch } else { "" };
            let message = format!(
                "timeout: {address} did not answer within {waited}; check its load and the network, or raise --timeout{mismatch}"
            );
            StoreError::new(Fault::Timeout, message)
        } else if error.is_io_error() || answered {
            StoreError::new(
                Fault::Dropped,
                format!(
                    "the connection to {address} was lost ({said}); check the server and the network{mismatch}"
                ),
            )
        } else {
            StoreError::new(
                Fault::Other,
                format!("{address} does not answer like Redis; check the port{mismatch}"),
            )
        }
    }
}

fn read_pem(path: &Path, flag: &str) -> Result<Vec<u8>> {
    let problem = |why: &dyn std::fmt::Display| {
        StoreError::new(Fault::Other, format!("can't use {}: {why}; check {flag}", path.display()))
    };
    let bytes = std::fs::read(path).map_err(|error| problem(&error))?;
    memchr::memmem::find(&bytes, b"-----BEGIN").ok_or_else(|| problem(&"it is not a PEM file"))?;
    Ok(bytes)
}
