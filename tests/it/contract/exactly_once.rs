//! Kills, rivals and refusals neither lose nor double a message.

use serde_json::json;

use crate::support::{Container, Eggai, Running, Server, Signal, assert_has, redrive, wait_until};

fn start(server: &Server, container: Container) -> Running {
    server
        .redlq("redrive --yes --json --max-backlog none")
        .arg(container.dlq())
        .spawn()
}

/// Starts `at_once` redrives and kills them a random moment after the first has moved something,
/// over and over, until `kills` runs have died with work left. Then lets one finish.
pub fn survives_kills(container: Container, kills: usize, at_once: usize, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let server = container.stage_letters(0);
    let (mut added, mut killed) = (0, 0);
    while killed < kills {
        let fresh = 3000 - server.depth(container.dlq());
        container.append(
            &server,
            container.dlq(),
            container.dead(added..added + fresh),
        );
        added += fresh;
        let runs: Vec<_> = (0..at_once).map(|_| start(&server, container)).collect();
        wait_until("a move", || server.depth(container.dlq()) < 3000);
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..20_000)));
        let died = runs
            .into_iter()
            .map(|run| run.stop(Signal::KILL))
            .filter(|run| run.code == -9)
            .count();
        killed += if server.depth(container.dlq()) > 0 {
            died
        } else {
            0
        };
        assert!(
            added < 10_000 * kills,
            "the runs end before they can be killed"
        );
    }
    start(&server, container).wait().exits(0);

    let (mut arrived, mut expected) = (
        container.read(&server, container.destination()),
        container.redriven(0..added),
    );
    if at_once > 1 {
        arrived.sort();
        expected.sort();
    }
    assert_eq!((arrived.len(), server.depth(container.dlq())), (added, 0));
    assert!(arrived == expected, "as many arrived, but not the same");
}

#[test]
fn a_redrive_killed_at_random_and_run_again_delivers_each_message_once_and_in_order() {
    for container in Container::OF_DLQS {
        survives_kills(container, 8, 1, 1);
    }
}

#[test]
fn two_redrives_at_once_share_the_work() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(5000);
        // Both runs read the same first batch, and their writes are then let go together.
        server.cmd("CLIENT PAUSE 100000 WRITE");
        let runs = [(); 2].map(|()| {
            server
                .redlq("redrive --yes --json --max-backlog none --timeout 2m")
                .arg(container.dlq())
                .spawn()
        });
        wait_until("both to write", || {
            server.info("blocked_clients").unwrap() == "2"
        });
        server.cmd("CLIENT UNPAUSE");
        let moved = runs.map(|run| run.wait().exits(0).json()["moved"].as_u64().unwrap());
        assert_eq!(moved[0] + moved[1], 5000);
        container.assert_letters(&server, vec![], container.redriven(0..5000));
    }
}

/// Asserts that a redrive exits 3 for a cause that holds `word`, and changes nothing.
#[track_caller]
fn assert_refused(server: &Server, container: Container, flags: &str, word: &str) {
    let before = server.dump();
    assert_has(
        &redrive(server, container.dlq(), flags)
            .exits(3)
            .says(word)
            .json(),
        json!({"moved": 0}),
    );
    assert!(server.dump() == before, "{flags} wrote something");
}

#[test]
fn a_destination_of_the_wrong_type_leaves_the_dlq_as_it_was() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(3);
        server.cmds(&format!(
            "SET {} text; HSET table a b",
            container.destination()
        ));
        assert_refused(&server, container, "", "string");
        assert_refused(&server, container, "--dry-run", "string");
        assert_refused(&server, container, "--to table --create", "hash");
    }
}

#[test]
fn a_denied_command_leaves_the_dlq_as_it_was() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(3);
        if container == Container::Stream {
            server.create_group(Eggai::DLQ, "sink");
            server.read_group(Eggai::DLQ, "sink", "c", 3);
        }
        let mut rules: Vec<_> = container
            .denials()
            .iter()
            .map(|denied| format!("~* +@all {denied}"))
            .collect();
        rules.extend(["~* +@read", "~* +@all -@scripting", "~*.dlq +@all"].map(String::from));
        for rules in rules {
            println!("{rules}");
            let url = server.user("limited", &rules);
            assert_refused(
                &server,
                container,
                &format!("--take-unread --url {url}"),
                "ACL",
            );
        }
    }
}

#[test]
fn a_full_server_leaves_the_dlq_as_it_was() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(3);
        server.cmd("CONFIG SET maxmemory 1");
        assert_refused(&server, container, "", "memory");
        server.redlq("triage").arg(container.dlq()).run().exits(0);
        server.cmd("CONFIG SET maxmemory 0");
        redrive(&server, container.dlq(), "").exits(0);
    }
}
