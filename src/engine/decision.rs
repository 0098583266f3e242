//! What is to become of one entry.

use std::sync::Arc;

use super::{Action, Event};
use crate::framework::{Queue, Route, Standpoint};
use crate::model::{Body, DeadLetter, Doubt, Entry, Error, Skip, StreamId};
use crate::select::{CauseId, Miss};
use crate::store::{Claims, Destination, Effect, Guard, Mark, Standing, Stream, Take};

/// An entry, with all that a decision about it may depend on.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub entry: &'a Entry,
    /// Which of its stream's groups have not finished it.
    pub claims: &'a Claims,
    /// Where those groups must stand with it for it to be taken.
    pub standing: Standing,
    /// How many entries the queue holds from this one on, if the walk counts them.
    pub from_here: u64,
}

impl Candidate<'_> {
    /// The reason to leave an entry to its stream's own groups, if there is one.
    pub(crate) fn claimed(&self) -> Option<Skip> {
        match self.standing {
            Standing::Any => None,
            Standing::Finished => self
                .claims
                .on(self.entry)
                .next()
                .map(|(group, _)| Skip::Unread(group.clone())),
            Standing::Unread => self
                .claims
                .handed_to(self.entry)
                .cloned()
                .map(Skip::HandedOut),
        }
    }
}

/// A destination, as it was when it was checked.
#[derive(Debug)]
pub(crate) struct Target {
    pub destination: Destination,
    pub stream: Option<Stream>,
    pub queue: Queue,
}

impl Target {
    /// A destination that no gate needs to know more about.
    pub(crate) fn plain(destination: Destination) -> Arc<Self> {
        Arc::new(Self {
            destination,
            stream: None,
            queue: Queue::default(),
        })
    }
}

/// One write about one entry.
#[derive(Debug)]
pub(crate) struct Step {
    pub action: Action,
    pub take: Take,
    pub to: Option<Arc<Target>>,
    pub body: Option<Body>,
    /// The writes to a job's own keys. Under `Put::Effects` the body is only for showing.
    pub effects: Vec<Effect>,
    /// The entry to make pending again, in place of publishing a body.
    pub original: Option<StreamId>,
    pub guard: Guard,
    pub mark: Option<Mark>,
    /// Why the original must be archived, even if no archive was asked for.
    pub doubt: Option<Doubt>,
    /// Where the job stands, unless it is in a DLQ.
    pub standpoint: Option<Standpoint>,
}

impl Step {
    /// Takes the entry and puts it nowhere.
    pub(crate) fn new(action: Action, take: Take) -> Self {
        Self {
            action,
            take,
            to: None,
            body: None,
            effects: Vec::new(),
            original: None,
            guard: Guard::default(),
            mark: None,
            doubt: None,
            standpoint: None,
        }
    }

    pub(crate) fn publishing(self, body: Body, to: &Arc<Target>) -> Self {
        Self {
            to: Some(Arc::clone(to)),
            body: Some(body),
            ..self
        }
    }

    pub(crate) fn destination(&self) -> Option<&Destination> {
        self.to.as_ref().map(|target| &target.destination)
    }

    /// Whether both steps can be in one batch.
    pub(super) fn goes_with(&self, other: &Self) -> bool {
        self.action == other.action
            && self.take == other.take
            && self.destination() == other.destination()
    }
}

#[derive(Debug)]
pub(crate) enum Verdict {
    /// The entry is not selected, and nothing is reported of it.
    Pass(Miss),
    /// Neither this entry nor any later one is of interest.
    End,
    Skip(Skip),
    Write(Step),
}

impl Verdict {
    pub(crate) const PASS: Self = Self::Pass(Miss::NoMatch);

    /// The error with which this entry ends the run, if it does.
    pub(super) fn fatal(&self) -> Option<Error> {
        match self {
            Self::Pass(Miss::Fatal(error)) | Self::Skip(Skip::Fatal(error)) => {
                Some((**error).clone())
            }
            _ => None,
        }
    }
}

impl From<Result<Step, Skip>> for Verdict {
    fn from(decided: Result<Step, Skip>) -> Self {
        decided.map_or_else(Self::Skip, Self::Write)
    }
}

#[derive(Debug)]
pub(crate) struct Decision {
    pub verdict: Verdict,
    pub letter: Option<DeadLetter>,
    pub cause: Option<CauseId>,
    /// Where the entry asks to go. The gate for destinations checks that, and fills in the step.
    pub route: Option<Route>,
    /// What to tell of the entry, unless it is skipped.
    pub notes: Vec<Event>,
}

impl Decision {
    pub(crate) fn step(&self) -> Option<&Step> {
        if let Verdict::Write(step) = &self.verdict {
            Some(step)
        } else {
            None
        }
    }
}

impl From<Verdict> for Decision {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            letter: None,
            cause: None,
            route: None,
            notes: Vec::new(),
        }
    }
}
