//! How each type of setting is read from the file, and how it is shown.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::framework::Mapping;
use crate::model::{End, Name, Reshape};
use crate::time;
use crate::toml_file::Item;
use crate::words::joined;

/// A value, or what is wrong with how it is written.
pub(super) type Read<T> = Result<T, String>;

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Millis(i64),
    Count(u64),
    Factor(f64),
    Switch(bool),
    Name(Name),
    Text(String),
    Folder(PathBuf),
    Fields(Mapping),
    End(End),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Millis(ms) => f.write_str(&time::exact(*ms)),
            Self::Count(count) => count.fmt(f),
            Self::Factor(factor) => factor.fmt(f),
            Self::Switch(on) => on.fmt(f),
            Self::Name(name) => name.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::End(end) => f.write_str(end.as_str()),
            Self::Folder(path) => path.display().fmt(f),
            Self::Fields(mapping) => f.write_str(&joined(mapping.words(), " ")),
        }
    }
}

/// In milliseconds. Under a name that ends in `_seconds`, it is written as a number.
pub(super) fn duration(item: &Item) -> Read<i64> {
    if !item.name.ends_with("_seconds") {
        return time::parse_duration(&item.text("90s")?).map(time::millis);
    }
    match item.get().map(Duration::try_from_secs_f64) {
        Some(Ok(duration)) => Ok(time::millis(duration)),
        _ => Err("expected a number of seconds, like 60".into()),
    }
}

pub(super) fn count<const LEAST: u64>(item: &Item) -> Read<u64> {
    let count = item.get().filter(|&count| count >= LEAST);
    count.ok_or_else(|| format!("expected a whole number of at least {LEAST}, without quotes"))
}

pub(super) fn multiplier(item: &Item) -> Read<f64> {
    match item.get() {
        Some(factor @ 1.0..f64::INFINITY) => Ok(factor),
        _ => Err("expected a number of at least 1; use 1 for a constant delay".into()),
    }
}

pub(super) fn name(item: &Item) -> Read<Name> {
    Ok(item.text("orders:dlq")?.as_str().into())
}

pub(super) fn field(item: &Item) -> Read<String> {
    item.text("payload")
}

/// The name of a field, or several joined by dots.
pub(super) fn field_path(item: &Item) -> Read<String> {
    Ok(Reshape::path(&field(item)?)?)
}

pub(super) fn end(item: &Item) -> Read<End> {
    Ok(End::parse(&item.text("right")?)?)
}

pub(super) fn folder(item: &Item) -> Read<PathBuf> {
    item.text("archives").map(PathBuf::from)
}

/// A table of roles and names, or a list of `role=name`.
pub(super) fn fields(item: &Item) -> Read<Mapping> {
    const HINT: &str = "expected roles and names, like { error = \"last_error\" }";
    let mut mappings = Vec::new();
    if let Some(table) = item.get::<BTreeMap<String, String>>() {
        for (role, name) in &table {
            mappings.push(Mapping::parse(role, name)?);
        }
    } else {
        for pair in item.get::<Vec<String>>().ok_or(HINT)? {
            let (role, name) = pair.split_once('=').ok_or(HINT)?;
            mappings.push(Mapping::parse(role, name)?);
        }
    }
    Ok(mappings.into_iter().collect())
}
