//! Keeps an eye on the connection, whatever view is open.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::task::{Site, Task};
use super::view::{Context, News};
use crate::model::Name;
use crate::ops::access::{self, Access};

const HEARTBEAT: Duration = Duration::from_secs(2);

pub(super) struct Link {
    /// The first connection, which also finds out what the user may do.
    greeting: Option<Task<Access>>,
    beat: Option<Task<()>>,
    /// When the latest beat was sent, or once it is over, when it ended.
    since: Instant,
    /// Why the server does not answer, while that is so.
    pub lost: Option<String>,
    /// It was so one beat earlier. A read that began during an outage may fail only after its end,
    /// so the views hear of that end twice.
    was_lost_before: bool,
}

impl Link {
    pub(super) fn new(site: &Site, key: Option<Name>) -> Self {
        let greeting = Task::start(site, move |site, _| {
            Ok(access::access(site.connect()?, key.as_ref()))
        });
        Self {
            greeting: Some(greeting),
            beat: None,
            since: Instant::now(),
            lost: None,
            was_lost_before: false,
        }
    }

    /// A first connection that fails is a mistake to report, and not an outage to sit out.
    pub(super) fn tick(&mut self, context: &mut Context) -> Result<()> {
        if let Some(greeting) = &mut self.greeting {
            let Some(access) = greeting.finished() else {
                return Ok(());
            };
            let why = match access.map_err(|why| anyhow!(why))? {
                Access::Open => None,
                Access::Replica => Some("this server is a replica".to_owned()),
                Access::ReadOnlyUser => Some("this user may not write".to_owned()),
            };
            context.read_only = context.read_only.take().or(why);
            self.greeting = None;
        }
        match &mut self.beat {
            Some(beat) => {
                if let Some(outcome) = beat.finished() {
                    let was_lost = self.lost.is_some();
                    if outcome.is_ok() && (was_lost || self.was_lost_before) {
                        context.news.push(News::Reconnected);
                    }
                    self.was_lost_before = was_lost;
                    (self.beat, self.since, self.lost) = (None, Instant::now(), outcome.err());
                } else if self.since.elapsed() >= HEARTBEAT {
                    self.lost
                        .get_or_insert("The server does not answer.".into());
                }
            }
            None if self.since.elapsed() >= HEARTBEAT => {
                let beat = |site: &Site| Ok(site.read(|reader| access::answers(reader))??);
                self.beat = Some(Task::start(&context.site, move |site, _| beat(site)));
                self.since = Instant::now();
            }
            None => {}
        }
        Ok(())
    }
}
