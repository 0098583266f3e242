//! The write loop, with a writer that gives scripted replies.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Range;

use super::*;
use crate::engine::{Report, Target};
use crate::model::{ContainerKind, Entry, Error, Locator, StoreError, StreamId, Warning};
use crate::policy::Policy;
use crate::store::tests::Stub;
use crate::store::{self, Batch, Claims, Destination, Outcome, Receipt, Settled, Source, Turn};

#[derive(Clone)]
enum Reply {
    Done,
    Shifted,
    Lost,
    Fails(StoreError),
}

fn timeout() -> StoreError {
    StoreError::Timeout {
        address: "here".into(),
        waited: 1,
        handshake: crate::model::Handshake::Answered,
    }
}

/// One batch as it was sent.
#[derive(Debug, PartialEq)]
struct Sent {
    numbers: Vec<usize>,
    first_index: u64,
    /// The entry that must have left before it.
    after: Option<usize>,
}

#[derive(Default)]
struct Scripted {
    is_far: bool,
    /// It is far, but can't send these batches together, as across slots.
    sends_singly: bool,
    /// A batch beyond these is done.
    replies: RefCell<VecDeque<Reply>>,
    too_large: Option<usize>,
    round_trips: RefCell<Vec<Vec<Sent>>>,
}

fn number(entry: &Entry) -> usize {
    match entry.locator {
        Locator::Index(index) => index as usize,
        _ => unreachable!(),
    }
}

impl Commit for Scripted {
    fn pipelines(&self) -> bool {
        self.is_far
    }

    fn commit_leading(&self, batches: &[Batch]) -> Vec<store::Result<Outcome>> {
        let (mut sent, mut outcomes) = (Vec::new(), Vec::new());
        let count = if self.sends_singly { 1 } else { batches.len() };
        for batch in &batches[..count] {
            let numbers = Vec::from_iter(batch.items.iter().map(|item| number(item.entry)));
            let reply = match self.too_large {
                Some(n) if numbers.contains(&n) => Reply::Fails(StoreError::TooLarge("no".into())),
                _ => self.replies.borrow_mut().pop_front().unwrap_or(Reply::Done),
            };
            outcomes.push(match reply {
                Reply::Done => Ok(Outcome::Done {
                    receipts: vec![Receipt::Taken(None); numbers.len()],
                    then: None,
                }),
                Reply::Shifted => Ok(Outcome::Shifted),
                Reply::Lost => Ok(Outcome::Unknown(timeout())),
                Reply::Fails(error) => Err(error),
            });
            let Locator::Index(first_index) = batch.items[0].locator else {
                unreachable!()
            };
            let after = match batch.turn {
                Turn::First => None,
                Turn::After(entry) => entry.map(number),
            };
            sent.push(Sent {
                numbers,
                first_index,
                after,
            });
        }
        self.round_trips.borrow_mut().push(sent);
        outcomes
    }

    fn take_settled(&self) -> Vec<Settled> {
        Vec::new()
    }
}

impl Scripted {
    fn near(replies: &[Reply]) -> Self {
        Self {
            replies: RefCell::new(replies.iter().cloned().collect()),
            ..Self::default()
        }
    }

    fn far(replies: &[Reply]) -> Self {
        Self {
            is_far: true,
            ..Self::near(replies)
        }
    }

    /// The length of each batch of each round trip.
    fn lengths(&self) -> Vec<Vec<usize>> {
        let lengths = |trip: &Vec<Sent>| trip.iter().map(|sent| sent.numbers.len()).collect();
        self.round_trips.borrow().iter().map(lengths).collect()
    }

    fn numbers(&self) -> Vec<usize> {
        let trips = self.round_trips.borrow();
        let batches = trips.iter().flatten();
        batches.flat_map(|sent| sent.numbers.clone()).collect()
    }
}

/// A page of a list, whose entries go to so many destinations in turn.
struct Case {
    entries: usize,
    destinations: usize,
    counting: Counting,
    gates: Vec<Box<dyn Gate>>,
}

struct Written {
    end: Result<PageEnd>,
    taken: Vec<usize>,
    report: Report,
}

fn page_of(entries: usize) -> Case {
    Case {
        entries,
        destinations: 1,
        counting: Counting::Exact,
        gates: Vec::new(),
    }
}

impl Case {
    fn write(mut self, writer: Option<&Scripted>) -> Written {
        let (mut entries, mut decisions) = (Vec::new(), Vec::new());
        for n in 0..self.entries {
            let body = Body::Element(n.to_string().into());
            let key = format!("q{}", n % self.destinations);
            let to = Target::plain(Destination::new(&key.as_str().into(), ContainerKind::List));
            let step = Step::new(Action::Moved, Take::WHOLE).publishing(body.clone(), &to);
            decisions.push(Verdict::Write(step).into());
            let locator = Locator::Index(n as u64);
            entries.push(Entry { locator, body });
        }
        let source = Source::new(&"dlq".into(), ContainerKind::List);
        let page = Page::new(source, entries, Claims::default());
        let writer = writer.map(|writer| writer as &dyn Commit);
        let mut page_writer =
            PageWriter::new(&page, &decisions, &mut self.gates, self.counting, writer);
        let (stub, mut end) = (Stub::start(), Ok(PageEnd::Finished));
        let report = Run::dry(&stub.reader, &Policy::default(), &mut ()).perform(|run| {
            end = page_writer.write(run);
            Ok(())
        });
        let is_taken = |&at: &usize| page_writer.presence[at] == Presence::Taken;
        let taken = (0..self.entries).filter(is_taken).collect();
        Written { end, taken, report }
    }
}

fn all(range: Range<usize>) -> Vec<usize> {
    range.collect()
}

#[test]
fn the_window_is_one_batch_nearby_and_a_page_far_away_with_the_same_result() {
    let singly = Scripted {
        sends_singly: true,
        ..Scripted::far(&[])
    };
    for (writer, lengths) in [
        (Scripted::near(&[]), vec![vec![250], vec![250], vec![100]]),
        (Scripted::far(&[]), vec![vec![250, 250, 100]]),
        (singly, vec![vec![250], vec![250], vec![100]]),
    ] {
        let written = page_of(600).write(Some(&writer));
        assert_eq!(writer.lengths(), lengths);
        assert_eq!(writer.numbers(), all(0..600));
        assert_eq!(written.end, Ok(PageEnd::Finished));
        assert_eq!((written.taken, written.report.moved()), (all(0..600), 600));
        for trip in writer.round_trips.take() {
            assert_eq!(trip[0].after, None);
            assert!(trip.iter().all(|sent| sent.first_index == 0));
        }
    }
}

#[test]
fn a_batch_in_flight_names_the_one_that_it_must_not_overtake() {
    let writer = Scripted::far(&[]);
    let case = Case {
        destinations: 2,
        ..page_of(600)
    };
    case.write(Some(&writer));
    let trips = writer.round_trips.take();
    let afters = Vec::from_iter(trips.iter().flatten().map(|sent| sent.after));
    assert_eq!(afters, [None, Some(498), None, Some(499)]);
    assert_eq!(trips.len(), 1);
}

#[test]
fn a_dry_run_counts_the_same_and_takes_nothing() {
    let written = page_of(600).write(None);
    assert_eq!((written.taken, written.report.moved()), (Vec::new(), 600));
}

#[test]
fn nothing_more_is_sent_after_a_refusal_or_a_shift() {
    for (reply, end) in [
        (Reply::Fails(StoreError::Full), Err(StoreError::Full.into())),
        (Reply::Shifted, Ok(PageEnd::Shifted)),
    ] {
        for is_far in [false, true] {
            let writer = Scripted {
                is_far,
                sends_singly: true,
                ..Scripted::near(&[Reply::Done, reply.clone()])
            };
            let written = page_of(600).write(Some(&writer));
            assert_eq!(writer.numbers(), all(0..500));
            assert_eq!((written.end, written.taken), (end.clone(), all(0..250)));
        }
    }
}

#[test]
fn a_batch_that_went_through_behind_a_refused_one_is_counted() {
    let writer = Scripted::far(&[Reply::Fails(StoreError::Full)]);
    let case = Case {
        destinations: 2,
        ..page_of(4)
    };
    let written = case.write(Some(&writer));
    assert_eq!(written.end, Err(StoreError::Full.into()));
    assert_eq!((written.taken, written.report.moved()), (vec![1, 3], 2));
}

#[test]
fn every_doubt_of_a_window_is_reported_whatever_else_failed() {
    let (full, half) = (StoreError::Full, StoreError::InScript(timeout().into()));
    let writer = Scripted::far(&[Reply::Fails(full), Reply::Lost, Reply::Fails(timeout())]);
    let end = page_of(600).write(Some(&writer)).end;
    assert!(matches!(end, Err(Error::InDoubt { count: 350, .. })));

    let writer = Scripted::far(&[Reply::Lost, Reply::Done, Reply::Fails(half)]);
    let end = page_of(600).write(Some(&writer)).end;
    assert!(matches!(end, Err(Error::HalfDone { count: 350, .. })));
}

#[test]
fn a_rough_count_reads_the_page_again_after_a_reply_that_was_lost_out_of_step() {
    let case = Case {
        counting: Counting::Roughly,
        ..page_of(500)
    };
    let written = case.write(Some(&Scripted::far(&[Reply::Shifted, Reply::Lost])));
    assert_eq!((written.end, written.taken), (Ok(PageEnd::Shifted), vec![]));
    assert_eq!(written.report.warnings[..], [Warning::CountsInDoubt]);
}

#[test]
fn an_entry_that_is_too_large_is_skipped_and_blocks_no_other() {
    let mut writer = Scripted {
        too_large: Some(5),
        ..Scripted::far(&[])
    };
    let written = page_of(9).write(Some(&writer));
    assert_eq!((written.end, written.taken), (Ok(PageEnd::Shifted), vec![]));

    writer.is_far = false;
    let written = page_of(9).write(Some(&writer));
    assert_eq!(written.end, Ok(PageEnd::Finished));
    assert_eq!(written.taken, [0, 1, 2, 3, 4, 6, 7, 8]);
    assert_eq!(written.report.skipped(), 1);
}

/// Admits so many in all.
struct Allowance(usize);

impl Gate for Allowance {
    fn admit(&mut self, _: &mut Run, _: &Step, wanted: usize) -> Result<usize> {
        Ok(wanted.min(self.0))
    }

    fn counts_all_destinations(&self) -> bool {
        true
    }

    fn passed(&mut self, _: &Entry, _: &Decision, _: Option<StreamId>) {
        self.0 -= 1;
    }
}

#[test]
fn a_gate_sees_what_has_passed_before_it_admits_more() {
    for writer in [Scripted::near(&[]), Scripted::far(&[])] {
        let case = Case {
            destinations: 2,
            gates: vec![Box::new(Allowance(400))],
            ..page_of(600)
        };
        let written = case.write(Some(&writer));
        assert_eq!(written.end, Ok(PageEnd::Stopped));
        assert_eq!((writer.numbers().len(), written.taken.len()), (400, 400));
    }
}
