use clap::{ArgGroup, Args, Subcommand};

use super::consent::{RERUN_IS_SAFE, Safety, Writing};
use super::flags::{self, EntryThresholds, Output, WithRecords};
use super::session::Session;
use crate::model::Name;
use crate::ops::repair::{self, Problem, StaleRemedy};
use crate::ops::trim::Trim;
use crate::policy::Thresholds;
use crate::store::Settlement;
use crate::time;

const EXAMPLES: &str = "\
Exit: 0 done, 1 some entries were skipped, 3 error.

Examples:
  redlq repair orphans orders billing
  redlq repair poison orders billing --to orders:dlq
  redlq repair stale orders billing --consumer worker-3 --requeue";

/// Carry out an audit's remedy, re-checking each entry as it is written
#[derive(Args)]
#[command(after_help = EXAMPLES, subcommand_value_name = "WHAT", arg_required_else_help = true)]
pub(super) struct Repair {
    #[command(subcommand)]
    what: What,
}

#[derive(Args)]
struct Common {
    #[command(flatten)]
    thresholds: EntryThresholds,
    #[command(flatten)]
    safety: Safety,
    #[command(flatten)]
    output: Output<WithRecords>,
}

#[derive(Args)]
struct Subject {
    /// The stream's key
    #[arg(value_parser = flags::name())]
    stream: Name,
    /// The consumer group
    #[arg(value_parser = flags::name())]
    group: Name,
}

#[derive(Subcommand)]
enum What {
    /// Ack pending entries that were trimmed or deleted
    #[command(after_help = "Examples:\n  redlq repair orphans orders billing")]
    Orphans {
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        common: Common,
    },
    /// Set entries aside in a DLQ that were delivered too often, or never reclaimed after --to-group
    #[command(
        after_help = "Examples:\n  redlq repair poison orders billing\n  redlq repair poison orders billing --poison-threshold 10 --to shop:dlq"
    )]
    Poison {
        #[command(flatten)]
        subject: Subject,
        /// The DLQ [default: the policy's, else STREAM:dlq]
        #[arg(long, value_name = "DLQ", value_parser = flags::name())]
        to: Option<Name>,
        #[command(flatten)]
        common: Common,
    },
    /// Hand stale pending entries to another consumer, or publish them again
    #[command(group = ArgGroup::new("remedy").required(true))]
    #[command(
        after_help = "Examples:\n  redlq repair stale orders billing --consumer worker-3 --requeue\n  redlq repair stale orders billing --stale-after 10m --claim-to worker-1"
    )]
    Stale {
        #[command(flatten)]
        subject: Subject,
        /// Only the entries that this consumer holds (repeatable)
        #[arg(long, value_name = "NAME", value_parser = flags::name())]
        consumer: Vec<Name>,
        /// Hand them to this consumer, which must read its own pending entries
        #[arg(long, value_name = "NAME", group = "remedy", value_parser = flags::name())]
        claim_to: Option<Name>,
        /// Publish them again, and ack the old ones
        #[arg(long, group = "remedy")]
        requeue: bool,
        /// Allow --requeue on a stream with several groups, all of which get the message
        #[arg(long, conflicts_with = "claim_to")]
        fan_out: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Delete idle consumers that hold nothing
    #[command(
        after_help = "Examples:\n  redlq repair consumers orders billing --dead-consumer-after 1h"
    )]
    Consumers {
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        common: Common,
    },
    /// Remove the oldest entries of a stream, as far as every group has finished them
    #[command(
        after_help = "Examples:\n  redlq repair trim orders\n  redlq repair trim orders --older-than 7d"
    )]
    Trim {
        /// The stream's key
        #[arg(value_parser = flags::name())]
        stream: Name,
        /// Only entries from before this: 7d (ago), 2026-12-25 or RFC 3339
        #[arg(long, value_name = "TIME", value_parser = time::parse_time)]
        older_than: Option<i64>,
        #[command(flatten)]
        common: Common,
    },
    /// Destroy the abandoned groups of a stream that hold nothing pending
    #[command(after_help = "Examples:\n  redlq repair groups orders --dead-consumer-after 1d")]
    Groups {
        /// The stream's key
        #[arg(value_parser = flags::name())]
        stream: Name,
        #[command(flatten)]
        common: Common,
    },
    /// Finish, or give back, an interrupted move
    #[command(
        after_help = "Examples:\n  redlq repair reservations orders:dlq\n  redlq repair reservations orders:dlq --abort"
    )]
    Reservations {
        /// The key that the entries were being moved from
        #[arg(id = "source", value_name = "KEY", value_parser = flags::name())]
        key: Name,
        /// Give the entries back, unless they have been published already
        #[arg(long)]
        abort: bool,
        #[command(flatten)]
        common: Common,
    },
}

impl Common {
    fn writing<'a>(&'a self, session: &'a Session, intent: String) -> Writing<'a> {
        Writing {
            session,
            safety: &self.safety,
            format: self.output.format(),
            intent,
            dlq: None,
            bounded: false,
            repeats: false,
            caveat: None,
            rerun: RERUN_IS_SAFE,
        }
    }
}

impl Repair {
    pub(super) fn run(self, session: &Session) -> u8 {
        let (subject, common, work, problem) = match self.what {
            What::Orphans { subject, common } => {
                (subject, common, "ack the orphans", Problem::Orphans)
            }
            What::Poison {
                subject,
                to,
                common,
            } => (
                subject,
                common,
                "set aside the poison entries",
                Problem::Poison { to },
            ),
            What::Consumers { subject, common } => (
                subject,
                common,
                "delete the idle, empty consumers",
                Problem::Consumers,
            ),
            What::Stale {
                subject,
                consumer,
                claim_to,
                fan_out,
                common,
                ..
            } => {
                let remedy = match claim_to {
                    Some(consumer) => StaleRemedy::ClaimTo(consumer),
                    None if fan_out => StaleRemedy::RequeueToAll,
                    None => StaleRemedy::Requeue,
                };
                (
                    subject,
                    common,
                    "rescue the stale entries",
                    Problem::Stale {
                        owners: consumer,
                        remedy,
                    },
                )
            }
            What::Trim {
                stream,
                older_than,
                common,
            } => {
                let mut writing =
                    common.writing(session, format!("trim the finished entries of {stream}"));
                writing.caveat = Some(
                    "They are not archived, and a client that reads with XREAD can't be seen."
                        .into(),
                );
                let trim = Trim {
                    stream: stream.clone(),
                    older_than,
                };
                return writing.print(&writing.perform(Ok(trim)), Some(&stream));
            }
            What::Groups { stream, common } => {
                let writing =
                    common.writing(session, format!("destroy the abandoned groups of {stream}"));
                let thresholds = common.thresholds.overrides();
                let groups = repair::Groups {
                    stream: stream.clone(),
                    thresholds,
                };
                return writing.print(&writing.perform(Ok(groups)), Some(&stream));
            }
            What::Reservations { key, abort, common } => {
                let writing = common.writing(
                    session,
                    format!(
                        "{} any interrupted move from {key}",
                        if abort { "abort" } else { "finish" }
                    ),
                );
                let stale_after = Thresholds::new(&common.thresholds.overrides(), None).stale_after;
                let settlement = if abort {
                    Settlement::Abort
                } else {
                    Settlement::Finish
                };
                let finished = writing.perform(Ok(repair::Reservations {
                    key: key.clone(),
                    settlement,
                    stale_after,
                }));
                return writing.print(&finished, Some(&key));
            }
        };
        let Subject { stream, group } = subject;
        let writing = common.writing(session, format!("{work} of {stream} / {group}"));
        let thresholds = common.thresholds.overrides();
        let finished = writing.perform(Ok(repair::Repair {
            stream: stream.clone(),
            group,
            problem,
            thresholds,
        }));
        writing.print(&finished, Some(&stream))
    }
}
