//! Beside a live worker and a live producer, each of 20,000 jobs is run or else taken, through 100 kills,
//! lost replies and two runs at once. A restore then runs those that were taken.

use std::collections::BTreeMap;

use super::worker::Worker;
use crate::frameworks::jobs::support::Queue;
use crate::support::{Rig, wait_until, words};

const JOBS: usize = 20_000;
const KILLS: usize = 100;

each_worker!(every_job_runs_once: sidekiq, bullmq_6, rq_3);
fn every_job_runs_once(worker: &Worker) {
    let rig = Rig::single();
    let (server, mut random) = (&rig.site, fastrand::Rng::with_seed(1));
    let queue = Queue::new(server, worker.framework);
    let waiting = || server.send::<usize>(words("LLEN").arg(queue.destination()));
    worker.run(server, &format!("send {}", JOBS / 2));
    let mut working = worker.start(server, "--slow");
    let producer = worker.spawn(server, &format!("send {0} --first {0}", JOBS / 2));

    let (mut runs, mut started, mut kills, mut lost_replies) = (Vec::new(), 0, 0, 0);
    while kills < KILLS {
        while runs.len() < 2 {
            let selection = format!(
                "--where '.payload{} % 20 == {}'",
                queue.number_path(),
                random.u8(..20)
            );
            let reorder = if random.bool() { "--reorder" } else { "" };
            runs.push(rig.start(&format!(
                "purge orders --state waiting {selection} {reorder} --archive {started}.jsonl --yes"
            )));
            started += 1;
        }
        let mut run = runs.swap_remove(random.usize(..2));
        assert!(waiting() > 0, "the jobs ran out after {kills} kills");
        if run.is_over() {
            run.finish().exits(0);
            continue;
        }
        match random.u8(..8) {
            // The first kill comes before the script, with its batch in the archive already.
            0 => run.kill(),
            1 => {
                run.execute();
                run.kill();
            }
            2 => {
                run.execute();
                run.cut();
                lost_replies += 1;
                runs.push(run);
                continue;
            }
            _ => {
                run.advance();
                runs.push(run);
                continue;
            }
        }
        kills += 1;
    }
    assert!(lost_replies >= 10, "only {lost_replies} replies were lost");
    for run in runs {
        run.kill();
    }
    producer.wait().exits(0);

    let mut restored = 0;
    for number in
        (0..started).filter(|number| server.folder().join(format!("{number}.jsonl")).exists())
    {
        let line = format!("restore {number}.jsonl --yes --json");
        // A restore that is killed after its first batch is simply run again.
        let first = rig.start(&line);
        if !first.is_over() {
            first.execute();
            first.kill();
        }
        let report = server.redlq(&line).run().exits(0).json();
        restored += report["moved"].as_u64().unwrap() + report["already_held"].as_u64().unwrap();
    }
    assert!(restored > 1_000, "only {restored} jobs were taken");

    working.hurry();
    for left in (0..waiting()).step_by(500).rev() {
        wait_until("the worker", || waiting() <= left);
    }
    let mut counts = BTreeMap::new();
    for runs in working.runs().as_object().unwrap().values() {
        *counts.entry(runs.as_u64().unwrap()).or_insert(0) += 1;
    }
    assert_eq!(
        counts,
        BTreeMap::from([(1, JOBS)]),
        "how many jobs ran how often"
    );
}
