//! One suite of every command, on every topology.

use serde_json::Value;

use crate::support::{
    Authority, Cluster, EVERY_KIND, Eggai, FEW, Job, Kind, LONG_AGO, Proxy, Server, Site,
    disguised, sentinel_of, through,
};

/// `flags` alone must find the server: the environment names none.
fn suite(site: &dyn Site, flags: &str) {
    let home = &site.nodes()[0];
    let nowhere = format!("unix://{}/no-server", home.folder().display());
    let redlq = |line: &str| {
        home.redlq(&format!("{line} {flags}"))
            .env("REDLQ_URL", &nowhere)
            .run()
    };

    let jobs = EVERY_KIND.map(|kind| Job::new(kind, &format!("shop.{kind}"), FEW));
    jobs.iter().for_each(|job| job.stage_beside_others(site));
    site.owner("shop.Poison")
        .cmd(&format!("XDEL shop.Poison {LONG_AGO}-0"));
    let status = redlq("status --match shop.* --json").exits(0).json();
    assert_eq!(status["queues"].as_array().unwrap().len(), 5, "{status}");

    let audit = redlq("audit --match shop.* --json").exits(2).json();
    assert_eq!(findings(&audit, "dead-letters").len(), 2, "{audit}");
    assert_eq!(
        findings(&audit, "poison-candidate")[0]["details"]["total"],
        FEW - 1
    );
    let remedy = findings(&audit, "orphaned-pel-entry")[0]["remedy"]["shell"]
        .as_str()
        .unwrap();
    home.shell(&format!("{remedy} --yes"))
        .env("REDLQ_URL", &nowhere)
        .run()
        .exits(0);
    assert_eq!(jobs[2].left(site), FEW - 1);

    for job in &jobs {
        if job.kind == Kind::Poison {
            assert_eq!(job.reported(&redlq(&job.line()).exits(0)), FEW - 1);
            assert_eq!((job.left(site), job.delivered(site)), (0, FEW - 1));
            continue;
        }
        if job.kind != Kind::Expiry {
            let (dlq, archive) = (&job.source, format!("{:?}.jsonl", job.kind));
            assert_eq!(
                redlq(&format!("triage {dlq} --json")).exits(0).json()["total"],
                FEW
            );
            redlq(&format!("purge {dlq} --all --archive {archive} --yes")).exits(0);
            assert_eq!(job.left(site), 0);
            redlq(&format!("restore {archive} --yes")).exits(0);
            assert_eq!(
                job.reported(&redlq(&format!("redrive {dlq} --dry-run --json")).exits(0)),
                FEW
            );
        }
        assert_eq!(job.reported(&redlq(&job.line()).exits(0)), FEW);
        job.assert_done(site, "undisturbed");
    }

    site.owner(Eggai::RETRY)
        .create_group(Eggai::RETRY, Eggai::RETRY_GROUP);
    site.owner(Eggai::DLQ)
        .xadd(Eggai::DLQ, "*", &Eggai::new(7).dead());
    redlq(&format!("redrive {} --max 1", Eggai::DLQ)).exits(0);
    assert_eq!(
        site.owner(Eggai::RETRY).stream_fields(Eggai::RETRY),
        [Eggai::new(7).redriven()]
    );
}

fn findings<'a>(report: &'a Value, kind: &str) -> Vec<&'a Value> {
    let parts = report["groups"].as_array().unwrap().iter().chain([report]);
    let all = parts.flat_map(|part| part["findings"].as_array().unwrap());
    all.filter(|finding| finding["kind"] == kind).collect()
}

fn at(server: &Server) -> String {
    format!("--host 127.0.0.1 --port {}", server.port())
}

#[test]
fn every_command_works_on_a_single_server_which_needs_no_helper_keys() {
    let server = Server::start();
    suite(&server, &at(&server));
    assert!(
        ["reservation", "sequence", "fence"]
            .iter()
            .all(|role| server.helper_keys(role).is_empty())
    );
}

#[test]
fn every_command_works_over_mutual_tls() {
    let authority = Authority::new("authority");
    let server = Server::with(&authority.server_args("127.0.0.1"));
    suite(
        &server,
        &format!("{} {}", at(&server), authority.client_flags()),
    );
}

#[test]
fn every_command_works_through_sentinel() {
    let primary = Server::start();
    suite(&primary, &through(&sentinel_of(&primary, "")));
}

#[test]
fn every_command_works_through_sentinel_over_mutual_tls() {
    let authority = Authority::new("authority");
    let tls = authority.server_args("127.0.0.1");
    let primary = Server::with(&tls);
    let sentinel = sentinel_of(&primary, &tls);
    suite(
        &primary,
        &format!("{} {}", through(&sentinel), authority.client_flags()),
    );
}

#[test]
fn every_command_works_on_three_shards() {
    let cluster = Cluster::start(3);
    suite(&cluster, &at(&cluster.nodes[1]));
    assert!(
        cluster.nodes.iter().all(|node| !node.keys().is_empty()),
        "a shard took no part"
    );
}

#[test]
fn every_command_works_on_a_cluster_over_mutual_tls() {
    let authority = Authority::new("authority");
    let cluster = Cluster::with(2, &authority.server_args("127.0.0.1"));
    suite(
        &cluster,
        &format!("{} {}", at(&cluster.nodes[0]), authority.client_flags()),
    );
}

#[test]
fn every_command_works_on_a_server_that_hides_its_slots_and_answers_crossslot() {
    let proxy = Proxy::default();
    let (server, port) = disguised(&proxy);
    suite(&server, &format!("--url redis://127.0.0.1:{port}"));
    assert!(!server.helper_keys("fence").is_empty());
}
