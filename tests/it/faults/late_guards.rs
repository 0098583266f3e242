//! Groups and replicas are checked at the moment of each write, not only when a run begins.

use crate::support::{
    Container, DLQ, Eggai, QUEUE, Rig, Site, assert_each_once, fill, numbers_archived, numbers_in,
    staged, write,
};

const COUNT: usize = 100;

fn stage(site: &dyn Site) {
    site.owner(QUEUE).create_group(QUEUE, "workers");
    fill(site.owner(DLQ), Container::Stream, DLQ, 0..COUNT);
}

fn assert_a_new_group_keeps_its_entries(line: &str) {
    let rig = Rig::single();
    let server = &rig.site;
    rig.meddle_before_each_script(
        line,
        || stage(server),
        || {
            server.create_group(DLQ, "review");
            server.depth(DLQ)
        },
        |unfinished, output| {
            assert_eq!(server.depth(DLQ), unfinished, "{output}");
            let everywhere = [
                numbers_in(server, DLQ),
                numbers_in(server, QUEUE),
                numbers_archived(&server.folder().join("a.jsonl")),
            ];
            assert_each_once(&everywhere.concat(), 0..COUNT, &output);
            assert_eq!(output.json()["moved"], COUNT - unfinished, "{output}");
            if unfinished > 0 {
                output.exits(1).says("--take-unread");
            }
        },
    );
}

#[test]
fn a_group_that_is_created_on_the_dlq_in_mid_purge_keeps_its_entries() {
    assert_a_new_group_keeps_its_entries("purge orders:dlq --all --archive a.jsonl --yes --json");
}

#[test]
fn a_group_that_is_created_on_the_dlq_in_mid_redrive_keeps_its_entries() {
    assert_a_new_group_keeps_its_entries("redrive orders:dlq --yes --json");
}

fn assert_a_second_group_gets_nothing(rig: &Rig<impl Site>) {
    let (source, destination) = (rig.site.owner(DLQ), rig.site.owner(QUEUE));
    rig.meddle_before_each_script(
        "redrive orders:dlq --yes --json",
        || stage(&rig.site),
        || {
            destination.create_group(QUEUE, "billing");
            destination.depth(QUEUE)
        },
        |published, output| {
            assert_eq!(destination.depth(QUEUE), published, "{output}");
            let everywhere = [numbers_in(source, DLQ), numbers_in(destination, QUEUE)];
            assert_each_once(&everywhere.concat(), 0..COUNT, &output);
            assert_eq!(output.json()["moved"], published, "{output}");
            if published < COUNT {
                assert_ne!(output.says("--fan-out").code, 0);
            }
        },
    );
}

#[test]
fn a_group_that_is_added_to_the_destination_gets_nothing_in_one_slot() {
    assert_a_second_group_gets_nothing(&Rig::single());
}

#[test]
fn a_group_that_is_added_to_the_destination_gets_nothing_across_slots() {
    assert_a_second_group_gets_nothing(&Rig::cluster());
}

#[test]
fn nothing_more_goes_to_a_retry_stream_whose_group_was_destroyed() {
    let rig = Rig::single();
    let server = &rig.site;
    rig.meddle_before_each_script(
        &format!("redrive {} --yes --json", Eggai::DLQ),
        || drop(Eggai::stage(server, COUNT)),
        || {
            server.cmd(&format!(
                "XGROUP DESTROY {} {}",
                Eggai::RETRY,
                Eggai::RETRY_GROUP
            ));
            server.depth(Eggai::RETRY)
        },
        |published, output| {
            assert_eq!(server.depth(Eggai::RETRY), published, "{output}");
            assert_eq!(server.depth(Eggai::DLQ), COUNT - published, "{output}");
            if published < COUNT {
                assert_ne!(output.says("group").code, 0);
            }
        },
    );
}

fn assert_nothing_is_written_without_a_replica(repair: &str) {
    let server = staged("ADD 3; G; LEAK 2; READ 3; LATER; XGROUP CREATECONSUMER s g heir");
    let before = server.dump();
    let output = write(
        &server,
        &format!("repair {repair} --wait-replicas 1 --timeout 1s"),
    );
    assert!(server.dump() == before, "something was written by {output}");
    assert_eq!(output.exits(3).says("replica").json()["moved"], 0);

    // Without the flag there is work to do, so it was the flag that held the run back.
    assert_ne!(
        write(&server, &format!("repair {repair}")).exits(0).json()["moved"],
        0
    );
}

#[test]
fn no_consumer_is_deleted_without_the_replicas() {
    assert_nothing_is_written_without_a_replica("consumers s g");
}

#[test]
fn no_entry_is_claimed_without_the_replicas() {
    assert_nothing_is_written_without_a_replica("stale s g --claim-to heir");
}
