//! Audits streams from Rust, and exits as `redlq audit` would.
//!
//!     cargo run --example audit -- redis://localhost:6380 orders payments

#![allow(clippy::print_stderr, clippy::print_stdout)]

use std::process::ExitCode;
use std::time::Duration;

use redlq::{AuditOptions, ConnectOptions};

fn main() -> ExitCode {
    let mut args = std::env::args().skip(1);
    let Some(url) = args.next() else {
        eprintln!("usage: audit URL STREAM...");
        return 3.into();
    };
    let connection = match redlq::connect(&ConnectOptions::new(url)) {
        Ok(connection) => connection,
        Err(error) => {
            eprintln!("{error}");
            return 3.into();
        }
    };

    let options = args
        .fold(AuditOptions::new(), AuditOptions::stream)
        .stale_after(Duration::from_secs(120));
    let report = redlq::audit(&connection, &options);
    for finding in report.findings() {
        println!(
            "{} {}: {}",
            finding.severity(),
            finding.kind(),
            finding.message()
        );
        if let Some(remedy) = finding.remedy() {
            println!(
                "  {}",
                remedy.shell().as_deref().unwrap_or(remedy.command())
            );
        }
    }
    for problem in report.errors().iter().chain(report.warnings()) {
        eprintln!("{problem}");
    }
    report.exit_code().into()
}
