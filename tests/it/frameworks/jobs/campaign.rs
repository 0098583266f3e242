//! 20,000 jobs arrive exactly once through 100 SIGKILLs, lost replies and two runs at once.

use super::support::{Framework, Queue, now_ms};
use crate::support::{Rig, Site};

const JOBS: usize = 20_000;
const KILLS: usize = 100;
/// How many jobs may move for each kill, so that the last kill still finds work to interrupt.
const SHARE: usize = JOBS * 3 / 4 / KILLS;

fn survives(rig: &Rig<impl Site>, queue: &Queue<'_>) {
    let start = now_ms() - 3_600_000;
    // Sixteen jobs share each millisecond, so batches end in the middle of ties.
    queue.add_dead(0..JOBS, |n| start + n as i64 / 16);
    let mut random = fastrand::Rng::with_seed(1);
    let mut runs = Vec::new();
    let (mut kills, mut lost_replies) = (0, 0);

    while kills < KILLS {
        while runs.len() < 2 {
            // Small batches let more of the kills fall just after a write, and make rivals overlap.
            let max = if random.u8(..4) == 0 {
                String::new()
            } else {
                format!("--max {}", random.usize(1..SHARE))
            };
            runs.push(rig.start(&queue.line(&format!("{max} --yes --json"))));
        }
        let mut run = runs.swap_remove(random.usize(..2));
        if run.is_over() {
            // A run that must count exactly stops when a reply is lost.
            let output = run.finish();
            assert!(
                output.code == 0 || output.code == 3 && lost_replies > 0,
                "{output}"
            );
            continue;
        }

        let dead = queue.dead();
        if JOBS - dead <= kills * SHARE {
            run.execute();
            let wrote = queue.dead() < dead;
            if !wrote || random.u8(..4) == 0 {
                run.advance();
                runs.push(run);
                continue;
            }
            if random.u8(..3) == 0 {
                run.cut();
                lost_replies += 1;
                runs.push(run);
                continue;
            }
        }
        assert!(queue.dead() > 0, "the jobs ran out after {kills} kills");
        run.kill();
        kills += 1;
    }
    assert!(lost_replies >= 10, "only {lost_replies} replies were lost");
    drop(runs);

    // Two last runs share the rest, script by script.
    let mut pair = [(); 2].map(|()| rig.start(&queue.line("--yes --json")));
    while !pair.iter().all(|run| run.is_over()) {
        pair[random.usize(..2)].advance();
    }
    for run in pair {
        run.finish().exits(0);
    }

    let mut arrivals = vec![0; JOBS];
    for n in queue.waiting() {
        arrivals[n] += 1;
    }
    let lost = arrivals.iter().filter(|times| **times == 0).count();
    let doubled = arrivals.iter().filter(|times| **times > 1).count();
    assert_eq!(
        (lost, doubled, queue.dead()),
        (0, 0, 0),
        "lost, doubled and still dead"
    );
}

each_framework!(on_one_server: sidekiq, bullmq, rq);
fn on_one_server(framework: Framework) {
    let rig = Rig::single();
    survives(&rig, &Queue::new(&rig.site, framework));
}

each_framework!(on_a_cluster_with_a_hash_tag: bullmq);
fn on_a_cluster_with_a_hash_tag(framework: Framework) {
    let rig = Rig::cluster();
    // The runs connect to the first node, so these keys make them follow a redirection.
    assert_eq!(rig.site.shard("{jobs}"), 1);
    survives(
        &rig,
        &Queue::new(&rig.site.nodes[1], framework).under("{jobs}"),
    );
}
