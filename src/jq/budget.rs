//! Stops a program that runs away. jaq has no limits of its own, so every way to loop, which is a
//! definition or a generator, is made to call `_tick`.

use std::cell::Cell;
use std::time::{Duration, Instant};

use jaq_core::load::Lexer;
use jaq_core::load::lex::{StrPart, Tok, Token};

const TIME: Duration = Duration::from_secs(5);
const MEMORY_BYTES: usize = 256 << 20;
/// This is half the stack of a thread.
const STACK_BYTES: usize = 1 << 20;
/// A longer gap between ticks counts as this much, since the process may have been suspended.
const LONGEST_GAP: Duration = Duration::from_millis(250);
const MEMORY_CHECKS: Duration = Duration::from_millis(20);

/// These shadow the library's definitions. A condition leaves paths intact, so updates still work.
pub(super) const DEFINITIONS: &str = "
    def _tick: if _spend then . else . end;
    def _range(a; b; c): range(a; b; c);
    def range(a; b; c): _range(a; b; c) | _tick;
    def range(a; b): range(a; b; 1);
    def range(n): range(0; n);
    def _repeat(f): repeat(f);
    def repeat(f): _repeat(_tick | f);
    def _recurse(f): recurse(f);
    def recurse(f): _recurse(_tick | f);
    def recurse(f; cond): recurse(f | select(cond));
    def _while(cond; update): while(cond; update);
    def while(cond; update): _while(cond; _tick | update);
    def _until(cond; update): until(cond; update);
    def until(cond; update): _until(cond; _tick | update);
    def _combinations: combinations;
    def combinations: _combinations | _tick;
    def combinations($n): [limit($n; repeat(.))] | combinations;
";

#[derive(Clone, Copy, Default)]
struct Spent {
    stack_start: usize,
    last_tick: Option<Instant>,
    time: Duration,
    checked_at: Duration,
    /// The memory in use at the first check.
    memory: Option<usize>,
    passed: Option<&'static str>,
}

thread_local! {
    static SPENT: Cell<Spent> = Cell::default();
}

fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// Gives the program that runs next on this thread a whole budget.
pub(super) fn renew() {
    SPENT.set(Spent {
        stack_start: stack_position(),
        ..Spent::default()
    });
}

/// The limit that the latest program passed, if it did.
pub(super) fn passed() -> Option<&'static str> {
    SPENT.get().passed
}

/// Says whether the program may go on.
pub(super) fn spend() -> bool {
    let (mut spent, now) = (SPENT.get(), Instant::now());
    if let Some(last) = spent.last_tick.replace(now) {
        spent.time += (now - last).min(LONGEST_GAP);
    }
    if spent.time > TIME {
        spent.passed = Some("5 seconds");
    } else if stack_position().abs_diff(spent.stack_start) > STACK_BYTES {
        spent.passed = Some("1 MiB of recursion");
    } else if spent.time > spent.checked_at + MEMORY_CHECKS {
        spent.checked_at = spent.time;
        let used = memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem);
        if used > *spent.memory.get_or_insert(used) + MEMORY_BYTES {
            spent.passed = Some("256 MiB of memory");
        }
    }
    SPENT.set(spent);
    spent.passed.is_none()
}

/// The program with a tick at the start of each of its own definitions.
pub(super) fn with_ticks(source: &str) -> String {
    let mut colons = Vec::new();
    find_definitions(&Lexer::new(source).lex().unwrap_or_default(), &mut colons);
    let mut program = source.to_owned();
    for colon in colons.into_iter().rev() {
        program.insert_str(
            colon.as_ptr().addr() - source.as_ptr().addr() + colon.len(),
            " _tick | ",
        );
    }
    program
}

/// Collects the colon of each definition, in order.
fn find_definitions<'a>(tokens: &[Token<&'a str>], colons: &mut Vec<&'a str>) {
    let mut in_head = false;
    for (at, Token(text, kind)) in tokens.iter().enumerate() {
        match kind {
            // `def` may also be the key of an object, and then no name follows it.
            Tok::Word if *text == "def" => {
                in_head |= matches!(tokens.get(at + 1), Some(Token(_, Tok::Word | Tok::Fmt)))
            }
            Tok::Sym if std::mem::take(&mut in_head) && *text == ":" => colons.push(text),
            Tok::Block(inner) => find_definitions(inner, colons),
            Tok::Str(parts) => {
                for part in parts {
                    if let StrPart::Term(inner) = part {
                        find_definitions(std::slice::from_ref(inner), colons);
                    }
                }
            }
            _ => {}
        }
    }
}
