use std::cell::{Cell, RefCell};
use std::fmt::Debug;

use redis::cmd;

use super::Stub;
use crate::store::connection::Route;
use crate::store::query::Query;
use crate::store::{Foreseen, Reader, Remembered, Result, reply};

/// The answer is `size`.
fn get(reader: &Reader, size: usize) -> Result<usize> {
    let length = |value| Some(reply::bytes(value)?.len());
    reader.ask(Query::routed(Route::Any, cmd("GET").arg(size), length))
}

/// The answer is how many commands the server has had, with this one.
fn position(reader: &Reader) -> u64 {
    reader.ask(incr()).unwrap()
}

fn incr() -> Query<u64> {
    Query::routed(Route::Any, &mut cmd("INCR"), reply::count)
}

/// Runs the task plainly, as the only item, and among all the others.
fn assert_same_for_one_as_for_many<T: Debug + PartialEq>(
    items: &[usize],
    task: impl Fn(&Reader, usize) -> T,
) {
    let reader = &Stub::start().reader;
    let plain = Vec::from_iter(items.iter().map(|&item| task(reader, item)));
    assert_eq!(reader.side_by_side(items, |&n| task(reader, n)), plain);
    for (&item, plain) in items.iter().zip(plain) {
        assert_eq!(reader.side_by_side(&[item], |&n| task(reader, n)), [plain]);
    }
}

#[test]
fn a_chain_of_questions_of_any_length_gives_the_same_for_one_item_as_for_many() {
    assert_same_for_one_as_for_many(&[0, 1, 3, 31, 32, 33, 50], |reader, steps| {
        (0..steps).try_fold(1, |size, _| get(reader, size + 1))
    });
}

#[test]
fn so_do_large_replies_and_more_items_than_run_at_once() {
    let mut sizes = Vec::from_iter(0..300);
    (sizes[7], sizes[290]) = (70_000, 1 << 20);
    assert_same_for_one_as_for_many(&sizes, |reader, size| {
        [get(reader, 1), get(reader, size), get(reader, 2)]
    });
}

#[test]
fn so_do_errors() {
    assert_same_for_one_as_for_many(&[1, 2], |reader, size| {
        let refused = reader.ask(Query::routed(Route::Any, &mut cmd("NO"), reply::count));
        (refused, get(reader, size))
    });
}

#[test]
fn so_do_tasks_inside_tasks() {
    assert_same_for_one_as_for_many(&[1, 5, 40_000], |reader, size| {
        let inner = |&more: &usize| get(reader, get(reader, size + more)? + 1);
        (reader.side_by_side(&[0, 1, 30_000], inner), get(reader, 9))
    });
}

#[test]
fn all_tasks_ask_their_first_question_before_any_asks_its_second() {
    let reader = &Stub::start().reader;
    let twice = |_: &u8| (position(reader), position(reader));
    let nested = |_: &u8| reader.side_by_side(&[0, 0], twice);
    assert_eq!(
        reader.side_by_side(&[0, 0], nested),
        [[(1, 5), (2, 6)], [(3, 7), (4, 8)]]
    );
}

#[test]
fn a_task_that_swallows_errors_never_goes_on_without_its_answer() {
    for items in [&[4][..], &[4, 5, 6]] {
        let (reader, seen) = (&Stub::start().reader, RefCell::new(Vec::new()));
        reader.side_by_side(items, |&size| {
            let found = get(reader, size).unwrap_or(0);
            seen.borrow_mut().push(found);
        });
        assert_eq!(seen.into_inner(), items);
    }
}

#[test]
fn nothing_half_made_is_remembered() {
    let (reader, shared) = (&Stub::start().reader, Remembered::default());
    let find = || Ok(get(reader, 3).unwrap_or(0) + get(reader, 4).unwrap_or(0));
    let task = |&size: &usize| Ok(shared.get(find)? + get(reader, size)?);
    let results: Vec<Result<_>> = reader.side_by_side(&[10, 20], task);
    assert_eq!(results, [Ok(17), Ok(27)]);
}

#[test]
fn a_task_that_asks_something_else_each_time_gets_the_answer_to_what_it_asked() {
    let (reader, size) = (&Stub::start().reader, Cell::new(0));
    let task = |_: &u8| {
        size.update(|size| size + 1);
        get(reader, size.get()) == Ok(size.get())
    };
    assert_eq!(reader.side_by_side(&[0, 0], task), [true, true]);
    assert_eq!(
        reader.small_tasks(&[0], |_| Foreseen::default(), task),
        [None]
    );
}

#[test]
fn a_foreseen_question_is_fetched_first_and_answers_the_task_once() {
    let reader = &Stub::start().reader;
    let foresee = |_: &usize| {
        let mut questions = Foreseen::default();
        questions.add(incr());
        questions
    };
    let task = |&size: &usize| (get(reader, size), position(reader), position(reader));
    assert_eq!(
        reader.small_tasks(&[7, 8], foresee, task),
        [Some((Ok(7), 1, 5)), Some((Ok(8), 2, 6))]
    );
}

#[test]
fn a_lone_task_asks_nothing_twice() {
    let stub = Stub::start();
    let task = |&size: &usize| [get(&stub.reader, size), get(&stub.reader, 1)];
    stub.reader.side_by_side(&[20 << 20], task);
    assert_eq!(stub.commands(), 2);
}

#[test]
#[should_panic = "a bug"]
fn a_panic_is_not_taken_for_a_suspension() {
    let reader = &Stub::start().reader;
    reader.side_by_side(&[1], |&size| assert!(get(reader, size).is_err(), "a bug"));
}
