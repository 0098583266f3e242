//! One framework's queue `orders` and its dead jobs, which are known by their numbers.

use std::io::Read;
use std::sync::LazyLock;

use flate2::read::ZlibDecoder;
use regex::bytes::Regex;
use serde_json::{Value, json};

use super::{Framework, now_ms, records};
use crate::support::{Output, Server, listed, moves, text, words, write};

pub struct Queue<'a> {
    pub server: &'a Server,
    pub framework: Framework,
    /// The start of every key, with its colon.
    pub prefix: String,
}

impl<'a> Queue<'a> {
    /// With the framework's default keys.
    pub fn new(server: &'a Server, framework: Framework) -> Self {
        let prefix = match framework {
            Framework::BullMq | Framework::Bull => "bull:".to_owned(),
            Framework::Sidekiq | Framework::Symfony => String::new(),
            _ => format!("{}:", framework.name()),
        };
        Self {
            server,
            framework,
            prefix,
        }
    }

    /// With another prefix or namespace, unless the framework allows none.
    pub fn under(mut self, prefix: &str) -> Self {
        if self.framework != Framework::Asynq {
            self.prefix = format!("{prefix}:");
        }
        self
    }

    /// With the jobs from 0 up to `count` dead, which died a second apart an hour ago.
    pub fn with_dead(self, count: usize) -> Self {
        let start = now_ms() - 3_600_000;
        self.add_dead(0..count, |n| start + 1000 * n as i64);
        self
    }

    /// Writes what the framework leaves when these jobs die, at the given epoch milliseconds.
    pub fn add_dead(
        &self,
        numbers: impl IntoIterator<Item = usize>,
        died_at: impl Fn(usize) -> i64,
    ) {
        records::write_queue(self);
        self.server.pipeline(
            numbers
                .into_iter()
                .flat_map(|n| records::death(self, n, died_at(n), &json!({"n": n}))),
        );
    }

    /// Adds a dead job for each of these sizes of payload, and returns the DLQ's key.
    pub fn add_sized(&self, sizes: &[usize]) -> String {
        records::write_queue(self);
        let start = now_ms() - 86_400_000;
        for (n, &size) in sizes.iter().enumerate() {
            let payload = json!({"n": n, "text": "x".repeat(size)});
            let death = records::death(self, n, start + 1000 * n as i64, &payload);
            self.server.pipeline(death);
        }
        self.dlq()
    }

    pub fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    pub fn dlq(&self) -> String {
        self.key(match self.framework {
            Framework::BullMq | Framework::Bull => "orders:failed",
            Framework::Sidekiq => "dead",
            Framework::Resque | Framework::Symfony => "failed",
            Framework::Rq => "failed:orders",
            Framework::Dramatiq => "orders.XQ",
            Framework::Asynq => "{orders}:archived",
        })
    }

    /// The key from which workers take jobs.
    pub fn destination(&self) -> String {
        self.key(match self.framework {
            Framework::BullMq | Framework::Bull => "orders:wait",
            Framework::Sidekiq | Framework::Resque | Framework::Rq => "queue:orders",
            Framework::Dramatiq => "orders",
            Framework::Asynq => "{orders}:pending",
            Framework::Symfony => "messages",
        })
    }

    /// The hash of one job, where a job has one.
    pub fn hash(&self, id: &str) -> String {
        self.key(&match self.framework {
            Framework::BullMq | Framework::Bull => format!("orders:{id}"),
            Framework::Rq => format!("job:{id}"),
            Framework::Asynq => format!("{{orders}}:t:{id}"),
            other => panic!("a job of {other:?} has no hash"),
        })
    }

    /// Where a job's number is in its payload, for jq.
    pub fn number_path(&self) -> &'static str {
        match self.framework {
            Framework::Sidekiq | Framework::Resque => ".[0].n",
            Framework::Rq | Framework::Dramatiq => ".kwargs.n",
            _ => ".n",
        }
    }

    /// `redrive DLQ FLAGS`, with the destination where the jobs do not name it.
    pub fn line(&self, flags: &str) -> String {
        match self.framework {
            Framework::Symfony => {
                format!("redrive {} --to {} {flags}", self.dlq(), self.destination())
            }
            _ => format!("redrive {} {flags}", self.dlq()),
        }
    }

    #[track_caller]
    pub fn redrive(&self, flags: &str) -> Output {
        write(self.server, &self.line(flags))
    }

    /// Asserts that a redrive moves and skips this many.
    #[track_caller]
    pub fn moves(&self, flags: &str, moved: usize, skipped: usize) -> Output {
        moves(self.server, &self.line(flags), moved, skipped)
    }

    /// The numbers of the jobs that triage selects with `flags`.
    #[track_caller]
    pub fn listed(&self, flags: &str) -> Vec<usize> {
        let entries = listed(self.server, &format!("{} {flags}", self.dlq()));
        entries
            .iter()
            .map(|entry: &Value| number(entry["payload"].to_string().as_bytes()))
            .collect()
    }

    pub fn dead(&self) -> usize {
        let length = match self.framework {
            Framework::Resque => "LLEN",
            Framework::Symfony => "XLEN",
            _ => "ZCARD",
        };
        self.server.send(words(length).arg(self.dlq()))
    }

    /// The numbers in the queued jobs' payloads, in the order in which a worker would take them.
    pub fn waiting(&self) -> Vec<usize> {
        if self.framework == Framework::Symfony {
            let entries = self.server.stream(&self.destination());
            return entries
                .iter()
                .map(|entry| number(entry.get("message").unwrap()))
                .collect();
        }
        let mut elements = self.server.list(&self.destination());
        if self.is_taken_from_the_right() {
            elements.reverse();
        }
        if matches!(self.framework, Framework::Sidekiq | Framework::Resque) {
            return elements.iter().map(|job| number(job)).collect();
        }
        let read = |id: &Vec<u8>| match self.framework {
            Framework::Dramatiq => words("HGET").arg(self.key("orders.msgs")).arg(id).clone(),
            Framework::Asynq => words("HGET").arg(self.hash(&text(id))).arg("msg").clone(),
            _ => words("HGET").arg(self.hash(&text(id))).arg("data").clone(),
        };
        let mut numbers = Vec::new();
        for reply in self.server.pipeline(elements.iter().map(read)) {
            let mut data: Vec<u8> = redis::from_redis_value(reply).unwrap();
            if self.framework == Framework::Rq {
                let packed = std::mem::take(&mut data);
                ZlibDecoder::new(&packed[..])
                    .read_to_end(&mut data)
                    .unwrap();
            }
            numbers.push(number(&data));
        }
        numbers
    }

    /// Takes every queued job off the queue, as workers would, and returns their numbers.
    pub fn take(&self) -> Vec<usize> {
        let (numbers, key) = (self.waiting(), self.destination());
        for _ in &numbers {
            if self.framework == Framework::Symfony {
                let id = self
                    .server
                    .read_group(&key, "symfony", "consumer", 1)
                    .remove(0)
                    .id;
                self.server
                    .cmds(&format!("XACK {key} symfony {id}; XDEL {key} {id}"));
                continue;
            }
            let pop = if self.is_taken_from_the_right() {
                "RPOP"
            } else {
                "LPOP"
            };
            let element: Vec<u8> = self.server.send(words(pop).arg(&key));
            if self.framework == Framework::Dramatiq {
                self.server
                    .send::<()>(words("HDEL").arg(self.key("orders.msgs")).arg(element));
            }
        }
        numbers
    }

    fn is_taken_from_the_right(&self) -> bool {
        use Framework::{Asynq, Bull, BullMq, Sidekiq};
        matches!(self.framework, BullMq | Bull | Sidekiq | Asynq)
    }
}

/// The `n` in a job, however deeply its JSON is wrapped.
fn number(job: &[u8]) -> usize {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""n\\*": ?([0-9]+)"#).unwrap());
    let found = NUMBER
        .captures(job)
        .unwrap_or_else(|| panic!("no number in {:.300}", text(job)));
    text(&found[1]).parse().unwrap()
}
