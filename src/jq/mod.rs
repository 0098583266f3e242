//! jq programs that select, group and rewrite dead letters.

mod child;
mod keys;
mod plain;

use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use jaq_core::data::JustLut;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Filter, ValT, Vars, native};
use jaq_json::Val;

pub(crate) use child::{ARGUMENT, serve};
use regex::Regex;

use crate::cancel::Cancel;
use crate::model::Error;
use crate::words::SECRET_KEYS;
use crate::words::clipped;
use crate::{json, limits, payload};
use child::Child;

static ISOLATION: OnceLock<Cancel> = OnceLock::new();

/// From now on, a program that may run away is run in a child process, and stopped on `cancel`.
/// Only a binary that calls [`serve`] when it is given [`ARGUMENT`] may ask for that.
pub(crate) fn isolate(cancel: &Cancel) {
    ISOLATION.get_or_init(|| cancel.clone());
}

#[derive(Clone, Copy)]
enum Request {
    Test,
    Single,
}

/// Why a program gave no answer for one entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// Another entry may well do.
    Failed(String),
    /// It must not be run again.
    Fatal(Box<Error>),
    Interrupted,
}

/// A compiled program.
#[derive(Clone)]
pub(crate) struct Jq {
    pub source: String,
    /// The members of its input that it reads, where it is certain that it reads no other.
    pub keys: Option<Vec<String>>,
    filter: Arc<Filter<JustLut<Val>>>,
    is_plain: bool,
    /// The child processes that no thread is using.
    idle: Arc<Mutex<Vec<Child>>>,
}

impl fmt::Debug for Jq {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Jq").field(&self.source).finish()
    }
}

impl Jq {
    pub(crate) fn compile(source: &str) -> Result<Self, String> {
        if source.trim().is_empty() {
            return Err("the jq program is empty; is a shell variable unset?".into());
        }
        let definitions = jaq_core::defs()
            .chain(jaq_std::defs())
            .chain(jaq_json::defs());
        // The environment holds passwords, which must reach neither output nor messages.
        let functions = jaq_core::funs()
            .chain(jaq_std::funs())
            .chain(jaq_json::funs())
            .filter(|function: &native::Fun<JustLut<Val>>| {
                !matches!(function.0, "env" | "fromjson")
            })
            .chain([native::run::<JustLut<Val>>((
                "fromjson",
                native::v(0),
                |call| native::bome(from_json(&call.1)),
            ))]);
        let arena = Arena::default();
        let modules = Loader::new(definitions)
            .load(
                &arena,
                File {
                    code: source,
                    path: (),
                },
            )
            .map_err(|errors| invalid(errors.first().and_then(|(_, error)| syntax_error(error))))?;
        let filter = Compiler::default()
            .with_funs(functions)
            .compile(modules)
            .map_err(|errors| {
                let first = errors.first().and_then(|(_, undefined)| undefined.first());
                invalid(first.map(|(name, what)| format!("no {} is called {name}", what.as_str())))
            })?;
        Ok(Self {
            source: source.to_owned(),
            keys: keys::read_by(source),
            filter: Arc::new(filter),
            is_plain: plain::is_plain(source),
            idle: Arc::default(),
        })
    }

    /// The key with which the program's text begins, as in `.payload.amount`.
    pub(crate) fn first_key(&self) -> Option<&str> {
        let start = self
            .source
            .trim_start_matches(['(', ' '])
            .trim_start_matches("select(");
        let mut words = start
            .strip_prefix('.')?
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        words.next().filter(|key| !key.is_empty())
    }

    /// Whether any result is neither `false` nor `null`, as with jq's `select`.
    pub(crate) fn test(&self, input: &[u8]) -> Result<bool, Failure> {
        Ok(self.run_discreetly(Request::Test, input)? == b"true")
    }

    /// The program's result as JSON. It is an error unless there is exactly one.
    pub(crate) fn single(&self, input: &[u8]) -> Result<Vec<u8>, Failure> {
        self.run_discreetly(Request::Single, input)
    }

    /// Whether the program reads a member whose value is a secret.
    pub(crate) fn reads_a_secret(&self) -> bool {
        static MEMBER: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(&format!(r#"(?i)(\.|\[")[\w-]*({SECRET_KEYS})\b"#)).ok());
        MEMBER
            .as_ref()
            .is_some_and(|member| member.is_match(&self.source))
    }

    /// jq quotes the value that it failed on, without the name by which that could be masked.
    fn run_discreetly(&self, request: Request, input: &[u8]) -> Result<Vec<u8>, Failure> {
        match self.run(request, input) {
            Err(Failure::Failed(_)) if self.reads_a_secret() => Err(Failure::Failed(
                "jq's message is left out, since it may quote a secret".into(),
            )),
            outcome => outcome,
        }
    }

    fn run(&self, request: Request, input: &[u8]) -> Result<Vec<u8>, Failure> {
        let Some(cancel) = ISOLATION.get().filter(|_| !self.is_plain) else {
            return self.run_here(request, input).map_err(Failure::Failed);
        };
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut child = spare
            .map_or_else(|| Child::start(&self.source), Ok)
            .map_err(|error| Failure::Fatal(Error::NoChildProcess(error.to_string()).into()))?;
        let outcome = child.ask(request, input, cancel);
        if matches!(outcome, Ok(_) | Err(Failure::Failed(_))) {
            idle().push(child);
        }
        outcome
    }

    fn run_here(&self, request: Request, input: &[u8]) -> Result<Vec<u8>, String> {
        if let Request::Test = request {
            let is_true = !self.results(input, 1, ValT::as_bool)?.is_empty();
            return Ok(is_true.to_string().into());
        }
        let value = match &self.results(input, 2, |_| true)?[..] {
            [value] => value.to_string().into_bytes(),
            [] => return Err("it gave no value".into()),
            _ => return Err("it gave more than one value".into()),
        };
        // jaq has values that JSON lacks: byte strings, and keys that are not strings.
        json::shape(&value).ok_or("its result is not JSON")?;
        Ok(value)
    }

    /// The first `count` of those results that are `wanted`.
    fn results(
        &self,
        input: &[u8],
        count: usize,
        wanted: fn(&Val) -> bool,
    ) -> Result<Vec<Val>, String> {
        let input = parse(input).map_err(|why| format!("its input {why}"))?;
        let context = Ctx::<JustLut<Val>>::new(&self.filter.lut, Vars::new([]));
        let outputs = self.filter.id.run((context, input));
        let outputs = outputs
            .filter(|output| output.as_ref().map_or(true, wanted))
            .take(count);
        outputs
            .collect::<Result<_, _>>()
            .map_err(|exception| match exception.get_err() {
                Ok(error) => clipped(&error.to_string(), 120),
                Err(_) => "it halted".into(),
            })
    }
}

/// jaq's parser recurses and builds a tree, so the size of a document is checked before it gets there.
fn parse(text: &[u8]) -> Result<Val, String> {
    let shape = json::shape(text).ok_or("is not JSON")?;
    // The entry around a payload adds a few levels.
    if shape.depth > limits::DEPTH + 3 {
        return Err(format!("is {}", payload::too_deep()));
    }
    if shape.values > limits::JQ_VALUES {
        return Err(format!("has more than {} values", limits::JQ_VALUES));
    }
    jaq_json::read::parse_single(text).map_err(|error| format!("can't be read by jq: {error}"))
}

/// Stands in for jaq's `fromjson`, since a string may hold a document past every limit.
fn from_json(string: &Val) -> jaq_json::ValR {
    let text = jaq_std::ValT::try_as_utf8_bytes(string)?;
    // `tonumber` comes through here, with spellings like "007" that JSON lacks.
    match jaq_json::read::parse_single_num(text) {
        Some(number) => Ok(Val::Num(number)),
        None => parse(text).map_err(|why| jaq_json::Error::str(format_args!("the string {why}"))),
    }
}

fn invalid(detail: Option<String>) -> String {
    let detail = detail.unwrap_or_else(|| "it can't be parsed".into());
    format!("not a valid jq program: {detail}; an example is '.payload.amount > 100'")
}

fn syntax_error(error: &load::Error<&str>) -> Option<String> {
    let (expected, found) = match error {
        load::Error::Lex(errors) => errors
            .first()
            .map(|(expected, found)| (expected.as_str(), *found))?,
        load::Error::Parse(errors) => errors
            .first()
            .map(|(expected, found)| (expected.as_str(), *found))?,
        load::Error::Io(_) => return Some("modules can't be imported".into()),
    };
    Some(match found {
        "" => format!("expected {expected} at the end"),
        found => format!("expected {expected} at '{}'", clipped(found, 20)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_inside_a_string_is_held_to_the_limits() {
        let run =
            |program: &str, text: &str| Jq::compile(program).unwrap().single(&json::quote(text));
        assert_eq!(run("fromjson.a", r#"{"a":1.10}"#).unwrap(), b"1.10");
        assert_eq!(run("tonumber", "007").unwrap(), b"7");
        let deep = "[".repeat(100_000) + &"]".repeat(100_000);
        assert!(
            matches!(run("fromjson", &deep), Err(Failure::Failed(why)) if why.contains("nested deeper"))
        );
        assert!(run("tonumber", &deep[..100_000]).is_err());
    }
}
