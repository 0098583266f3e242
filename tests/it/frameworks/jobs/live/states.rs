//! Every state in which a real worker leaves jobs is counted, shown and searched.

use super::worker::Worker;
use crate::frameworks::jobs::support::{Framework, assert_all_are_seen};
use crate::support::Server;

each_worker!(every_job_is_seen: bullmq_6, bullmq_5, bull, sidekiq, rq_3, rq_1, dramatiq, symfony, symfony_json);
fn every_job_is_seen(worker: &Worker) {
    let server = Server::start();
    let own = worker.report(&server, "stage 0 --hang");
    // RQ records the error of a job's last try alone.
    assert_all_are_seen(
        &server,
        worker.queue(),
        &own["counts"],
        worker.framework != Framework::Rq,
    );
}
