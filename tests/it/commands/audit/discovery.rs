//! Which keys an audit covers.

use crate::support::{Eggai, Report, Server, audit, play_on, staged, string, words};

fn dlqs(report: &Report) -> Vec<&str> {
    let mut keys: Vec<_> = report
        .all("dead-letters")
        .iter()
        .map(|found| string(&found["stream"]))
        .collect();
    keys.sort_unstable();
    keys
}

#[test]
fn match_takes_streams_with_groups_and_dlqs_and_passes_over_the_rest() {
    let server = staged(
        "XADD shop.log * n 1; SET shop.text x; RPUSH shop.list x; SET shop.text.dlq x;
         XADD shop.a:dlq * n 1; RPUSH shop.b.dlq x; XADD shop.c_DLQ * n 1; RPUSH shop.d:dead-letter x;
         XADD other:dlq * n 1",
    );
    server.pipeline((0..5000).map(|n| words(&format!("SET shop.cache.{n} x"))));
    for key in ["shop.a", "shop.b", "mail", "other"] {
        server.create_group(key, "g");
    }
    let report = audit(
        &server,
        "shop.a --match 'shop.*' --match 'shop.[ab]' --match 'ma?l'",
    )
    .exits(1);
    assert_eq!(report.audited(), ["mail/g", "shop.a/g", "shop.b/g"]);
    assert_eq!(
        dlqs(&report),
        [
            "shop.a:dlq",
            "shop.b.dlq",
            "shop.c_DLQ",
            "shop.d:dead-letter"
        ]
    );
}

#[test]
fn a_pattern_that_matches_nothing_is_an_error_and_the_rest_is_still_audited() {
    let server = staged("G; RPUSH log x");
    for pattern in ["typo.*", "lo*"] {
        let report = audit(&server, &format!("--match 's*' --match '{pattern}'")).exits(3);
        assert!(report.lists("errors", pattern), "{report}");
        assert_eq!(report.audited(), ["s/g"]);
    }
}

#[test]
fn keys_are_scanned_for_only_with_match() {
    let server = Server::start();
    Eggai::stage(&server, 1);
    server.create_group("s*", "g");
    assert_eq!(audit(&server, "'s*'").exits(0).audited(), ["s*/g"]);
    audit(&server, Eggai::SOURCE).exits(1);
    assert_eq!(
        [server.info("cmdstat_scan"), server.info("cmdstat_keys")],
        [None, None]
    );
}

#[test]
fn an_eggai_stream_brings_its_retry_streams_and_dlqs_along_once() {
    let server = Server::start();
    Eggai::stage(&server, 2);
    Eggai {
        handler: "shop-h1-1".into(),
        ..Eggai::new(0)
    }
    .create_streams(&server);
    play_on(
        &server,
        Eggai::RETRY,
        Eggai::RETRY_GROUP,
        "ADD 1; READ 1; XDEL s 1-0",
    );

    for line in [
        "eggai.orders",
        "--match 'eggai.*'",
        &format!("eggai.orders --dlq {}", Eggai::DLQ),
    ] {
        let report = audit(&server, line)
            .exits(2)
            .raises(&["orphaned-pel-entry", "dead-letters"]);
        assert_eq!(report.audited().len(), 4, "{report}");
        assert_eq!(report.the("orphaned-pel-entry")["stream"], Eggai::RETRY);
        assert_eq!(dlqs(&report), [Eggai::DLQ]);
        assert!(
            !report.lists("warnings", "shop-h1-1.dlq"),
            "a DLQ that nobody named is missed: {report}"
        );
    }
    audit(&server, "eggai.orders --must-exist").exits(2);
    let one = audit(&server, "eggai.orders --group eggai.orders:shop-h1-1").exits(0);
    assert_eq!(one.audited().len(), 2, "{one}");
}

#[test]
fn a_key_that_is_not_utf_8_is_matched_and_audited() {
    let server = Server::start();
    server.send::<()>(
        words("XGROUP CREATE")
            .arg(b"shop.\xff")
            .arg(b"g\xfe")
            .arg(&["0", "MKSTREAM"]),
    );
    assert_eq!(
        audit(&server, "--match 'shop.*'").exits(0).audited().len(),
        1
    );
}
