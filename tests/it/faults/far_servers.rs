//! To a server that is far away, many batches go in one round trip. Every promise still holds.

use super::lost_replies::cut_each_run_of;
use crate::support::{
    Container, DEAD_LETTERS, DLQ, Distant, Job, QUEUE, Rig, Server, assert_each_once, fill,
    numbers_in,
};

/// Enough for a page of four batches.
const MANY: usize = 1_000;

#[test]
fn replies_that_are_lost_behind_one_another_lose_and_double_nothing() {
    cut_each_run_of(MANY, &Rig::far(), &DEAD_LETTERS, true);
}

#[test]
fn requests_that_are_lost_behind_one_another_lose_and_double_nothing() {
    cut_each_run_of(MANY, &Rig::far(), &DEAD_LETTERS, false);
}

#[test]
fn a_run_that_is_killed_between_two_batches_is_finished_by_the_next() {
    let rig = Rig::far();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, rig.queue, MANY);
        rig.at_every_step(&job, &job.line(), |run, step| {
            run.execute();
            run.kill();
            rig.run(&job.line()).exits(0);
            job.assert_done(&rig.site, step);
        });
    }
}

#[test]
fn a_lost_reply_never_makes_a_run_pass_its_max() {
    let rig = Rig::far();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, rig.queue, 2 * MANY);
        let line = format!("{} --max {MANY}", job.line());
        rig.at_every_step(&job, &line, |mut run, step| {
            run.execute();
            run.cut();
            let (output, delivered) = (run.finish(), job.delivered(&rig.site));
            assert!(
                (output.code, delivered) == (0, MANY) || (output.code == 3 && delivered <= MANY),
                "{step}: {delivered} moved by {output}"
            );
        });
    }
}

#[test]
fn a_long_run_reads_on_a_second_connection_and_does_without_if_that_is_refused() {
    for has_room in [true, false] {
        for kind in DEAD_LETTERS {
            let rig = Rig::far();
            let job = Job::new(kind, rig.queue, 6 * MANY);
            job.stage(&rig.site);
            let count = |name| rig.site.info(name).unwrap().parse::<usize>().unwrap();
            let most = count("connected_clients") + 1 + usize::from(has_room);
            rig.site.cmd(&format!("CONFIG SET maxclients {most}"));
            let before = count("total_connections_received");
            rig.run(&job.line()).exits(0);
            let opened = count("total_connections_received") - before;
            assert_eq!(opened, 1 + usize::from(has_room));
            job.assert_done(&rig.site, "a long run");
        }
    }
}

#[test]
fn a_run_that_loses_its_second_connection_does_not_wait_for_another() {
    let rig = Rig::far();
    let job = Job::new(DEAD_LETTERS[0], rig.queue, 12 * MANY);
    job.stage(&rig.site);
    let count = |name| rig.site.info(name).unwrap().parse::<usize>().unwrap();
    let most = count("connected_clients") + 1;
    let run = rig.hold_once(&job.line(), |_| count("connected_clients") > most);
    let clients: String = rig.site.query("CLIENT LIST");
    let ids = clients
        .lines()
        .map(|line| &line[3..line.find(' ').unwrap()]);
    let newest = ids.map(|id| id.parse::<u64>().unwrap()).max().unwrap();
    rig.site.cmds(&format!(
        "CONFIG SET maxclients {most}; CLIENT KILL ID {newest}"
    ));
    run.finish().exits(0);
    assert_eq!(count("rejected_connections"), 0);
    job.assert_done(&rig.site, "a long run");
}

#[test]
fn no_batch_overtakes_one_that_the_server_refused() {
    let rig = Rig::far();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, rig.queue, MANY);
        rig.at_every_step(&job, &job.line(), |run, step| {
            rig.site.cmd("CONFIG SET maxmemory 1");
            run.execute();
            rig.site.cmd("CONFIG SET maxmemory 0");
            let output = run.finish();
            assert_eq!(job.reported(&output), job.delivered(&rig.site), "{step}");
            rig.run(&job.line()).exits(0);
            job.assert_done(&rig.site, step);
        });
    }
}

#[test]
fn a_list_that_shifts_between_two_batches_still_arrives_whole_and_in_order() {
    let rig = Rig::far();
    let server = &rig.site;
    rig.meddle_before_each_script(
        &format!("redrive {DLQ} --create --yes --json"),
        || fill(server, Container::List, DLQ, 0..MANY),
        || {
            server.query::<usize>(&format!(
                "EVAL \"return redis.call('RPOPLPUSH', KEYS[1], KEYS[1]) and 1\" 1 {DLQ}"
            ))
        },
        |_, output| {
            let arrived = numbers_in(server, QUEUE);
            assert_eq!(output.json()["moved"], arrived.len(), "{output}");
            let unmoved_by_the_rival = arrived.iter().filter(|&&number| number != MANY - 1);
            assert!(unmoved_by_the_rival.is_sorted(), "{output}");
            let everywhere = [arrived, numbers_in(server, DLQ)].concat();
            assert_each_once(&everywhere, 0..MANY, &output);
        },
    );
}

#[test]
fn a_second_connection_that_reaches_another_server_is_not_used() {
    let (distant, other) = (Distant::start(), Server::start());
    fill(&distant.server, Container::List, DLQ, 0..8_000);
    fill(&other, Container::List, DLQ, 9_000..12_000);
    distant.proxy.detour_to(&other);
    let line = format!("redrive {DLQ} --create --yes --url {}", distant.url);
    distant.server.redlq(&line).run().exits(0);
    assert_each_once(&numbers_in(&distant.server, QUEUE), 0..8_000, "moved");
    assert!(
        other.info("cmdstat_info").is_some(),
        "no second connection was tried"
    );
}
