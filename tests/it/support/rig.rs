//! Servers behind the proxy, and runs of redlq that go forward one script at a time.
//!
//! Only one run is ever let go at once, so the next script to arrive is always that run's.

use super::{
    APART, Call, Cluster, Job, Output, Proxy, Running, Server, Signal, Site, TOGETHER, Tap,
    disguised, scripts, wait_until,
};

pub struct Rig<S> {
    pub site: S,
    /// The queue whose moves take this rig's path: one script, or the cross-slot protocol.
    pub queue: &'static str,
    url: String,
    tap: Tap,
    _proxy: Proxy,
}

impl Rig<Server> {
    pub fn single() -> Self {
        Self::behind(Proxy::default())
    }

    /// Here redlq sends several scripts at once. The server still gets them one at a time.
    pub fn far() -> Self {
        Self::behind(Proxy::far())
    }

    fn behind(proxy: Proxy) -> Self {
        let (server, port) = proxy.front(|_| Server::start());
        Self::new(server, TOGETHER, proxy, port)
    }

    pub fn disguised() -> Self {
        let proxy = Proxy::default();
        let (server, port) = disguised(&proxy);
        Self::new(server, APART, proxy, port)
    }
}

impl Rig<Cluster> {
    /// Two shards: the queue is on one, and its DLQ on the other.
    pub fn cluster() -> Self {
        let proxy = Proxy::default();
        let (cluster, port) = Cluster::behind(&proxy, 2);
        assert_ne!(cluster.shard(APART), cluster.shard(&format!("{APART}.dlq")));
        Self::new(cluster, APART, proxy, port)
    }
}

impl<S: Site> Rig<S> {
    fn new(site: S, queue: &'static str, proxy: Proxy, port: u16) -> Self {
        let url = format!("redis://127.0.0.1:{port}");
        Self {
            site,
            queue,
            url,
            tap: proxy.intercept(scripts),
            _proxy: proxy,
        }
    }

    /// Starts `redlq LINE`, and holds its first script before the server sees it.
    pub fn start(&self, line: &str) -> Run<'_> {
        // A held run must not give up by itself.
        let command = self.site.nodes()[0].redlq(&format!("{line} --timeout 10m"));
        let mut run = Run {
            process: command.env("REDLQ_URL", &self.url).spawn(),
            held: None,
            tap: &self.tap,
        };
        run.advance();
        run
    }

    /// Runs `redlq LINE` undisturbed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Output {
        self.start(line).finish()
    }

    /// Stages `job` afresh for each script that `line` sends, and hands over a run that is held
    /// just before that script, with words for the moment.
    pub fn at_every_step(&self, job: &Job, line: &str, mut disturb: impl FnMut(Run<'_>, &str)) {
        // Loads the scripts, so that the steps are the same in every run.
        job.stage(&self.site);
        self.run(line).exits(0);
        for step in 0.. {
            job.stage(&self.site);
            let mut run = self.start(line);
            (0..step).for_each(|_| run.advance());
            if run.is_over() {
                assert!(
                    step >= 2,
                    "{job} took {step} scripts, too few for two batches"
                );
                return;
            }
            disturb(run, &format!("step {step}"));
        }
    }

    /// Holds the reply to the first script of `line` after which `reached` is true.
    pub fn hold_once(&self, line: &str, reached: impl Fn(&S) -> bool) -> Run<'_> {
        let mut run = self.start(line);
        while !run.is_over() {
            run.execute();
            if reached(&self.site) {
                return run;
            }
            run.advance();
        }
        panic!("the moment never came in {}", run.finish());
    }
}

pub struct Run<'a> {
    // Declared first, so that a dropped run is dead before its script is let go.
    process: Running,
    held: Option<Call>,
    tap: &'a Tap,
}

impl Run<'_> {
    pub fn is_over(&self) -> bool {
        self.held.is_none()
    }

    /// Has the server run the held script, and returns the reply, which redlq has yet to get.
    pub fn execute(&self) -> Vec<u8> {
        self.held.as_ref().unwrap().execute()
    }

    /// Lets the held script complete, and holds the next.
    pub fn advance(&mut self) {
        self.held = None;
        self.held = self.tap.next(|| !self.process.is_running());
    }

    /// Drops the connection instead of replying, and holds the next script, if one comes.
    pub fn cut(&mut self) {
        self.held.take().unwrap().cut();
        self.advance();
    }

    /// Sends a signal that redlq handles, and waits until it has, so that no reply can come first.
    /// The handler runs on a thread of its own, and is done when that thread sleeps again.
    pub fn signal(&mut self, signal: Signal) {
        self.process.signal(signal);
        let threads = format!("/proc/{}/task", self.process.pid());
        wait_until("the signal to be handled", || {
            std::fs::read_dir(&threads)
                .unwrap()
                .flatten()
                .all(|thread| {
                    let status =
                        std::fs::read_to_string(thread.path().join("status")).unwrap_or_default();
                    !status.contains("State:\tR") && !status.lines().any(is_pending_signal)
                })
        });
    }

    /// SIGKILL. The held script reaches the server only if it was executed.
    pub fn kill(self) {
        let output = self.process.stop(Signal::KILL);
        assert_eq!(output.code, -9, "{output}");
        self.held.unwrap().cut();
    }

    #[track_caller]
    pub fn finish(mut self) -> Output {
        while !self.is_over() {
            self.advance();
        }
        self.process.wait()
    }
}

fn is_pending_signal(status_line: &str) -> bool {
    status_line
        .strip_prefix("ShdPnd:")
        .is_some_and(|mask| !mask.trim().trim_matches('0').is_empty())
}
