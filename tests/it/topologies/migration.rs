//! MOVED, ASK and TRYAGAIN are followed while a slot changes shards.

use crate::support::{APART, Cluster, DEAD_LETTERS, FEW, Job, Kind, Rig, TOGETHER, outlast};

fn migrate_at_every_step(queue: &str, key_of: fn(&Job) -> &str) {
    let rig = Rig::cluster();
    let mut refusals = Vec::new();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, queue, FEW);
        rig.at_every_step(&job, &job.line(), |mut run, step| {
            let migration = rig.site.begin_migration(key_of(&job));
            migration.carry(key_of(&job));
            refusals.extend(outlast(&mut run, migration));
            assert_eq!(job.reported(&run.finish().exits(0)), FEW, "{job}, {step}");
            job.assert_done(&rig.site, step);
        });
    }
    for code in ["ASK", "TRYAGAIN"] {
        assert!(
            refusals.iter().any(|refusal| refusal == code),
            "no {code} in {refusals:?}"
        );
    }
}

#[test]
fn the_destinations_slot_migrates_at_any_step() {
    migrate_at_every_step(APART, |job| &job.destination);
}

#[test]
fn the_sources_slot_migrates_at_any_step() {
    migrate_at_every_step(APART, |job| &job.source);
}

#[test]
fn the_one_slot_of_both_migrates_at_any_step() {
    migrate_at_every_step(TOGETHER, |job| &job.source);
}

#[test]
fn a_stream_is_read_where_it_has_gone_while_its_slot_migrates() {
    let cluster = Cluster::start(2);
    Job::new(Kind::Poison, APART, 5).stage(&cluster);
    let migration = cluster.begin_migration("orders");
    migration.carry("orders");
    for scope in ["orders", "--match o*"] {
        let report = cluster
            .redlq(&format!("audit {scope} --json"))
            .run()
            .exits(2)
            .json();
        assert_eq!(report["groups"].as_array().unwrap().len(), 1, "{report}");
        assert_eq!(report["groups"][0]["pending_total"], 5);
    }
    assert_eq!(
        cluster.redlq("triage orders --json").run().exits(0).json()["total"],
        5
    );
}
