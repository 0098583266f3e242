//! `restore`: appends an archive's entries to the DLQ that they came from.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::mover::{BATCH_BYTES, BATCH_ENTRIES};
use super::{Action, Flow, Run};
use crate::archive::{self, Archived, Contents};
use crate::format::babelqueue;
use crate::limits;
use crate::model::{Body, Container, Name};
use crate::store::{Destination, KeyType, Put, query, streams};
use crate::words::counted;

/// An archive that was read through and found sound.
pub(crate) struct Checked {
    path: PathBuf,
    pub contents: Contents,
}

fn open(path: &Path) -> Result<BufReader<File>> {
    let file = File::open(path)
        .map_err(|error| anyhow!("can't open the archive {}: {error}; check the path", path.display()))?;
    // It is read twice, which a pipe would not survive.
    if !file.metadata()?.is_file() {
        bail!("{} is not a regular file; save the archive to a file, and name that", path.display());
    }
    Ok(BufReader::new(file))
}

impl Checked {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let contents = archive::check(open(path)?)
            .map_err(|why| anyhow!("{}: {why}. Nothing was restored", path.display()))?;
        Ok(Self { path: path.to_owned(), contents })
    }
}

/// A key that entries go back to.
struct Lane {
    destination: Destination,
    /// How many of its entries have been read from the archive, and how many an earlier run restored.
    read: u64,
    resumed: u64,
    batch: Vec<Archived>,
    bytes: usize,
}

pub(crate) fn restore(run: &mut Run, archive: &Checked, to: Option<&Name>) -> Result<()> {
    let contents = &archive.contents;
    if let Some(line) = contents.cut_off_line {
        run.warn(format!("line {line}, the last, was cut off, so only the rest is restored; if a crash cut it, that entry never left its queue"));
    } else if contents.keys.is_empty() {
        run.warn(format!(
            "{} is empty; if that is a surprise, look for another copy",
            archive.path.display()
        ));
    }
    let mut lanes = BTreeMap::new();
    for (key, &container) in &contents.keys {
        let key = to.unwrap_or(key);
        let lane = Lane::open(run, key, container, contents)?;
        if lanes.insert(key.clone(), (container, lane)).is_some_and(|(other, _)| other != container) {
            bail!(
                "the archive holds both stream entries and list elements, which can't share one key; run without --to"
            );
        }
    }
    run.observer.expect(contents.count);
    let mut still_there = 0;
    for entry in archive::entries(open(&archive.path)?, contents) {
        let entry = entry?;
        let (_, lane) = lanes
            .get_mut(to.unwrap_or(&entry.key))
            .context("the archive changed while it was read; run again")?;
        // An entry with very many fields must go alone.
        let alone = |entry: &Archived| entry.body.fields().len() > limits::FIELDS;
        if lane.batch.len() >= BATCH_ENTRIES
            || lane.bytes >= BATCH_BYTES
            || alone(&entry)
            || lane.batch.last().is_some_and(alone)
        {
            still_there += lane.flush(run, contents)?;
        }
        if run.reader.stop().requested() {
            return Ok(());
        }
        lane.read += 1;
        if lane.read > lane.resumed {
            lane.bytes += entry.body.size();
            lane.batch.push(entry);
        }
    }
    for (_, lane) in lanes.values_mut() {
        still_there += lane.flush(run, contents)?;
    }
    if still_there > 0 {
        run.warn(format!(
            "{} had never left the DLQ, and so needed no restoring",
            counted(still_there, "archived entry")
        ));
    }
    if let Some(writer) = run.writer {
        lanes.keys().try_for_each(|key| writer.end_restore(key, &contents.identity))?;
    }
    Ok(())
}

impl Lane {
    fn open(run: &mut Run, key: &Name, container: Container, contents: &Contents) -> Result<Self> {
        match run.reader.ask(query::key_type(key))? {
            KeyType::Missing => {}
            KeyType::Queue(found) if found == container => {}
            found => bail!(
                "{key} has the wrong type: it is a {found}, and these entries came from a {container}; choose another key with --to"
            ),
        }
        let resumed = run.reader.ask(query::restored(key, &contents.identity))?;
        if resumed > 0 {
            run.warn(format!("an interrupted run had already restored {} of this archive to {key}; this one goes on from there", counted(resumed, "entry")));
        }
        let put = match container {
            Container::Stream => Put::Stream,
            Container::List => Put::List { notify: babelqueue::is_laravel(key) },
        };
        Ok(Self {
            destination: Destination { key: key.clone(), put, create: true },
            read: 0,
            resumed,
            batch: Vec::new(),
            bytes: 0,
        })
    }

    /// Writes the batch, and says how many of its entries were in the DLQ all along. A purge that
    /// is killed between archiving and deleting leaves such entries.
    fn flush(&mut self, run: &mut Run, contents: &Contents) -> Result<u64> {
        let (key, batch) = (&self.destination.key, std::mem::take(&mut self.batch));
        self.bytes = 0;
        let Some(from) = batch.first().map(|entry| entry.key.clone()) else { return Ok(0) };
        let span = self.read - batch.len() as u64..self.read;
        let old_id =
            |entry: &Archived| entry.id.filter(|_| entry.key == *key && self.destination.put == Put::Stream);
        let mut present = run
            .reader
            .ask_all(batch.iter().filter_map(old_id).map(|id| streams::entry_at(key, id)))
            .into_iter();
        let mut bodies: Vec<Body> = Vec::new();
        for entry in batch {
            let found = old_id(&entry).and_then(|_| present.next()).transpose()?.flatten();
            if found.is_none_or(|found| found.body != entry.body) {
                bodies.push(entry.body);
            }
        }
        if let Some(writer) = run.writer {
            writer.restore(&self.destination, &contents.identity, span.clone(), &bodies)?;
        }
        run.report.add(
            Flow { from, group: None, action: Action::Restored, to: Some(key.clone()) },
            bodies.len() as u64,
        );
        run.observer.examined(span.end - span.start);
        Ok(span.end - span.start - bodies.len() as u64)
    }
}
