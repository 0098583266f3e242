//! The decision about one dead letter. It asks the server nothing.

use super::Redrive;
use crate::engine::{Action, Candidate, Decision, Event, Step, Verdict};
use crate::framework::{self, Decoded, Detail, Dlq, Naming, Route, record};
use crate::model::{Body, DeadLetter, Skip, StreamId};
use crate::policy::Policy;
use crate::select::Selector;
use crate::store::Take;

pub(super) struct Decider<'a> {
    options: &'a Redrive,
    policy: &'a Policy,
    dlq: &'a Dlq,
    selector: Selector<'a>,
}

impl<'a> Decider<'a> {
    pub(super) fn new(options: &'a Redrive, policy: &'a Policy, dlq: &'a Dlq) -> Self {
        Self {
            options,
            policy,
            dlq,
            selector: Selector::new(&options.selection),
        }
    }

    pub(super) fn decide(&mut self, candidate: Candidate) -> Decision {
        let body = &*self.dlq.message(&candidate.entry.body);
        let letter = match self
            .selector
            .select(self.dlq, candidate.entry, Detail::Summary)
        {
            Ok(letter) => letter,
            Err(miss) => return Verdict::Pass(miss).into(),
        };
        // Sent to a queue by its name, a job is treated as if it had come from there.
        let renamed = self.queue_name().map(|name| DeadLetter {
            source: Some(name),
            is_redirected: true,
            ..letter.clone()
        });
        let sent = renamed.as_ref().unwrap_or(&letter);
        match self
            .may_leave(candidate, sent)
            .and_then(|()| self.route(body, sent))
        {
            Ok(route) => {
                let mut notes = Vec::new();
                let verdict = self.step(body, sent, &mut notes).into();
                Decision {
                    verdict,
                    cause: Some(self.selector.causes.of(&letter)),
                    letter: Some(letter),
                    route: Some(route),
                    notes,
                }
            }
            Err(skip) => Decision {
                letter: Some(letter),
                ..Verdict::Skip(skip).into()
            },
        }
    }

    fn queue_name(&self) -> Option<String> {
        let to = self.options.rules.to.as_ref()?;
        (self.dlq.context.claimed?.naming == Naming::Queue).then(|| to.to_string())
    }

    fn may_leave(&self, candidate: Candidate, letter: &DeadLetter) -> Result<(), Skip> {
        if letter.is_missing {
            return Err(Skip::MissingJob);
        }
        if let Some(problem) = &letter.problem {
            return Err(Skip::Undecodable(problem.clone()));
        }
        if letter.poison && !self.options.include_poison {
            return Err(Skip::Poison);
        }
        candidate.claimed().map_or(Ok(()), Err)
    }

    fn route(&self, body: &Body, letter: &DeadLetter) -> Result<Route, Skip> {
        let (rules, moves) = (&self.options.rules, framework::of(letter).moves);
        if let Some(to) = &rules.to
            && self.queue_name().is_none()
        {
            return Ok(Route::trusted(to.clone()));
        }
        let job = Decoded::new(body, letter, &self.dlq.context);
        if job.is_live() {
            return framework::live::route(job);
        }
        if rules.to_group.is_some()
            && let Some(stream) = moves.original_stream(letter)
        {
            return Ok(Route::untrusted(stream));
        }
        let route = moves.route(job)?;
        if rules.to_group.is_none()
            && let Some(group) = record::group_of(body, letter)
            && let Some(retry_stream) = self.policy.retry_to(&route.key, &group)
        {
            return Ok(Route::untrusted(retry_stream));
        }
        Ok(route)
    }

    fn step(&self, body: &Body, letter: &DeadLetter, notes: &mut Vec<Event>) -> Result<Step, Skip> {
        let step = Step::new(Action::Moved, Take::WHOLE);
        if self.options.rules.to_group.is_some() {
            let id = letter
                .message_id
                .as_deref()
                .and_then(|id| StreamId::parse(id.as_bytes()));
            return Ok(Step {
                original: Some(id.ok_or(Skip::NoOriginalId)?),
                ..step
            });
        }
        let edits = &self.options.edits;
        let replay = framework::replay(Decoded::new(body, letter, &self.dlq.context), edits)?;
        *notes = Event::notes_on(body, &replay, edits);
        Ok(Step {
            body: Some(replay.body),
            effects: replay.effects,
            doubt: replay.doubt,
            standpoint: self.dlq.standpoint(letter.state, true),
            ..step
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::framework::Context;
    use crate::model::{ContainerKind, Entry};
    use crate::store::{Claims, Extent, Standing};

    fn decide(options: &Redrive, key: &str, element: &str) -> Decision {
        let context = Context::of_key(&key.into());
        let dlq = Dlq {
            key: key.into(),
            exists: true,
            extent: Extent::empty(ContainerKind::List),
            standing: Standing::Finished,
            handled: 0,
            knows_oldest: true,
            stream: None,
            context,
        };
        let entry = &Entry::loose(Body::Element(element.into()));
        let claims = &Claims::default();
        Decider::new(options, &Policy::default(), &dlq).decide(Candidate {
            entry,
            claims,
            standing: Standing::Any,
            from_here: 0,
        })
    }

    #[test]
    fn an_entry_goes_where_the_key_says_with_its_tries_reset() {
        let decision = decide(
            &Redrive::default(),
            "mail:dlq",
            r#"{"to":"a","attempts":3,"error":"x"}"#,
        );
        assert_eq!(decision.route.as_ref().unwrap().key, "mail".into());
        assert_eq!(
            decision.step().unwrap().body,
            Some(Body::Element(
                r#"{"to":"a","attempts":0,"error":"x"}"#.into()
            ))
        );
    }

    #[test]
    fn an_entry_with_nowhere_to_go_is_left_to_the_evidence_unless_a_destination_is_named() {
        let mut options = Redrive::default();
        assert!(
            decide(&options, "parked", "{}")
                .route
                .unwrap()
                .guess
                .is_some()
        );
        options.rules.to = Some("mail".into());
        assert_eq!(
            decide(&options, "parked", "{}").route,
            Some(Route::trusted("mail".into()))
        );
    }

    #[test]
    fn an_entry_that_is_not_selected_is_passed_over() {
        let mut options = Redrive::default();
        options.selection.reasons.push("expired".into());
        assert!(matches!(
            decide(&options, "mail:dlq", "{}").verdict,
            Verdict::Pass(_)
        ));
    }
}
