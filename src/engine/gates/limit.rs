//! Ends a run once it has moved so many messages.

use super::{Gate, Proceed};
use crate::engine::{Decision, Event, Page, Run, Step};
use crate::model::{Entry, Result, StreamId};

/// It holds how many more messages may be moved.
pub(crate) struct Limit(pub u64);

/// Whether the decision sends a message somewhere. Dropping a duplicate does not.
pub(super) fn sends(decision: &Decision) -> bool {
    decision.step().and_then(Step::destination).is_some()
}

/// Cuts the decisions off after the one that sends the last message that there is `room` for.
fn cut(decisions: &mut Vec<Decision>, mut room: u64) {
    let fits = |decision: &&Decision| {
        let had_room = room > 0;
        room = room.saturating_sub(sends(decision).into());
        had_room
    };
    decisions.truncate(decisions.iter().take_while(fits).count());
}

impl Gate for Limit {
    fn before_page(&mut self, run: &mut Run) -> Result<Proceed> {
        if self.0 > 0 {
            return Ok(Proceed::Yes);
        }
        run.emit(Event::ReachedMax);
        Ok(Proceed::No)
    }

    fn screen(&mut self, _: &mut Run, _: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        cut(decisions, self.0);
        Ok(())
    }

    fn passed(&mut self, _: &Entry, decision: &Decision, _: Option<StreamId>) {
        self.0 = self.0.saturating_sub(sends(decision).into());
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::engine::{Action, Target, Verdict};
    use crate::model::{Body, ContainerKind, DeadLetter};
    use crate::store::{Destination, Take};

    /// A decision to move the message with this id.
    pub(in crate::engine::gates) fn moving(id: &str) -> Decision {
        let to = Target::plain(Destination::new(&"q".into(), ContainerKind::List));
        let step = Step::new(Action::Moved, Take::WHOLE).publishing(Body::Element(id.into()), &to);
        let letter = DeadLetter {
            message_id: Some(id.into()),
            ..DeadLetter::default()
        };
        Decision {
            letter: Some(letter),
            ..Verdict::Write(step).into()
        }
    }

    #[test]
    fn only_moves_use_up_the_room() {
        let mut decisions = vec![
            Verdict::PASS.into(),
            moving("a"),
            Verdict::PASS.into(),
            moving("b"),
            Verdict::PASS.into(),
        ];
        cut(&mut decisions, 2);
        assert_eq!(decisions.len(), 4);
    }
}
