//! A stand-in for a server, for unit tests that need a [`Reader`] but no Redis.

mod batching;

use std::io::{BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{ConnectOptions, Endpoint, Reader, reply};

/// It answers `GET N` with a string of N bytes, `INCR` with how many commands it has had, and any
/// other command with an error.
pub(crate) struct Stub {
    pub reader: Reader,
    commands: Arc<AtomicUsize>,
}

impl Stub {
    pub(crate) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("redis://{}", listener.local_addr().unwrap());
        let commands = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&commands);
        std::thread::spawn(move || serve(&listener.accept().unwrap().0, &count));
        let endpoint = Endpoint::resolve(&ConnectOptions::new(url), |_| None).unwrap();
        let reader = Reader::connect(&endpoint).unwrap();
        commands.store(0, Ordering::SeqCst);
        Self { reader, commands }
    }

    /// How many commands it has had since the greeting.
    pub(crate) fn commands(&self) -> usize {
        self.commands.load(Ordering::SeqCst)
    }
}

fn serve(mut socket: &TcpStream, commands: &AtomicUsize) {
    socket.set_nodelay(true).unwrap();
    let (mut input, mut parser) = (BufReader::new(socket), redis::Parser::new());
    while let Ok(command) = parser.parse_value(&mut input) {
        let count = commands.fetch_add(1, Ordering::SeqCst) + 1;
        let words = reply::each(command, reply::text).unwrap();
        let answer = match words[0].as_str() {
            "HELLO" => "*0\r\n".to_owned(),
            "GET" => {
                let size = words[1].parse().unwrap();
                format!("${size}\r\n{}\r\n", "x".repeat(size))
            }
            "INCR" => format!(":{count}\r\n"),
            _ => "-ERR unknown command\r\n".to_owned(),
        };
        if socket.write_all(answer.as_bytes()).is_err() {
            return;
        }
    }
}
