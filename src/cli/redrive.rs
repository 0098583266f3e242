use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};

use super::consent::{Safety, Writing};
use super::flags::{self, Output, WithRecords};
use super::purge::ArchiveFlags;
use super::request::{Bound, Request};
use super::selection::{Queues, Select};
use super::session::Session;
use crate::engine::gates::{MaxBacklog, Rules};
use crate::framework::{Edits, Metadata, Transform};
use crate::jq::Jq;
use crate::model::{End, Name, Reshape};
use crate::ops::{Operation, redrive};
use crate::output::CommandLine;
use crate::words::{counted, number};
use crate::{editor, time};

/// Nothing was selected, with `--fail-if-empty`.
const EMPTY: u8 = 4;
const EXAMPLES: &str = "\
Exit: 0 moved --max or all that were selected, 1 some were skipped, 2 stopped to
protect you (canary or stalled consumers), 3 error, 4 see --fail-if-empty.

Examples:
  redlq redrive orders.dlq --dry-run
  redlq redrive payments --state retrying --canary 5
  redlq redrive old_name --state waiting --to new_name
  redlq redrive orders.dlq --cause 3f9a01bc22 --canary 5 --rate 100
  redlq redrive orders.dlq --max 100 --bypass
  redlq redrive orders:dlq --transform '.currency |= ascii_upcase'
  redlq redrive orders:dlq --id 1766671200000-0 --edit
  while redlq redrive orders.dlq --max 100 --max-redrives 1 --fail-if-empty -y
  do sleep 1; done";

fn max_backlog(text: &str) -> Result<MaxBacklog, &'static str> {
    match text.parse() {
        Ok(limit @ 1..) => Ok(MaxBacklog::Limit(limit)),
        _ if text == "none" => Ok(MaxBacklog::Unlimited),
        _ => Err("expected a number above 0, or none"),
    }
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|rate| (1e-3..f64::INFINITY).contains(rate))
        .ok_or("expected messages a second, above 0, like 100 or 0.5")
}

fn path(text: &str) -> Result<String, &'static str> {
    Reshape::path(&flags::text(text)?)
}

/// Send dead letters back, or run delayed jobs now
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Redrive {
    #[command(flatten)]
    queues: Queues,
    /// Move at most this many
    #[arg(long_help = "Move at most this many; without a terminal, this counts as consent")]
    #[arg(long, value_name = "N")]
    max: Option<u64>,
    /// Also re-publish poison entries, as their exact original bytes
    #[arg(long)]
    include_poison: bool,
    /// Also take entries that the DLQ's own consumer groups have not finished
    #[arg(long)]
    take_unread: bool,
    /// Of messages with the same id and payload, publish one and drop the rest
    #[arg(long)]
    dedupe: bool,
    /// Send every Resque record, even those that may be only tries of one job
    #[arg(long)]
    again: bool,
    /// Say that the selected Celery tasks had no chain or link, which their results can't show
    #[arg(long)]
    standalone: bool,
    /// Skip a message that was re-driven this often under this flag in the last 30 days
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..1_000))]
    max_redrives: Option<u64>,
    /// Exit 4 when nothing is selected
    #[arg(long)]
    fail_if_empty: bool,

    /// Send them to this key instead
    #[arg(
        long_help = "Publish here instead of where each entry came from; for Sidekiq, Resque, Celery and Laravel, a queue's name"
    )]
    #[arg(long, value_name = "KEY", value_parser = flags::name(), conflicts_with = "patterns", help_heading = "Destination")]
    to: Option<Name>,
    /// Allow a stream with several consumer groups, all of which get the message
    #[arg(long, help_heading = "Destination")]
    fan_out: bool,
    /// Instead make the original entry pending again for this group alone; only a consumer that reclaims sees it
    #[arg(long, value_name = "GROUP", value_parser = flags::name(), help_heading = "Destination")]
    #[arg(conflicts_with_all = ["fan_out", "create", "bypass", "keep_dead_letter", "strip", "unwrap", "wrap", "push", "transform", "edit"])]
    to_group: Option<Name>,
    /// Allow a destination that does not exist, such as a list that is drained
    #[arg(long, help_heading = "Destination")]
    create: bool,
    /// The end of a destination list to push to [default: the end at which the DLQ grows]
    #[arg(long, value_name = "left|right", value_parser = End::parse, help_heading = "Destination")]
    push: Option<End>,

    /// Add the header bq-replay-bypass, so that handlers skip side effects that already fired
    #[arg(long, help_heading = "Edits")]
    bypass: bool,
    /// Keep the dead-letter metadata; the retry budget is still reset
    #[arg(long, help_heading = "Edits")]
    keep_dead_letter: bool,
    /// Drop a key, field or header (repeatable)
    #[arg(long, value_name = "NAME", value_parser = flags::text, help_heading = "Edits")]
    strip: Vec<String>,
    /// Publish the message that is wrapped at this path, like payload; archives the originals
    #[arg(long, value_name = "PATH", value_parser = path, help_heading = "Edits")]
    unwrap: Option<String>,
    /// Publish a list's element, or what is unwrapped, to a stream as this one field
    #[arg(long, value_name = "FIELD", value_parser = flags::text, help_heading = "Edits")]
    wrap: Option<String>,
    /// Rewrite the payload with a jq program; archives the originals
    #[arg(long, value_name = "JQ", value_parser = Jq::compile, help_heading = "Edits")]
    transform: Option<Jq>,
    /// Edit the payload of one --id in $EDITOR
    #[arg(long_help = "With one --id: open its payload in $EDITOR; archives the original")]
    #[arg(
        long,
        requires = "id",
        conflicts_with = "transform",
        help_heading = "Edits"
    )]
    edit: bool,
    /// Give each RQ job this many retries, since RQ does not record its first budget [default: none]
    #[arg(long, value_name = "N", help_heading = "Edits")]
    retries: Option<u32>,

    /// At most this many a second
    #[arg(long_help = "At most this many messages a second, evenly spread")]
    #[arg(long, value_name = "N", value_parser = rate, help_heading = "Safety")]
    rate: Option<f64>,
    /// Move this many first, and watch them
    #[arg(long_help = "Move this many, watch, and go on only if the consumers finished them")]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=10_000), help_heading = "Safety")]
    canary: Option<u64>,
    /// Wait while the destination holds this many unfinished messages [default: for a stream, what it has shown that it can hold, or else 500; for a list, none]
    #[arg(long, value_name = "N|none", value_parser = max_backlog, help_heading = "Safety")]
    max_backlog: Option<MaxBacklog>,
    /// How long to watch a canary, or to wait for consumers that finish nothing
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = flags::positive_duration, help_heading = "Safety")]
    watch: Duration,
    #[command(flatten)]
    archive: ArchiveFlags,
    #[command(flatten)]
    safety: Safety,
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    output: Output<WithRecords>,
}

impl Redrive {
    fn options(&self, by_hand: Option<Transform>) -> Result<redrive::Redrive> {
        let selection = self.select.selection()?;
        ensure!(
            !self.edit || selection.ids.len() == 1,
            "--edit opens one payload; give exactly one --id"
        );
        let edits = Edits {
            metadata: if self.keep_dead_letter {
                Metadata::Keep
            } else {
                Metadata::Remove
            },
            bypass: self.bypass,
            strip: self.strip.clone(),
            unwrap: self
                .unwrap
                .as_ref()
                .map(|path| path.split('.').map(str::to_owned).collect()),
            wrap: self.wrap.clone(),
            transform: by_hand.or(self.transform.clone().map(Transform::Program)),
            retries: self.retries,
            standalone: self.standalone,
            ..Edits::default()
        };
        Ok(redrive::Redrive {
            asked: self.queues.asked(),
            reading: self.select.reading(),
            selection,
            max: self.max,
            rules: Rules {
                to: self.to.clone(),
                is_declared: false,
                to_group: self.to_group.clone(),
                fan_out: self.fan_out,
                create: self.create,
                push: self.push,
            },
            again: self.again,
            archive: self.archive.named_or_copies()?,
            archive_if_rewritten: self.archive.named_or_default()?,
            edits,
            include_poison: self.include_poison,
            take_unread: self.take_unread,
            max_backlog: self.max_backlog.unwrap_or_default(),
            watch: self.watch,
            rate: self.rate,
            canary: self.canary,
            dedupe: self.dedupe,
            max_redrives: self.max_redrives,
        })
    }

    /// `by_hand` is what becomes of the payload under `--edit`.
    pub(super) fn request(&self, by_hand: Option<Transform>) -> Request {
        let is_everything = self
            .select
            .selection()
            .is_ok_and(|selection| selection.is_everything());
        let how_many = match self.max {
            Some(max) if is_everything => format!("up to {} of ", counted(max, "entry")),
            Some(max) => format!("up to {} of the selected entries of ", number(max)),
            None if is_everything => String::new(),
            None => "the selected entries of ".into(),
        };
        let mut intent = format!("re-drive {how_many}{}", self.queues.described());
        if let Some(to) = &self.to {
            intent += &format!(" to {to}");
        }
        let max = CommandLine::default().flags("--max", self.max.map(|max| max.to_string()));
        let (key, options) = (self.queues.key(), self.options(by_hand));
        let request = Request::new("redrive", Some(&key), intent, options);
        let mut request = request.selecting(&self.queues, &self.select, &max);
        request.bound = match (self.max, self.select.ids_named()) {
            (Some(_), _) => Bound::Max,
            (None, 0) => Bound::None,
            (None, ids) => Bound::Ids(ids),
        };
        request.if_empty = if self.fail_if_empty { EMPTY } else { 0 };
        if self.dedupe {
            request.rerun = "Running again does the rest, but may publish a duplicate of a message that this run sent";
        } else if self.max.is_some() {
            request.rerun = "Running again is safe, but counts towards --max afresh";
        }
        let watch = time::exact(time::millis(self.watch));
        request.caveat = self.canary.map(|size| match size {
            1 => format!("The first goes ahead as a canary, watched for up to {watch}."),
            _ => format!("The first {size} go ahead as a canary, watched for up to {watch}."),
        });
        request
    }

    /// A plan that changes nothing shows the payload, which only its framework can find in the entry.
    fn edit(&self, writing: &Writing) -> Result<Transform> {
        let (session, options) = (writing.session, self.options(Some(Transform::Keep))?);
        let policy = session.policy()?;
        editor::edit(options.plan(&writing.connect()?, session.client(&policy, &mut ())))
    }

    pub(super) fn run(&self, session: &Session) -> u8 {
        let mut writing = self
            .safety
            .writing(session, self.output.format(), self.request(None));
        if self.edit {
            match self.edit(&writing) {
                Ok(rewrite) => writing.request = self.request(Some(rewrite)),
                Err(error) => writing.request.operation = Err(error),
            }
        }
        let mut finished = writing.perform();
        finished.ending.warnings.extend(self.select.hints());
        let starts_at_entry = self
            .transform
            .as_ref()
            .is_some_and(|program| program.first_key() == Some("payload"));
        if starts_at_entry
            && finished
                .report
                .skips
                .iter()
                .any(|skip| skip.code == "transform")
        {
            let hint = "--transform is given the payload itself, unlike --where; write .x in place of .payload.x";
            finished.ending.warnings.push(hint.into());
        }
        writing.print(&finished)
    }
}
