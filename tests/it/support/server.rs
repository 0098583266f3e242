//! A throwaway Redis or Valkey server.

use std::ops::Deref;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};

use tempfile::TempDir;

use super::{BINARY, Client, Port, Redlq, Running, Signal, split, wait_until};

/// The server under test: `REDLQ_TEST_SERVER`, else the first on PATH.
pub fn server_program() -> &'static Path {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
        let on_path = |name| {
            let path = std::env::var_os("PATH")?;
            std::env::split_paths(&path)
                .map(|folder| folder.join(name))
                .find(|file| file.is_file())
        };
        let found = std::env::var_os("REDLQ_TEST_SERVER")
            .map(PathBuf::from)
            .or_else(|| on_path("redis-server"))
            .or_else(|| on_path("valkey-server"))
            .expect("no redis-server or valkey-server on PATH: run `make test`, or set REDLQ_TEST_SERVER");
        std::path::absolute(found).unwrap()
    });
    &PROGRAM
}

/// Listens on a loopback port and a Unix socket, and is killed when dropped. It dereferences to a
/// [`Client`] on the socket, which works whatever is done to the port.
pub struct Server {
    process: Option<Running>,
    client: Client,
    port: Port,
    data: TempDir,
    work: Arc<TempDir>,
    args: Vec<String>,
}

impl Server {
    pub fn start() -> Self {
        Self::with("")
    }

    /// With more arguments, such as `--requirepass secret --appendonly yes`. `{port}` stands for
    /// the server's own port, as in `--port 0 --tls-port {port}`.
    pub fn with(args: &str) -> Self {
        Self::configured("", args)
    }

    /// With lines for its configuration file too, as a sentinel needs. The client logs in only
    /// with a password that is given in `args`.
    pub fn configured(config: &str, args: &str) -> Self {
        let port = Port::reserve();
        let data = TempDir::new().unwrap();
        let socket = data.path().join("socket");
        let own = format!(
            "bind 127.0.0.1\nport {{port}}\nunixsocket \"{}\"\nsave \"\"\n{config}\n",
            socket.display()
        );
        let fill = |text: &str| text.replace("{port}", &port.number.to_string());
        std::fs::write(data.path().join("server.conf"), fill(&own)).unwrap();

        let args = split(&fill(args));
        let mut url = url::Url::parse(&format!("unix://{}", socket.display())).unwrap();
        if let Some(password) = args.iter().skip_while(|arg| *arg != "--requirepass").nth(1) {
            url.query_pairs_mut().append_pair("pass", password);
        }
        let mut server = Self {
            process: None,
            client: Client::new(url.as_str()),
            port,
            data,
            work: Arc::new(TempDir::new().unwrap()),
            args,
        };
        server.restart();
        server
    }

    /// Starts it again on the same port and data, saving first if it is still running.
    pub fn restart(&mut self) {
        if let Some(process) = self.process.take() {
            // The reply to a SHUTDOWN that works is a closed connection.
            let _ = self.client.try_cmd("SHUTDOWN SAVE");
            process.wait();
        }
        self.client.disconnect();
        let mut process = Running::spawn(
            Command::new(server_program())
                .arg(self.data.path().join("server.conf"))
                .args(&self.args)
                .current_dir(self.data.path())
                .stdin(Stdio::null()),
        );
        wait_until("the server to start", || {
            assert!(
                process.is_running(),
                "the server did not start:\n{}{}",
                process.stdout(),
                process.stderr()
            );
            UnixStream::connect(self.socket()).is_ok()
                && !self
                    .client
                    .try_cmd("PING")
                    .is_err_and(|error| error.is_io_error() || error.code() == Some("LOADING"))
        });
        self.process = Some(process);
    }

    /// SIGKILL. The port stays reserved, and refuses connections until [`Server::restart`].
    pub fn kill(&mut self) {
        self.process = None;
    }

    /// For `Signal::STOP` and `Signal::CONT`.
    pub fn signal(&mut self, signal: Signal) {
        self.process.as_mut().unwrap().signal(signal);
    }

    pub fn port(&self) -> u16 {
        self.port.number
    }

    /// `127.0.0.1:PORT`
    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port())
    }

    /// `redis://127.0.0.1:PORT`, without credentials.
    pub fn url(&self) -> String {
        format!("redis://{}", self.address())
    }

    pub fn socket(&self) -> PathBuf {
        self.data.path().join("socket")
    }

    /// Creates an ACL user with `rules`, and returns the URL that logs in as that user.
    pub fn user(&self, name: &str, rules: &str) -> String {
        self.cmd(&format!(
            "ACL SETUSER {name} reset on >{name}-secret {rules}"
        ));
        format!("redis://{name}:{name}-secret@{}", self.address())
    }

    /// The working folder of every [`Server::redlq`] and [`Server::shell`]. It starts empty.
    pub fn folder(&self) -> &Path {
        self.work.path()
    }

    /// `redlq LINE`, with `REDLQ_URL` naming this server.
    pub fn redlq(&self, line: &str) -> Redlq {
        self.program(BINARY).args(split(line))
    }

    /// `sh -c SCRIPT` in the same setting, with `redlq` and the server's `redis-cli` on PATH.
    pub fn shell(&self, script: &str) -> Redlq {
        self.program("sh").args(["-c", script])
    }

    fn program(&self, program: &str) -> Redlq {
        Redlq::new(program, Arc::clone(&self.work)).env("REDLQ_URL", self.url())
    }
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
