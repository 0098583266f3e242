//! The manual is true. Its pages are read as the tests run, so that changing one needs no build.

mod examples;
mod reference;
mod shop;

use crate::support::repository;

/// A page, by its path in the repository.
fn page(path: &str) -> String {
    std::fs::read_to_string(repository().join(path))
        .unwrap_or_else(|why| panic!("can't read {path}: {why}"))
}

/// The paths of all pages.
fn pages() -> Vec<String> {
    let docs = std::fs::read_dir(repository().join("docs")).unwrap();
    docs.map(|file| format!("docs/{}", file.unwrap().file_name().display()))
        .filter(|path| path.ends_with(".md"))
        .chain(
            [
                "README.md",
                "CHANGELOG.md",
                "CONTRIBUTING.md",
                "src/README.md",
            ]
            .map(String::from),
        )
        .collect()
}
