//! `pause` and `resume`: tell a queue's workers to take no more jobs, or to go on.

use super::Operation;
use super::identify::queue_named;
use crate::engine::{Action, Event, Flow, Run};
use crate::framework::Switch;
use crate::model::{Error, Name, Result, Warning};
use crate::store::{Write, parts};

pub(crate) struct Pause {
    pub queue: Name,
    /// It is false to resume.
    pub pause: bool,
}

impl Operation for Pause {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        let name = &self.queue;
        let queue = queue_named(run.reader, run.policy, name)?.unwrap_or_default();
        let Some(framework) = queue.framework else {
            return Err(Error::NoPause {
                what: format!("{name} is no job framework's queue, and so"),
                instead: "stop its consumers instead",
            });
        };
        let Some(Switch { mark, effects }) = framework.live.switch(&queue.id, self.pause) else {
            return Err(Error::NoPause {
                what: framework.title.into(),
                instead: framework.instead_of_pause,
            });
        };
        let (key, shape, field) = mark;
        let is_paused = !run
            .reader
            .ask(parts::rows(&key, shape, field.as_bytes()))?
            .is_empty();
        if is_paused == self.pause {
            run.warn(Warning::AlreadySwitched {
                name: name.clone(),
                is_paused,
            });
            return Ok(());
        }
        run.emit(Event::Writing);
        run.commit(&Write::Effects(&key, &effects))?;
        let action = if self.pause {
            Action::Paused
        } else {
            Action::Resumed
        };
        run.emit(Event::Done(Flow::new(action, name), 1));
        Ok(())
    }
}
