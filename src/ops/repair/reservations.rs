//! `repair reservations`: ends an interrupted move, whether it was ours or a framework's own.

use crate::engine::{Action, Event, Flow, Run, Scan, Step, Target, Verdict, drain};
use crate::framework::{Borrowed, Dlq, FRAMEWORKS, Reading};
use crate::model::{ContainerKind, Error, Name, Purpose, Result, Warning};
use crate::ops::Operation;
use crate::store::{Destination, Settled, Settlement, Span, Take, query};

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
        Event::Done(
            Flow {
                from: self.key.clone(),
                group: None,
                action,
                to: Some(to.clone()),
            },
            count,
        )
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
        match run.settle(&self.key, self.settlement)? {
            None => {}
            Some(Settled {
                given_back: None,
                to,
                count,
                ..
            }) => {
                if aborts {
                    run.warn(Warning::AbortFinished);
                }
                run.emit(self.done(Action::Moved, &to, count));
            }
            Some(Settled {
                given_back: Some(cause),
                count,
                ..
            }) => {
                run.emit(self.done(Action::GivenBack, &self.key, count));
                if !aborts {
                    return Err(Error::ReservationAborted {
                        cause: cause.into(),
                        count,
                    });
                }
            }
        }
        Ok(())
    }

    fn give_back(&self, run: &mut Run, borrowed: Borrowed) -> Result<()> {
        run.resume(&borrowed.key)?;
        if borrowed.count == 0 {
            return Ok(());
        }
        if let Some(skip) = borrowed.hold {
            for index in 0..borrowed.count {
                run.emit(Event::Skipped {
                    skip: skip.clone(),
                    count: 1,
                    id: Some(index.to_string()),
                });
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
