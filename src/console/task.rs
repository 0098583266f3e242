//! Runs an operation on a thread of its own, so that the screen never waits for the server.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use crate::cancel::Cancel;
use crate::engine::{Event, Sink, Wait};
use crate::model::Error;
use crate::ops::Client;
use crate::output::wording;
use crate::policy::Policy;
use crate::store::{Endpoint, Reader};

pub(super) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The server and the policy that every task works with.
#[derive(Clone)]
pub(super) struct Site {
    pub endpoint: Endpoint,
    pub policy: Arc<Policy>,
    /// The connections that no task is using.
    spare: Arc<Mutex<Vec<Reader>>>,
}

impl Site {
    pub(super) fn new(endpoint: Endpoint, policy: Policy) -> Self {
        Self {
            endpoint,
            policy: Arc::new(policy),
            spare: Arc::default(),
        }
    }

    pub(super) fn connect(&self) -> Result<Reader> {
        Ok(Reader::connect(&self.endpoint).map_err(Error::from)?)
    }

    /// Lends a connection to `work`.
    pub(super) fn read<T>(&self, work: impl FnOnce(&mut Reader) -> T) -> Result<T> {
        let spare = locked(&self.spare).pop();
        let mut reader = spare.map_or_else(|| self.connect(), Ok)?;
        reader.start_afresh();
        reader.obey(&Cancel::default());
        let result = work(&mut reader);
        locked(&self.spare).push(reader);
        Ok(result)
    }
}

/// How far a task has got.
#[derive(Clone, Default)]
pub(super) struct Progress {
    pub expected: u64,
    pub examined: u64,
    pub keys: u64,
    pub done: u64,
    pub skipped: u64,
    pub waiting: Option<Wait>,
}

impl Sink for &Mutex<Progress> {
    fn send(&mut self, event: &Event) -> crate::model::Result<()> {
        let mut progress = locked(self);
        match event {
            Event::Expected(count) => progress.expected = *count,
            Event::Examined(count) => progress.examined += count,
            Event::Scanned(count) => progress.keys += count,
            Event::Done(_, count) => progress.done += count,
            Event::Skipped { count, .. } => progress.skipped += count,
            Event::Waiting(wait) => progress.waiting.clone_from(wait),
            _ => {}
        }
        Ok(())
    }
}

/// Dropping a task asks it to stop.
pub(super) struct Task<T> {
    /// It is taken with the result.
    thread: Option<JoinHandle<Result<T>>>,
    progress: Arc<Mutex<Progress>>,
    cancel: Cancel,
}

impl<T: Send + 'static> Task<T> {
    pub(super) fn start(
        site: &Site,
        work: impl FnOnce(&Site, Client) -> Result<T> + Send + 'static,
    ) -> Self {
        let (progress, cancel) = (Arc::<Mutex<Progress>>::default(), Cancel::default());
        let (site, shared, stop) = (site.clone(), Arc::clone(&progress), cancel.clone());
        let thread = std::thread::spawn(move || {
            let client = Client {
                policy: &site.policy,
                cancel: &stop,
                sink: &mut &*shared,
            };
            work(&site, client)
        });
        Self {
            thread: Some(thread),
            progress,
            cancel,
        }
    }

    /// Starts work that only reads.
    pub(super) fn read(
        site: &Site,
        work: impl FnOnce(&mut Reader, Client) -> T + Send + 'static,
    ) -> Self {
        Self::start(site, |site, client| {
            site.read(|reader| work(reader, client))
        })
    }
}

impl<T> Task<T> {
    pub(super) fn progress(&self) -> Progress {
        locked(&self.progress).clone()
    }

    pub(super) fn stop(&self) {
        self.cancel.flag().store(true, Ordering::SeqCst);
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.cancel.is_requested()
    }

    /// The result, or the error in words, if the task has just finished.
    pub(super) fn finished(&mut self) -> Option<Result<T, String>> {
        self.thread.as_ref()?.is_finished().then(|| self.wait())
    }

    pub(super) fn wait(&mut self) -> Result<T, String> {
        let result = match self.thread.take().map(JoinHandle::join) {
            Some(Ok(result)) => result,
            // The panic has given the terminal back already, so the console can't go on.
            Some(Err(panic)) => std::panic::resume_unwind(panic),
            None => Err(anyhow!("the task has ended")),
        };
        result.map_err(|error| wording::explain(&error))
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Something that a view reads from the server.
#[derive(Default)]
pub(super) enum Load<T> {
    #[default]
    Wanted,
    Running(Task<T>),
    Done(T),
    Failed(String),
}

impl<T> Load<T> {
    /// Starts the task if it is wanted, and says whether it has just succeeded.
    pub(super) fn advance(&mut self, start: impl FnOnce() -> Task<T>) -> bool {
        if matches!(self, Self::Wanted) {
            *self = Self::Running(start());
        }
        self.settle()
    }

    /// Takes the task's result if there is one, and says whether it has just succeeded.
    pub(super) fn settle(&mut self) -> bool {
        if let Self::Running(task) = self
            && let Some(result) = task.finished()
        {
            *self = result.map_or_else(Self::Failed, Self::Done);
            return matches!(self, Self::Done(_));
        }
        false
    }

    pub(super) fn is_busy(&self) -> bool {
        matches!(self, Self::Wanted | Self::Running(_))
    }

    pub(super) fn done(&self) -> Option<&T> {
        match self {
            Self::Done(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn progress(&self) -> Progress {
        match self {
            Self::Running(task) => task.progress(),
            _ => Progress::default(),
        }
    }
}

/// A task that is started again after each pause. It is due as soon as it is made.
pub(super) struct Periodic<T> {
    task: Option<Task<T>>,
    /// When the task was started, or while there is none, when the next is due.
    since: Instant,
    /// The next task is to follow the running one without a pause.
    is_hurried: bool,
}

impl<T> Default for Periodic<T> {
    fn default() -> Self {
        Self {
            task: None,
            since: Instant::now(),
            is_hurried: false,
        }
    }
}

impl<T> Periodic<T> {
    pub(super) fn start_if_due(&mut self, start: impl FnOnce() -> Task<T>) {
        if self.task.is_none() && Instant::now() >= self.since {
            (self.task, self.since) = (Some(start()), Instant::now());
        }
    }

    /// Makes the next task due at once, but lets a running one finish first.
    pub(super) fn hurry(&mut self) {
        match self.task {
            Some(_) => self.is_hurried = true,
            None => self.since = Instant::now(),
        }
    }

    /// The result, if the task has just finished. `pause` is told how long it took.
    pub(super) fn finished(
        &mut self,
        pause: impl FnOnce(Duration) -> Duration,
    ) -> Option<Result<T, String>> {
        let result = self.task.as_mut()?.finished()?;
        let pause = if self.is_hurried {
            Duration::ZERO
        } else {
            pause(self.since.elapsed())
        };
        *self = Self {
            since: Instant::now() + pause,
            ..Self::default()
        };
        Some(result)
    }

    pub(super) fn progress(&self) -> Progress {
        self.task.as_ref().map(Task::progress).unwrap_or_default()
    }
}
