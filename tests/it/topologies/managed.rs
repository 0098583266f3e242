//! The habits of managed services: passing refusals, limits on a request, and their own spelling of errors.

use serde_json::json;

use crate::support::{
    Container, DLQ, MASTER, PROBE, Proxy, QUEUE, Server, assert_has, connects, disguised, failed,
    fails, moves, redlq, sentinel_of, stocked, timeouts, wait_until,
};

#[test]
fn a_server_that_lacks_replicas_for_a_moment_is_waited_out() {
    for container in Container::ALL {
        let server = container.stage(timeouts(3));
        server.cmd("CONFIG SET min-replicas-to-write 1");
        let mut run = server
            .redlq(&format!("redrive {DLQ} --create --yes --timeout 1m"))
            .spawn();
        wait_until("a refusal", || {
            server.info("errorstat_NOREPLICAS").is_some() || !run.is_running()
        });
        server.cmd("CONFIG SET min-replicas-to-write 0");
        run.wait().exits(0);
        assert_eq!([server.depth(DLQ), server.depth(QUEUE)], [0, 3]);
    }
}

#[test]
fn a_server_that_is_busy_for_a_moment_is_waited_out() {
    let server = Server::with("--lua-time-limit 10");
    server.cmds("SELECT 1; RPUSH q:dlq {}");
    let other = server.another();
    let script = std::thread::spawn(move || other.try_cmd("EVAL 'while true do end' 0"));
    wait_until("the script to run", || server.try_cmd("PING").is_err());
    let mut run = server
        .redlq("redrive q:dlq --create -n 1 --yes --timeout 1m -v")
        .spawn();
    // A busy Redis refuses the connection's SELECT. Valkey allows that, and refuses what follows.
    wait_until("a second try", || {
        let tries = |step| run.stderr().matches(step).count();
        tries("connecting to") > 2 || tries("XINFO on q:dlq") > 5 || !run.is_running()
    });
    server.cmd("SCRIPT KILL");
    script.join().unwrap().unwrap_err();
    run.wait().exits(0).prints("Moved 1 entry");
}

#[test]
fn one_entry_over_the_limit_on_a_request_is_skipped_and_the_rest_move() {
    for container in Container::ALL {
        let mut large = failed(9, "timeout");
        large["payload"]["blob"] = "x".repeat(3 << 20).into();
        let server = container.stage(timeouts(2).chain([large]).chain(timeouts(3)));
        server.cmd("CONFIG SET proto-max-bulk-len 1mb");
        let report = moves(&server, &format!("redrive {DLQ} --create"), 5, 1)
            .says("larger than this server takes");
        assert_has(&report.json(), json!({"remaining": 1}));
        assert_eq!(
            report.json()["skips"][0]["ids"].as_array().unwrap().len(),
            1
        );
    }
}

#[test]
fn crossslot_is_followed_behind_an_err() {
    let proxy = Proxy::default();
    let (server, port) = disguised(&proxy);
    proxy.rewrite("CROSSSLOT Keys in", "ERR CROSSSLOT key");
    Container::List.add(&server, DLQ, timeouts(3));
    moves(
        &server,
        &format!("redrive {DLQ} --create --url redis://127.0.0.1:{port}"),
        3,
        0,
    );
}

#[test]
fn a_sentinel_is_asked_as_its_own_user() {
    let primary = stocked("");
    let sentinel = sentinel_of(&primary, "");
    sentinel.cmd("ACL SETUSER watcher on >secret +@all");
    let line = format!(
        "{PROBE} --sentinel {} --master {MASTER} --sentinel-user watcher",
        sentinel.address()
    );
    connects(redlq(&format!("{line} --sentinel-password secret")));
    fails(
        redlq(&format!("{line} --sentinel-password wrong")),
        "--sentinel-user",
    );
}

#[test]
fn an_at_sign_in_a_sockets_path_and_brackets_around_a_host_are_not_rewritten() {
    let server = stocked("");
    let folder = server.folder().join("sock@");
    std::fs::create_dir(&folder).unwrap();
    std::os::unix::fs::symlink(server.socket(), folder.join("r.sock")).unwrap();
    connects(redlq(&format!(
        "{PROBE} --url unix://{}/r.sock",
        folder.display()
    )));
    // Not every machine has IPv6, so it is the address that is tried which shows the reading.
    let tried = redlq(&format!("{PROBE} --host [::1] -p {}", server.port())).run();
    assert!(
        tried.code == 0 || tried.mentions(&format!("connect to [::1]:{}", server.port())),
        "{tried}"
    );
}
