//! `repair reservations`: ends an interrupted move, whether it was ours or a framework's own.

use crate::engine::{Action, Event, Flow, Run, Scan, Step, Target, Verdict, drain};
use crate::framework::{Borrowed, Dlq, FRAMEWORKS, Reading};
use crate::model::{ContainerKind, Error, Name, Purpose, Result, Warning};
use crate::ops::Operation;
use crate::store::{Destination, Settlement, Span, Take, query};

pub(crate) struct Reservations {
    pub key: Name,
    pub settlement: Settlement,
    /// What a framework's own retry took this long ago counts as abandoned.
    pub stale_after: i64,
}

impl Operation for Reservations {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        self.settle(run)?;
        let stale_from = run.reader.now() - self.stale_after;
        for framework in FRAMEWORKS {
            if let Some(borrowed) = framework
                .surroundings
                .borrowed(run.reader, &self.key, stale_from)?
            {
                self.give_back(run, borrowed)?;
            }
        }
        Ok(())
    }
}

impl Reservations {
    fn done(&self, action: Action, to: &Name, count: u64) -> Event {
        let mut flow = Flow::new(action, &self.key);
        flow.to = Some(to.clone());
        Event::Done(flow, count)
    }

    fn settle(&self, run: &mut Run) -> Result<()> {
        let Some(open) = run.reader.ask(query::reservation(&self.key))? else {
            return Ok(());
        };
        let aborts = self.settlement == Settlement::Abort;
        if run.is_dry() && aborts {
            run.warn(Warning::AbortMayFinish);
            run.emit(self.done(Action::GivenBack, &self.key, open.count));
        } else if run.is_dry() {
            run.emit(self.done(Action::Moved, &open.to, open.count));
        }
        let Some(settled) = run.settle(&self.key, self.settlement)? else {
            return Ok(());
        };
        let count = settled.count;
        let Some(cause) = settled.given_back.map(Box::new) else {
            if aborts {
                run.warn(Warning::AbortFinished);
            }
            run.emit(self.done(Action::Moved, &settled.to, count));
            return Ok(());
        };
        run.emit(self.done(Action::GivenBack, &self.key, count));
        if aborts {
            return Ok(());
        }
        Err(Error::ReservationAborted { cause, count })
    }

    fn give_back(&self, run: &mut Run, borrowed: Borrowed) -> Result<()> {
        run.resume(&borrowed.key)?;
        if borrowed.count == 0 {
            return Ok(());
        }
        if let Some(skip) = borrowed.hold {
            for index in 0..borrowed.count {
                run.skip(skip.clone(), index.to_string());
            }
            return Ok(());
        }
        let held = Dlq::open(run.reader, &borrowed.key, &Reading::default())?;
        let to = Target::plain(Destination::new(&self.key, ContainerKind::List));
        drain(
            run,
            &mut Scan::new(&held, Span::All, Purpose::Redrive),
            |candidate| {
                let step = Step::new(Action::GivenBack, Take::WHOLE);
                Verdict::Write(step.publishing(candidate.entry.body.clone(), &to)).into()
            },
        )
    }
}
