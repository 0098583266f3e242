//! A restore counts exactly what it wrote, whatever befalls it.

use crate::support::{Container, Job, Kind, Rig, Server};

const RESTORE: &str = "restore a.jsonl --yes --json";
/// More than one batch.
const PURGED: usize = 300;

fn purged() -> (Rig<Server>, Job) {
    let rig = Rig::single();
    let job = Job::new(Kind::Redrive(Container::List), "orders", PURGED);
    job.stage(&rig.site);
    rig.run("purge orders.dlq --all --archive a.jsonl --yes")
        .exits(0);
    (rig, job)
}

#[test]
fn a_batch_whose_reply_was_lost_is_written_and_counted_once() {
    let (rig, job) = purged();
    let mut run = rig.hold_once(RESTORE, |site| job.left(site) > 0);
    run.cut();
    assert_eq!(job.reported(&run.finish().exits(0)), PURGED);
    assert_eq!(job.left(&rig.site), PURGED);
}

#[test]
fn a_batch_that_another_restore_wrote_is_not_counted() {
    let (rig, job) = purged();
    let late = rig.start(RESTORE);
    let first = rig.hold_once(RESTORE, |site| job.left(site) > 0);
    assert_eq!(job.reported(&late.finish().exits(3).says("another run")), 0);
    assert_eq!(job.reported(&first.finish().exits(0)), PURGED);
    assert_eq!(job.left(&rig.site), PURGED);
}
