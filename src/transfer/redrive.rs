//! `redrive`: sends dead letters back for a clean run.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::ahead::{Decoded, Decoder};
use super::backlog::Backlog;
use super::canary::Canary;
use super::ledger::Ledger;
use super::pace::Pace;
pub(crate) use super::targets::Rules;
use super::targets::{Target, Targets};
use super::{Action, Decision, Drain, Hooks, MaxBacklog, Move, Planner, Run, drain};
use crate::archive::Place;
use crate::format::{self, Detail, Edits, Replay, Route, babelqueue, record};
use crate::limits;
use crate::model::{Container, DeadLetter, Entry, Name, Skip, StreamId};
use crate::policy::{Key, Policy};
use crate::queue::{Claims, Dlq, Reading};
use crate::select::{Distinct, Selection, Selector};
use crate::store::{Extent, KeyType, Put, Take, query, streams};
use crate::words::number;

pub(crate) struct Options {
    pub dlq: Name,
    pub reading: Reading,
    pub selection: Selection,
    pub max: Option<u64>,
    pub rules: Rules,
    pub edits: Edits,
    pub include_poison: bool,
    pub take_unread: bool,
    pub max_backlog: MaxBacklog,
    pub watch: Duration,
    pub rate: Option<f64>,
    pub canary: Option<u64>,
    pub dedupe: bool,
    pub max_redrives: Option<u64>,
    pub archive: Option<Place>,
}

struct Redrive<'a> {
    options: &'a Options,
    policy: &'a Policy,
    dlq: &'a Dlq,
    selector: Selector<'a>,
    targets: Targets<'a>,
    chosen: HashMap<Name, Rc<Target>>,
    backlog: Backlog,
    pace: Option<Pace>,
    canary: Option<Canary<'a>>,
    ledger: Option<Ledger>,
    published: Distinct,
    /// Identities that this page is about to publish.
    staged: HashSet<u128>,
}

pub(crate) fn redrive(
    run: &mut Run,
    options: &Options,
    policy: &Policy,
    agreed: Option<Extent>,
) -> Result<()> {
    let dlq = run.open_dlq(&options.dlq, &options.reading, policy, agreed)?;
    let targets = Targets::new(&dlq.key, dlq.extent.container, &options.rules, policy);
    targets.check_explicit(run, dlq.exists)?;
    if options.rules.to_group.is_some() && dlq.exists {
        ensure!(
            dlq.extent.container == Container::Stream,
            "--to-group needs a stream, and {} is a list; run without it",
            dlq.key
        );
        run.warn("--to-group makes entries pending again without publishing anything: only a consumer that reclaims (XAUTOCLAIM or XCLAIM) will see them");
    }
    run.archive_to(options.archive.clone());
    let mut job = Redrive {
        options,
        policy,
        dlq: &dlq,
        selector: Selector::new(&options.selection),
        targets,
        chosen: HashMap::new(),
        backlog: Backlog::new(options.max_backlog, options.watch),
        pace: options.rate.filter(|_| !run.is_dry()).map(Pace::new),
        canary: options.canary.map(|_| Canary::new(&dlq, policy)),
        ledger: options.max_redrives.map(|limit| Ledger::new(limit, run.reader.now())),
        published: Distinct::default(),
        staged: HashSet::new(),
    };
    let decoder =
        Decoder { dlq: &dlq, detail: options.selection.detail(Detail::Summary), edits: &options.edits };
    let mut drain = Drain::new(&dlq, options.selection.scanner(&dlq)).decoding_ahead(decoder);
    let outcome = job.drive(run, &mut drain);
    job.selector.warnings().into_iter().for_each(|warning| run.warn(warning));
    if job.published.overflowed {
        run.warn(format!(
            "--dedupe remembers {} messages; duplicates of later ones were published",
            number(limits::DISTINCT_MESSAGES as u64)
        ));
    }
    run.count_remaining(&dlq, &drain);
    outcome
}

impl Redrive<'_> {
    fn drive(&mut self, run: &mut Run, drain: &mut Drain) -> Result<()> {
        let Options { max, canary, watch, .. } = *self.options;
        if let Some(size) = canary {
            drain.until(run, self, Some(size.min(max.unwrap_or(size))))?;
            if let Some(canary) =
                self.canary.take().filter(|_| !run.is_dry() && drain.taken > 0 && run.report.halted.is_none())
            {
                run.report.halted = canary.watch(run, watch)?;
                run.report.canary_passed = run.report.halted.is_none() && !run.reader.stop().requested();
            }
        }
        if run.report.halted.is_none() {
            run.report.reached_max = drain.until(run, self, max)?;
        }
        Ok(())
    }

    fn route(&self, entry: &Entry, letter: &DeadLetter) -> Result<Route, Skip> {
        let rules = &self.options.rules;
        let plain = |key: Name, from_key| Route { key, from_key, retry_stream: false };
        match (&rules.to, &rules.to_group, &letter.source) {
            (Some(to), _, _) => return Ok(plain(to.clone(), true)),
            (None, Some(_), Some(source)) if letter.format == "eggai" => {
                return Ok(plain(source.as_str().into(), false));
            }
            _ => {}
        }
        let route = format::route(&entry.body, letter, &self.dlq.context)?;
        let group = entry
            .body
            .field("redlq.group")
            .filter(|_| letter.format == record::NAME && rules.to_group.is_none());
        let retry_to =
            group.and_then(|group| self.policy.settings_for(&route.key, &group.into())?.name(Key::RetryTo));
        Ok(retry_to.map_or(route, |retry| plain(retry.clone(), false)))
    }

    /// The move for a selected entry, without its letter, or the reason that it stays.
    fn plan(
        &mut self,
        run: &mut Run,
        entry: &Entry,
        letter: &DeadLetter,
        replay: Option<Result<Replay, Skip>>,
        claims: &Claims,
    ) -> Result<Result<Move, Skip>> {
        let options = self.options;
        let held_back = match &letter.problem {
            Some(problem) => Some(Skip::new(
                "undecodable",
                format!("it can't be re-driven: {problem}; `redlq purge` can archive it"),
            )),
            None if letter.poison && !options.include_poison => Some(Skip::new(
                "poison",
                "it is poison, which its consumer could not parse; --include-poison re-publishes its original bytes",
            )),
            None => drain::unread(entry, claims).filter(|_| !options.take_unread),
        };
        let target = match held_back.map_or_else(|| self.route(entry, letter), Err) {
            Ok(route) => self.targets.resolve(run, route)?,
            Err(skip) => Err(skip),
        };
        let target = match target {
            Ok(target) => target,
            Err(skip) => return Ok(Err(skip)),
        };
        if let Some(canary) = &mut self.canary {
            canary.prepare(run, &target, letter)?;
        }
        if !self.chosen.contains_key(&target.destination.key) {
            self.chosen.insert(target.destination.key.clone(), Rc::clone(&target));
        }
        match &target.destination.put {
            Put::Group(group) => reclaim(run, letter, &target, group),
            Put::List { notify: true } if options.edits.bypass => {
                bail!(
                    "--bypass can't be used with {}: in the Laravel layout, the frame that would carry the header is lost; run without it",
                    target.destination.key
                )
            }
            _ => {
                let replay = replay.unwrap_or_else(|| {
                    format::replay(&entry.body, letter, &self.dlq.context, &options.edits)
                });
                Ok(replay.and_then(|replay| self.republish(run, entry, letter, replay, &target)))
            }
        }
    }

    fn republish(
        &self,
        run: &mut Run,
        entry: &Entry,
        letter: &DeadLetter,
        replay: Replay,
        target: &Target,
    ) -> Result<Move, Skip> {
        let edits = &self.options.edits;
        if target.destination.put == (Put::List { notify: true })
            && !letter.poison
            && babelqueue::is_framed(&replay.body)
        {
            return Err(Skip::new(
                "frame",
                "it is in a frame, which is lost in the Laravel layout; drop each of its headers with --strip",
            ));
        }
        replay.warnings.iter().for_each(|warning| run.warn(warning));
        replay.changes.iter().for_each(|changes| run.report.note_changes(changes));
        if run.report.sample.is_none() && (edits.rewrites() || !edits.strip.is_empty()) {
            run.report.sample = Some((entry.body.clone(), replay.body.clone()));
        }
        Ok(Move::to(Action::Moved, Take::Whole { floor: 0 }, &target.destination, replay.body))
    }
}

/// `--to-group`: the original entry becomes pending again, if that takes it from nobody.
fn reclaim(run: &Run, letter: &DeadLetter, target: &Target, group: &Name) -> Result<Result<Move, Skip>> {
    let key = &target.destination.key;
    let skip = |why: &str| {
        Ok(Err(Skip::new("no-original", format!("{why}; run without --to-group to re-publish it"))))
    };
    let Some(id) = letter.message_id.as_deref().and_then(|id| StreamId::parse(id.as_bytes())) else {
        return skip("it does not record the id of its original entry");
    };
    let is_owner =
        |name: &&Name| letter.handler.as_deref() == Some(&*String::from_utf8_lossy(name.as_bytes()));
    let mut groups = target.stream.iter().flat_map(|stream| &stream.groups).map(|group| &group.name);
    if let Some(owner) = groups.find(is_owner).filter(|_| !is_owner(&group)) {
        let reason = format!(
            "it failed in group {owner}, which would never get it; run again with --to-group {owner}"
        );
        return Ok(Err(Skip::new("other-group", reason)));
    }
    // Ids are unique only within a stream. One that is gone may have been renamed to `--to`.
    if let Some(source) = letter.source.as_deref().map(Name::from).filter(|source| source != key)
        && run.reader.ask(query::key_type(&source)).is_ok_and(|found| found != KeyType::Missing)
    {
        return skip(&format!("its original entry belongs to {source}, not to {key}"));
    }
    if !run.reader.ask(streams::exists(key, id))? {
        return skip(&format!("its original entry is no longer in {key}"));
    }
    if Claims::read(run.reader, key, &[Entry::gone(id)])?
        .on(&Entry::gone(id))
        .any(|(holder, _)| holder == group)
    {
        return skip(&format!("its original entry is already pending or unread in group {group}"));
    }
    Ok(Ok(Move {
        to: Some(Rc::clone(&target.destination)),
        claim: Some(id),
        ..Move::away(Action::Moved, Take::Whole { floor: 0 })
    }))
}

impl Planner for Redrive<'_> {
    fn begin_page(&mut self, _: &mut Run, _: u64) -> Result<()> {
        self.staged.clear();
        Ok(())
    }

    fn decide(
        &mut self,
        run: &mut Run,
        entry: &Entry,
        decoded: Option<Decoded>,
        claims: &Claims,
    ) -> Result<Option<Decision>> {
        let selected = match decoded {
            Some(decoded) => {
                Some(decoded).filter(|decoded| self.selector.accepts(self.dlq, entry, &decoded.letter))
            }
            None => self
                .selector
                .select(self.dlq, entry, Detail::Summary)
                .map(|letter| Decoded { letter, replay: None }),
        };
        let Some(Decoded { letter, replay }) = selected else { return Ok(Some(Decision::Pass)) };
        let mut step = match self.plan(run, entry, &letter, replay, claims)? {
            Ok(step) => step,
            Err(skip) => return Ok(Some(Decision::Skip(skip, Some(letter.into())))),
        };
        let identity = self.options.dedupe.then(|| letter.identity()).flatten();
        if identity.is_some_and(|identity| self.published.contains(identity) || !self.staged.insert(identity))
        {
            step = Move::away(Action::Deduplicated, step.take);
        }
        Ok(Some(Move { letter: Some(letter), ..step }.into()))
    }

    fn review(&mut self, run: &mut Run, decisions: &mut [Decision]) -> Result<()> {
        self.ledger.as_ref().map_or(Ok(()), |ledger| ledger.review(run, &self.dlq.key, decisions))
    }
}

impl Hooks for Redrive<'_> {
    fn admit(&mut self, run: &mut Run, first: &Move, wanted: usize) -> Result<usize> {
        let Some(target) = first.to.as_ref().and_then(|to| self.chosen.get(&to.key)) else {
            return Ok(wanted);
        };
        let mut count = self.backlog.admit(run, target, wanted)?;
        if let Some(pace) = self.pace.as_mut().filter(|_| count > 0) {
            count = pace.admit(count, run.reader.stop());
        }
        self.backlog.spend(&target.destination.key, count);
        Ok(count)
    }

    fn veto(&mut self, step: &Move) -> Option<Skip> {
        let identity = step.letter.as_ref().filter(|_| step.action == Action::Deduplicated)?.identity()?;
        (!self.published.contains(identity)).then(|| {
            Skip::new("duplicate", "it duplicates an entry that this run did not publish; run again")
        })
    }

    fn moved(&mut self, entry: &Entry, step: &Move, new_id: Option<StreamId>) {
        if let Some(identity) =
            step.letter.as_ref().filter(|_| self.options.dedupe).and_then(DeadLetter::identity)
        {
            self.published.repeats(identity);
        }
        if let Some(pace) = self.pace.as_mut().filter(|_| step.to.is_some()) {
            pace.spend();
        }
        if let Some(canary) = &mut self.canary {
            canary.add(entry, step, new_id);
        }
    }

    fn needs_exact_count(&self) -> bool {
        self.options.max.is_some() || self.canary.is_some() || self.options.dedupe || self.ledger.is_some()
    }
}
