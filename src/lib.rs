//! Audit Redis Streams consumer groups and dead-letter queues from Rust.
//!
//! This is the library behind `redlq audit`. It only ever reads. Triage, redrive and the rest are
//! offered through the `redlq` command and its JSON output.
//!
//! ```no_run
//! use redlq::{AuditOptions, ConnectOptions, Severity};
//!
//! let connection = redlq::connect(&ConnectOptions::new("redis://localhost:6380/0"))?;
//! let report = redlq::audit(&connection, &AuditOptions::new().stream("orders").dlq("orders:dlq"));
//! assert!(report.errors().is_empty(), "could not audit: {:?}", report.errors());
//! for finding in report.findings().filter(|finding| finding.severity() >= Severity::Warning) {
//!     println!("{}: {}", finding.kind(), finding.message());
//! }
//! # Ok::<(), redlq::Error>(())
//! ```

#![warn(missing_docs)]

mod archive;
mod cancel;
mod cli;
mod console;
mod editor;
mod engine;
mod framework;
#[cfg(any(test, feature = "unstable-fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod journal;
mod jq;
mod json;
mod limits;
mod model;
mod ops;
mod output;
mod payload;
mod policy;

#[cfg(test)]
mod seeded;
mod select;

mod store;
mod time;
mod toml_file;

mod words;

use std::fmt;

pub use model::{Finding, Remedy, Severity};
pub use ops::audit::AuditOptions;
pub use output::AuditReport;
pub use store::ConnectOptions;

use output::CommandLine;
use output::wording::Worded;

/// A read-only connection to a server or a cluster. It can be sent to another thread, but not shared.
pub struct Connection(store::Reader);

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Connection")
            .field(&self.0.endpoint().describe())
            .finish()
    }
}

/// Why a connection could not be made. Its text names the cause and the next step, and no password.
#[derive(Clone, Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Connects and logs in. Cluster mode is detected.
pub fn connect(options: &ConnectOptions) -> Result<Connection, Error> {
    let endpoint =
        store::Endpoint::resolve(options, |_| None).map_err(|error| Error(error.worded()))?;
    store::Reader::connect(&endpoint)
        .map(Connection)
        .map_err(|error| Error(error.worded()))
}

/// Audits what `options` name. What can't be audited is in [`AuditReport::errors`], and does not
/// stop the rest. A connection that broke is made again by the next call.
pub fn audit(connection: &Connection, options: &AuditOptions) -> AuditReport {
    let (reader, policy) = (&connection.0, &policy::Policy::default());
    reader.start_afresh();
    let client = ops::Client {
        policy,
        cancel: &cancel::Cancel::default(),
        sink: &mut (),
    };
    let report = ops::audit::audit(reader, options, client);
    AuditReport::new(
        report,
        &CommandLine::reaching(policy, &reader.endpoint()),
        &options.thresholds,
    )
}

/// The `redlq` binary. Not part of the stable API.
#[doc(hidden)]
pub fn run_command_line() -> std::process::ExitCode {
    cli::main()
}
