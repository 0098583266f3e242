//! A stream entry is taken only if it is still there, with the bytes that were read.

use crate::support::{
    Container, LONG_AGO, Output, Rig, Server, Site, assert_each_once, contents, failed, fill, flat,
    numbers_archived, numbers_in, set_policy,
};

const COUNT: usize = 100;
const DLQ: &str = "orders:dlq";
/// It is in the slot of the DLQ, as `RENAME` requires.
const ASIDE: &str = "{orders:dlq}:aside";

fn stage(site: &dyn Site) {
    site.owner("orders").create_group("orders", "workers");
    fill(site.owner(DLQ), Container::Stream, DLQ, 0..COUNT);
}

/// Puts other messages under the same key and ids.
fn replace(site: &dyn Site) {
    site.owner(DLQ).cmd(&format!("RENAME {DLQ} {ASIDE}"));
    fill(site.owner(DLQ), Container::Stream, DLQ, COUNT..2 * COUNT);
}

fn assert_accounted_for(server: &Server, taken: Vec<usize>, output: &Output) {
    let reported = &output.json()["moved"];
    let count = taken.len();
    let everywhere = [taken, numbers_in(server, DLQ), numbers_in(server, ASIDE)];
    assert_each_once(&everywhere.concat(), 0..2 * COUNT, output);
    assert_eq!(reported, count, "{output}");
}

#[test]
fn redrive_deletes_nothing_unsent_from_a_dlq_that_was_made_anew_with_the_same_ids() {
    let rig = Rig::single();
    rig.meddle_before_each_script(
        "redrive orders:dlq --yes --json",
        || stage(&rig.site),
        || replace(&rig.site),
        |(), output| assert_accounted_for(&rig.site, numbers_in(&rig.site, "orders"), &output),
    );
}

#[test]
fn purge_deletes_nothing_unarchived_from_a_dlq_that_was_made_anew_with_the_same_ids() {
    let rig = Rig::single();
    let archive = rig.site.folder().join("a.jsonl");
    rig.meddle_before_each_script(
        "purge orders:dlq --all --archive a.jsonl --yes --json",
        || stage(&rig.site),
        || replace(&rig.site),
        |(), output| assert_accounted_for(&rig.site, numbers_archived(&archive), &output),
    );
}

#[test]
fn expiry_deletes_nothing_uncopied_from_a_queue_that_was_made_anew_with_the_same_ids() {
    let rig = Rig::single();
    let server = &rig.site;
    set_policy(
        server,
        "[dead_letters.old]\n[queues.orders]\nttl = '1d'\nexpiry = 'old'\n",
    );
    let make = |numbers| {
        server.create_group("orders", "workers");
        fill(server, Container::Stream, "orders", numbers);
    };
    rig.meddle_before_each_script(
        "enforce --yes --json",
        || make(0..COUNT),
        || {
            server.cmd("RENAME orders aside");
            make(COUNT..2 * COUNT);
        },
        |(), output| {
            let everywhere = ["orders", "aside", "old"].map(|key| numbers_in(server, key));
            assert_each_once(&everywhere.concat(), 0..2 * COUNT, output);
        },
    );
}

#[test]
fn a_reservation_that_is_closed_later_spares_new_entries_with_the_same_ids() {
    let rig = Rig::cluster();
    stage(&rig.site);
    let is_published = |site: &_| Site::depth_of(site, "orders") > 0;
    rig.hold_once("redrive orders:dlq --yes", is_published)
        .kill();
    assert_eq!(rig.site.helper_keys("reservation").len(), 1);
    replace(&rig.site);

    let output = rig.run("repair reservations orders:dlq --stale-after-seconds 0 --yes");
    assert_each_once(
        &numbers_in(rig.site.owner(DLQ), DLQ),
        COUNT..2 * COUNT,
        &output,
    );
    assert_eq!(rig.site.helper_keys("reservation"), [""; 0], "{output}");
}

/// The first and last entries are not selected and stay, so the ends of the stream show no change.
fn assert_the_departed_are_not_published(rig: &Rig<Server>, remove_the_middle: impl Fn(&Server)) {
    let server = &rig.site;
    let stage = || {
        server.create_group("orders", "workers");
        fill(server, Container::Stream, DLQ, 0..COUNT);
        server.xadd(
            DLQ,
            &format!("{LONG_AGO}-999"),
            &flat(&failed(999, "timeout")),
        );
    };
    rig.meddle_before_each_script(
        "redrive orders:dlq --where '.payload.n % 999 != 0' --take-unread --yes --json",
        stage,
        || {
            remove_the_middle(server);
            assert_eq!(numbers_in(server, DLQ), [0, 999]);
            server.depth("orders")
        },
        |published, output| {
            assert_eq!(server.depth("orders"), published, "{output}");
            assert_eq!(numbers_in(server, DLQ), [0, 999]);
            assert_eq!(output.exits(0).json()["moved"], published);
        },
    );
}

#[test]
fn entries_that_left_by_a_copy_and_a_rename_are_not_published() {
    assert_the_departed_are_not_published(&Rig::single(), |server| {
        let entries = contents(server, DLQ);
        server.xadd("copy", &format!("{LONG_AGO}-1"), &entries[0]);
        server.xadd("copy", &format!("{LONG_AGO}-999"), entries.last().unwrap());
        server.cmd("RENAME copy orders:dlq");
    });
}

#[test]
fn entries_that_left_by_a_trim_of_what_was_acked_are_not_published() {
    let rig = Rig::single();
    if rig.site.version() < (8, 2) {
        // An older server has no such trim, so there the state can't arise.
        rig.site.cmd("XADD s 1-0 n 1");
        assert!(rig.site.try_cmd("XTRIM s MAXLEN 0 ACKED").is_err());
        return;
    }
    assert_the_departed_are_not_published(&rig, |server| {
        server.cmds(&format!("XGROUP CREATE orders:dlq review $; XCLAIM orders:dlq review c 0 {LONG_AGO}-1 {LONG_AGO}-999 FORCE;
             XTRIM orders:dlq MAXLEN 0 ACKED"));
    });
}

#[test]
fn a_reserved_entry_that_another_client_consumes_is_not_also_redriven_unreported() {
    let rig = Rig::cluster();
    let (source, destination) = (rig.site.owner(DLQ), rig.site.owner("orders"));
    let consume = || {
        let mut consumed = numbers_in(source, DLQ);
        consumed.truncate(3);
        for number in &consumed {
            source.cmd(&format!("XDEL {DLQ} {LONG_AGO}-{}", number + 1));
        }
        consumed
    };
    let check = |mut consumed: Vec<usize>, output: Output| {
        let (redriven, before) = (numbers_in(destination, "orders"), consumed.len());
        consumed.retain(|number| !redriven.contains(number));
        let both = before - consumed.len();
        let warnings = output.json()["warnings"].to_string();
        let mut figures = warnings.split(|c: char| !c.is_ascii_digit());
        assert!(
            both == 0 || figures.any(|figure| figure == both.to_string()),
            "{both} were consumed and re-driven, and no warning counts them in {output}"
        );
        let everywhere = [consumed, redriven, numbers_in(source, DLQ)];
        assert_each_once(&everywhere.concat(), 0..COUNT, &output);
    };
    let line = "redrive orders:dlq --yes --json";
    rig.meddle_before_each_script(line, || stage(&rig.site), consume, check);
}

#[test]
fn another_message_under_the_original_id_is_not_made_pending() {
    let server = Server::start();
    server.cmds("XADD s 1-0 order other; XGROUP CREATE s g $; XADD s:dlq * order a original_stream s original_id 1-0 error boom");
    crate::support::assert_skipped(&server, "s:dlq", "--to-group g", "no longer in s");
}
