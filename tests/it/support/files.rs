//! The files that the commands leave in the working folder.

use std::fs;
use std::path::PathBuf;

use super::{DLQ, Fields, Server, assert_same, contents, write};

/// The names in the working folder, sorted. It is also the home folder, whose hidden files are left out.
pub fn files(server: &Server) -> Vec<String> {
    let listing = std::fs::read_dir(server.folder()).unwrap();
    let mut names: Vec<_> = listing
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

pub fn read_file(server: &Server, name: &str) -> String {
    std::fs::read_to_string(server.folder().join(name)).unwrap()
}

pub fn archives(server: &Server, folder: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(server.folder().join(folder)).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    paths.filter(|path| !path.ends_with(".local")).collect()
}

/// What restoring `archive` to a fresh key gives.
#[track_caller]
pub fn archived(server: &Server, archive: &str) -> Vec<Fields> {
    server.cmd("DEL restored");
    write(server, &format!("restore {archive} --to restored")).exits(0);
    contents(server, "restored")
}

/// Asserts that the archive, if any, opens with all that has left the head of the DLQ.
#[track_caller]
pub fn assert_nothing_lost(server: &Server, before: &[Fields], archive: &str) {
    let left = contents(server, DLQ);
    let (gone, rest) = before.split_at(before.len() - left.len());
    assert_same(&left, rest);
    if !gone.is_empty() {
        let saved = archived(server, archive);
        assert!(
            saved.len() >= gone.len(),
            "{} deleted, but {} archived",
            gone.len(),
            saved.len()
        );
        assert_same(&saved, &before[..saved.len()]);
    }
}
