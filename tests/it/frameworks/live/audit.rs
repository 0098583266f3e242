//! `audit` beside a real eggai service.

use crate::support::{Eggai, HOUR, Peer, Server, audit, let_pass, wait_until};

#[test]
fn a_healthy_eggai_service_passes_while_it_runs_and_after_a_quiet_hour() {
    let server = Server::start();
    let mut service = Peer::Eggai.consume(&server, "");
    server.xadd_all(
        Eggai::SOURCE,
        (0..20).map(|order| Eggai::new(order).redriven()),
    );
    service.wait_for_deliveries(40);
    let report = audit(&server, Eggai::SOURCE).exits(0);
    assert_eq!(
        report.audited().len(),
        4,
        "two handlers, each with a retry stream: {report}"
    );
    assert_eq!(report.json["warnings"], serde_json::json!([]));

    let is_done = |group| server.pending(Eggai::SOURCE, group).is_empty();
    wait_until("the last acks", || {
        ["shop-h0-1", "shop-h1-1"].into_iter().all(is_done)
    });
    service.stop();
    server
        .keys()
        .iter()
        .for_each(|stream| let_pass(&server, stream, HOUR));
    audit(&server, "--match 'eggai.*'").exits(0);
}

#[test]
fn a_failing_eggai_handler_raises_only_its_dead_letters() {
    let server = Server::start();
    Peer::Eggai.run(&server, "deadletter --count 3");
    let report = audit(&server, Eggai::SOURCE)
        .exits(1)
        .raises(&["dead-letters"]);
    assert_eq!(report.the("dead-letters")["details"]["total"], 3);
}
