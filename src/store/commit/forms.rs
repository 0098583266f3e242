//! What a script compares and writes for each job, told once for all the jobs that are alike.
//!
//! Most of a script's time goes into taking its plan apart. The jobs of a batch differ in little
//! but their keys, so the plan has one form for them, with a column wherever they differ.
//! `forms.lua` fills it in for each.

use super::script::Lua;
use super::{Effect, Verb};
use crate::model::{Name, Part, Row, Shape};

/// A part of a job, and the strings that a script must find in it. `parts.lua` has the shapes.
pub(super) struct Expectation<'a> {
    shape: &'static str,
    key: &'a Name,
    strings: Vec<Lua<'a>>,
}

impl<'a> Expectation<'a> {
    /// The part must hold just these rows.
    pub(super) fn of_rows(part: &'a Part, rows: &'a [Row]) -> Self {
        let mut strings = Vec::new();
        for row in rows {
            let cell = |at: usize| row.get(at).map_or(&[][..], Vec::as_slice);
            match part.shape {
                Shape::Hash => strings.extend([Lua::Bytes(cell(0)), Lua::comparand(cell(1))]),
                Shape::Set => strings.push(Lua::Bytes(cell(0))),
                _ => strings.push(Lua::comparand(cell(0))),
            }
        }
        Self {
            shape: part.shape.as_str(),
            key: &part.key,
            strings,
        }
    }

    /// The part must be as it was read, as far as that decides. See [`Source::decisive_fields`](super::Source).
    pub(super) fn as_read(part: &'a Part, decisive: &[&str]) -> Option<Self> {
        let value = |name: &&str| {
            let is_named = |row: &&Row| row.first().is_some_and(|field| field == name.as_bytes());
            part.rows.iter().find(is_named)?.get(1)
        };
        match part.shape {
            Shape::Stream if !decisive.is_empty() => None,
            // Without any of them, a hash could not be told from one that is gone.
            Shape::Hash if decisive.iter().any(|name| value(name).is_some()) => {
                let expected = |name| value(name).map_or(Lua::False, |found| Lua::comparand(found));
                Some(Self {
                    shape: "fields",
                    key: &part.key,
                    strings: decisive.iter().map(expected).collect(),
                })
            }
            _ => Some(Self::of_rows(part, &part.rows)),
        }
    }
}

/// What all the jobs of a form have in common in one part or effect. Their values fill in the rest.
#[derive(PartialEq)]
enum Outline<'a> {
    /// A key, and so many strings.
    Part(&'static str, usize),
    /// A key, and so many arguments. A command on a record names its real verb before those.
    Command(Verb, Option<&'a [u8]>, usize),
    /// The job's id.
    Chosen(&'a [(&'static str, Name)], &'a [(&'static str, Vec<u8>)]),
}

struct Form<'a> {
    outlines: Vec<Outline<'a>>,
    /// For each value that the outlines leave open, that of each job.
    columns: Vec<Vec<Lua<'a>>>,
    jobs: u64,
}

#[derive(Default)]
pub(super) struct Forms<'a>(Vec<Form<'a>>);

impl<'a> Forms<'a> {
    /// Adds a job, and returns the members by which its item refers to its form.
    pub(super) fn add(
        &mut self,
        id: &'a [u8],
        parts: impl Iterator<Item = Expectation<'a>>,
        effects: &'a [Effect],
    ) -> Vec<(&'static str, Lua<'a>)> {
        let (mut outlines, mut values) = (Vec::new(), Vec::new());
        for part in parts {
            outlines.push(Outline::Part(part.shape, part.strings.len()));
            values.push(Lua::name(part.key));
            values.extend(part.strings);
        }
        for effect in effects {
            match effect {
                Effect::Plain { verb, key, args } => {
                    let (real_verb, args) = match args.split_first() {
                        Some((first, rest)) if *verb == Verb::Record => (Some(&first[..]), rest),
                        _ => (None, &args[..]),
                    };
                    outlines.push(Outline::Command(*verb, real_verb, args.len()));
                    values.push(Lua::name(key));
                    values.extend(args.iter().map(|arg| Lua::Bytes(arg)));
                }
                Effect::Chosen { keys, args, .. } => {
                    outlines.push(Outline::Chosen(keys, args));
                    values.push(Lua::Bytes(id));
                }
            }
        }
        if outlines.is_empty() {
            return Vec::new();
        }
        let known = self.0.iter().rposition(|form| form.outlines == outlines);
        let at = known.unwrap_or(self.0.len());
        if known.is_none() {
            self.0.push(Form {
                outlines,
                columns: vec![Vec::new(); values.len()],
                jobs: 0,
            });
        }
        let form = &mut self.0[at];
        for (column, value) in form.columns.iter_mut().zip(values) {
            column.push(value);
        }
        form.jobs += 1;
        vec![
            ("form", Lua::count(at as u64 + 1)),
            ("nth", Lua::count(form.jobs)),
        ]
    }

    /// The member of a plan that holds them, if there are any.
    pub(super) fn plan(self) -> Option<(&'static str, Lua<'a>)> {
        let forms = Vec::from_iter(self.0.into_iter().map(Form::plan));
        (!forms.is_empty()).then_some(("forms", Lua::List(forms)))
    }
}

impl<'a> Form<'a> {
    fn plan(self) -> Lua<'a> {
        let (mut parts, mut effects) = (Vec::new(), Vec::new());
        let mut cells = self.columns.into_iter().map(cell);
        for outline in self.outlines {
            let first = cells.next().unwrap_or(Lua::False);
            match outline {
                Outline::Part(shape, strings) => {
                    let strings = Lua::List(cells.by_ref().take(strings).collect());
                    parts.push(Lua::List(vec![Lua::word(shape), first, strings]));
                }
                Outline::Command(verb, real_verb, args) => {
                    let mut command = vec![Lua::word(verb.into()), first];
                    command.extend(real_verb.map(Lua::Bytes));
                    command.extend(cells.by_ref().take(args));
                    effects.push(Lua::List(command));
                }
                Outline::Chosen(keys, args) => {
                    let keys = keys.iter().map(|(role, key)| (*role, Lua::name(key)));
                    let args = args.iter().map(|(name, value)| (*name, Lua::Bytes(value)));
                    effects.push(Lua::Table(vec![
                        ("keys", Lua::Table(keys.collect())),
                        ("args", Lua::Table(args.collect())),
                        ("id", first),
                    ]));
                }
            }
        }
        Lua::Table(vec![
            ("parts", Lua::List(parts)),
            ("effects", Lua::List(effects)),
        ])
    }
}

/// The value that all the jobs have, or else the column of theirs.
fn cell(mut column: Vec<Lua>) -> Lua {
    if column.iter().any(|value| *value != column[0]) {
        return Lua::Table(vec![("each", Lua::List(column))]);
    }
    column.pop().unwrap_or(Lua::False)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where each job is placed, and the effects of each form.
    fn planned(jobs: &[Vec<Effect>]) -> (Vec<String>, Vec<String>) {
        let shown = |value: Lua| rmpv::decode::read_value(&mut &value.packed()[..]).unwrap();
        let mut forms = Forms::default();
        let mut places = Vec::new();
        for effects in jobs {
            let place = shown(Lua::Table(forms.add(b"", std::iter::empty(), effects)));
            places.push(format!("{}.{}", place["form"], place["nth"]));
        }
        let forms = shown(forms.plan().unwrap().1);
        let forms = forms.as_array().unwrap().iter();
        let effects = forms.map(|form| form["effects"].to_string().replace('"', ""));
        (places, effects.collect())
    }

    #[test]
    fn jobs_that_are_alike_share_a_form_with_a_column_where_they_differ() {
        let job = |verb, id: &str| vec![Effect::new(verb, &"q".into(), [id])];
        let jobs = [
            job(Verb::LPush, "1"),
            job(Verb::RPush, "2"),
            job(Verb::LPush, "3"),
        ];
        let (places, effects) = planned(&jobs);
        assert_eq!(places, ["1.1", "2.1", "1.2"]);
        assert_eq!(effects, ["[[LPUSH, q, {each: [1, 3]}]]", "[[RPUSH, q, 2]]"]);
    }

    #[test]
    fn the_verb_of_a_command_on_a_record_is_never_a_column() {
        let job = |verb| vec![Effect::new(Verb::Record, &"r".into(), [verb, "1"])];
        assert_eq!(planned(&[job("SET"), job("PEXPIRE")]).0, ["1.1", "2.1"]);
    }
}
