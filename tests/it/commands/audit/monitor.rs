//! `audit --listen`, as a scraper and an unruly client see it.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use super::incidents::{play, stage};
use crate::support::{
    PATIENCE, Running, Server, Signal, Watched, samples, staged, through, wait_for, wait_until,
};

pub struct Monitor {
    process: Running,
    pub address: String,
}

/// The status and the body of the answer to a request, or all that came before the connection was dropped.
pub fn ask(address: &str, request: &str) -> Option<(u16, String)> {
    let (mut socket, mut answer) = (TcpStream::connect(address).ok()?, String::new());
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket
        .write_all(format!("{request} HTTP/1.0\r\n\r\n").as_bytes())
        .ok()?;
    socket.read_to_string(&mut answer).ok()?;
    let (head, body) = answer.split_once("\r\n\r\n")?;
    Some((head.split(' ').nth(1)?.parse().ok()?, body.to_owned()))
}

pub fn exit_code(metrics: &str) -> f64 {
    samples(metrics, "exit_code")[0]
}

impl Monitor {
    pub fn start(server: &Server, line: &str) -> Self {
        let every = if line.contains("--every") {
            ""
        } else {
            "--every 50ms"
        };
        let process = server
            .redlq(&format!("audit {line} {every} --listen 127.0.0.1:0"))
            .spawn();
        let address = wait_for("the monitor to listen", || {
            Some(
                process
                    .stderr()
                    .split_once("http://")?
                    .1
                    .split_once("/metrics")?
                    .0
                    .to_owned(),
            )
        });
        Self { process, address }
    }

    fn get(&self, path: &str) -> (u16, String) {
        ask(&self.address, &format!("GET {path}")).unwrap()
    }

    /// Scrapes until the metrics are as wanted, and returns them.
    #[track_caller]
    pub fn until(&self, what: &str, is_wanted: impl Fn(&str) -> bool) -> String {
        wait_for(what, || {
            Some(self.get("/metrics").1).filter(|metrics| is_wanted(metrics))
        })
    }

    #[track_caller]
    fn until_exit_code(&self, code: u8) -> String {
        self.until(&format!("exit code {code}"), |metrics| {
            exit_code(metrics) == f64::from(code)
        })
    }
}

fn calls(server: &Server, command: &str) -> usize {
    let stats = server
        .info(&format!("cmdstat_{command}"))
        .unwrap_or("calls=0,".into());
    stats["calls=".len()..stats.find(',').unwrap()]
        .parse()
        .unwrap()
}

#[test]
fn it_serves_figures_by_name_and_no_text_of_a_job_and_a_scrape_never_reaches_the_server() {
    let server = Server::start();
    stage(&server, "bullmq-parent-blocked");
    server.cmd("HSET bull:orders:meta paused 1");
    let monitor = Monitor::start(&server, "--match * --every 1h --label env=prod");
    let metrics = monitor.until_exit_code(1);
    for series in [
        r#"redlq_jobs{queue="orders",framework="bullmq",state="blocked",env="prod"} 1"#,
        r#"redlq_jobs{queue="orders",framework="bullmq",state="retrying",env="prod"} 0"#,
        r#"redlq_queue_paused{queue="orders",framework="bullmq",env="prod"} 1"#,
        r#"redlq_audit_stale{env="prod"} 0"#,
    ] {
        assert!(metrics.contains(series), "no {series} in {metrics}");
    }
    assert!(!metrics.contains("supplier"), "{metrics}");
    server
        .shell("promtool check metrics < metrics")
        .file("metrics", &metrics)
        .run()
        .exits(0);

    let commands = || {
        server
            .info("total_commands_processed")
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    let before = commands();
    assert_eq!(monitor.get("/metrics?x=1"), (200, metrics));
    assert_eq!(monitor.get("/healthz"), (200, "ok\n".into()));
    assert_eq!(monitor.get("/").0, 404);
    assert_eq!(ask(&monitor.address, "POST /metrics").unwrap().0, 405);
    assert_eq!(commands(), before + 1);
    monitor.process.stop(Signal::TERM).exits(143);
}

#[test]
fn it_counts_more_often_than_it_scans_and_still_sees_a_first_dead_letter_and_a_new_queue() {
    let server = staged("G");
    // Beside this many keys, the next scan is many seconds away.
    server.cmd("EVAL \"for n = 1, 100000 do redis.call('SET', n, '') end\" 0");
    let monitor = Monitor::start(&server, "--match *");
    monitor.until_exit_code(0);
    let scans = calls(&server, "scan");
    server.cmds("XADD s * n 1; XADD s:dlq * n 1");
    let metrics = monitor.until_exit_code(1);
    assert_eq!(
        (
            samples(&metrics, "group_lag"),
            samples(&metrics, "dead_letters")
        ),
        (vec![1.0], vec![1.0])
    );
    assert_eq!(calls(&server, "scan"), scans);
    server.cmd("DEL s s:dlq");
    let emptied = monitor.until("the queue to be gone", |metrics| {
        samples(metrics, "group_lag").is_empty()
    });
    assert_eq!(exit_code(&emptied), 3.0, "{emptied}");

    let small = staged("G");
    let monitor = Monitor::start(&small, "--match *");
    monitor.until_exit_code(0);
    stage(&small, "bullmq-scheduler-stopped");
    monitor.until_exit_code(1);
}

#[test]
fn it_shows_a_dead_server_as_a_failed_audit_and_outlives_its_restart() {
    let mut server = staged("G; SAVE");
    let monitor = Monitor::start(&server, "--match *");
    monitor.until_exit_code(0);
    server.kill();
    let metrics = monitor.until("no figures", |metrics| {
        samples(metrics, "group_lag").is_empty()
    });
    let (status, why) = monitor.get("/healthz");
    assert_eq!((exit_code(&metrics), status), (3.0, 503));
    assert!(why.starts_with("failed") && !(why + &metrics).contains("127.0.0.1"));
    wait_until("the log to say why", || {
        monitor.process.stderr().contains("refused")
    });
    server.restart();
    monitor.until_exit_code(0);
    assert_eq!(monitor.get("/healthz").0, 200);
}

#[test]
fn it_follows_a_failover() {
    let mut watched = Watched::start();
    watched.primary.create_group("s", "g");
    wait_until("the replica to have the stream", || {
        watched.replica.keys() == ["s"]
    });
    let monitor = Monitor::start(
        &watched.sentinel,
        &format!("--match * {}", through(&watched.sentinel)),
    );
    monitor.until_exit_code(0);
    watched.kill_primary();
    watched.wait_for_promotion();
    // The sentinel has closed every connection to the promoted server.
    watched.replica.another().cmd("XADD s:dlq * n 1");
    monitor.until_exit_code(1);
}

#[test]
fn an_audit_that_hangs_is_stale_and_a_client_that_dawdles_or_floods_is_dropped() {
    let mut server = staged("G");
    let monitor = Monitor::start(&server, "s --timeout 10m");
    monitor.until_exit_code(0);
    server.signal(Signal::STOP);

    let mut idle: Vec<_> = (0..100)
        .map(|_| TcpStream::connect(&monitor.address).unwrap())
        .collect();
    let mut slow = idle.pop().unwrap();
    slow.write_all(b"GET /metrics HTTP/1.1\r\nHost: ").unwrap();
    let oversized = ask(
        &monitor.address,
        &format!("GET /metrics?{}", "x".repeat(40_000)),
    );
    assert!(oversized.is_none_or(|(status, _)| status == 431));
    assert_eq!(monitor.get("/metrics").0, 200);
    let mut answer = String::new();
    slow.set_read_timeout(Some(PATIENCE)).unwrap();
    slow.read_to_string(&mut answer).unwrap();
    assert!(!answer.contains("redlq_"), "{answer}");

    let metrics = monitor.until("a stale audit", |metrics| {
        samples(metrics, "stale") == [1.0]
    });
    assert_eq!(
        (exit_code(&metrics), samples(&metrics, "group_lag")),
        (3.0, vec![])
    );
    assert_eq!(
        monitor.get("/healthz"),
        (503, "stale: no audit has ended lately\n".into())
    );
    server.signal(Signal::CONT);
    monitor.until_exit_code(0);
}

#[test]
fn a_time_that_was_given_as_so_long_ago_moves_on() {
    let server = Server::start();
    let monitor = Monitor::start(&server, "--dlq s:dlq --dlq-since 2s");
    monitor.until_exit_code(0);
    play(&server, &["XADD s:dlq * n 1"]);
    monitor.until_exit_code(1);
    monitor.until_exit_code(0);
}

#[test]
fn a_mistake_in_the_command_line_ends_it_at_once() {
    let server = staged("G");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    for (line, complaint) in [
        (
            format!("s --listen {}", taken.local_addr().unwrap()),
            "in use",
        ),
        ("s --listen :9469".into(), "127.0.0.1:9469"),
        ("s --listen 9469".into(), "127.0.0.1:9469"),
        ("--listen 127.0.0.1:0".into(), "nothing to audit"),
        ("s --listen 127.0.0.1:0 --outfile x".into(), "--outfile"),
        ("s --every 5s".into(), "--listen"),
    ] {
        server
            .redlq(&format!("audit {line}"))
            .run()
            .exits(3)
            .complains(complaint);
    }
}
