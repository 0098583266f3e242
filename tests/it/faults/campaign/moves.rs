//! The long fault campaigns: 20,000 messages through kills, lost replies, migrations and failovers.
//!
//! Each prints its figures, which `--nocapture` shows.

use std::thread::sleep;
use std::time::Duration;

use crate::support::{
    APART, Cluster, DEAD_LETTERS, EVERY_KIND, FEW, Job, Redlq, Rig, Running, Server, Signal, Site,
    TOGETHER, Watched, outlast, race, redlq, rivals, through, wait_until,
};

const MANY: usize = 20_000;

/// Two runs at once are killed again and again once they have made some progress, while a third,
/// paused near the start, is resumed only near the end.
fn kill_pairs(site: &dyn Site, queue: &str) {
    let mut random = fastrand::Rng::with_seed(5);
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, queue, MANY);
        job.stage(site);
        let start = || {
            site.nodes()[0]
                .redlq(&format!("{} --timeout 10m", job.line()))
                .spawn()
        };
        let mut until_progress = |runs: &mut [Running]| {
            let before = job.delivered(site) + random.usize(..500);
            wait_until("progress", || {
                job.delivered(site) > before || !runs.iter_mut().any(Running::is_running)
            });
            sleep(Duration::from_micros(random.u64(..3000)));
        };

        let mut paused = [start()];
        until_progress(&mut paused);
        paused[0].signal(Signal::STOP);
        let mut kills = 0;
        while job.delivered(site) < MANY * 9 / 10 && kills < 100 {
            let mut pair = [start(), start()];
            until_progress(&mut pair);
            pair.iter_mut().for_each(|run| run.signal(Signal::KILL));
            for output in pair.map(Running::wait) {
                assert!([0, -9].contains(&output.code), "{output}");
                kills += usize::from(output.code == -9);
            }
        }
        let [mut paused] = paused;
        let last = start();
        paused.signal(Signal::CONT);
        paused.wait().exits(0);
        last.wait().exits(0);
        job.assert_done(site, &format!("after {kills} kills"));
        assert!(kills >= 25, "{job} ended after only {kills} kills");
        println!("{job}: {kills} kills");
    }
}

#[test]
fn paired_runs_killed_at_random_move_each_message_once_in_one_slot() {
    kill_pairs(&Server::start(), TOGETHER);
}

#[test]
fn paired_runs_killed_at_random_move_each_message_once_across_slots() {
    kill_pairs(&Cluster::start(3), APART);
}

fn lose_replies(rig: &Rig<impl Site>) {
    let mut random = fastrand::Rng::with_seed(5);
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, rig.queue, MANY);
        job.stage(&rig.site);
        let mut lost = 0;
        loop {
            let mut run = rig.start(&job.line());
            while !run.is_over() {
                if random.u8(..4) == 0 {
                    run.execute();
                    run.cut();
                    lost += 1;
                } else {
                    run.advance();
                }
            }
            let output = run.finish();
            if output.code == 0 {
                break;
            }
            output.exits(3).says("again");
            rig.site.lose("sequence");
        }
        job.assert_done(&rig.site, &format!("after {lost} lost replies"));
        assert!(lost > 0);
        println!("{job}: {lost} lost replies");
    }
}

#[test]
fn one_reply_in_four_is_lost_in_one_slot() {
    lose_replies(&Rig::single());
}

#[test]
fn one_reply_in_four_is_lost_across_slots() {
    lose_replies(&Rig::cluster());
}

#[test]
fn the_destinations_slot_migrates_back_and_forth_and_the_counter_keeps_vanishing() {
    let rig = Rig::cluster();
    let mut random = fastrand::Rng::with_seed(5);
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, APART, MANY);
        job.stage(&rig.site);
        let mut run = rig.start(&job.line());
        let mut migrations = 0;
        while !run.is_over() {
            let migration = rig.site.begin_migration(&job.destination);
            migration
                .keys_left()
                .iter()
                .filter(|_| random.bool())
                .for_each(|key| migration.carry(key));
            outlast(&mut run, migration);
            migrations += 1;
            rig.site.lose("sequence");
            (0..random.u8(6..12)).for_each(|_| run.advance());
        }
        assert_eq!(job.reported(&run.finish().exits(0)), MANY);
        job.assert_done(&rig.site, &format!("after {migrations} migrations"));
        println!("{job}: {migrations} migrations");
    }
}

#[test]
fn hundreds_of_interleavings_move_each_message_once() {
    let rig = Rig::cluster();
    for (seed, kind) in (200..400).zip(EVERY_KIND.into_iter().cycle()) {
        let job = Job::new(kind, APART, FEW);
        race(&rig, &job, &rivals(&job), seed);
    }
}

/// Starts a run that waits for one replica, and returns once it is well under way.
fn under_way(job: &Job, site: &dyn Site, redlq: impl Fn(&str) -> Redlq) -> Running {
    let run = redlq(&format!("{} --wait-replicas 1 --rate 4000", job.line())).spawn();
    wait_until("the run to be under way", || {
        job.delivered(site) >= MANY / 5
    });
    run
}

/// The promoted replica has none of its own, so the second run cannot wait for one.
fn finish_after_failover(job: &Job, site: &dyn Site, broken: Running, again: Redlq) {
    broken.wait().exits(3).says("again");
    again.run().exits(0);
    let (lost, doubled) = job.lost_and_doubled(site, 1);
    println!("{job}: {lost} lost and {doubled} doubled in a failover");
    job.assert_done(site, "after a failover");
}

#[test]
fn a_sentinel_failover_in_mid_run_loses_nothing() {
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, APART, MANY);
        let mut watched = Watched::start();
        job.stage(&watched.primary);
        let flags = through(&watched.sentinel);
        let redlq = |line: &str| redlq(&format!("{line} {flags}"));
        let run = under_way(&job, &watched.primary, redlq);
        watched.kill_primary();
        watched.wait_for_promotion();
        finish_after_failover(&job, &watched.replica, run, redlq(&job.line()));
    }
}

#[test]
fn a_cluster_failover_of_either_end_in_mid_run_loses_nothing() {
    for (kind, source_dies) in DEAD_LETTERS
        .into_iter()
        .flat_map(|kind| [(kind, false), (kind, true)])
    {
        let job = Job::new(kind, APART, MANY);
        let mut cluster = Cluster::replicated(3);
        job.stage(&cluster);
        let doomed = cluster.shard(if source_dies {
            &job.source
        } else {
            &job.destination
        });
        let run = under_way(&job, &cluster, |line| cluster.redlq(line));
        cluster.fail_over(doomed);
        finish_after_failover(
            &job,
            &cluster,
            run,
            cluster.nodes[(doomed + 1) % 3].redlq(&job.line()),
        );
    }
}

/// A run that sleeps through a failover in which no write is lost.
fn sleeping(job: &Job, site: &dyn Site, redlq: Redlq) -> Running {
    let mut run = redlq.spawn();
    wait_until("the run to be under way", || {
        job.delivered(site) >= MANY / 20
    });
    run.signal(Signal::STOP);
    assert!(job.left(site) > 0, "the run ended too soon");
    for key in [&job.source, &job.destination] {
        // WAIT covers only what was written up to this connection's own latest write.
        site.owner(key).cmd(&format!("SET {{{key}}}:mark 1"));
        wait_until("the replica to catch up", || {
            site.owner(key).query::<usize>("WAIT 1 100") == 1
        });
    }
    run
}

#[test]
fn a_run_follows_sentinel_to_the_new_primary_and_goes_on() {
    let job = Job::new(DEAD_LETTERS[0], APART, MANY);
    let mut watched = Watched::start();
    job.stage(&watched.primary);
    let line = format!(
        "{} {} --rate 4000 --timeout 1m",
        job.line(),
        through(&watched.sentinel)
    );
    let mut run = sleeping(&job, &watched.primary, redlq(&line));
    watched.kill_primary();
    run.signal(Signal::CONT);
    assert_eq!(job.reported(&run.wait().exits(0)), MANY);
    job.assert_done(&watched.replica, "in one run");
}

#[test]
fn a_run_sits_out_a_cluster_election_and_goes_on() {
    let job = Job::new(DEAD_LETTERS[0], APART, MANY);
    let mut cluster = Cluster::replicated(3);
    job.stage(&cluster);
    let command = cluster.redlq(&format!("{} --rate 4000 --timeout 1m", job.line()));
    let mut run = sleeping(&job, &cluster, command);
    let doomed = cluster.shard(&job.destination);
    cluster.nodes[doomed].kill();
    run.signal(Signal::CONT);
    cluster.fail_over(doomed);
    assert_eq!(job.reported(&run.wait().exits(0)), MANY);
    job.assert_done(&cluster, "in one run");
}
