//! Changes one thing in a policy file, and leaves its comments and its layout as they are.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use similar::{ChangeTag, TextDiff};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::Policy;
use crate::model::{Error, Name, Result};
use crate::words::listed;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The settings of a queue that name a DLQ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Target {
    DeadLetter,
    Expiry,
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    Declare(Name),
    Remove(Name),
    /// Gives this setting of a queue a DLQ. Without one, the queue's own setting is removed.
    Choose(Name, Target, Option<Name>),
}

/// A change that is known to give a valid file, and has not been saved.
pub(crate) struct Edit {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
}

fn refused(path: &Path, why: impl ToString) -> Error {
    Error::PolicyNotChanged {
        path: path.to_owned(),
        why: why.to_string(),
    }
}

/// A file that does not exist yet is empty.
fn read(path: &Path) -> Result<String> {
    match std::fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        text => text.map_err(|error| refused(path, error)),
    }
}

impl Edit {
    pub(crate) fn new(path: &Path, change: &Change) -> Result<Self> {
        let before = read(path)?;
        let policy = Policy::parse(path, &before)?;
        let plain = before
            .trim_start_matches(BYTE_ORDER_MARK)
            .replace("\r\n", "\n");
        let mut document: DocumentMut = plain.parse().map_err(|error| refused(path, error))?;
        apply(&mut document, &policy, change).map_err(|why| refused(path, why))?;
        let mut after = with_comments_of(&plain, &document.to_string());
        if after == plain {
            return Err(refused(path, "it says so already"));
        }
        if before.contains("\r\n") {
            after = after.replace('\n', "\r\n");
        }
        if before.starts_with(BYTE_ORDER_MARK) {
            after.insert_str(0, BYTE_ORDER_MARK);
        }
        Policy::parse(path, &after)?;
        Ok(Self {
            path: path.to_owned(),
            before,
            after,
        })
    }

    /// Replaces the file in one step, since a running `enforce` may read it at any moment.
    pub(crate) fn save(&self) -> Result<Policy> {
        if read(&self.path)? != self.before {
            return Err(refused(
                &self.path,
                "someone else has just changed it; look at it, and try again",
            ));
        }
        self.replace().map_err(|error| refused(&self.path, error))?;
        Policy::parse(&self.path, &self.after)
    }

    fn replace(&self) -> io::Result<()> {
        // Opening it creates a new file with the usual permissions, and respects a read-only one.
        let existing = std::fs::OpenOptions::new()
            .append(true)
            .create(true)
            .open(&self.path)?;
        let target = self.path.canonicalize()?;
        let mut file = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        file.write_all(self.after.as_bytes())?;
        let metadata = existing.metadata()?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root would otherwise lock its owner out.
            let _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        file.as_file().set_permissions(metadata.permissions())?;
        file.as_file().sync_all()?;
        file.persist(target)?;
        Ok(())
    }
}

fn apply(document: &mut DocumentMut, policy: &Policy, change: &Change) -> Result<(), String> {
    match change {
        Change::Declare(dlq) => {
            if policy.queue(dlq).is_some() {
                return Err(format!("it declares {dlq} as a queue; choose another key"));
            }
            table(document, "dead_letters", dlq)?;
        }
        Change::Remove(dlq) => {
            let users = users(document, policy, dlq);
            if !users.is_empty() {
                return Err(format!(
                    "{dlq} is in use by {}; choose another DLQ there first",
                    listed(&users)
                ));
            }
            if let Some(declared) = document
                .get_mut("dead_letters")
                .and_then(Item::as_table_like_mut)
            {
                declared.remove(text(dlq)?);
            }
        }
        Change::Choose(queue, target, Some(dlq)) => {
            if !policy.dead_letters.contains_key(dlq) {
                return Err(format!("it does not declare {dlq}; declare that first"));
            }
            let setting = table(document, "queues", queue)?
                .entry(target.into())
                .or_insert(Item::None);
            let mut value = toml_edit::Value::from(text(dlq)?);
            if let Some(old) = setting.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            *setting = Item::Value(value);
        }
        Change::Choose(queue, target, None) => {
            if policy.queues.contains_key(queue) {
                table(document, "queues", queue)?.remove(target.into());
            }
        }
    }
    Ok(())
}

fn text(name: &Name) -> Result<&str, String> {
    str::from_utf8(name.as_bytes())
        .map_err(|_| format!("{name} is not UTF-8, so TOML can't hold it"))
}

/// The table of that name in a section. Both are added if they are missing.
fn table<'a>(
    document: &'a mut DocumentMut,
    section: &str,
    name: &Name,
) -> Result<&'a mut dyn TableLike, String> {
    let mut unwritten = Table::new();
    unwritten.set_implicit(true);
    let section = document.entry(section).or_insert(Item::Table(unwritten));
    let new = if section.is_inline_table() {
        toml_edit::value(toml_edit::InlineTable::new())
    } else {
        toml_edit::table()
    };
    let not_a_table = || format!("the place for {name} is not a table");
    let section = section.as_table_like_mut().ok_or_else(not_a_table)?;
    section
        .entry(text(name)?)
        .or_insert(new)
        .as_table_like_mut()
        .ok_or_else(not_a_table)
}

/// The queues and plans that name this DLQ.
fn users(document: &DocumentMut, policy: &Policy, dlq: &Name) -> Vec<String> {
    let mut users: Vec<_> = policy
        .users_of(dlq)
        .map(|queue| format!("queue {queue}"))
        .collect();
    let plans = document.get("plans").and_then(Item::as_table_like);
    for (name, plan) in plans.into_iter().flat_map(TableLike::iter) {
        let names_it = |target: Target| {
            let named = plan.get(<&str>::from(target)).and_then(Item::as_str);
            named.is_some_and(|named| named.as_bytes() == dlq.as_bytes())
        };
        if names_it(Target::DeadLetter) || names_it(Target::Expiry) {
            users.push(format!("plan {name}"));
        }
    }
    users
}

/// The comments above and beside a table or a setting would go with it, though they may be about more.
fn with_comments_of(before: &str, after: &str) -> String {
    let diff = TextDiff::from_lines(before, after);
    let changes = || diff.iter_all_changes();
    let inserted = changes().filter(|change| change.tag() == ChangeTag::Insert);
    let inserted: String = inserted.map(|change| change.value()).collect();
    let (mut text, mut is_after_orphan) = (String::new(), false);
    for change in changes() {
        let line = change.value();
        if change.tag() != ChangeTag::Delete {
            // Without a gap, the comment would read as one about the next table.
            if std::mem::take(&mut is_after_orphan) && line.starts_with('[') {
                text.push('\n');
            }
            text += line;
        } else if let Some(comment) = comment_in(line)
            && !inserted.contains(comment.trim())
        {
            text += comment;
            is_after_orphan = true;
        }
    }
    text
}

/// A `#` starts a comment only outside a string, where the line is whole without it.
fn comment_in(line: &str) -> Option<&str> {
    if line.trim_start().starts_with('#') {
        return Some(line);
    }
    let (start, _) = line
        .match_indices('#')
        .find(|(at, _)| line[..*at].parse::<DocumentMut>().is_ok())?;
    Some(&line[start..])
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "# Ours.\n[dead_letters.old]\n\n[dead_letters.\"a:dlq\"]\n\n[queues.a]\n# Why.\ndead_letter = \"a:dlq\" # Since May.\n";

    fn changed(text: &str, change: Change) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Edit::new(file.path(), &change)?.save()?;
        Ok(std::fs::read_to_string(&file).unwrap())
    }

    fn choose(dlq: Option<&str>) -> Change {
        Change::Choose("a".into(), Target::DeadLetter, dlq.map(Name::from))
    }

    #[test]
    fn comments_and_line_endings_outlive_every_change() {
        let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for (change, old, new) in [
            (choose(Some("old")), "= \"a:dlq\"", "= \"old\""),
            (choose(None), "dead_letter = \"a:dlq\" ", ""),
            (Change::Remove("old".into()), "[dead_letters.old]\n", ""),
            (
                Change::Declare("b.dlq".into()),
                "[queues.a]",
                "[dead_letters.\"b.dlq\"]\n\n[queues.a]",
            ),
        ] {
            let expected = FILE.replace(old, new);
            assert_eq!(changed(FILE, change.clone()).unwrap(), expected);
            assert_eq!(changed(&windows(FILE), change).unwrap(), windows(&expected));
        }
    }

    #[test]
    fn a_comment_that_stands_twice_is_kept_twice_and_apart_from_the_next_table() {
        let table = |name| format!("[dead_letters.{name}]\nttl = '14d' # By law.\n");
        let after = changed(&(table("a") + &table("b")), Change::Remove("a".into()));
        assert_eq!(after.unwrap(), format!("# By law.\n\n{}", table("b")));
    }

    #[test]
    fn a_hash_sign_in_a_name_is_no_comment() {
        let remove = || Change::Remove("a#1".into());
        assert_eq!(changed("[dead_letters.'a#1']\n", remove()).unwrap(), "");
        let commented = "[dead_letters.'a#1'] # Ours, #2.\n";
        assert_eq!(changed(commented, remove()).unwrap(), "# Ours, #2.\n");
    }

    #[test]
    fn a_dlq_that_a_queue_or_a_plan_names_is_not_removed() {
        let planned = format!("{FILE}[plans.p]\nexpiry = \"old\"\n");
        for (dlq, user) in [("a:dlq", "queue a"), ("old", "plan p")] {
            let error = changed(&planned, Change::Remove(dlq.into())).unwrap_err();
            assert!(error.to_string().contains(user), "{error}");
        }
    }

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let edit = Edit::new(file.path(), &Change::Declare("x".into())).unwrap();
        std::fs::write(&file, FILE).unwrap();
        assert!(edit.save().is_err());
        assert_eq!(std::fs::read_to_string(&file).unwrap(), FILE);
    }
}
