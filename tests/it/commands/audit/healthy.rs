//! A healthy system never raises an alarm.

use std::thread;

use crate::support::{audit, fields, staged, words};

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
                    client.pipeline(
                        ["XACK s g", "XDEL s"].map(|start| words(start).arg(&entry.id).clone()),
                    );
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
            let ids: Vec<_> = client
                .read_group("s", "g", "c", 5)
                .into_iter()
                .map(|entry| entry.id)
                .collect();
            client.send::<()>(words("XACK s g").arg(ids));
        }
    });
}
