use clap::{ArgGroup, Args, Subcommand};

use super::consent::Safety;
use super::flags::{self, EntryThresholds, Output, WithRecords};
use super::request::Request;
use super::session::Session;
use crate::model::Name;
use crate::ops::Operation;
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

/// Carry out an audit's remedy, re-checked as it is written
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
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum What {
    /// Ack pending entries that were trimmed or deleted
    #[command(after_help = "Examples:\n  redlq repair orphans orders billing")]
    Orphans(Subject),
    /// Set entries aside in a DLQ that were delivered too often, or never reclaimed after --to-group
    #[command(
        after_help = "Examples:\n  redlq repair poison orders billing\n  redlq repair poison orders billing --poison-threshold 10 --to shop:dlq"
    )]
    Poison {
        /// Send them to this key instead
        #[arg(long_help = "The DLQ [default: the policy's, else STREAM:dlq]")]
        #[arg(long, value_name = "DLQ", value_parser = flags::name())]
        to: Option<Name>,
        #[command(flatten)]
        subject: Subject,
    },
    /// Hand stale pending entries to another consumer, or publish them again
    #[command(group = ArgGroup::new("remedy").required(true))]
    #[command(
        after_help = "Examples:\n  redlq repair stale orders billing --consumer worker-3 --requeue\n  redlq repair stale orders billing --stale-after 10m --claim-to worker-1"
    )]
    Stale {
        /// Only what this consumer holds
        #[arg(long_help = "Only the entries that this consumer holds (repeatable)")]
        #[arg(long, value_name = "NAME", value_parser = flags::name())]
        consumer: Vec<Name>,
        /// Hand them to this consumer
        #[arg(long_help = "Hand them to this consumer, which must read its own pending entries")]
        #[arg(long, value_name = "NAME", group = "remedy", value_parser = flags::name())]
        claim_to: Option<Name>,
        /// Publish them again, and ack the old ones
        #[arg(long_help = "Publish them again as new entries, and ack the old ones")]
        #[arg(long, group = "remedy")]
        requeue: bool,
        /// Allow --requeue on a stream with several groups, all of which get the message
        #[arg(long, conflicts_with = "claim_to")]
        fan_out: bool,
        #[command(flatten)]
        subject: Subject,
    },
    /// Delete idle consumers that hold nothing
    #[command(
        after_help = "Examples:\n  redlq repair consumers orders billing --dead-consumer-after 1h"
    )]
    Consumers(Subject),
    /// Remove the oldest entries of a stream, as far as every group has finished them
    #[command(
        after_help = "Examples:\n  redlq repair trim orders\n  redlq repair trim orders --older-than 7d"
    )]
    Trim {
        /// The stream's key
        #[arg(value_parser = flags::name())]
        stream: Name,
        /// Only entries older than this, like 7d
        #[arg(long_help = "Only entries from before this: 7d (ago), 2026-12-25 or RFC 3339")]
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
        /// Give the entries back instead
        #[arg(long_help = "Give the entries back, unless they have been published already")]
        #[arg(long)]
        abort: bool,
        #[command(flatten)]
        common: Common,
    },
}

impl Subject {
    fn request(&self, what: &str, work: &str, problem: Problem) -> Request {
        let (stream, group) = (&self.stream, &self.group);
        let repair = repair::Repair {
            stream: stream.clone(),
            group: group.clone(),
            problem,
            thresholds: self.common.thresholds.overrides(),
        };
        let intent = format!("{work} of {stream} / {group}");
        let mut request = request(what, stream, intent, repair);
        request.heading.selection = Some(format!("group {group}"));
        request
    }
}

fn request(what: &str, key: &Name, intent: String, operation: impl Operation + 'static) -> Request {
    Request::new(&format!("repair {what}"), Some(key), intent, Ok(operation))
}

impl Repair {
    fn common(&self) -> &Common {
        match &self.what {
            What::Orphans(subject)
            | What::Poison { subject, .. }
            | What::Stale { subject, .. }
            | What::Consumers(subject) => &subject.common,
            What::Trim { common, .. }
            | What::Groups { common, .. }
            | What::Reservations { common, .. } => common,
        }
    }

    pub(super) fn request(&self) -> Request {
        let thresholds = self.common().thresholds.overrides();
        match &self.what {
            What::Orphans(subject) => {
                subject.request("orphans", "ack the orphans", Problem::Orphans)
            }
            What::Poison { subject, to } => {
                let problem = Problem::Poison { to: to.clone() };
                subject.request("poison", "set aside the poison entries", problem)
            }
            What::Consumers(subject) => {
                let work = "delete the idle, empty consumers";
                subject.request("consumers", work, Problem::Consumers)
            }
            What::Stale {
                subject,
                consumer,
                claim_to,
                fan_out,
                ..
            } => {
                let remedy = match claim_to {
                    Some(consumer) => StaleRemedy::ClaimTo(consumer.clone()),
                    None if *fan_out => StaleRemedy::RequeueToAll,
                    None => StaleRemedy::Requeue,
                };
                let problem = Problem::Stale {
                    owners: consumer.clone(),
                    remedy,
                };
                subject.request("stale", "rescue the stale entries", problem)
            }
            What::Trim {
                stream, older_than, ..
            } => {
                let trim = Trim {
                    stream: stream.clone(),
                    older_than: *older_than,
                };
                let intent = format!("trim the finished entries of {stream}");
                let caveat =
                    "They are not archived, and a client that reads with XREAD can't be seen.";
                Request {
                    caveat: Some(caveat.into()),
                    ..request("trim", stream, intent, trim)
                }
            }
            What::Groups { stream, .. } => {
                let groups = repair::Groups {
                    stream: stream.clone(),
                    thresholds,
                };
                let intent = format!("destroy the abandoned groups of {stream}");
                request("groups", stream, intent, groups)
            }
            What::Reservations { key, abort, .. } => {
                let (verb, settlement) = if *abort {
                    ("abort", Settlement::Abort)
                } else {
                    ("finish", Settlement::Finish)
                };
                let reservations = repair::Reservations {
                    key: key.clone(),
                    settlement,
                    stale_after: Thresholds::new(&thresholds, None).stale_after,
                };
                let intent = format!("{verb} any interrupted move from {key}");
                request("reservations", key, intent, reservations)
            }
        }
    }

    pub(super) fn run(&self, session: &Session) -> u8 {
        let Common { safety, output, .. } = self.common();
        safety
            .writing(session, output.format(), self.request())
            .run()
    }
}
