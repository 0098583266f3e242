//! The commands against the frameworks' real workers.

/// Runs a function as one test for each worker.
macro_rules! each_worker {
    ($test:ident) => {
        each_worker!(
            $test: bullmq_6, bullmq_5, bull, sidekiq, sidekiq_active_job, rq_3, rq_1, dramatiq,
            symfony, symfony_json
        );
    };
    ($test:ident: $($name:ident),+) => {
        mod $test {
            use crate::frameworks::jobs::live::worker::Worker;
            $(
                #[test]
                fn $name() {
                    super::$test(&Worker::named(stringify!($name)));
                }
            )+
        }
    };
}

mod audits;
mod campaign;
mod celery;
mod defaults;
mod incidents;
mod laravel;
mod live_moves;
mod own_retry;
mod states;
pub mod worker;
