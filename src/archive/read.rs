use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::live::parse_id;
use super::{Custody, Line, VERSION, VERSION_WITH_STATES, checksum, decode};
use crate::cancel::Cancel;
use crate::framework::Origin;
use crate::limits::ARCHIVE_LINE_BYTES;
use crate::model::{Body, ContainerKind, End, Error, Name, StreamId};
use crate::payload::is_compressed;
use crate::words::without_bom;

/// How far back a `not_removed` note may reach: well past any batch.
const LONGEST_BATCH: usize = 10_000;
/// The most live jobs in one archive.
const LIVE_JOBS: u64 = 1 << 28;

/// An archive that was read through and found sound.
pub(crate) struct Archive {
    pub path: PathBuf,
    pub contents: Contents,
}

impl Archive {
    pub(crate) fn read(path: &Path, cancel: &Cancel) -> Result<Self, Error> {
        let start = first_bytes(path);
        if [&br#"{"dlq":"#[..], b"dlq,id,", b"{\n  \"total\""]
            .iter()
            .any(|sign| start.starts_with(sign))
        {
            return Err(Error::TriageOutput(path.to_owned()));
        }
        if is_compressed(&start) {
            return Err(Error::ArchiveCompressed(path.to_owned()));
        }
        let contents = check(open(path)?, cancel).map_err(|why| Error::ArchiveRefused {
            path: path.to_owned(),
            why: why.to_string(),
        })?;
        Ok(Self {
            path: path.to_owned(),
            contents,
        })
    }

    /// Reads the file again, for the entries that left their queue.
    pub(crate) fn entries(&self) -> Result<impl Iterator<Item = Result<Archived, Error>>, Error> {
        Ok(entries(open(&self.path)?, &self.contents)
            .map(|entry| entry.map_err(|_| Error::ArchiveChanged)))
    }
}

/// The start of a regular file, without a byte order mark. It is empty for anything else.
fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(32).read_to_end(&mut start));
    }
    without_bom(&start).to_vec()
}

pub(crate) fn looks_like_one(path: &Path) -> bool {
    first_bytes(path).starts_with(br#"{"v":"#)
}

fn open(path: &Path) -> Result<BufReader<File>, Error> {
    let file = File::open(path).map_err(|error| Error::ArchiveNotOpened {
        path: path.to_owned(),
        why: error.to_string(),
    })?;
    // It is read twice, which a pipe would not survive.
    if !file.metadata().is_ok_and(|found| found.is_file()) {
        return Err(Error::ArchiveNotAFile(path.to_owned()));
    }
    Ok(BufReader::new(file))
}

/// An entry read back.
pub(crate) struct Archived {
    /// It starts from 1 again where another archive was joined on.
    pub number: u64,
    pub origin: Origin,
    /// Its id in its stream.
    pub id: Option<StreamId>,
    pub body: Body,
    /// For a live job, the id of its archive and how it came there.
    pub custody: Option<(u64, Custody)>,
}

enum Item {
    Entry(Box<Archived>),
    NotRemoved(Vec<u64>),
    Settled(u64),
    /// The last line, cut off by a crash, with its line number.
    CutOff(u64),
}

/// What a whole archive was found to hold.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// The keys that the entries came from, but for entries that can't be put back.
    pub keys: BTreeMap<Name, ContainerKind>,
    pub count: u64,
    /// For each archive of live jobs whose run was cut short, the batch of which it can't tell what became.
    pub unsettled: HashMap<u64, u64>,
    pub cut_off_line: Option<u64>,
    /// The places, counted from 0, of the entries that stayed in their queue.
    not_removed: HashSet<usize>,
}

impl Contents {
    pub(crate) fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.count == 0
    }
}

#[derive(Debug, thiserror::Error)]
#[error("version {0}, from a newer release")]
struct LaterVersion(u64);

fn parse(text: &[u8]) -> Result<Item> {
    let line: Line = serde_json::from_slice(text).map_err(|error| {
        let fault = if error.is_data() {
            "a key is missing or has the wrong type"
        } else {
            "not valid JSON"
        };
        anyhow!(
            "it is not a line of a redlq archive ({fault}, at column {})",
            error.column()
        )
    })?;
    ensure!(line.v <= VERSION_WITH_STATES, LaterVersion(line.v));
    ensure!(line.v >= VERSION, "its version is 0");
    if let Some(numbers) = line.not_removed {
        return Ok(Item::NotRemoved(numbers));
    }
    if let Some(archive) = line.settled {
        return Ok(Item::Settled(parse_id(&archive)?));
    }
    let body = match (line.fields, line.value_b64, line.job) {
        (None, None, Some(job)) => Body::Job(job.into_job()?.into()),
        (Some(fields), None, None) if !fields.is_empty() => Body::Fields(
            fields
                .iter()
                .map(|(name, value)| Ok((decode(name)?, decode(value)?)))
                .collect::<Result<_>>()?,
        ),
        (None, Some(value), None) => Body::Element(decode(&value)?),
        _ => bail!("it holds no entry"),
    };
    ensure!(
        line.xxh3.is_none_or(|sum| sum == checksum(&body)),
        "its bytes do not match its checksum"
    );
    let key = match (line.key, line.key_b64) {
        (Some(key), None) if !key.is_empty() => key.into_bytes(),
        (None, Some(key)) => decode(&key)?,
        _ => bail!("it names no key"),
    };

    let oldest = End::parse(line.oldest.as_deref().unwrap_or("left"));
    let id = line.id.filter(|_| body.kind() == ContainerKind::Stream);
    let (live, custody) = line.live.map(|stored| stored.read()).transpose()?.unzip();
    let entry = Archived {
        number: line.n.context("it has no number")?,
        origin: Origin {
            key: key.into(),
            oldest: oldest
                .ok()
                .context("its oldest end is neither left nor right")?,
            framework: line.framework,
            owner: line.owner,
            live,
            last_id: line.last_id.and_then(|id| StreamId::parse(id.as_bytes())),
        },
        id: id.and_then(|id| StreamId::parse(id.as_bytes())),
        body,
        custody,
    };
    // A restore keeps one bit on the server for each number.
    ensure!(
        entry.custody.is_none() || entry.number <= LIVE_JOBS,
        "its number is past the limit"
    );
    ensure!(
        entry.origin.can_hold(&entry.body),
        "its framework does not fit its key or its kind of entry"
    );
    Ok(Item::Entry(entry.into()))
}

/// Blank lines, CRLF and a byte order mark are what editors add, and are passed over.
fn items(mut input: impl BufRead) -> impl Iterator<Item = Result<Item>> {
    let mut number = 0;
    std::iter::from_fn(move || next_item(&mut input, &mut number).transpose())
}

/// `number` counts the lines that have been read.
fn next_item(input: &mut impl BufRead, number: &mut u64) -> Result<Option<Item>> {
    loop {
        let mut bytes = Vec::new();
        *number += 1;
        match input.take(ARCHIVE_LINE_BYTES).read_until(b'\n', &mut bytes) {
            Ok(length) if length as u64 == ARCHIVE_LINE_BYTES => bail!(
                "line {number} is longer than the limit of {} MiB; check that this is an archive",
                ARCHIVE_LINE_BYTES >> 20
            ),
            Ok(0) => return Ok(None),
            Ok(_) => {}
            Err(error) => bail!("line {number} can't be read: {error}; use another copy"),
        }
        let text = without_bom(&bytes).trim_ascii();
        if text.is_empty() {
            continue;
        }
        match parse(text) {
            Ok(item) => return Ok(Some(item)),
            Err(_) if is_cut_off(text, input) => return Ok(Some(Item::CutOff(*number))),
            Err(why) if why.is::<LaterVersion>() => {
                bail!("line {number} has {why}; upgrade redlq to restore it")
            }
            Err(why) => bail!(
                "line {number} is damaged: {why}; mend or delete that line, or use another copy"
            ),
        }
    }
}

/// A crash leaves the start of a line, or zeros where its end should have been written.
fn is_cut_off(line: &[u8], rest: &mut impl BufRead) -> bool {
    let start = line.split(|&byte| byte == 0).next().unwrap_or_default();
    let is_ours = start.starts_with(b"{\"v\":") || b"{\"v\":".starts_with(start);
    let parsed = serde_json::from_slice::<serde::de::IgnoredAny>(start);
    let is_blank = |byte: std::io::Result<u8>| byte.is_ok_and(|byte| byte.is_ascii_whitespace());
    is_ours && parsed.is_err_and(|error| error.is_eof()) && rest.bytes().all(is_blank)
}

/// Reads the whole archive, and fails on the first damaged line.
pub(crate) fn check(input: impl BufRead, cancel: &Cancel) -> Result<Contents> {
    let mut contents = Contents::default();
    // A note follows its batch. Numbers alone would mislead, since they repeat in joined archives.
    let mut recent = VecDeque::new();
    for item in items(input) {
        ensure!(!cancel.is_requested(), "the check was interrupted");
        match item? {
            Item::Entry(entry) => {
                let (number, Origin { key, live, .. }) = (entry.number, entry.origin);
                if recent.back().is_some_and(|&(last, _)| last >= number) {
                    recent.clear();
                }
                recent.drain(..recent.len().saturating_sub(LONGEST_BATCH));
                recent.push_back((number, contents.count as usize));
                contents.count += 1;
                if let Some((archive, Custody::Taken(batch))) = entry.custody {
                    contents.unsettled.insert(archive, batch);
                }
                let Some(kind) = live.map_or(Some(entry.body.kind()), |live| live.kind) else {
                    continue;
                };
                let container = *contents.keys.entry(key.clone()).or_insert(kind);
                ensure!(
                    container == kind,
                    "it holds entries of different types of key for {key}; split it in two"
                );
            }
            Item::NotRemoved(numbers) => {
                let places = recent.iter().filter(|(number, _)| numbers.contains(number));
                contents.not_removed.extend(places.map(|&(_, place)| place));
            }
            Item::Settled(archive) => drop(contents.unsettled.remove(&archive)),
            Item::CutOff(line) => contents.cut_off_line = Some(line),
        }
    }
    contents.count -= contents.not_removed.len() as u64;
    Ok(contents)
}

/// The entries that left their queue, in order, from an archive that `check` has read.
pub(crate) fn entries(
    input: impl BufRead,
    contents: &Contents,
) -> impl Iterator<Item = Result<Archived>> {
    let all = items(input).filter_map(|item| match item {
        Ok(Item::Entry(entry)) => Some(Ok(*entry)),
        Ok(_) => None,
        Err(error) => Some(Err(error)),
    });
    all.enumerate()
        .filter(|(place, _)| !contents.not_removed.contains(place))
        .map(|(_, entry)| entry)
}
