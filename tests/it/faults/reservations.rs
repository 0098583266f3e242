//! A reservation that a dead run left is reported, protected, and finished or given back.

use serde_json::Value;

use crate::support::{
    APART, Cluster, Container, DEAD_LETTERS, EVERY_KIND, FEW, Job, Kind, Rig, Run, Server, Site,
    wait_for,
};

fn reserved(site: &Cluster) -> bool {
    !site.helper_keys("reservation").is_empty()
}

/// A run of `job` that has reserved its first batch, and has published nothing.
fn reserving<'a>(rig: &'a Rig<Cluster>, job: &Job) -> Run<'a> {
    job.stage(&rig.site);
    let run = rig.hold_once(&job.line(), reserved);
    assert_eq!(job.delivered(&rig.site), 0);
    run
}

fn repair(job: &Job, flags: &str) -> String {
    format!(
        "repair reservations {} --stale-after-seconds 0 --json {flags}",
        job.source
    )
}

fn stranded(report: &Value) -> Option<Value> {
    let groups = report["groups"].as_array().unwrap().iter();
    let mut findings = groups
        .chain([report])
        .flat_map(|part| part["findings"].as_array().unwrap());
    findings
        .find(|finding| finding["kind"] == "stranded-reservation")
        .cloned()
}

fn contents(site: &Cluster, job: &Job) -> String {
    let server = site.owner(&job.source);
    match job.kind {
        Kind::Redrive(Container::List | Container::SortedSet) => {
            format!("{:?}", server.list(&job.source))
        }
        Kind::Redrive(Container::Stream) | Kind::Poison | Kind::Expiry => {
            format!("{:?}", server.stream(&job.source))
        }
    }
}

#[test]
fn audit_reports_a_reservation_once_it_is_stale_and_its_remedy_finishes_it() {
    let rig = Rig::cluster();
    // With so few, the whole list is in the reservation and its key is gone.
    for (kind, scope) in [
        (Kind::Redrive(Container::Stream), "--dlq orders.dlq"),
        (Kind::Redrive(Container::List), "--dlq orders.dlq"),
        (Kind::Redrive(Container::List), "--match orders*"),
        (Kind::Redrive(Container::List), "--match *.dlq"),
        (Kind::Poison, "orders"),
    ] {
        let job = Job::new(kind, APART, 3);
        reserving(&rig, &job).kill();
        let audit = |stale: &str| {
            stranded(
                &rig.site
                    .redlq(&format!("audit {scope} --stale-after {stale} --json"))
                    .run()
                    .json(),
            )
        };
        assert_eq!(audit("1h"), None, "{job}: a move under way is no finding");

        let finding = wait_for(&format!("a finding for {job} by {scope}"), || audit("1ms"));
        assert_eq!(finding["severity"], "WARNING");
        assert_eq!(finding["details"]["total"], 3);
        let remedy = finding["remedy"]["shell"]
            .as_str()
            .unwrap()
            .strip_prefix("redlq ")
            .unwrap();
        rig.run(&format!("{remedy} --yes")).exits(0);
        job.assert_done(&rig.site, "after the remedy");
        assert_eq!(audit("1ms"), None);
    }
}

#[test]
fn triage_reports_a_reservation_and_looking_changes_nothing() {
    let rig = Rig::cluster();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, APART, 3);
        reserving(&rig, &job).kill();
        let changes = |node: &Server| node.info("rdb_changes_since_last_save").unwrap();
        let writes = || rig.site.nodes.iter().map(changes).collect::<Vec<_>>();
        let before = writes();

        rig.run("triage orders.dlq")
            .exits(0)
            .says("repair reservations");
        let report = rig.run("triage orders.dlq --json").exits(0).json();
        assert!(
            report["warnings"].to_string().contains("reserv"),
            "{report}"
        );
        assert_eq!(
            job.reported(&rig.run(&repair(&job, "--dry-run")).exits(0)),
            3
        );
        assert_eq!(
            rig.run("redrive orders.dlq --dry-run --json")
                .exits(0)
                .json()["resumed"],
            3
        );
        rig.run(&repair(&job, "--abort --dry-run")).exits(0);
        rig.run(&repair(&job, "")).exits(3).says("--yes");
        assert_eq!(writes(), before, "{job}");
    }
}

#[test]
fn a_dry_run_counts_reserved_entries_once_as_the_real_run_does() {
    let rig = Rig::cluster();
    let policy = "[dead_letters.'orders.dlq']\nmax_len = 10\n";
    std::fs::write(rig.site.nodes[0].folder().join("retention.toml"), policy).unwrap();
    let lines = [
        "redrive orders.dlq",
        "redrive orders.dlq --max 7",
        "purge orders.dlq --all --no-archive",
        "enforce --config retention.toml",
    ];
    for (kind, line) in DEAD_LETTERS
        .into_iter()
        .flat_map(|kind| lines.map(|line| (kind, line)))
    {
        let job = Job::new(kind, APART, FEW);
        reserving(&rig, &job).kill();
        let [predicted, done] = ["--dry-run", "--yes"].map(|consent| {
            let report = rig.run(&format!("{line} {consent} --json")).exits(0).json();
            ["resumed", "moved", "removed", "remaining"].map(|key| report[key].as_u64())
        });
        assert!(done[0] > Some(0), "{job}: {line} found no reservation");
        assert_eq!(predicted, done, "{job}: {line}");
    }
}

#[test]
fn a_dry_run_says_what_it_assumes_of_a_reservation_and_knows_what_was_trimmed() {
    let rig = Rig::cluster();
    let job = Job::new(Kind::Redrive(Container::Stream), APART, FEW);
    reserving(&rig, &job).kill();
    rig.site
        .owner(&job.source)
        .cmd("XTRIM orders.dlq MAXLEN 20");
    rig.run(&repair(&job, "--abort --dry-run"))
        .exits(0)
        .says("already published");
    let plan = rig
        .run("redrive orders.dlq --max 3 --dry-run --json")
        .exits(0)
        .says("may be off");
    assert_eq!(plan.json()["remaining"], 17);
}

#[test]
fn abort_gives_the_entries_back_and_the_run_that_held_them_cannot_publish_them() {
    let rig = Rig::cluster();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, APART, FEW);
        job.stage(&rig.site);
        let before = contents(&rig.site, &job);
        let mut late = rig.hold_once(&job.line(), reserved);
        late.advance();

        rig.run(&repair(&job, "--abort --yes")).exits(0);
        assert!(
            contents(&rig.site, &job) == before,
            "{job} has other bytes or another order"
        );
        assert!(!reserved(&rig.site));
        late.execute();
        late.kill();
        assert_eq!(job.delivered(&rig.site), 0);

        rig.run(&job.line()).exits(0);
        job.assert_done(&rig.site, "after an abort");
    }
}

#[test]
fn abort_does_not_give_back_what_was_already_published() {
    let rig = Rig::cluster();
    for kind in EVERY_KIND {
        let job = Job::new(kind, APART, 3);
        job.stage(&rig.site);
        rig.hold_once(&job.line(), |site| job.delivered(site) > 0)
            .kill();
        assert!(reserved(&rig.site));
        rig.run(&repair(&job, "--abort --yes")).exits(0);
        job.assert_done(&rig.site, "after a late abort");
    }
}

#[test]
fn an_aborted_quarantine_leaves_its_entries_pending() {
    let rig = Rig::cluster();
    let job = Job::new(Kind::Poison, APART, 3);
    reserving(&rig, &job).kill();
    rig.run(&repair(&job, "--abort --yes")).exits(0);
    let pending = rig.site.owner("orders").pending("orders", "workers");
    let held: Vec<_> = pending
        .iter()
        .map(|entry| (entry.consumer.as_str(), entry.deliveries))
        .collect();
    assert_eq!(held, [("worker", 9); 3]);
    assert_eq!(job.delivered(&rig.site), 0);
}

#[test]
fn purge_does_not_take_reserved_entries() {
    let rig = Rig::cluster();
    let purge = "purge orders.dlq --all --no-archive --yes --json";
    for (kind, purge_starts_first) in DEAD_LETTERS
        .into_iter()
        .flat_map(|kind| [(kind, false), (kind, true)])
    {
        let job = Job::new(kind, APART, 3);
        job.stage(&rig.site);
        let early = purge_starts_first.then(|| rig.start(purge));
        rig.hold_once(&job.line(), reserved).kill();
        let output = early.unwrap_or_else(|| rig.start(purge)).finish();
        assert_eq!(job.reported(&output), 0, "{output}");

        rig.run(&repair(&job, "--yes")).exits(0);
        job.assert_done(&rig.site, "after a purge");
    }
}

#[test]
fn a_run_with_another_destination_first_finishes_the_reservation_where_it_was_going() {
    let rig = Rig::cluster();
    for kind in DEAD_LETTERS {
        for elsewhere in ["elsewhere", "{orders.dlq}:elsewhere"] {
            let job = Job::new(kind, APART, 3);
            job.stage(&rig.site);
            rig.hold_once(&job.line(), |site| job.delivered(site) > 0)
                .kill();
            job.add(&rig.site, 1);
            rig.run(&format!("{} --to {elsewhere} --create", job.line()))
                .exits(0);
            job.assert_done(&rig.site, elsewhere);
            assert_eq!(rig.site.depth_of(elsewhere), 3, "{job}");
        }
    }
}

#[test]
fn a_destination_that_turns_the_wrong_type_gives_its_entries_back() {
    let rig = Rig::cluster();
    for (kind, by_a_later_run) in DEAD_LETTERS
        .into_iter()
        .flat_map(|kind| [(kind, false), (kind, true)])
    {
        let job = Job::new(kind, APART, FEW);
        job.stage(&rig.site);
        let before = contents(&rig.site, &job);
        let run = rig.hold_once(&job.line(), reserved);
        rig.site.owner("orders").cmd("SET orders taken");
        let output = if by_a_later_run {
            run.kill();
            rig.run(&job.line())
        } else {
            run.finish()
        };
        assert_eq!(job.reported(&output.exits(3).says("string")), 0);
        assert!(
            contents(&rig.site, &job) == before,
            "{job} has other bytes or another order"
        );
        assert!(!reserved(&rig.site));
        assert_eq!(
            rig.site.owner("orders").query::<String>("GET orders"),
            "taken"
        );
    }
}

#[test]
fn a_destination_stream_that_is_deleted_in_mid_move_is_not_made_anew() {
    let rig = Rig::cluster();
    let job = Job::new(Kind::Redrive(Container::Stream), APART, FEW);
    let run = reserving(&rig, &job);
    rig.site.owner("orders").cmd("DEL orders");
    let output = run.finish();
    assert!([1, 3].contains(&output.code), "{output}");
    assert_eq!(
        (
            job.delivered(&rig.site),
            job.left(&rig.site),
            reserved(&rig.site)
        ),
        (0, FEW, false)
    );
}

#[test]
fn a_shard_that_runs_out_of_memory_at_any_step_loses_nothing() {
    let rig = Rig::cluster();
    let limit = |key: &str, bytes: u8| {
        rig.site
            .owner(key)
            .cmd(&format!("CONFIG SET maxmemory {bytes}"))
    };
    for (kind, full) in DEAD_LETTERS
        .into_iter()
        .flat_map(|kind| [(kind, "orders"), (kind, "orders.dlq")])
    {
        let job = Job::new(kind, APART, FEW);
        rig.at_every_step(&job, &job.line(), |run, step| {
            limit(full, 1);
            let output = run.finish();
            limit(full, 0);
            if output.code != 0 {
                output.exits(3).says("memory");
                rig.run(&job.line()).exits(0);
            }
            job.assert_done(&rig.site, &format!("{full} full at {step}"));
        });
    }
}

#[test]
fn a_fresh_run_settles_a_reservation_on_a_server_that_hides_its_slots() {
    let rig = Rig::disguised();
    let depths =
        || ["", ":notify"].map(|suffix| rig.site.depth(&format!("queues:orders.dlq{suffix}")));
    let job = Job::new(Kind::Redrive(Container::List), "queues:orders", 3);
    for flag in ["--abort", ""] {
        job.stage(&rig.site);
        rig.site.rpush_all("queues:orders.dlq:notify", ["1"; 3]);
        rig.run("purge queues:orders.dlq --all --archive saved.jsonl --yes")
            .exits(0);
        assert_eq!(depths(), [0, 0]);
        rig.run("restore saved.jsonl --yes").exits(0);
        assert_eq!(depths(), [3, 3]);
        std::fs::remove_file(rig.site.folder().join("saved.jsonl")).unwrap();

        rig.hold_once(&job.line(), |site| {
            !site.helper_keys("reservation").is_empty()
        })
        .kill();
        rig.run(&repair(&job, &format!("{flag} --yes"))).exits(0);
        assert_eq!(job.left(&rig.site), if flag.is_empty() { 0 } else { 3 });
        rig.run(&job.line()).exits(0);
        job.assert_done(&rig.site, flag);
    }
}

#[test]
fn entries_that_are_given_back_do_not_count_as_re_driven() {
    let rig = Rig::cluster();
    let job = Job::new(Kind::Redrive(Container::Stream), APART, 3);
    let once = format!("{} --max-redrives 1", job.line());
    job.stage(&rig.site);
    rig.hold_once(&once, reserved).kill();
    rig.run(&repair(&job, "--abort --yes")).exits(0);
    rig.run(&once).exits(0);
    job.assert_done(&rig.site, "after an abort");

    job.add(&rig.site, 1);
    assert_eq!(rig.run(&once).exits(1).json()["skipped"], 3);
}
