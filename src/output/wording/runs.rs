//! Why a run skips an entry, waits or stops.

use super::{Worded, typed};
use crate::engine::{CanaryFailure, Halt, SkipTally, Wait};
use crate::model::{Name, NextStep, Reshape, Skip};
use crate::output::CommandLine;
use crate::time;
use crate::words::{counted, number};

fn to(key: &Name) -> String {
    typed(&CommandLine::default().flag("--to", key))
}

pub(super) fn reshaping(fit: &Reshape) -> String {
    format!("{} makes it fit", typed(&CommandLine::reshaping(fit)))
}

impl Worded for Skip {
    fn worded(&self) -> String {
        let next = match self {
            Self::Denied(error) | Self::WrongType(error) | Self::FrameworkKey(error) => {
                return error.worded();
            }
            Self::TransformFailed(_) => return format!("--transform {self}"),
            Self::NotAnObject => return format!("--transform or --unwrap {self}"),
            Self::Framework { next, .. } => match next {
                NextStep::StripHeaders => "drop each of its headers with --strip",
                NextStep::LeaveHeaders => "run without --bypass and --strip",
                NextStep::WaitOrLowerStaleAfter => "wait, or lower --stale-after",
                NextStep::NameDestination => "name that with --to",
                NextStep::SayStandalone => "if it had none, add --standalone",
                NextStep::None => return self.to_string(),
            },
            Self::Undecodable(_) | Self::MissingJob => "`redlq purge` can archive it",
            Self::Poison => "--include-poison re-publishes its original bytes",
            Self::Unread(_) => "--take-unread takes it anyway",
            Self::NoDestination | Self::DestinationTooLong => "name the destination with --to",
            Self::Elsewhere { candidates, .. } if candidates.len() == 1 => {
                &format!("if so, add {}", to(&candidates[0]))
            }
            Self::Ambiguous { .. } | Self::Elsewhere { .. } => "choose with --to",
            Self::Misfit { fit: Some(fit), .. } => &reshaping(fit),
            Self::Misfit { key, fit: None }
            | Self::Lacking { key, .. }
            | Self::MayBeRecord(key) => &format!("{} sends it all the same", to(key)),
            Self::MayBeWrapped { key, field } => {
                let unwrap = typed(&CommandLine::default().flag("--unwrap", field));
                &format!(
                    "{unwrap} sends what is inside, and {} sends it as it is",
                    to(key)
                )
            }
            Self::GuessedAge => {
                "if one of its fields holds that time, name it with --field failed_at=NAME"
            }
            Self::MayBeUnfailed(key) => &format!(
                "{} sends it with those edits, and --format raw beside that sends it as it is",
                to(key)
            ),
            Self::MayBeSpent { key, field } => {
                let name =
                    typed(&CommandLine::default().flag("--field", format!("attempts={field}")));
                &format!("{name} resets it, and {} sends it as it is", to(key))
            }
            Self::SameJob => "purge it, or send every record with --again",
            Self::DeadSetFull(_) => "make room there and restore again, or add --again",
            Self::MayHaveStayed => {
                "look these up with `redlq triage --archive FILE --id ID`, and if they did not run, add --again"
            }
            Self::QueueUnknown(key) => &format!(
                "to take it, name {} in place of the queue",
                typed(&CommandLine::default().arg(key))
            ),
            Self::LockHasPassed => "restore again once that is done, or add --again",
            Self::MayHaveRun => "if it has not, add --again",
            Self::WouldRunAgain => "restore it to another stream with --to",
            Self::GroupMayStart => "--dead-consumer-after 5m destroys it all the same",
            Self::DeadLetterDestination(_) => "choose another with --to",
            Self::MissingDestination(_) => {
                "if it is only drained, add --create; otherwise name the right one with --to"
            }
            Self::NoRetryGroup(_) => "if the handler was renamed, name its retry stream with --to",
            Self::FanOut { .. } => "allow that with --fan-out",
            Self::NoGroup(_) => "check --to-group",
            Self::NoOriginalId
            | Self::OriginalElsewhere { .. }
            | Self::OriginalGone(_)
            | Self::OriginalUnfinished(_) => "run without --to-group to re-publish it",
            Self::OtherGroup(owner) => &format!("run again with --to-group {owner}"),
            Self::MaxRedrives(_) => "raise or drop --max-redrives",
            Self::NothingToUnwrap(_) => "check --unwrap",
            Self::NotEditable(_) => "run without --transform and --unwrap for such entries",
            Self::Empty => "--keep-dead-letter keeps them",
            // The text of each of these has its next step, or there is none to take.
            Self::HandedOut(..)
            | Self::Spared { .. }
            | Self::ChangedSinceEdit
            | Self::TooLarge(..)
            | Self::DeclaredGroup
            | Self::GroupHolds
            | Self::Duplicate
            | Self::Fatal(..)
            | Self::JobExists
            | Self::NotRestorable
            | Self::PastLimit(..)
            | Self::NoDeadLetter { .. }
            | Self::NoExpiry(..)
            | Self::NoAge(..) => return self.to_string(),
        };
        format!("{self}; {next}")
    }
}

impl Worded for SkipTally {
    fn worded(&self) -> String {
        match &self.skip {
            Some(skip) => skip.worded(),
            None => format!(
                "other reasons of the kind {}; -o jsonl lists each",
                self.code
            ),
        }
    }
}

impl Worded for Wait {
    fn worded(&self) -> String {
        match *self {
            Self::Consumers { unfinished } => {
                format!("waiting for consumers ({} to finish)", number(unfinished))
            }
            Self::Canary {
                sent,
                left,
                succeeded,
            } => {
                let so_far = succeeded
                    .map(|count| format!("{} succeeded, ", number(count)))
                    .unwrap_or_default();
                format!(
                    "watching the canary of {}: {so_far}{} left",
                    counted(sent, "message"),
                    time::rough(left.max(1_000))
                )
            }
        }
    }
}

impl Worded for Halt {
    fn worded(&self) -> String {
        match self {
            Self::Canary {
                sent,
                count,
                key,
                failure,
            } => format!(
                "the canary of {} failed: {count} {}",
                counted(*sent, "message"),
                canary(*failure, key)
            ),
            Self::Trimmed { key, length } => format!(
                "{key} has just been trimmed to {}, so some of the messages that were sent may have been lost unread; look for those in the archive. Run again to send the rest within that limit",
                counted(*length, "entry")
            ),
            Self::MayBeTrimmed { key, length } => format!(
                "{key} is trimmed to about {}, and has no consumer group to show what has been read, so more could push unread messages out; run again once they are read, or add --max-backlog none",
                counted(*length, "entry")
            ),
            Self::NothingConsumed {
                key,
                unfinished,
                watched,
            } => {
                let stall = format!("nothing was consumed for {}", time::exact(*watched));
                stalled(key, *unfinished, &stall)
            }
            Self::NotShrinking {
                key,
                unfinished,
                watched,
            } => {
                let stall = format!(
                    "has not shrunk for {}, so its consumers are stopped or no faster than its producers",
                    time::exact(*watched)
                );
                stalled(key, *unfinished, &stall)
            }
        }
    }
}

fn stalled(key: &Name, unfinished: u64, stall: &str) -> String {
    let held = counted(unfinished, "unfinished message");
    format!(
        "{key} holds {held}, and {stall}; start or fix its consumers and run again, wait longer with --watch, or send all at once with --max-backlog none"
    )
}

fn canary(failure: CanaryFailure, key: &Name) -> String {
    match failure {
        CanaryFailure::CameBack => {
            format!("came back to {key}, so the consumer is still broken; fix it, then run again")
        }
        CanaryFailure::MayHaveComeBack => format!(
            "may have come back to {key}: they carry no id, and a new dead letter there is like one of them; look with `redlq triage`, and if it is another message, go on with --max"
        ),
        CanaryFailure::Retrying => {
            format!(
                "failed again, and now wait in {key} for another try; fix the worker, then run again"
            )
        }
        CanaryFailure::Trimmed => format!(
            "trimmed from {key} before a consumer read them; raise its length limit, or speed up the consumers"
        ),
        CanaryFailure::InFlight => format!(
            "still pending or being retried on {key}; fix the consumer, or give it longer with --watch"
        ),
        CanaryFailure::Unread => format!(
            "still unread on {key}, so nobody is consuming, or not fast enough; start the consumers, or raise --watch"
        ),
    }
}
