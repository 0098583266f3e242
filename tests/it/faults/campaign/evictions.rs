//! Looking at a server that has a fifth of its memory free evicts nothing, near or far.

use crate::console::driver::{Console, ENTER};
use crate::frameworks::jobs::support::{Framework, Queue};
use crate::support::{Distant, Proxy, Server, peak_memory_of, wait_until, words};

const KB: usize = 1_000;
const MB: usize = 1_000_000;
const MOST_MIB: usize = 128;
const SEEDS: u64 = 3;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Jobs(Framework),
    List,
    Stream,
}

const KINDS: [Kind; 6] = [
    Kind::Jobs(Framework::BullMq),
    Kind::Jobs(Framework::Sidekiq),
    Kind::Jobs(Framework::Dramatiq),
    Kind::Jobs(Framework::Asynq),
    Kind::List,
    Kind::Stream,
];

/// Fills a DLQ with entries of these sizes, oldest first, and returns its key.
fn stage(server: &Server, kind: Kind, name: &str, sizes: &[usize]) -> String {
    let dlq = match kind {
        Kind::Jobs(framework) => Queue::new(server, framework).under(name).add_sized(sizes),
        Kind::List | Kind::Stream => format!("{name}:dlq"),
    };
    let commands = sizes.iter().filter_map(|&size| {
        let entry = format!(r#"{{"error":"timeout","text":"{}"}}"#, "x".repeat(size));
        match kind {
            Kind::Jobs(_) => None,
            Kind::List => Some(words("RPUSH").arg(&dlq).arg(entry).take()),
            Kind::Stream => Some(words(&format!("XADD {dlq} * data")).arg(entry).take()),
        }
    });
    for command in commands {
        server.send::<()>(&command);
    }
    dlq
}

fn figure(server: &Server, name: &str) -> usize {
    server.info(name).unwrap().parse().unwrap()
}

fn leave_a_fifth_free(server: &Server) {
    // The connection that staged the jobs has large buffers, which are no part of the data.
    server.disconnect();
    let limit = figure(server, "used_memory") / 4 * 5;
    server.cmds(&format!(
        "CONFIG SET maxmemory-policy allkeys-lru; CONFIG SET maxmemory {limit}"
    ));
}

fn assert_looking_is_harmless(distant: &Distant, dlq: &str, context: &str) {
    let (server, url) = (&distant.server, &distant.url);
    leave_a_fifth_free(server);
    for line in [
        "status".to_owned(),
        "status --match * --json".to_owned(),
        "audit --match * --dlq-since 1d".to_owned(),
        format!("triage {dlq}"),
        format!("triage {dlq} --json"),
        format!("redrive {dlq} --dry-run"),
        format!("purge {dlq} --all --dry-run"),
        format!("export {dlq} --archive a.jsonl"),
    ] {
        let mut run = server
            .redlq(&format!("{line} --url {url} --timeout 2m"))
            .spawn();
        let mut peak = 0;
        // A server evicts when it is sent a command, as a live one always is.
        wait_until(&line, || {
            server.cmd("PING");
            peak = peak.max(peak_memory_of(run.pid()));
            !run.is_running()
        });
        let output = run.wait();
        println!("{context}: {line} took {peak} MiB");
        assert!(output.code < 3, "{context}: {output}");
        assert_eq!(figure(server, "evicted_keys"), 0, "{context}: {line}");
        assert!(peak < MOST_MIB, "{context}: {line} took {peak} MiB");
    }
    std::fs::remove_file(server.folder().join("a.jsonl")).unwrap();

    let mut console = Console::open(server, &format!("--url {url} --timeout 2m"));
    for (keys, sign) in [("", "RATE"), (ENTER, "JOBS"), (ENTER, "PAYLOAD")] {
        console.terminal.type_in(keys);
        console.until(sign, |text| {
            server.cmd("PING");
            text.contains(sign) && !text.contains("so far")
        });
    }
    let peak = peak_memory_of(console.terminal.pid());
    console.quit();
    assert_eq!(figure(server, "evicted_keys"), 0, "{context}: the console");
    assert!(peak < MOST_MIB, "{context}: the console took {peak} MiB");
}

fn at(is_far: bool) -> Distant {
    Distant::behind(if is_far {
        Proxy::far()
    } else {
        Proxy::default()
    })
}

#[test]
fn many_queues_of_sizeable_jobs() {
    for size in [100 * KB, MB] {
        let (distant, mut dlq) = (at(false), String::new());
        let queues = if size < MB { 256 } else { 64 };
        for n in 0..queues {
            dlq = stage(&distant.server, KINDS[0], &format!("q{n}"), &[size; 4]);
        }
        assert_looking_is_harmless(&distant, &dlq, &format!("jobs of {size} bytes"));
    }
}

#[test]
fn huge_jobs_after_many_small_ones_far_away() {
    for kind in [KINDS[0], KINDS[1]] {
        let distant = at(true);
        let sizes = [vec![100; 2_800], vec![5 * MB; 40]].concat();
        let dlq = stage(&distant.server, kind, "app", &sizes);
        assert_looking_is_harmless(&distant, &dlq, &format!("{kind:?}"));
    }
}

#[test]
fn small_jobs_that_inflate_to_huge_ones() {
    let distant = at(false);
    // These jobs take so little that a fifth of it would not hold one more connection.
    distant.server.cmd(&format!("SETRANGE cache {} x", 5 * MB));
    let dlq = stage(
        &distant.server,
        Kind::Jobs(Framework::Rq),
        "rq",
        &[5 * MB; 60],
    );
    assert_looking_is_harmless(&distant, &dlq, "RQ");
}

/// About 100 MB, so that a fifth has room for a few of the largest entries.
fn random_mix(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let distant = at(seed % 2 == 1);
    let queues = [1, 3, 40, 200][random.usize(..4)];
    let (mut dlq, mut total) = (String::new(), 0);
    for n in 0.. {
        if total >= 100 * MB {
            break;
        }
        let large = [20 * KB, 300 * KB, MB, 5 * MB][random.usize(..4)];
        let mut sizes = vec![100; random.usize(..1_000 / queues)];
        for _ in 0..(100 * MB / queues / large).max(1) {
            sizes.push(random.usize(large / 2..=large));
        }
        match random.usize(..3) {
            0 => random.shuffle(&mut sizes),
            1 => sizes.reverse(),
            _ => {}
        }
        total += sizes.iter().sum::<usize>();
        // asynq's keys have no prefix, so it can have only one queue here.
        let kinds = KINDS
            .into_iter()
            .filter(|kind| n == 0 || !matches!(kind, Kind::Jobs(Framework::Asynq)));
        let kind = random.choice(Vec::from_iter(kinds)).unwrap();
        let key = stage(&distant.server, kind, &format!("q{n}"), &sizes);
        if n == 0 {
            dlq = key;
        }
    }
    assert_looking_is_harmless(&distant, &dlq, &format!("seed {seed}"));
}

#[test]
fn random_mixes_nearby() {
    (0..SEEDS).for_each(|n| random_mix(2 * n));
}

#[test]
fn random_mixes_far_away() {
    (0..SEEDS).for_each(|n| random_mix(2 * n + 1));
}
