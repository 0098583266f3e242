//! The jobs of every job framework.
//!
//! Most tests end in their framework's name, so `cargo test ::sidekiq` runs all of Sidekiq's.

/// Runs a function as one test for each framework, or for each that is named.
macro_rules! each_framework {
    ($test:ident) => {
        each_framework!($test: bullmq, bull, sidekiq, resque, rq, dramatiq, asynq, symfony);
    };
    ($test:ident: $($name:ident),+) => {
        mod $test {
            use crate::frameworks::jobs::support::Framework;
            $(
                #[test]
                fn $name() {
                    super::$test(Framework::named(stringify!($name)));
                }
            )+
        }
    };
}

mod campaign;
mod captures;
mod celery;
mod editions;
mod flags;
mod horizon;
mod joined_writes;
mod keys;
mod least_acl;
mod live;
mod live_moves;
mod long_lists;
mod names;
mod own_keys;
mod partial_scripts;
mod queues;
mod races;
mod receipts;
mod recipes;
mod restores;
mod retention;
mod states;
pub mod support;
mod traps;
