//! Checks that a command reaches its server, or names the reason why not.

use super::{APART, Container, Job, Kind, Output, Redlq, Server};

/// A command that succeeds only if it reaches a server that is [`stocked`].
pub const PROBE: &str = "triage orders.dlq --must-exist --json";

pub fn stocked(args: &str) -> Server {
    let server = Server::with(args);
    Job::new(Kind::Redrive(Container::Stream), APART, 3).stage(&server);
    server
}

#[track_caller]
pub fn connects(command: Redlq) {
    assert_eq!(command.run().exits(0).json()["total"], 3);
}

/// Exit 3, with `cause` among the JSON errors.
#[track_caller]
pub fn fails(command: Redlq, cause: &str) -> Output {
    let output = command.run().exits(3);
    let errors = output.json()["errors"].to_string().to_lowercase();
    assert!(
        regex::Regex::new(cause).unwrap().is_match(&errors),
        "no {cause:?} in {output}"
    );
    output
}
