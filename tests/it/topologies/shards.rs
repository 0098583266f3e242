//! A cluster is found from any node, covered whole, and left with few and well-named helper keys.

use crate::support::{
    APART, Babel, Cluster, Container, DEAD_LETTERS, FEW, Job, Kind, Output, Site, fields,
};

/// Thirty streams, some on every shard.
fn spread(cluster: &Cluster) {
    for key in (0..30).map(|number| format!("shop.{number}")) {
        cluster.owner(&key).create_group(&key, "workers");
    }
}

fn audited(output: &Output) -> usize {
    output.json()["groups"].as_array().unwrap().len()
}

#[test]
fn match_covers_every_shard_once_from_any_primary_or_replica() {
    let cluster = Cluster::replicated(3);
    spread(&cluster);
    for node in &cluster.nodes {
        assert_eq!(
            audited(&node.redlq("audit --match shop.* --json").run().exits(0)),
            30
        );
    }
    let job = Job::new(Kind::Redrive(Container::Stream), APART, FEW);
    job.stage_beside_others(&cluster);
    cluster.nodes[5].redlq(&job.line()).run().exits(0);
    job.assert_done(&cluster, "from a replica's address");
}

#[test]
fn a_shard_that_cannot_be_scanned_is_an_error_and_never_a_clean_audit() {
    let mut cluster = Cluster::with(3, "--cluster-require-full-coverage no");
    spread(&cluster);
    let names: Vec<_> = (0..30).map(|number| format!("shop.{number}")).collect();
    let by_name = format!("audit {} --json --timeout 1s", names.join(" "));

    // `+@read` lacks CLUSTER and INFO, so this user learns of other shards only by redirection.
    let urls: Vec<_> = cluster
        .nodes
        .iter()
        .map(|node| node.user("reader", "~* +@read"))
        .collect();
    let as_reader = |line: &str| cluster.redlq(line).env("REDLQ_URL", &urls[0]).run();
    assert_eq!(audited(&as_reader(&by_name).exits(0)), 30);
    let scanned = as_reader("audit --match shop.* --json");
    assert!(audited(&scanned) == 30 || scanned.code == 3, "{scanned}");

    let (lost, address) = (cluster.nodes[2].keys().len(), cluster.nodes[2].address());
    cluster.nodes[2].kill();
    cluster
        .redlq("audit --match shop.* --timeout 1s")
        .run()
        .exits(3)
        .says(&address);
    assert_eq!(
        audited(&cluster.redlq(&by_name).run().exits(3).says(&address)),
        30 - lost
    );
}

#[test]
fn a_one_node_cluster_takes_the_cross_slot_protocol_and_has_only_database_0() {
    let cluster = Cluster::start(1);
    let node = &cluster.nodes[0];
    node.cmds("XGROUP CREATE orders g 0 MKSTREAM; XADD orders:dlq * order 7");
    cluster.redlq("redrive orders:dlq --yes").run().exits(0);
    assert_eq!(node.stream_fields("orders"), [fields(&[("order", "7")])]);
    assert_eq!(
        (node.depth("orders:dlq"), cluster.helper_keys("fence").len()),
        (0, 1)
    );

    cluster
        .redlq("triage orders:dlq --db 3")
        .run()
        .exits(3)
        .says("database 3");
}

#[test]
fn helper_keys_share_their_neighbours_slot_and_acl_pattern_whatever_its_braces() {
    let cluster = Cluster::start(2);
    let urls: Vec<_> = cluster
        .nodes
        .iter()
        .map(|node| node.user("app", "~q* +@all -@admin"))
        .collect();
    for (queue, kind) in ["q", "q{", "q}", "q{}", "q{}{a}", "q}a{", "q a"]
        .iter()
        .zip(DEAD_LETTERS.iter().cycle())
    {
        let job = Job::new(*kind, queue, 3);
        job.stage(&cluster);
        cluster
            .redlq(&job.line())
            .env("REDLQ_URL", &urls[0])
            .run()
            .exits(0);
        job.assert_done(&cluster, "as a user bound to a prefix");
        for (role, neighbour) in [("sequence", &job.source), ("fence", &job.destination)] {
            let [key] = &cluster.helper_keys(role)[..] else {
                panic!("{:?}", cluster.all_keys())
            };
            assert!(key.starts_with(neighbour), "{key}");
            assert_eq!(cluster.slot(key), cluster.slot(neighbour), "{key}");
        }
    }
}

#[test]
fn one_dlq_feeds_destinations_on_every_shard_and_what_stays_keeps_its_order() {
    let cluster = Cluster::start(3);
    let queue = |number: usize| ["a", "b", "c", "{failed}:d", "missing"][number % 5];
    let letter = |number| Babel {
        queue: queue(number).into(),
        ..Babel::new(number)
    };
    (0..4).for_each(|number| {
        cluster
            .owner(queue(number))
            .rpush_all(queue(number), ["first"])
    });
    cluster
        .owner("failed")
        .rpush_all("failed", (0..100).map(|number| letter(number).dead()));

    assert_eq!(
        cluster
            .redlq("redrive failed --yes --json")
            .run()
            .exits(1)
            .json()["moved"],
        80
    );
    for first in 0..4 {
        let expected: Vec<_> = (first..100)
            .step_by(5)
            .map(|number| letter(number).redriven())
            .collect();
        assert!(
            cluster.owner(queue(first)).list(queue(first))[1..] == expected,
            "{}",
            queue(first)
        );
    }
    let stayed: Vec<_> = (4..100)
        .step_by(5)
        .map(|number| letter(number).dead())
        .collect();
    assert!(cluster.owner("failed").list("failed") == stayed);
}

#[test]
fn redrive_flags_that_touch_further_keys_work_across_slots() {
    let cluster = Cluster::start(3);
    let redrive = |line: &str, code| {
        cluster
            .redlq(&format!("redrive {line} --yes --json"))
            .run()
            .exits(code)
            .json()
    };
    let on = |key: &str, lines: &str| cluster.owner(key).cmds(lines);

    let job = Job::new(Kind::Redrive(Container::List), APART, 10);
    job.stage(&cluster);
    assert_eq!(
        redrive("orders.dlq --dedupe --max-redrives 1", 0)["deduplicated"],
        8
    );
    job.add(&cluster, 1);
    assert_eq!(redrive("orders.dlq --max-redrives 1", 1)["skipped"], 10);
    assert_eq!(job.delivered(&cluster), 2);

    on(
        "s",
        "XADD s 1-0 n 1; XGROUP CREATE s one $; XGROUP CREATE s two $",
    );
    on(
        "s:dlq",
        "XADD s:dlq * n 1 original_id 1-0 original_stream s",
    );
    redrive("s:dlq --to-group one", 0);
    let pending = ["one", "two"].map(|group| cluster.owner("s").pending("s", group).len());
    assert_eq!(
        (pending, cluster.depth_of("s"), cluster.depth_of("s:dlq")),
        ([1, 0], 1, 0)
    );

    for queue in ["{mail}", "mail"] {
        let [ready, dlq] = ["", ".dlq"].map(|suffix| format!("queues:{queue}{suffix}"));
        let [woken, waiting] = [&ready, &dlq].map(|list| format!("{list}:notify"));
        let letter = |number| {
            Babel {
                queue: queue.into(),
                ..Babel::new(number)
            }
            .dead()
        };
        cluster.owner(&dlq).rpush_all(&dlq, (0..5).map(letter));
        cluster.owner(&waiting).rpush_all(&waiting, ["1"; 5]);
        redrive(&format!("{dlq} --max 3"), 0);
        assert_eq!(
            [&ready, &woken, &dlq, &waiting].map(|key| cluster.depth_of(key)),
            [3, 3, 2, 2],
            "{queue}"
        );
    }
}

#[test]
fn a_user_who_lacks_any_one_write_command_loses_and_doubles_nothing() {
    let cluster = Cluster::start(1);
    let denials = [
        "xadd", "xdel", "xack", "rpush", "lset", "lrem", "ltrim", "hset", "set", "del", "incr",
    ];
    for kind in [
        Kind::Redrive(Container::Stream),
        Kind::Redrive(Container::List),
        Kind::Poison,
    ] {
        for denied in denials {
            let job = Job::new(kind, APART, 3);
            job.stage(&cluster);
            let url = cluster.nodes[0].user("app", &format!("~* +@all -{denied}"));
            let output = cluster.redlq(&job.line()).env("REDLQ_URL", &url).run();
            if output.code != 0 {
                output.exits(3).says("permission");
                cluster.redlq(&job.line()).run().exits(0);
            }
            job.assert_done(&cluster, &format!("without {denied}"));
        }
    }
}
