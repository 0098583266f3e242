//! A run that is killed, paused or overtaken at any step loses and doubles nothing.

use crate::support::{Container, DEAD_LETTERS, EVERY_KIND, FEW, Job, Kind, Rig, Signal, Site};

fn kill_at_every_step(rig: &Rig<impl Site>) {
    for kind in EVERY_KIND {
        let job = Job::new(kind, rig.queue, FEW);
        rig.at_every_step(&job, &job.line(), |run, step| {
            run.execute();
            run.kill();
            rig.run(&job.line()).exits(0);
            job.assert_done(&rig.site, step);
        });
    }
}

#[test]
fn the_next_run_finishes_one_killed_at_any_step_in_one_slot() {
    kill_at_every_step(&Rig::single());
}

#[test]
fn the_next_run_finishes_one_killed_at_any_step_across_slots() {
    kill_at_every_step(&Rig::cluster());
}

fn overtake_at_every_step(rig: &Rig<impl Site>) {
    for kind in EVERY_KIND {
        let job = Job::new(kind, rig.queue, FEW);
        rig.at_every_step(&job, &job.line(), |late, step| {
            rig.run(&job.line()).exits(0);
            late.finish().exits(0);
            job.assert_done(&rig.site, step);
        });
    }
}

#[test]
fn a_run_resumed_after_another_did_its_work_adds_nothing_in_one_slot() {
    overtake_at_every_step(&Rig::single());
}

#[test]
fn a_run_resumed_after_another_did_its_work_adds_nothing_across_slots() {
    overtake_at_every_step(&Rig::cluster());
}

#[test]
fn a_late_run_does_not_disturb_a_newer_reservation_with_the_same_sequence() {
    let rig = Rig::cluster();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, rig.queue, FEW);
        rig.at_every_step(&job, &job.line(), |late, step| {
            rig.run(&job.line()).exits(0);
            assert_eq!(rig.site.lose("sequence"), 1);
            job.add(&rig.site, 1);
            let newer = rig.hold_once(&job.line(), |site| {
                !site.helper_keys("reservation").is_empty()
            });
            late.finish().exits(0);
            newer.finish().exits(0);
            // The late run may take a list's twins of what it had read, wherever they stand now.
            if kind == Kind::Redrive(Container::Stream) {
                job.assert_rounds_done(&rig.site, 2, step);
            }
            job.assert_each_arrived(&rig.site, 2, step);
        });
    }
}

#[test]
fn a_sequence_counter_deleted_after_a_kill_at_any_step_does_no_harm() {
    let rig = Rig::cluster();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, rig.queue, FEW);
        rig.at_every_step(&job, &job.line(), |run, step| {
            run.execute();
            run.kill();
            rig.site.lose("sequence");
            rig.run(&job.line()).exits(0);
            job.assert_done(&rig.site, step);
        });
    }
}

#[test]
fn helper_keys_deleted_between_finished_runs_do_no_harm() {
    let rig = Rig::cluster();
    for kind in EVERY_KIND {
        let job = Job::new(kind, rig.queue, FEW);
        job.stage(&rig.site);
        rig.run(&job.line()).exits(0);
        for (round, role) in (1..).zip(["sequence", "sequence", "fence"]) {
            assert_eq!(rig.site.lose(role), 1, "{job} keeps one {role}");
            job.add(&rig.site, round);
            assert_eq!(job.reported(&rig.run(&job.line()).exits(0)), FEW);
            job.assert_rounds_done(&rig.site, round + 1, &format!("without the {role}"));
        }
    }
}

#[test]
fn a_signal_lets_the_reservation_in_flight_close() {
    let rig = Rig::cluster();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, rig.queue, 50 * FEW);
        job.stage(&rig.site);
        let mut run = rig.hold_once(&job.line(), |site| {
            !site.helper_keys("reservation").is_empty()
        });
        run.signal(Signal::TERM);
        let moved = job.reported(&run.finish().exits(143));
        assert_eq!(
            (job.delivered(&rig.site), job.left(&rig.site)),
            (moved, job.count - moved)
        );
        assert_eq!(rig.site.helper_keys("reservation"), [""; 0]);
    }
}

#[test]
fn a_signal_while_a_reply_is_awaited_lets_that_batch_finish_and_be_counted() {
    let rig = Rig::single();
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let job = Job::new(Kind::Redrive(Container::List), rig.queue, FEW);
        let line = format!("{} --max {FEW}", job.line());
        job.stage(&rig.site);
        let mut run = rig.hold_once(&line, |site| job.delivered(site) > 0);
        run.signal(signal);
        let output = run.finish().exits(code).never_says("lost");
        assert_eq!(job.reported(&output), job.delivered(&rig.site), "{output}");
    }
}
