//! TLS and Sentinel connect as they are told, and each way of failing is named with exit 3.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use super::certificates::Authority;
use super::job::{APART, DEAD_LETTERS, EVERY_KIND, Job, Kind};
use super::sentinel::{MASTER, replicated_pair, sentinel_of, through};
use crate::support::{Output, Port, Redlq, Server, Signal, redlq, wait_until};

const TRIAGE: &str = "triage orders.dlq --must-exist --json";

fn stocked(args: &str) -> Server {
    let server = Server::with(args);
    Job::new(Kind::Stream, APART, 3).stage(&server);
    server
}

#[track_caller]
fn connects(command: Redlq) {
    assert_eq!(command.run().exits(0).json()["total"], 3);
}

/// Exit 3, with `cause` among the JSON errors.
#[track_caller]
fn fails(command: Redlq, cause: &str) -> Output {
    let output = command.run().exits(3);
    let errors = output.json()["errors"].to_string().to_lowercase();
    assert!(regex::Regex::new(cause).unwrap().is_match(&errors), "no {cause:?} in {output}");
    output
}

fn over_tls(server: &Server, flags: &str) -> Redlq {
    redlq(&format!("{TRIAGE} --url rediss://{} {flags}", server.address()))
}

fn tls_server(authority: &Authority, host: &str) -> Server {
    stocked(&format!("{} --tls-auth-clients no", authority.server_args(host)))
}

#[test]
fn a_server_is_trusted_by_the_systems_roots_a_private_ca_or_insecure_and_not_otherwise() {
    let (authority, stranger) = (Authority::new("authority"), Authority::new("stranger"));
    let server = tls_server(&authority, "127.0.0.1");
    connects(over_tls(&server, "").env("SSL_CERT_FILE", &authority.cacert));
    connects(over_tls(&server, &format!("--cacert {}", authority.cacert)));
    connects(over_tls(&server, "--insecure"));
    connects(redlq(&format!("{TRIAGE} --url valkey://{} --tls --insecure", server.address())));

    fails(over_tls(&server, "").env("SSL_CERT_FILE", &stranger.cacert), "certificate.*--cacert");
    fails(over_tls(&server, &format!("--cacert {}", stranger.cacert)), "certificate.*--cacert");
}

#[test]
fn a_certificate_for_another_host_is_refused() {
    let authority = Authority::new("authority");
    let server = tls_server(&authority, "other.invalid");
    fails(over_tls(&server, &format!("--cacert {}", authority.cacert)), "certificate.*name");
}

#[test]
fn a_missing_or_foreign_client_certificate_is_named() {
    let (authority, stranger) = (Authority::new("authority"), Authority::new("stranger"));
    let server = stocked(&authority.server_args("127.0.0.1"));
    fails(over_tls(&server, &format!("--cacert {}", authority.cacert)), "--cert");
    let foreign = stranger.client_flags().replace(&stranger.cacert, &authority.cacert);
    fails(over_tls(&server, &foreign), "--cert");
}

#[test]
fn tls_files_that_cannot_be_used_are_named() {
    let authority = Authority::new("authority");
    let server = tls_server(&authority, "127.0.0.1");
    for (flags, cause) in [
        ("--cacert absent.pem", "absent.pem"),
        ("--cacert junk.pem", "junk.pem"),
        ("--insecure --cert junk.pem --key junk.pem", "junk.pem"),
        ("--insecure --cert junk.pem", "--key"),
    ] {
        fails(over_tls(&server, flags).file("junk.pem", "not a certificate"), cause);
    }
}

#[test]
fn tls_to_a_plain_port_and_the_reverse_are_named() {
    let plain = stocked("");
    fails(over_tls(&plain, "--insecure --timeout 1s"), "tls");
    let secure = tls_server(&Authority::new("authority"), "127.0.0.1");
    fails(secure.redlq(TRIAGE), "tls");
}

#[test]
fn a_tls_flag_never_goes_with_a_plain_connection() {
    let (plain, authority) = (stocked(""), Authority::new("authority"));
    fails(plain.redlq(&format!("{TRIAGE} --cacert {} --timeout 1s", authority.cacert)), "tls");
}

#[test]
fn a_server_that_accepts_and_never_answers_times_out() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    let mut frozen = Server::start();
    let sentinel = sentinel_of(&frozen, "");
    frozen.signal(Signal::STOP);
    for flags in [
        format!("--url redis://{address}"),
        format!("--url redis://:secret@{address}/3"),
        format!("--url rediss://{address} --insecure"),
        format!("--sentinel {address} --master {MASTER}"),
        through(&sentinel),
    ] {
        let started = Instant::now();
        fails(redlq(&format!("{TRIAGE} --timeout 200ms {flags}")), "timeout|timed out");
        assert!(started.elapsed() < Duration::from_secs(20), "--timeout does not bound {flags}");
    }
}

#[test]
fn sentinel_has_its_own_password_and_the_primary_an_acl_user_and_a_database() {
    let primary = Server::with("--requirepass root-secret");
    primary.user("app", "~* +@all");
    primary.cmd("SELECT 3");
    let job = Job::new(Kind::Stream, APART, 3);
    job.stage(&primary);
    let sentinel = sentinel_of(&primary, "--requirepass watch-secret");
    let login = |line: &str, own: &str, primarys: &str| {
        let flags = format!("{} --sentinel-password {own} --user app --db 3", through(&sentinel));
        redlq(&format!("{line} {flags} --password {primarys}"))
    };

    connects(login(TRIAGE, "watch-secret", "app-secret"));
    fails(login(TRIAGE, "watch-secret", "bad-secret"), "password").never_says("-secret");
    fails(login(TRIAGE, "bad-secret", "app-secret"), "--sentinel-password").never_says("-secret");
    fails(redlq(&format!("{TRIAGE} {}", through(&sentinel))), "--sentinel-password");
    login("audit --dlq orders.dlq", "watch-secret", "app-secret").run().exits(1).never_says("-secret");
    login(&job.line(), "watch-secret", "app-secret").run().exits(0);
    job.assert_done(&primary, "in database 3");
}

#[test]
fn sentinels_that_are_dead_silent_or_ignorant_are_passed_over() {
    let primary = stocked("");
    let (dead, silent) = (Port::reserve(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (ignorant, sentinel) = (Server::with("--sentinel"), sentinel_of(&primary, ""));
    let dead = format!("--sentinel 127.0.0.1:{}", dead.number);
    let others = format!("--sentinel {} --sentinel {}", silent.local_addr().unwrap(), ignorant.address());
    connects(redlq(&format!("{TRIAGE} --timeout 2s {dead} {others} {}", through(&sentinel))));
    fails(redlq(&format!("{TRIAGE} {dead} --master {MASTER}")), "sentinel");
}

#[test]
fn sentinel_mistakes_are_named() {
    let primary = stocked("");
    let sentinel = sentinel_of(&primary, "");
    let (watcher, server) = (sentinel.address(), primary.address());
    for (flags, cause) in [
        (format!("--sentinel {watcher} --master typo"), "master.*typo"),
        (format!("--sentinel {watcher}"), "--master"),
        (format!("--master {MASTER}"), "--sentinel"),
        (format!("--sentinel {server} --master {MASTER}"), "sentinel"),
        (format!("--url redis://{watcher}"), "--sentinel"),
    ] {
        fails(redlq(&format!("{TRIAGE} {flags}")), cause);
    }
}

#[test]
fn a_write_sent_to_a_replica_is_named() {
    let (primary, replica) = replicated_pair();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, APART, 3);
        job.stage(&primary);
        wait_until("the replica to catch up", || primary.query::<usize>("WAIT 1 100") == 1);
        connects(replica.redlq(TRIAGE));
        fails(replica.redlq(&job.line()), "replica");
        assert_eq!(job.left(&primary), 3);
    }
}

#[test]
fn a_user_who_may_not_run_scripts_is_told_so() {
    let server = Server::start();
    let url = server.user("app", "~* +@all -@scripting");
    for kind in EVERY_KIND {
        let job = Job::new(kind, APART, 3);
        job.stage(&server);
        fails(server.redlq(&job.line()).env("REDLQ_URL", &url), "script");
        assert_eq!((job.left(&server), job.delivered(&server)), (3, 0));
    }
}
