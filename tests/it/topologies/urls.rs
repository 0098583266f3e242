//! redis-cli's short flags, and the URLs that applications have.

use crate::support::{Babel, Redlq, Server, redlq};

const TRIAGE: &str = "triage orders.dlq --json";

/// A server whose database 3 holds three dead letters.
fn staged() -> Server {
    let server = Server::start();
    server.cmd("SELECT 3");
    Babel::stage(&server, 3);
    server
}

#[track_caller]
fn assert_reaches(command: Redlq) {
    assert_eq!(
        command.run().exits(0).never_says("secret").json()["total"],
        3
    );
}

fn by_url(url: &str) -> Redlq {
    redlq(TRIAGE).args(["-u", url])
}

#[test]
fn the_short_flags_of_redis_cli_work_and_h_alone_is_help() {
    let server = staged();
    server.cmd("CONFIG SET requirepass secret");
    let flags = format!("-h 127.0.0.1 -p {} -n 3 -a secret", server.port());
    assert_reaches(redlq(&format!("{TRIAGE} {flags}")));
    assert_reaches(redlq(&format!("{flags} {TRIAGE}")));
    assert_reaches(redlq(&format!("{TRIAGE} -n 3 -a secret -s")).arg(server.socket()));
    redlq(&format!("audit missing {flags}")).run().exits(3);
    let attached = format!("-h127.0.0.1 -p{} -n 3 -a secret", server.port());
    assert_reaches(redlq(&format!("{TRIAGE} {attached}")));
    // This is what is left of `-h $HOST -p 1` when the variable is unset.
    redlq("audit orders -h -p 1")
        .run()
        .exits(3)
        .complains("--host");
    for line in [
        "-h",
        "-h audit",
        "audit -h",
        "audit orders -h --json",
        "repair -h poison",
    ] {
        redlq(line).run().exits(0).prints("Usage");
    }
}

#[test]
fn a_lone_name_is_a_password_unless_it_proves_to_be_a_user_and_is_never_printed() {
    let server = staged();
    let address = server.address();
    server.cmds("ACL SETUSER ann on >ann-secret ~* +@all; ACL SETUSER open on nopass ~* +@all; CONFIG SET requirepass secret");
    assert_reaches(by_url(&format!("redis://secret@{address}/3")));
    assert_reaches(by_url(&format!("redis://ann-secret@{address}/3")).args(["--user", "ann"]));
    assert_reaches(by_url(&format!("redis://ann@{address}/3")).env("REDLQ_PASSWORD", "ann-secret"));
    assert_reaches(by_url(&format!("redis://open@{address}/3")));
    assert_reaches(
        by_url(&format!("redis://{address}/3"))
            .env("REDLQ_URL", format!("redis://secret@{address}")),
    );

    let wrong = format!("redis://wrong-secret@{address}");
    for command in [
        by_url(&wrong),
        by_url(&format!("redis://secret:@{address}")),
        by_url(&wrong).env("REDISCLI_AUTH", "other"),
        redlq("triage").args(["a", "--host", &wrong]),
    ] {
        command.run().exits(3).never_says("secret");
    }
}

#[test]
fn options_that_choose_the_database_or_the_user_are_honoured() {
    let server = staged();
    let (address, socket) = (server.address(), server.socket().display().to_string());
    server.cmd("ACL SETUSER ann on >ann-secret ~* +@all");
    assert_reaches(by_url(&format!(
        "redis://{address}?database=3&socket_timeout=5"
    )));
    assert_reaches(by_url(&format!(
        "redis://{address}/3?db=3&username=ann&password=ann-secret"
    )));
    assert_reaches(redlq(TRIAGE).without_env("REDLQ_URL").env(
        "BROKER_URL",
        format!("redis+socket://{socket}?virtual_host=3"),
    ));

    let odd = server.folder().join("sock@");
    std::fs::create_dir(&odd).unwrap();
    std::os::unix::fs::symlink(&socket, odd.join("r.sock")).unwrap();
    assert_reaches(by_url(&format!("unix://{}/r.sock?db=3", odd.display())));
}

#[test]
fn a_url_that_cannot_be_honoured_is_refused_and_no_other_server_is_used() {
    let server = staged();
    let address = server.address();
    for (url, cause) in [
        (
            format!("redis://{address}/0?db=3"),
            "disagree about the database",
        ),
        (
            format!("rediss://{address}?ssl=false"),
            "disagree about TLS",
        ),
        (
            format!("redis://{address}?ssl_cert_reqs=required"),
            "does not ask for TLS",
        ),
        (format!("redis://{address}?port=1"), "option port"),
        (format!("redis://:secret@{address}?tls"), "option tls"),
        (
            format!("redis://:secret@{address}?useSsl=true"),
            "option useSsl",
        ),
        (
            format!("redis://:secret@{address}?sslmode=require"),
            "option sslmode",
        ),
        (format!("redis://{address}?dbnum=3"), "option dbnum"),
        (
            format!("redis://{address}?sentinelMasterId=m"),
            "option sentinelMasterId",
        ),
        (format!("sentinel://:secret@{address}"), "--master"),
    ] {
        let command = redlq(TRIAGE)
            .without_env("REDLQ_URL")
            .env("BROKER_URL", url)
            .env("REDIS_URL", server.url());
        command.run().exits(3).says(cause).never_says("secret");
    }
}

#[test]
fn a_password_is_not_sent_in_clear_text_when_the_url_asks_for_tls() {
    let server = staged();
    let url = format!("redis://:secret@{}?tls=true", server.address());
    by_url(&url)
        .args(["--timeout", "500ms"])
        .run()
        .exits(3)
        .says("TLS");
    assert_eq!(server.info("cmdstat_auth"), None);
}
