use std::fs::{File, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::job::StoredJob;
use super::live::{StoredLive, spell_id};
use super::{Custody, Line, VERSION, VERSION_WITH_JOBS, VERSION_WITH_STATES, checksum, encode};
use crate::framework::{Origin, Standpoint};
use crate::limits::ARCHIVE_LINE_BYTES;
use crate::model::{Body, End, Entry, Error, Field, Name, Result};
use crate::time;

/// Where an archive goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    File(PathBuf),
    /// A new file in this folder, named after the queue and the time.
    Folder(PathBuf),
    /// The same, in a folder of redlq's own, for the originals about which there is a doubt. Such
    /// files are deleted after a while. It is `None` if there is nowhere to put that folder.
    Copies(Option<PathBuf>),
}

/// How long the files in the folder of copies are kept.
pub(crate) const COPIES_KEPT: Duration = Duration::from_secs(30 * 86_400);

impl Place {
    /// Refuses, before anything is asked or written, a file that would be overwritten.
    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::File(path) if path.symlink_metadata().is_ok() => {
                Err(Error::ArchiveExists(path.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Deletes the copies that have had their time. One that can't be deleted harms nobody.
    pub(crate) fn tidy(&self) {
        let Self::Copies(Some(folder)) = self else {
            return;
        };
        for file in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            let age = file.metadata().and_then(|found| found.modified());
            let is_old = age.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > COPIES_KEPT));
            if is_old && name.starts_with("redlq-") && name.ends_with(".jsonl") {
                let _ = std::fs::remove_file(file.path());
            }
        }
    }
}

/// Creates its file with the first entry, so that a run that removes nothing leaves nothing.
pub(crate) struct ArchiveWriter {
    place: Place,
    origin: Origin,
    open: Option<(PathBuf, File)>,
    entries: u64,
    /// What tells it from other archives.
    id: u64,
    /// How many batches have been written, even if they were cut off again.
    batches: u64,
    /// The length of the file after its last durable line.
    durable: u64,
    /// The same, before the latest batch.
    before_batch: u64,
}

impl ArchiveWriter {
    pub(crate) fn new(place: Place) -> Self {
        Self {
            place,
            origin: Origin::default(),
            open: None,
            entries: 0,
            id: RandomState::new().hash_one(time::now()),
            batches: 0,
            durable: 0,
            before_batch: 0,
        }
    }

    pub(crate) fn place(&self) -> &Place {
        &self.place
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    /// The number that the next batch will have.
    pub(crate) fn next_batch(&self) -> u64 {
        self.batches + 1
    }

    /// Notes that the lines so far say all that became of their live jobs.
    pub(crate) fn settle(&mut self) -> Result<()> {
        self.write([Line {
            v: VERSION_WITH_STATES,
            settled: Some(spell_id(self.id)),
            ..Line::default()
        }])
    }

    /// The entries that follow are from elsewhere than those before.
    pub(crate) fn turn_to(&mut self, origin: Origin) {
        self.origin = origin;
    }

    /// Whether it takes only the originals about which there is a doubt. No restore is meant to
    /// undo a run by them, so it may list an entry twice.
    pub(crate) fn is_for_doubts(&self) -> bool {
        matches!(self.place, Place::Copies(_))
    }

    /// The path of its file, unless there is none. Nobody asked for a file of copies, so an empty one is deleted.
    pub(crate) fn close(self) -> Option<PathBuf> {
        let is_needless = self.is_for_doubts() && self.durable == 0;
        let (path, _) = self.open?;
        (!is_needless || std::fs::remove_file(&path).is_err()).then_some(path)
    }

    /// Makes the entries durable, and returns their numbers. `custody` is for those that are live.
    pub(crate) fn append<'a>(
        &mut self,
        entries: impl ExactSizeIterator<Item = (&'a Entry, Option<&'a Standpoint>)>,
        custody: &Custody,
    ) -> Result<Range<u64>> {
        if self.open.is_none() {
            let (Place::File(place) | Place::Folder(place) | Place::Copies(Some(place))) =
                &self.place
            else {
                return Err(Error::NoStateFolder);
            };
            let is_folder = !matches!(self.place, Place::File(_));
            let created = create(place, is_folder.then_some(&self.origin.key));
            self.open = Some(created.map_err(|error| Error::ArchiveNotCreated {
                path: Path::new(".").join(place),
                why: error.to_string(),
            })?);
        }
        let numbers = self.entries + 1..self.entries + 1 + entries.len() as u64;
        self.before_batch = self.durable;
        self.batches += 1;
        let (origin, id) = (self.origin.clone(), self.id);
        let lines = entries.zip(numbers.clone()).map(|((entry, live), number)| {
            let mut line = line(&origin, entry, number);
            if let Some(standpoint) = live {
                line.v = VERSION_WITH_STATES;
                line.live = Some(StoredLive::new(standpoint, id, custody));
            }
            line
        });
        self.write(lines)?;
        self.entries = numbers.end - 1;
        Ok(numbers)
    }

    /// Notes that these entries stayed in their queue, so that a restore does not double them.
    pub(crate) fn retract(&mut self, numbers: Vec<u64>) -> Result<()> {
        if numbers.is_empty() {
            return Ok(());
        }
        self.write([Line {
            v: VERSION,
            not_removed: Some(numbers),
            ..Line::default()
        }])
    }

    /// Like `retract`, for all of the latest batch. It is cut off the file, since a list that keeps
    /// shifting would otherwise fill the disk with tries.
    pub(crate) fn withdraw(&mut self, numbers: Range<u64>) -> Result<()> {
        if self
            .open
            .as_ref()
            .is_none_or(|(_, file)| file.set_len(self.before_batch).is_err())
        {
            return self.retract(numbers.collect());
        }
        (self.entries, self.durable) = (numbers.start - 1, self.before_batch);
        self.write([])
    }

    fn write(&mut self, lines: impl IntoIterator<Item = Line>) -> Result<()> {
        let Some((path, file)) = &self.open else {
            return Ok(());
        };
        self.durable = write_durably(file, lines).map_err(|error| {
            // These entries will not be removed, so the file should not list them.
            let _ = file.set_len(self.durable);
            Error::ArchiveNotWritten {
                path: path.clone(),
                why: error.to_string(),
            }
        })?;
        Ok(())
    }
}

/// Returns the file's new length.
fn write_durably(file: &File, lines: impl IntoIterator<Item = Line>) -> io::Result<u64> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    for line in lines {
        let text = serde_json::to_vec(&line)?;
        if text.len() as u64 + 1 >= ARCHIVE_LINE_BYTES {
            return Err(io::Error::other(
                "an entry is too large for a restore to read back",
            ));
        }
        out.write_all(&text)?;
        out.write_all(b"\n")?;
    }
    out.flush()?;
    file.sync_data()?;
    Ok(file.metadata()?.len())
}

fn line(origin: &Origin, entry: &Entry, number: u64) -> Line {
    let (key, oldest) = (&origin.key, origin.oldest);
    let text = str::from_utf8(key.as_bytes()).ok();
    let mut line = Line {
        v: VERSION,
        n: Some(number),
        key: text.map(str::to_owned),
        key_b64: text.is_none().then(|| encode(key.as_bytes())),
        id: Some(entry.id()),
        oldest: (oldest == End::Right).then(|| oldest.as_str().into()),
        framework: origin.framework.clone(),
        owner: origin.owner.clone(),
        last_id: origin.last_id.map(|id| id.to_string()),
        xxh3: Some(checksum(&entry.body)),
        ..Line::default()
    };
    match &entry.body {
        Body::Fields(fields) => {
            let encoded = |(name, value): &Field| (encode(name), encode(value));
            line.fields = Some(fields.iter().map(encoded).collect());
        }
        Body::Element(bytes) => line.value_b64 = Some(encode(bytes)),
        Body::Job(job) => (line.v, line.job) = (VERSION_WITH_JOBS, Some(StoredJob::new(job))),
    }
    line
}

/// With a queue's key, `place` is a folder, and the file is named after that key.
fn create(place: &Path, key: Option<&Name>) -> io::Result<(PathBuf, File)> {
    let mut options = OpenOptions::new();
    options.append(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let (path, file) = match key {
        None => (place.to_owned(), options.open(place)?),
        Some(key) => {
            std::fs::create_dir_all(place)?;
            let mut stem = "redlq-".to_owned();
            for &byte in key.as_bytes().iter().take(80) {
                let is_safe = byte.is_ascii_alphanumeric() || byte == b'.';
                stem.push(if is_safe { char::from(byte) } else { '_' });
            }
            stem += &format!("-{}", time::file_stamp(time::now()));
            let mut attempt = 1;
            loop {
                let path = place.join(if attempt == 1 {
                    format!("{stem}.jsonl")
                } else {
                    format!("{stem}-{attempt}.jsonl")
                });
                match options.open(&path) {
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                    opened => break (path, opened?),
                }
            }
        }
    };
    // The file's name must be as durable as its lines.
    #[cfg(unix)]
    File::open(Path::new(".").join(path.parent().unwrap_or(Path::new(""))))?.sync_all()?;
    Ok((path, file))
}
