//! A connection that drops at any step loses and doubles nothing, and the report stays true.

use crate::support::{
    Container, DEAD_LETTERS, EVERY_KIND, FEW, Job, Kind, Rig, Server, Site, wait_until,
};

fn cut_at_every_step(rig: &Rig<impl Site>, kinds: &[Kind], after_the_write: bool) {
    cut_each_run_of(FEW, rig, kinds, after_the_write);
}

pub fn cut_each_run_of(count: usize, rig: &Rig<impl Site>, kinds: &[Kind], after_the_write: bool) {
    for &kind in kinds {
        let job = Job::new(kind, rig.queue, count);
        rig.at_every_step(&job, &job.line(), |mut run, step| {
            if after_the_write {
                run.execute();
            }
            run.cut();
            let output = run.finish();
            let reported = job.reported(&output);
            assert!(
                reported <= job.delivered(&rig.site),
                "{step}: claims too much: {output}"
            );
            if output.code == 0 {
                // Among twins nothing shows whether the script ran, and the run must say so.
                let unsure = kind == Kind::Redrive(Container::List)
                    && output.json()["warnings"].to_string().contains("counts");
                assert!(reported == job.count || unsure, "{step}: {output}");
            } else {
                output.exits(3).says("again").says("safe");
                rig.run(&job.line()).exits(0);
            }
            job.assert_done(&rig.site, step);
        });
    }
}

#[test]
fn a_reply_lost_at_any_step_in_one_slot() {
    cut_at_every_step(&Rig::single(), &EVERY_KIND, true);
}

#[test]
fn a_reply_lost_at_any_step_across_slots() {
    cut_at_every_step(&Rig::cluster(), &EVERY_KIND, true);
}

#[test]
fn a_request_lost_at_any_step() {
    cut_at_every_step(&Rig::single(), &DEAD_LETTERS, false);
    cut_at_every_step(&Rig::cluster(), &DEAD_LETTERS, false);
}

#[test]
fn a_lost_reply_never_makes_a_run_pass_its_max() {
    fn check(rig: &Rig<impl Site>) {
        for kind in DEAD_LETTERS {
            let job = Job::new(kind, rig.queue, 3 * FEW);
            rig.at_every_step(
                &job,
                &format!("{} --max {FEW}", job.line()),
                |mut run, step| {
                    run.execute();
                    run.cut();
                    let output = run.finish();
                    let delivered = job.delivered(&rig.site);
                    assert!(delivered <= FEW, "{step}: {delivered} moved by {output}");
                    assert!(
                        output.code == 3 || (output.code, delivered) == (0, FEW),
                        "{step}: {output}"
                    );
                },
            );
        }
    }
    check(&Rig::single());
    check(&Rig::cluster());
}

#[test]
fn a_server_that_is_gone_for_good_ends_the_run_with_what_is_known_to_have_moved() {
    let mut server = Server::with("--appendonly yes --appendfsync always");
    let job = Job::new(Kind::Redrive(Container::Stream), "orders", 400);
    job.stage(&server);
    let run = server
        .redlq(&format!("{} --rate 20 --timeout 5s", job.line()))
        .spawn();
    wait_until("the first moves", || job.delivered(&server) >= 10);
    server.kill();
    let output = run.wait().exits(3).says("again").says("safe");

    server.restart();
    assert!(
        (1..=job.delivered(&server)).contains(&job.reported(&output)),
        "{output}"
    );
    server.redlq(&job.line()).run().exits(0);
    job.assert_done(&server, "after a restart");
}

#[test]
fn scripts_that_the_server_forgets_in_mid_run_are_sent_again() {
    let rig = Rig::cluster();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, rig.queue, FEW);
        job.stage(&rig.site);
        let run = rig.hold_once(&job.line(), |site| job.delivered(site) > 0);
        rig.site
            .nodes
            .iter()
            .for_each(|node| drop(node.cmd("SCRIPT FLUSH")));
        assert_eq!(job.reported(&run.finish().exits(0)), FEW);
        job.assert_done(&rig.site, "after SCRIPT FLUSH");
    }
}
