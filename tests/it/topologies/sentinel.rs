//! Sentinel finds the primary, and each way of failing is named with exit 3.

use std::net::TcpListener;

use crate::support::{
    APART, Container, Job, Kind, MASTER, PROBE, Port, Server, connects, fails, redlq, sentinel_of,
    stocked, through,
};

#[test]
fn sentinel_has_its_own_password_and_the_primary_an_acl_user_and_a_database() {
    let primary = Server::with("--requirepass root-secret");
    primary.user("app", "~* +@all");
    primary.cmd("SELECT 3");
    let job = Job::new(Kind::Redrive(Container::Stream), APART, 3);
    job.stage(&primary);
    let sentinel = sentinel_of(&primary, "--requirepass watch-secret");
    let login = |line: &str, own: &str, primarys: &str| {
        let flags = format!(
            "{} --sentinel-password {own} --user app --db 3",
            through(&sentinel)
        );
        redlq(&format!("{line} {flags} --password {primarys}"))
    };

    connects(login(PROBE, "watch-secret", "app-secret"));
    fails(login(PROBE, "watch-secret", "bad-secret"), "password").never_says("-secret");
    fails(
        login(PROBE, "bad-secret", "app-secret"),
        "--sentinel-password",
    )
    .never_says("-secret");
    fails(
        redlq(&format!("{PROBE} {}", through(&sentinel))),
        "--sentinel-password",
    );
    login("audit --dlq orders.dlq", "watch-secret", "app-secret")
        .run()
        .exits(1)
        .never_says("-secret");
    login(&job.line(), "watch-secret", "app-secret")
        .run()
        .exits(0);
    job.assert_done(&primary, "in database 3");
}

#[test]
fn sentinels_that_are_dead_silent_or_ignorant_are_passed_over() {
    let primary = stocked("");
    let (dead, silent) = (Port::reserve(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (ignorant, sentinel) = (Server::with("--sentinel"), sentinel_of(&primary, ""));
    let dead = format!("--sentinel 127.0.0.1:{}", dead.number);
    let others = format!(
        "--sentinel {} --sentinel {}",
        silent.local_addr().unwrap(),
        ignorant.address()
    );
    connects(redlq(&format!(
        "{PROBE} --timeout 2s {dead} {others} {}",
        through(&sentinel)
    )));
    fails(
        redlq(&format!("{PROBE} {dead} --master {MASTER}")),
        "sentinel",
    );
}

#[test]
fn sentinel_mistakes_are_named() {
    let primary = stocked("");
    let sentinel = sentinel_of(&primary, "");
    let (watcher, server) = (sentinel.address(), primary.address());
    for (flags, cause) in [
        (
            format!("--sentinel {watcher} --master typo"),
            "master.*typo",
        ),
        (format!("--sentinel {watcher}"), "--master"),
        (format!("--master {MASTER}"), "--sentinel"),
        (format!("--sentinel {server} --master {MASTER}"), "sentinel"),
        (format!("--url redis://{watcher}"), "--sentinel"),
    ] {
        fails(redlq(&format!("{PROBE} {flags}")), cause);
    }
}
