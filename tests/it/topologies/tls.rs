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

#[test]
fn nodes_that_are_announced_by_ip_are_checked_against_the_name_that_was_given() {
    let authority = Authority::new("authority");
    let args = format!(
        "{} --tls-auth-clients no",
        authority.server_args("localhost")
    );
    let server =
        crate::support::one_node_cluster(&format!("{args} --cluster-announce-ip 127.0.0.1"));
    crate::support::Babel::stage(&server, 3);
    let line = format!("{PROBE} -p {} --cacert {}", server.port(), authority.cacert);
    connects(redlq(&format!("{line} -h localhost")));
    fails(
        redlq(&format!("{line} -h 127.0.0.1")),
        "another host name.*--sni",
    );
    connects(redlq(&format!("{line} -h 127.0.0.1 --sni localhost")));
    fails(
        redlq(&format!("{line} -h localhost --sni other.invalid")),
        "another host name",
    );
}

#[test]
fn certificates_as_openssl_makes_them_connect_or_their_real_fault_is_named() {
    let workshop = Server::start();
    let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    let script = format!(
        "openssl req -x509 {key} -subj /CN=own -addext subjectAltName=IP:127.0.0.1 -keyout own.key -out own.pem &&
         openssl req -x509 {key} -subj /CN=127.0.0.1 -keyout nameless.key -out nameless.pem &&
         openssl req {key} -subj /CN=client -keyout v1.key | openssl x509 -req -CA own.pem -CAkey own.key -set_serial 1 -out v1.pem &&
         openssl pkey -in v1.key -aes128 -passout pass:secret -out locked.key &&
         {{ printf '\\357\\273\\277'; sed 's/$/\\r/' own.pem; }} > bom.pem"
    );
    workshop.shell(&script).run().exits(0);
    let folder = workshop.folder().display();
    let serving = |name: &str| {
        stocked(&format!(
            "--port 0 --tls-port {{port}} --tls-cert-file {folder}/{name}.pem --tls-key-file {folder}/{name}.key \
             --tls-ca-cert-file {folder}/own.pem"
        ))
    };
    let (own, nameless) = (serving("own"), serving("nameless"));
    let run = |server: &Server, flags: &str| {
        workshop.redlq(&format!(
            "{PROBE} --url rediss://{} {flags}",
            server.address()
        ))
    };
    connects(run(&own, "--cacert own.pem --cert v1.pem --key v1.key"));
    connects(run(&own, "--cacert bom.pem --cert bom.pem --key own.key"));
    let query = "?ssl_ca_certs=own.pem&ssl_certfile=v1.pem&ssl_keyfile=v1.key";
    connects(workshop.redlq(&format!("{PROBE} --url rediss://{}{query}", own.address())));
    fails(run(&own, "--cacert nameless.pem"), "self-signed.*--cacert");
    fails(
        run(&own, "--cacert own.pem --sni other.invalid"),
        "another host name",
    );
    fails(run(&nameless, "--cacert nameless.pem"), "subjectaltname");
    fails(
        run(&own, "--cacert own.pem --cert v1.pem --key locked.key"),
        "encrypted",
    );
    fails(
        run(&own, "--cacert own.pem --cert own.pem --key v1.key"),
        "not the key of",
    );
    fails(run(&own, "--cacert own.key"), "no certificate");
}
