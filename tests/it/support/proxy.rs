//! A loopback proxy that understands RESP, so that a test can stop a run at an exact command.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::Server;

pub type Filter = fn(&[Vec<u8>]) -> bool;

/// Selects the commands through which redlq writes.
pub fn scripts(words: &[Vec<u8>]) -> bool {
    words[0].eq_ignore_ascii_case(b"EVAL") || words[0].eq_ignore_ascii_case(b"EVALSHA")
}

#[derive(Default)]
struct Shared {
    closed: AtomicBool,
    tap: Mutex<Option<(Filter, Sender<Call>)>>,
    rewrites: Mutex<Vec<(&'static str, &'static str)>>,
    delay: Duration,
    round_trips: AtomicUsize,
    /// The port that gets every connection but the first, as behind a load balancer.
    detour: Mutex<Option<u16>>,
}

/// Any number of listening ports under one control. Everything passes until [`Proxy::intercept`].
#[derive(Default)]
pub struct Proxy {
    shared: Arc<Shared>,
    ports: Mutex<Vec<u16>>,
}

impl Proxy {
    /// Holds each reply back for long enough that redlq takes the server to be far away.
    pub fn far() -> Self {
        Self {
            shared: Arc::new(Shared {
                delay: Duration::from_millis(12),
                ..Shared::default()
            }),
            ports: Mutex::default(),
        }
    }

    /// How many commands have come while no reply was owed, since this was last asked.
    pub fn take_round_trips(&self) -> usize {
        self.shared.round_trips.swap(0, Ordering::SeqCst)
    }

    /// Opens a new port in front of the server that `start` gives, which may announce that port.
    pub fn front(&self, start: impl FnOnce(u16) -> Server) -> (Server, u16) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let server = start(port);
        let upstream = server.port();
        self.ports.lock().unwrap().push(port);
        let shared = Arc::clone(&self.shared);
        thread::spawn(move || {
            for (count, client) in listener.incoming().flatten().enumerate() {
                if shared.closed.load(Ordering::SeqCst) {
                    return;
                }
                let detour = shared.detour.lock().unwrap().filter(|_| count > 0);
                let (upstream, shared) = (detour.unwrap_or(upstream), Arc::clone(&shared));
                thread::spawn(move || {
                    // Either end may vanish at any moment: that is what the tests are about.
                    let _ = relay(&client, upstream, &shared);
                    let _ = client.shutdown(Shutdown::Both);
                });
            }
        });
        (server, port)
    }

    /// Holds each command that `filter` selects and hands it over, until the tap is dropped.
    pub fn intercept(&self, filter: Filter) -> Tap {
        let (sender, calls) = mpsc::channel();
        *self.shared.tap.lock().unwrap() = Some((filter, sender));
        Tap(calls)
    }

    /// Sends every connection but the first to another server.
    pub fn detour_to(&self, other: &Server) {
        *self.shared.detour.lock().unwrap() = Some(other.port());
    }

    /// Replaces text in every reply. The lengths must agree, so that the framing holds.
    pub fn rewrite(&self, from: &'static str, to: &'static str) {
        assert_eq!(from.len(), to.len());
        self.shared.rewrites.lock().unwrap().push((from, to));
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.shared.closed.store(true, Ordering::SeqCst);
        for port in self.ports.lock().unwrap().iter() {
            // Wakes the thread that waits in `accept`.
            let _ = TcpStream::connect(("127.0.0.1", *port));
        }
    }
}

/// The intercepted commands, in the order in which they came.
pub struct Tap(Receiver<Call>);

impl Tap {
    /// The next held command, or `None` once `finished` says that none will come.
    pub fn next(&self, mut finished: impl FnMut() -> bool) -> Option<Call> {
        loop {
            if let Ok(call) = self.0.recv_timeout(Duration::from_millis(5)) {
                return Some(call);
            }
            if finished() {
                return None;
            }
        }
    }
}

enum Order {
    Execute(Sender<Vec<u8>>),
    Cut,
}

/// A command in flight. Dropping it lets the command, or its reply, go on its way.
pub struct Call {
    words: Vec<Vec<u8>>,
    orders: Sender<Order>,
}

impl Call {
    /// Whether `filter` selects the command.
    pub fn is(&self, filter: Filter) -> bool {
        filter(&self.words)
    }

    /// Whether any word of the command holds `text`.
    pub fn mentions(&self, text: &str) -> bool {
        self.words
            .iter()
            .any(|word| memchr::memmem::find(word, text.as_bytes()).is_some())
    }

    /// Has the server run the command, if it has not yet, and keeps holding the reply.
    pub fn execute(&self) -> Vec<u8> {
        let (sender, reply) = mpsc::channel();
        self.orders.send(Order::Execute(sender)).unwrap();
        reply.recv().expect("the server answers")
    }

    /// Closes the connection, with no reply. Without `execute`, the server never sees the command.
    pub fn cut(self) {
        self.orders.send(Order::Cut).unwrap();
    }
}

fn relay(client: &TcpStream, upstream: u16, shared: &Shared) -> io::Result<()> {
    let server = TcpStream::connect(("127.0.0.1", upstream))?;
    server.set_nodelay(true)?;
    client.set_nodelay(true)?;
    let (mut requests, mut replies) = (BufReader::new(client), BufReader::new(&server));

    // A client reads nothing until its whole pipeline is sent, so replies need a thread of their own.
    let (outbox, queued) = mpsc::channel::<(Instant, Vec<u8>)>();
    let mut back = client.try_clone()?;
    let owed = Arc::new(AtomicUsize::new(0));
    let repaid = Arc::clone(&owed);
    thread::spawn(move || {
        queued.iter().try_for_each(|(due, reply)| {
            thread::sleep(due - Instant::now());
            repaid.fetch_sub(1, Ordering::SeqCst);
            back.write_all(&reply)
        })
    });

    loop {
        let request = Frame::read(&mut requests)?;
        if owed.fetch_add(1, Ordering::SeqCst) == 0 {
            shared.round_trips.fetch_add(1, Ordering::SeqCst);
        }
        let mut exchange = || {
            (&server).write_all(&request.bytes)?;
            Frame::read(&mut replies).map(|frame| frame.bytes)
        };
        let (orders, ordered) = mpsc::channel();
        match shared.tap.lock().unwrap().as_ref() {
            Some((filter, tap)) if filter(&request.words) => drop(tap.send(Call {
                words: request.words,
                orders,
            })),
            _ => drop(orders),
        }
        let mut held = None;
        for order in ordered {
            let Order::Execute(observer) = order else {
                return Ok(());
            };
            let reply = held.take().map_or_else(&mut exchange, Ok)?;
            let _ = observer.send(reply.clone());
            held = Some(reply);
        }
        let mut reply = held.map_or_else(exchange, Ok)?;
        for (from, to) in shared.rewrites.lock().unwrap().iter() {
            if let Some(at) = memchr::memmem::find(&reply, from.as_bytes()) {
                reply[at..at + to.len()].copy_from_slice(to.as_bytes());
            }
        }
        let due = Instant::now() + shared.delay;
        outbox.send((due, reply)).map_err(io::Error::other)?;
    }
}

/// One whole RESP value as it was sent, and the bulk strings in it.
#[derive(Default)]
struct Frame {
    bytes: Vec<u8>,
    words: Vec<Vec<u8>>,
}

impl Frame {
    fn read(from: &mut impl BufRead) -> io::Result<Self> {
        let mut frame = Self::default();
        let mut values = 1;
        while values > 0 {
            values -= 1;
            let mut line = String::new();
            if from.read_line(&mut line)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            frame.bytes.extend(line.as_bytes());
            match (line.as_bytes()[0], line[1..].trim_end().parse::<u64>()) {
                (b'*' | b'~' | b'>', Ok(members)) => values += members,
                (b'%', Ok(pairs)) => values += 2 * pairs,
                (b'$' | b'=' | b'!', Ok(length)) => {
                    let mut word = Vec::new();
                    if from.take(length + 2).read_to_end(&mut word)? as u64 != length + 2 {
                        return Err(io::ErrorKind::UnexpectedEof.into());
                    }
                    frame.bytes.extend(&word);
                    word.truncate(word.len() - 2);
                    frame.words.push(word);
                }
                _ => {}
            }
        }
        Ok(frame)
    }
}
