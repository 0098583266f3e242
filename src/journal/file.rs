//! The journal as a file of JSON Lines, and one older file beside it.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::limits::JOURNAL_BYTES;
use crate::words::without_bom;

const PATIENCE: Duration = Duration::from_millis(250);

fn older(path: &Path) -> PathBuf {
    path.with_added_extension("1")
}

/// Other runs may be appending at the same moment, so each takes the file's lock.
pub(crate) fn append(path: &Path, line: &[u8]) -> io::Result<()> {
    let mut options = OpenOptions::new();
    options.read(true).append(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    let mut file = options.open(path)?;
    let is_locked = lock(&file);
    let start: &[u8] = if ends_mid_line(&mut file)? {
        b"\n"
    } else {
        b""
    };
    file.write_all(&[start, line, b"\n"].concat())?;
    // Another run may have moved this file away meanwhile, so it is the path that is measured.
    if is_locked && fs::metadata(path).is_ok_and(|found| found.len() > JOURNAL_BYTES) {
        fs::rename(path, older(path))?;
    }
    Ok(())
}

/// Says whether it got the lock. A run does not wait for a process that keeps it: one appended line
/// can't harm another, and only the renaming needs the lock.
fn lock(file: &File) -> bool {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(2));
            }
            outcome => return outcome.is_ok(),
        }
    }
}

/// A crash or a full disk can leave half a line, which must not spoil the next.
fn ends_mid_line(file: &mut File) -> io::Result<bool> {
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last != [b'\n'])
}

/// Every line that is not blank, oldest first, with the words that say where it is.
pub(crate) fn lines(path: &Path) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut lines = Vec::new();
    for (path, which) in [(older(path), " of the older file"), (path.to_owned(), "")] {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            bytes => bytes?,
        };
        for (line, number) in without_bom(&bytes).split(|&byte| byte == b'\n').zip(1..) {
            if !line.trim_ascii().is_empty() {
                lines.push((format!("line {number}{which}"), line.to_vec()));
            }
        }
    }
    Ok(lines)
}
