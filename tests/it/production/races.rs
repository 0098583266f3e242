//! Several runs at once, in seeded random interleavings, with faults thrown in.

use super::job::{DEAD_LETTERS, FEW, Job};
use super::rig::Rig;
use super::site::Site;

/// Interleaves `lines` script by script until each has ended, and then finishes the job.
pub(super) fn race(rig: &Rig<impl Site>, job: &Job, lines: &[String], seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    job.stage(&rig.site);
    // An earlier run leaves a fence, for the reservations of a lost counter to run into.
    rig.run(&job.line()).exits(0);
    job.add(&rig.site, 1);

    let mut waiting: Vec<_> = lines.iter().collect();
    let mut runs = Vec::new();
    while !(runs.is_empty() && waiting.is_empty()) {
        if runs.is_empty() || random.u8(..3) == 0 {
            runs.extend(waiting.pop().map(|line| rig.start(line)));
        }
        let mut run = runs.swap_remove(random.usize(..runs.len()));
        if run.is_over() {
            let output = run.finish();
            assert!([0, 1, 3].contains(&output.code), "seed {seed}: {output}");
            continue;
        }
        match random.u8(..20) {
            0 => {
                run.execute();
                run.kill();
                continue;
            }
            1 => {
                run.execute();
                run.cut();
            }
            2..=5 => _ = rig.site.lose("sequence"),
            _ => run.advance(),
        }
        runs.push(run);
    }
    rig.run(&job.line()).exits(0);
    job.assert_rounds_done(&rig.site, 2, &format!("seed {seed}"));
}

/// Three runs of the job, and two attempts to abort whatever they have reserved.
pub(super) fn rivals(job: &Job) -> [String; 5] {
    let abort = format!("repair reservations '{}' --abort --stale-after-seconds 0 --yes", job.source);
    [abort.clone(), job.line(), abort, job.line(), job.line()]
}

#[test]
fn racing_runs_and_aborts_move_each_message_once_across_slots() {
    let rig = Rig::cluster();
    for (kind, seed) in DEAD_LETTERS.into_iter().flat_map(|kind| (0..8).map(move |seed| (kind, seed))) {
        let job = Job::new(kind, rig.queue, FEW);
        race(&rig, &job, &rivals(&job), seed);
    }
}

#[test]
fn racing_runs_move_each_message_once_in_one_slot() {
    let rig = Rig::single();
    for (kind, seed) in DEAD_LETTERS.into_iter().flat_map(|kind| (0..4).map(move |seed| (kind, seed))) {
        let job = Job::new(kind, rig.queue, FEW);
        race(&rig, &job, &[job.line(), job.line(), job.line()], seed);
    }
}
