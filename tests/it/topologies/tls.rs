//! TLS connects as it is told, and each way of failing is named with exit 3.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use crate::support::{
    Authority, MASTER, PROBE, Redlq, Server, Signal, connects, fails, redlq, sentinel_of, stocked,
    through,
};

fn over_tls(server: &Server, flags: &str) -> Redlq {
    redlq(&format!(
        "{PROBE} --url rediss://{} {flags}",
        server.address()
    ))
}

fn tls_server(authority: &Authority, host: &str) -> Server {
    stocked(&format!(
        "{} --tls-auth-clients no",
        authority.server_args(host)
    ))
}

#[test]
fn a_server_is_trusted_by_the_systems_roots_a_private_ca_or_insecure_and_not_otherwise() {
    let (authority, stranger) = (Authority::new("authority"), Authority::new("stranger"));
    let server = tls_server(&authority, "127.0.0.1");
    connects(over_tls(&server, "").env("SSL_CERT_FILE", &authority.cacert));
    connects(over_tls(&server, &format!("--cacert {}", authority.cacert)));
    connects(over_tls(&server, "--insecure"));
    connects(redlq(&format!(
        "{PROBE} --url valkey://{} --tls --insecure",
        server.address()
    )));

    fails(
        over_tls(&server, "").env("SSL_CERT_FILE", &stranger.cacert),
        "certificate.*--cacert",
    );
    fails(
        over_tls(&server, &format!("--cacert {}", stranger.cacert)),
        "certificate.*--cacert",
    );
}

#[test]
fn a_certificate_for_another_host_is_refused() {
    let authority = Authority::new("authority");
    let server = tls_server(&authority, "other.invalid");
    fails(
        over_tls(&server, &format!("--cacert {}", authority.cacert)),
        "certificate.*name",
    );
}

#[test]
fn a_missing_or_foreign_client_certificate_is_named() {
    let (authority, stranger) = (Authority::new("authority"), Authority::new("stranger"));
    let server = stocked(&authority.server_args("127.0.0.1"));
    fails(
        over_tls(&server, &format!("--cacert {}", authority.cacert)),
        "--cert",
    );
    let foreign = stranger
        .client_flags()
        .replace(&stranger.cacert, &authority.cacert);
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
        fails(
            over_tls(&server, flags).file("junk.pem", "not a certificate"),
            cause,
        );
    }
}

#[test]
fn tls_to_a_plain_port_and_the_reverse_are_named() {
    let plain = stocked("");
    fails(over_tls(&plain, "--insecure --timeout 1s"), "tls");
    let secure = tls_server(&Authority::new("authority"), "127.0.0.1");
    fails(secure.redlq(PROBE), "tls");
}

#[test]
fn a_tls_flag_never_goes_with_a_plain_connection() {
    let (plain, authority) = (stocked(""), Authority::new("authority"));
    fails(
        plain.redlq(&format!(
            "{PROBE} --cacert {} --timeout 1s",
            authority.cacert
        )),
        "tls",
    );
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
        fails(
            redlq(&format!("{PROBE} --timeout 200ms {flags}")),
            "timeout|timed out",
        );
        assert!(
            started.elapsed() < Duration::from_secs(20),
            "--timeout does not bound {flags}"
        );
    }
}
