//! The real workers, driven by the scripts in `tests/peers/`, whose README has their commands.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Once;

use serde_json::Value;

use crate::frameworks::jobs::support::{Framework, Queue};
use crate::support::{Running, Server, text, wait_until, words};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
/// How many jobs die in a test.
pub const JOBS: usize = 6;

pub struct Worker {
    pub framework: Framework,
    /// How often it runs a new job that always fails.
    pub budget: usize,
    program: &'static str,
    script: &'static str,
    options: &'static str,
}

impl Worker {
    pub fn named(name: &str) -> Self {
        let (python, old_python) = (
            "target/python/workers/bin/python",
            "target/python/old-rq/bin/python",
        );
        let (framework, program, script, options) = match name {
            "bullmq_6" => (Framework::BullMq, "node", "bullmq_peer.js", "--major 6"),
            "bullmq_5" => (Framework::BullMq, "node", "bullmq_peer.js", "--major 5"),
            "bull" => (Framework::Bull, "node", "bull_peer.js", ""),
            "sidekiq" => (Framework::Sidekiq, "ruby", "sidekiq_peer.rb", ""),
            "sidekiq_active_job" => (
                Framework::Sidekiq,
                "ruby",
                "sidekiq_peer.rb",
                "--active-job",
            ),
            "rq_3" => (Framework::Rq, python, "rq_peer.py", ""),
            "rq_1" => (Framework::Rq, old_python, "rq_peer.py", ""),
            "dramatiq" => (Framework::Dramatiq, python, "dramatiq_peer.py", ""),
            "symfony" => (Framework::Symfony, "php", "symfony_peer.php", ""),
            "symfony_json" => (
                Framework::Symfony,
                "php",
                "symfony_peer.php",
                "--json --unwrapped",
            ),
            // These two have no DLQ, so no test asks for their framework.
            "laravel" => (Framework::Rq, "php", "laravel_peer.php", ""),
            "celery" => (Framework::Rq, python, "celery_peer.py", ""),
            _ => panic!("no worker {name}"),
        };
        let budget = if options == "--active-job" { 4 } else { 3 };
        Self {
            framework,
            budget,
            program,
            script,
            options,
        }
    }

    /// Has [`JOBS`] new jobs die, and returns their queue.
    #[track_caller]
    pub fn fail<'a>(&self, server: &'a Server, options: &str) -> Queue<'a> {
        let runs = self.run(server, &format!("fail {JOBS} {options}"));
        // Fewer die where `options` make the jobs duplicates of each other.
        assert_eq!(runs, vec![self.budget; runs.len().max(1)]);
        let queue = Queue::new(server, self.framework);
        assert_eq!(queue.dead(), runs.len());

        // A worker's heartbeats and locks could expire between two readings of the keyspace.
        for key in server.keys() {
            if (0..1800).contains(&server.send::<i64>(words("TTL").arg(&key))) {
                server.send::<()>(words("DEL").arg(&key));
            }
        }
        queue
    }

    /// Runs a command to its end, and returns how often the handler ran for each job that it saw.
    #[track_caller]
    pub fn run(&self, server: &Server, line: &str) -> Vec<usize> {
        Working(self.spawn(server, line)).stop()
    }

    /// Runs a command to its end, and returns all that it printed.
    #[track_caller]
    pub fn report(&self, server: &Server, line: &str) -> Value {
        self.spawn(server, line).wait().exits(0).json()
    }

    /// The name by which redlq knows its queue.
    pub fn queue(&self) -> &'static str {
        if self.framework == Framework::Symfony {
            "messages"
        } else {
            "orders"
        }
    }

    /// Starts working, and returns once it is listening.
    #[track_caller]
    pub fn start(&self, server: &Server, options: &str) -> Working {
        let mut process = self.spawn(server, &format!("work {options} --until-eof"));
        wait_until("the worker to listen", || {
            assert!(
                process.is_running(),
                "the worker ended: {}",
                process.stderr()
            );
            process.stderr().contains("READY")
        });
        Working(process)
    }

    pub fn spawn(&self, server: &Server, line: &str) -> Running {
        install_workers();
        let repository = Path::new(REPOSITORY);
        let program = if self.program.contains('/') {
            repository.join(self.program)
        } else {
            self.program.into()
        };
        Running::spawn(
            Command::new(program)
                .arg(repository.join("tests/peers").join(self.script))
                .arg(server.url())
                .args(shlex::split(&format!("{line} {}", self.options)).unwrap())
                .env_clear()
                .env("PATH", std::env::var_os("PATH").unwrap())
                .env("NODE_PATH", repository.join("target/node/node_modules"))
                .stdin(Stdio::piped()),
        )
    }
}

pub struct Working(Running);

impl Working {
    pub fn wait_for(&self, word: &str) {
        wait_until(word, || self.0.stderr().contains(word));
    }

    /// Lets it work at full speed. It stops by itself once nothing is queued.
    pub fn hurry(&mut self) {
        self.0.close_stdin();
    }

    /// Like `stop`, by the number of each job.
    #[track_caller]
    pub fn runs(self) -> Value {
        self.0.wait().exits(0).json()["runs"].take()
    }

    /// Lets it finish what is queued, and returns what [`Worker::run`] does.
    #[track_caller]
    pub fn stop(self) -> Vec<usize> {
        let report = self.0.wait().exits(0).json();
        let count = |runs: &Value| runs.as_u64().unwrap() as usize;
        report["runs"]
            .as_object()
            .unwrap()
            .values()
            .map(count)
            .collect()
    }
}

/// Lets a bare `cargo test` work too. The lock is for runners that give each test a process.
fn install_workers() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let lock = File::create(concat!(env!("CARGO_TARGET_TMPDIR"), "/sdks.lock")).unwrap();
        lock.lock().unwrap();
        let made = Command::new("make")
            .arg("workers")
            .current_dir(REPOSITORY)
            .output()
            .unwrap();
        assert!(
            made.status.success(),
            "`make workers` failed: {}",
            text(&made.stderr)
        );
    });
}
