//! Where redlq keeps the user's own files.

use std::env;
use std::path::PathBuf;

pub(super) fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

fn own_file(base: &str, under_home: &str, name: &str) -> Option<PathBuf> {
    let folder = variable(base).or_else(|| Some(env::home_dir()?.join(under_home)))?;
    Some(folder.join("redlq").join(name))
}

pub(super) fn profiles() -> Option<PathBuf> {
    own_file("XDG_CONFIG_HOME", ".config", "profiles.toml")
}

/// The folder for the originals that are archived unasked.
pub(super) fn copies() -> Option<PathBuf> {
    own_file("XDG_STATE_HOME", ".local/state", "originals")
}

/// The result is `None` if the journal's file is switched off.
pub(super) fn journal() -> Option<PathBuf> {
    match variable("REDLQ_JOURNAL") {
        Some(word) if word.as_os_str().eq_ignore_ascii_case("off") => None,
        Some(path) => Some(path),
        None => own_file("XDG_STATE_HOME", ".local/state", "journal.jsonl"),
    }
}
