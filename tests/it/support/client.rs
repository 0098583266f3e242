//! Raw commands, and readers that keep every byte, duplicate field and order.

use std::collections::BTreeMap;
use std::sync::Mutex;

use redis::{Cmd, Connection, FromRedisValue, RedisResult, Value};

use super::{PATIENCE, split, text};

pub type Fields = Vec<(Vec<u8>, Vec<u8>)>;

/// `fields(&[("name", "value")])`, from text or bytes.
pub fn fields(pairs: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Fields {
    pairs
        .iter()
        .map(|(name, value)| (name.as_ref().to_vec(), value.as_ref().to_vec()))
        .collect()
}

/// A command from a line. Add binary arguments with `.arg(bytes)`.
pub fn words(line: &str) -> Cmd {
    let mut command = Cmd::new();
    command.arg(split(line));
    command
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StreamEntry {
    pub id: String,
    pub fields: Fields,
}

impl StreamEntry {
    /// The first field of that name.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.fields
            .iter()
            .find(|field| field.0 == name.as_bytes())
            .map(|field| &field.1[..])
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pending {
    pub id: String,
    pub consumer: String,
    pub idle_ms: i64,
    pub deliveries: i64,
}

/// One connection, made on first use and again after it breaks. Methods panic on an error reply,
/// but for those named `try_*`.
pub struct Client {
    url: String,
    connection: Mutex<Option<Connection>>,
}

impl Client {
    pub fn new(url: &str) -> Self {
        Self {
            url: url.to_owned(),
            connection: Mutex::new(None),
        }
    }

    /// A second connection to the same server, for another thread or database.
    pub fn another(&self) -> Self {
        Self::new(&self.url)
    }

    pub fn disconnect(&self) {
        *self.connection.lock().unwrap() = None;
    }

    fn connected<T>(&self, work: impl FnOnce(&mut Connection) -> RedisResult<T>) -> RedisResult<T> {
        let mut slot = self.connection.lock().unwrap();
        let mut connection = match slot.take() {
            Some(connection) => connection,
            None => redis::Client::open(self.url.as_str())?.get_connection()?,
        };
        connection.set_read_timeout(Some(PATIENCE))?;
        let result = work(&mut connection);
        if !result.as_ref().is_err_and(|error| error.is_io_error()) {
            *slot = Some(connection);
        }
        result
    }

    pub fn try_send<T: FromRedisValue>(&self, command: &Cmd) -> RedisResult<T> {
        self.connected(|connection| command.query(connection))
    }

    pub fn try_cmd(&self, line: &str) -> RedisResult<Value> {
        self.try_send(&words(line))
    }

    #[track_caller]
    pub fn send<T: FromRedisValue>(&self, command: &Cmd) -> T {
        match self.try_send(command) {
            Ok(reply) => reply,
            Err(error) => panic!("{error} from {:.300?}", text(&command.get_packed_command())),
        }
    }

    /// `query::<usize>("XLEN s")`
    #[track_caller]
    pub fn query<T: FromRedisValue>(&self, line: &str) -> T {
        self.send(&words(line))
    }

    #[track_caller]
    pub fn cmd(&self, line: &str) -> Value {
        self.query(line)
    }

    /// Several commands, parted by `;`, which none of them may hold.
    #[track_caller]
    pub fn cmds(&self, lines: &str) {
        self.pipeline(
            lines
                .split(';')
                .filter(|line| !line.trim().is_empty())
                .map(words),
        );
    }

    /// Sends any number of commands, a thousand to a round trip.
    #[track_caller]
    pub fn pipeline(&self, commands: impl IntoIterator<Item = Cmd>) -> Vec<Value> {
        let mut commands = commands.into_iter().peekable();
        let mut replies = Vec::new();
        while commands.peek().is_some() {
            let mut pipe = redis::pipe();
            for command in commands.by_ref().take(1000) {
                pipe.add_command(command);
            }
            replies.extend(
                self.connected(|connection| pipe.query::<Vec<Value>>(connection))
                    .unwrap(),
            );
        }
        replies
    }

    /// Adds one entry with `id`, or `*`, and returns its id.
    #[track_caller]
    pub fn xadd(&self, key: &str, id: &str, fields: &Fields) -> String {
        self.send(words("XADD").arg(key).arg(id).arg(fields))
    }

    /// Adds entries with ids of the server's choice, and returns those.
    #[track_caller]
    pub fn xadd_all(&self, key: &str, entries: impl IntoIterator<Item = Fields>) -> Vec<String> {
        let add = |fields| words("XADD").arg(key).arg("*").arg(fields).clone();
        let ids = self.pipeline(entries.into_iter().map(add));
        redis::from_redis_value(Value::Array(ids)).unwrap()
    }

    #[track_caller]
    pub fn rpush_all(&self, key: &str, elements: impl IntoIterator<Item: AsRef<[u8]>>) {
        self.pipeline(
            elements
                .into_iter()
                .map(|element| words("RPUSH").arg(key).arg(element.as_ref()).clone()),
        );
    }

    /// Makes `group`, and the stream if need be, with its cursor at the start.
    #[track_caller]
    pub fn create_group(&self, key: &str, group: &str) {
        self.send::<()>(
            words("XGROUP CREATE")
                .arg(key)
                .arg(group)
                .arg("0")
                .arg("MKSTREAM"),
        );
    }

    /// Has `consumer` read up to `count` new entries, which stay pending.
    #[track_caller]
    pub fn read_group(
        &self,
        key: &str,
        group: &str,
        consumer: &str,
        count: usize,
    ) -> Vec<StreamEntry> {
        let mut read = words("XREADGROUP GROUP");
        read.arg(group)
            .arg(consumer)
            .arg("COUNT")
            .arg(count)
            .arg("STREAMS")
            .arg(key)
            .arg(">");
        let streams: Vec<Value> = self.send(&read);
        streams
            .into_iter()
            .flat_map(|stream| entries(items(stream).remove(1)))
            .collect()
    }

    /// The whole stream; empty if there is none.
    #[track_caller]
    pub fn stream(&self, key: &str) -> Vec<StreamEntry> {
        entries(self.send(words("XRANGE").arg(key).arg("-").arg("+")))
    }

    /// The whole stream without its ids.
    #[track_caller]
    pub fn stream_fields(&self, key: &str) -> Vec<Fields> {
        self.stream(key)
            .into_iter()
            .map(|entry| entry.fields)
            .collect()
    }

    /// The whole list; empty if there is none.
    #[track_caller]
    pub fn list(&self, key: &str) -> Vec<Vec<u8>> {
        self.send(words("LRANGE").arg(key).arg(0).arg(-1))
    }

    /// The length of a stream or list; 0 if there is none.
    #[track_caller]
    pub fn depth(&self, key: &str) -> usize {
        match self.send::<String>(words("TYPE").arg(key)).as_str() {
            "none" => 0,
            "stream" => self.send(words("XLEN").arg(key)),
            "zset" => self.send(words("ZCARD").arg(key)),
            _ => self.send(words("LLEN").arg(key)),
        }
    }

    /// A group's whole PEL.
    #[track_caller]
    pub fn pending(&self, key: &str, group: &str) -> Vec<Pending> {
        let rows = items(
            self.send(
                words("XPENDING")
                    .arg(key)
                    .arg(group)
                    .arg("-")
                    .arg("+")
                    .arg(i32::MAX),
            ),
        );
        let pending = |row| {
            let (id, consumer, idle_ms, deliveries) = redis::from_redis_value(row).unwrap();
            Pending {
                id,
                consumer,
                idle_ms,
                deliveries,
            }
        };
        rows.into_iter().map(pending).collect()
    }

    /// Every key, sorted.
    pub fn keys(&self) -> Vec<String> {
        let mut keys: Vec<_> = self
            .query::<Vec<Vec<u8>>>("KEYS *")
            .iter()
            .map(|key| text(key))
            .collect();
        keys.sort();
        keys
    }

    /// Every key with its DUMP, which covers a stream's groups, delivery counts and delivery
    /// times. Equal dumps mean that nothing was changed.
    pub fn dump(&self) -> BTreeMap<String, Vec<u8>> {
        let keys = self.query::<Vec<Vec<u8>>>("KEYS *");
        let content = |key: &Vec<u8>| {
            // Even a read can change the order in which a large hash is dumped.
            if self.send::<String>(words("TYPE").arg(key)) == "hash" {
                let fields: BTreeMap<Vec<u8>, Vec<u8>> = self.send(words("HGETALL").arg(key));
                return format!("{fields:?}").into_bytes();
            }
            self.send(words("DUMP").arg(key))
        };
        keys.iter().map(|key| (text(key), content(key))).collect()
    }

    /// One line of `INFO everything`, such as `role` or `cmdstat_xadd`.
    pub fn info(&self, name: &str) -> Option<String> {
        let info: String = self.query("INFO everything");
        info.lines()
            .find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(':')?.to_owned()))
    }

    /// Major and minor version. Valkey reports 7.2, which is how its streams mostly behave.
    pub fn version(&self) -> (u32, u32) {
        let version = self.info("redis_version").unwrap();
        let mut numbers = version.split('.').map(|number| number.parse().unwrap());
        (numbers.next().unwrap(), numbers.next().unwrap())
    }
}

fn items(reply: Value) -> Vec<Value> {
    reply.into_sequence().unwrap()
}

fn entries(reply: Value) -> Vec<StreamEntry> {
    let entry = |row| {
        let (id, flat): (String, Vec<Vec<u8>>) = redis::from_redis_value(row).unwrap();
        let fields = flat
            .chunks(2)
            .map(|pair| (pair[0].clone(), pair[1].clone()))
            .collect();
        StreamEntry { id, fields }
    };
    items(reply).into_iter().map(entry).collect()
}
