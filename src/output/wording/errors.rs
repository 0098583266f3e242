use super::{Worded, typed, with_cause};
use crate::model::{ContainerKind, Error, JobOption, KeyType, Warning};
use crate::output::CommandLine;
use crate::words::joined;

impl Worded for Error {
    fn worded(&self) -> String {
        let next = match self {
            Self::Store(error) => return error.worded(),
            Self::InDoubt { cause, .. } | Self::ReservationAborted { cause, .. } => {
                return with_cause(self, &**cause);
            }
            Self::HalfDone { cause, .. } => {
                return format!(
                    "{}; look at the DLQ and its queue before you run again",
                    with_cause(self, &**cause)
                );
            }
            Self::FrameworkKey { .. } => {
                "give the name of its queue instead, which `redlq status` shows"
            }
            Self::NearName { near, .. } if near.is_empty() => "`redlq status` shows the names",
            Self::NearName { near, .. } => &format!("did you mean {}?", joined(near, " or ")),
            Self::GlobForName(name) => &format!(
                "to take every queue that fits it, use {}",
                typed(&CommandLine::default().flag("--match", name))
            ),
            Self::LiveJobs { states, .. } => {
                &format!("if you mean those, add --state {}", joined(*states, ","))
            }
            Self::AlreadyQueued => "name another with --to, or leave waiting out of --state",
            Self::LongList {
                can_rotate: true, ..
            } => {
                "add --reorder, which is quick but puts the jobs that stay behind new arrivals, or select fewer"
            }
            Self::LongList { .. } => "select fewer, or move them all",
            Self::FrameworkDestination { framework, .. } => {
                &format!("enqueue them through {framework}, or choose another with --to")
            }
            Self::UnknownQueue { .. } => "if the queue is new, add --create",
            Self::SeveralSources(sources) => {
                let first = CommandLine::default().flags("--source", sources.first());
                &format!(
                    "send one at a time, as with {}, or all with --source '*'",
                    typed(&first)
                )
            }
            Self::NoStateFolder => "or give --archive FILE or --no-archive",
            Self::NotEnforced { causes, .. } => {
                let causes: Vec<_> = causes.iter().map(Self::worded).collect();
                return format!("{self}: {}", causes.join("; "));
            }
            Self::SentinelUrl(variable) => {
                return format!(
                    "{}: {self}; give each with --sentinel HOST:PORT, and the primary's name with --master",
                    variable.unwrap_or("--url")
                );
            }
            Self::Url { variable, .. } => {
                return format!("{}: {self}", variable.unwrap_or("--url"));
            }
            Self::SentinelAddress => {
                return "--sentinel is not an address; write it as HOST:PORT".into();
            }
            Self::NoMatch { .. } => {
                return format!(
                    "--match {self}; the pattern must fit a whole key, prefix and all; check that and --db, and see what there is with `redlq status`"
                );
            }
            Self::DestinationIsDlq => {
                return "--to names the DLQ itself; give the queue that the messages should go back to"
                    .into();
            }
            Self::DestinationIsStream(key) => {
                return format!(
                    "--to names the stream itself; give a dead-letter queue, like {key}:dlq"
                );
            }
            Self::GroupNeedsStream { .. } => {
                return format!("--to-group needs a stream, and {self}; run without it");
            }
            Self::NoHeaders { .. } => {
                return format!("--bypass can't be used with {self}; run without it");
            }
            Self::CanaryBlindToList(_) => {
                return format!("--canary can't see {self}; use --max, and check them yourself");
            }
            Self::CanaryBlindToStream(_) => {
                return format!(
                    "--canary can't see {self}; use --max, and check the consumers yourself"
                );
            }
            Self::NotHonoured { options, .. } => {
                let flags: Vec<_> = options.iter().copied().map(flag).collect();
                let them = if flags.len() == 1 { "it" } else { "them" };
                return format!("{} {self}; run without {them}", flags.join(", "));
            }
            Self::TiedToItsQueue(_) => "start a worker for the old name until that queue is empty",
            Self::KeyForQueueName(..) => "give --to only the name, with which that key ends",
            Self::UnknownSortedSet(_) => {
                "check its name and --db, or name its framework with --format"
            }
            Self::ZeroTimeout => "give one like --timeout 5s",
            Self::PasswordFile { .. } => "check --password-file",
            Self::MissingDlq(_) => {
                "check its name and --db, or drop --must-exist if an empty list is expected"
            }
            Self::MissingStream(_) => "check its name and --db, or look for it with `redlq status`",
            Self::NoGroups(_) => "check its name, or audit it as a DLQ with --dlq",
            Self::NotAStream(_) => {
                "check its name, or give a DLQ with --dlq and a list of jobs with --queue"
            }
            Self::TrimOfDlq(_) => "use `redlq purge`",
            Self::IdsAreNotTimes(_) => "leave out --older-than, or keep_finished in the policy",
            Self::WrongType { .. } => "check its name and --db",
            Self::Unjudged { kind, why } => {
                return format!(
                    "{}; to do without that check, add --skip {kind}",
                    with_cause(self, &**why)
                );
            }
            Self::UnjudgedOnReplica(kinds) => {
                &format!("audit the primary, or add --skip {}", joined(kinds, ","))
            }
            Self::ReplicaCutOff => "audit the primary",
            Self::MisspeltDlq { .. } => {
                "name that one, or declare the empty one under [dead_letters] in the policy file"
            }
            Self::DlqElsewhere { db, .. } => &format!(
                "add --db {db}, or declare the empty one under [dead_letters] in the policy file"
            ),
            Self::NothingToAudit => {
                "name a stream, or give --match '*', --dlq, --queue or a policy file (--config)"
            }
            Self::DestinationIsConsumeOnly(_) => "choose another with --to",
            Self::DestinationType {
                found: KeyType::Queue(ContainerKind::Stream),
                wanted: ContainerKind::List,
                ..
            } => {
                "--wrap FIELD publishes each element to it as one field, or choose another with --to"
            }
            Self::DestinationType { .. } => "check its name, or choose another with --to",
            Self::PolicyUnreadable { .. } => "check --config or REDLQ_CONFIG",
            Self::TriageOutput(_) => "make an archive with `redlq export DLQ --archive FILE`",
            Self::ArchiveExists(_) => "give --archive a new name",
            Self::ArchiveNotCreated { .. } => {
                "choose another place with --archive, or do without with --no-archive"
            }
            Self::ArchiveNotWritten { .. } => {
                "free some disk space, or choose another place with --archive"
            }
            Self::TooManyToCompare(_) => {
                "restore into an empty key with --to, or append everything with --again"
            }
            Self::ArchiveMixed | Self::JobsStayWithTheirSet(_) => "run without --to",
            Self::RestoreType { .. } => "choose another key with --to",
            // The text of each of these has its next step, or there is none to take.
            Self::OutputClosed
            | Self::AmbiguousName { .. }
            | Self::TlsOnSocket
            | Self::NoPause { .. }
            | Self::MissingGroup { .. }
            | Self::NothingFinished(..)
            | Self::KeepsShifting(..)
            | Self::QuarantineType { .. }
            | Self::PolicyEncoding(..)
            | Self::PolicyNotChanged { .. }
            | Self::Policy { .. }
            | Self::ArrivalUnknown(..)
            | Self::BirthUnknown(..)
            | Self::OldestEndUnknown(..)
            | Self::UnknownPolicyGroup(..)
            | Self::SharedStream { .. }
            | Self::RetryStreamUnread(..)
            | Self::RetryStreamShared(..)
            | Self::JournalUnreadable { .. }
            | Self::ArchiveNotOpened { .. }
            | Self::ArchiveNotAFile(..)
            | Self::ArchiveCompressed(..)
            | Self::AmbiguousCause { .. }
            | Self::ArchiveRefused { .. }
            | Self::Runaway(..)
            | Self::NoChildProcess(..)
            | Self::ArchiveChanged => return self.to_string(),
        };
        format!("{self}; {next}")
    }
}

fn flag(option: JobOption) -> &'static str {
    match option {
        JobOption::To => "--to",
        JobOption::ToGroup => "--to-group",
        JobOption::Bypass => "--bypass",
        JobOption::KeepMetadata => "--keep-dead-letter",
        JobOption::Strip => "--strip",
        JobOption::Unwrap => "--unwrap",
        JobOption::Wrap => "--wrap",
        JobOption::Push => "--push",
        JobOption::Transform => "--transform or --edit",
        JobOption::Retries => "--retries",
        JobOption::Dedupe => "--dedupe",
    }
}

impl Worded for Warning {
    fn worded(&self) -> String {
        let next = match self {
            Self::Problem(error) => return error.worded(),
            Self::CheckFailed { why, .. } => return with_cause(self, &**why),
            Self::Unchecked { why, .. } | Self::ReservationGivenBack { why, .. } => {
                return with_cause(self, &**why);
            }
            Self::Shallow(first) => return with_cause(self, &**first),
            Self::TrimHeldBack { .. } => "`redlq audit` on the stream says how to settle that",
            Self::AlsoInTheWay(skip) => return with_cause(self, &**skip),
            Self::Misfit { fit: Some(fit), .. } => {
                return format!("{self}; {}", super::runs::reshaping(fit));
            }
            Self::OutOfSight { .. } | Self::NoSuchState { .. } | Self::OtherState { .. } => {
                return self.to_string();
            }
            Self::NoRecords { others, .. } => match others[..] {
                [] => return self.to_string(),
                [(db, _)] => &format!("if its result_backend is there, add --results-db {db}"),
                _ => "give the database of its result_backend with --results-db",
            },
            Self::RecordsUnjudged(_) => {
                "audit with --match, and add --results-db if that is in another database"
            }
            Self::LooksLive(_) => "check the key; `redlq status` lists the DLQs",
            Self::Bypass(_) => return format!("--bypass: {self}"),
            Self::ConditionFailed { .. } => return format!("--where {self}"),
            Self::GroupingFailed { .. } => return format!("--group-by {self}"),
            Self::Undated(_) => {
                return format!(
                    "--since and --until {self}; name the field with --field failed_at=NAME"
                );
            }
            Self::OnlyReclaimers => return format!("--to-group {self}"),
            Self::DedupeOverflowed => return format!("--dedupe {self}"),
            Self::DedupeBlind(_) => {
                return format!(
                    "--dedupe {self}; if a field holds the id, name it with --field message_id=NAME"
                );
            }
            Self::WillWait { .. } => "--max-backlog none lifts that limit",
            Self::ChangedSincePlan(_) => "run again to see what is there now",
            Self::MissingDlq(_) => "if that is a surprise, check its name and --db",
            Self::MissingKey(_) => "if it is not an empty list, check its name and --db",
            Self::AlreadyHeld { is_final: true, .. } => return self.to_string(),
            Self::AlreadyHeld { .. } => "--again appends them regardless",
            Self::RestoredBefore { key, .. } => {
                &format!("to run them once more, delete the key {key} and restore again")
            }
            Self::OneTry(_) => "--retries N gives it N more",
            Self::UnknownId => {
                "--id takes the id that triage shows, and --message-id the message's own"
            }
            Self::TooLargeToShow(_) => "-o jsonl lists every entry",
            Self::TooManyCauses(_) => "narrow the selection, or use --group-by",
            Self::Borrowed { .. } => {
                "if that is not running, give them back with `redlq repair reservations`"
            }
            Self::OpenReservation { .. } => {
                "if no redrive is running, finish it with `redlq repair reservations`"
            }
            Self::PlanBesideReservation { .. } => {
                "for an exact one, run `redlq repair reservations` first"
            }
            // The text of each of these has its next step, or there is none to take.
            Self::Misfit { fit: None, .. }
            | Self::Framework(..)
            | Self::LostPlace(..)
            | Self::Interrupted
            | Self::AlreadySwitched { .. }
            | Self::UnseenField { .. }
            | Self::DuplicatesUncounted
            | Self::AbortMayFinish
            | Self::AbortFinished
            | Self::CountsInDoubt
            | Self::Unconfirmed
            | Self::AlreadyFinished { .. }
            | Self::ClaimIsSilent(..)
            | Self::ListingBlocks
            | Self::NoGroupLeft(..)
            | Self::AbandonedUnsure(..)
            | Self::NotJournalled { .. }
            | Self::JournalDamaged { .. }
            | Self::NothingToEnforce(..)
            | Self::ArchiveCutOff(..)
            | Self::ArchiveEmpty(..)
            | Self::NotArchived(..)
            | Self::RestoredExpired
            | Self::SuccessUnseen { .. }
            | Self::AgeReset(..)
            | Self::EmptiedMeanwhile(..)
            | Self::Contested(..)
            | Self::Lacking { .. }
            | Self::Replica
            | Self::Released { .. }
            | Self::TooManyConsumers { .. } => return self.to_string(),
        };
        format!("{self}; {next}")
    }
}
