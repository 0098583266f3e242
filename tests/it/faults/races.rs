//! Several runs at once, in seeded random interleavings, with faults thrown in.

use crate::support::{DEAD_LETTERS, FEW, Job, Rig, race, rivals};

#[test]
fn racing_runs_and_aborts_move_each_message_once_across_slots() {
    let rig = Rig::cluster();
    for (kind, seed) in DEAD_LETTERS
        .into_iter()
        .flat_map(|kind| (0..8).map(move |seed| (kind, seed)))
    {
        let job = Job::new(kind, rig.queue, FEW);
        race(&rig, &job, &rivals(&job), seed);
    }
}

#[test]
fn racing_runs_move_each_message_once_in_one_slot() {
    let rig = Rig::single();
    for (kind, seed) in DEAD_LETTERS
        .into_iter()
        .flat_map(|kind| (0..4).map(move |seed| (kind, seed)))
    {
        let job = Job::new(kind, rig.queue, FEW);
        race(&rig, &job, &[job.line(), job.line(), job.line()], seed);
    }
}
