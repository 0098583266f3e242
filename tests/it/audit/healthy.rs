//! A healthy system never raises an alarm.

use std::thread;

use super::report::audit;
use super::stage::staged;
use crate::support::{fields, words};

/// A consumer that acks and deletes between two of the audit's reads looks like an orphan, and
/// its deletions look like entries lost unread.
#[test]
fn a_hundred_audits_of_a_busy_group_that_acks_and_deletes_all_pass() {
    let server = staged("G");
    let handled = thread::scope(|scope| {
        let audits = scope.spawn(|| (0..100).for_each(|_| drop(audit(&server, "s").exits(0))));
        let client = server.another();
        let mut handled = 0;
        while !audits.is_finished() {
            client.xadd_all("s", vec![fields(&[("n", "1")]); 20]);
            for _ in 0..2 {
                // Newest first, so that the holes are in the middle of the stream too.
                for entry in client.read_group("s", "g", "c", 10).iter().rev() {
                    client.pipeline(["XACK s g", "XDEL s"].map(|start| words(start).arg(&entry.id).clone()));
                    handled += 1;
                }
            }
        }
        handled
    });
    assert!(handled >= 1000, "the group was not busy: {handled} entries");
}

#[test]
fn audits_of_a_busy_group_whose_producer_trims_only_finished_entries_all_pass() {
    let server = staged("G");
    thread::scope(|scope| {
        let audits = scope.spawn(|| (0..50).for_each(|_| drop(audit(&server, "s").exits(0))));
        let client = server.another();
        while !audits.is_finished() {
            client.pipeline(vec![words("XADD s MAXLEN 5 * n 1"); 5]);
            let ids: Vec<_> = client.read_group("s", "g", "c", 5).into_iter().map(|entry| entry.id).collect();
            client.send::<()>(words("XACK s g").arg(ids));
        }
    });
}

mod sdk {
    use crate::audit::report::audit;
    use crate::audit::stage::{HOUR, let_pass};
    use crate::support::{Eggai, Peer, Server, wait_until};

    #[test]
    fn a_healthy_eggai_service_passes_while_it_runs_and_after_a_quiet_hour() {
        let server = Server::start();
        let mut service = Peer::Eggai.consume(&server, "");
        server.xadd_all(Eggai::SOURCE, (0..20).map(|order| Eggai::new(order).redriven()));
        service.wait_for_deliveries(40);
        let report = audit(&server, Eggai::SOURCE).exits(0);
        assert_eq!(report.audited().len(), 4, "two handlers, each with a retry stream: {report}");
        assert_eq!(report.json["warnings"], serde_json::json!([]));

        let is_done = |group| server.pending(Eggai::SOURCE, group).is_empty();
        wait_until("the last acks", || ["shop-h0-1", "shop-h1-1"].into_iter().all(is_done));
        service.stop();
        server.keys().iter().for_each(|stream| let_pass(&server, stream, HOUR));
        audit(&server, "--match 'eggai.*'").exits(0);
    }

    #[test]
    fn a_failing_eggai_handler_raises_only_its_dead_letters() {
        let server = Server::start();
        Peer::Eggai.run(&server, "deadletter --count 3");
        let report = audit(&server, Eggai::SOURCE).exits(1).raises(&["dead-letters"]);
        assert_eq!(report.the("dead-letters")["details"]["total"], 3);
    }
}
