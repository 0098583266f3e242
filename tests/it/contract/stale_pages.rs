//! Any container can change between the read of a page and its writes.

use crate::support::{BACKLOG, Container, consume_all, wait_until};

#[test]
fn entries_deleted_after_they_were_read_are_not_published_and_no_other_is_missed() {
    let gone = [400, 401, 700];
    for (container, shifts_head) in Container::OF_DLQS
        .into_iter()
        .flat_map(|container| [(container, false), (container, true)])
    {
        let (server, mut junk) = (container.stage_letters(0), container.junk(3));
        container.append(
            &server,
            container.dlq(),
            [junk.clone(), container.dead(0..1500)].concat(),
        );
        let line = format!(
            "redrive --yes --max-backlog {BACKLOG} --watch 2m {}",
            container.dlq()
        );
        let run = server.redlq(&line).spawn();
        wait_until("the backlog to fill", || {
            server.depth(container.destination()) == BACKLOG
        });

        container
            .dead(gone)
            .iter()
            .for_each(|entry| container.delete(&server, entry));
        if shifts_head {
            container.delete(&server, &junk.remove(0));
        }
        let (arrived, output) = consume_all(&server, container, run);
        output.exits(1);
        assert!(
            arrived == container.redriven((0..1500).filter(|order| !gone.contains(order))),
            "{container:?}"
        );
        assert!(
            container.read(&server, container.dlq()) == junk,
            "{container:?}"
        );
    }
}
