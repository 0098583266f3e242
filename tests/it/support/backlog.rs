//! A consumer that keeps pace with a redrive under `--max-backlog`.

use super::{Container, Fields, Output, Running, Server, wait_until};

pub const BACKLOG: usize = 200;

/// Consumes until `run` ends, and returns all that arrived with the output of the run.
pub fn consume_all(
    server: &Server,
    container: Container,
    mut run: Running,
) -> (Vec<Fields>, Output) {
    let mut arrived = Vec::new();
    wait_until("the run to end", || {
        let ended = !run.is_running();
        arrived.extend(container.consume(server, BACKLOG));
        ended
    });
    (arrived, run.wait())
}
