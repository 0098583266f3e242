//! What the manual names exists, and what scripts rely on is in the manual.

use std::collections::BTreeSet;
use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag};
use regex::Regex;
use serde_json::Value;

use super::{page, pages, shop};
use crate::support::{redlq, repository};

/// The first group of each match.
fn found(pattern: &str, text: &str) -> BTreeSet<String> {
    let pattern = Regex::new(pattern).unwrap();
    let matches = pattern.captures_iter(text);
    matches.map(|each| each[1].to_owned()).collect()
}

/// The names that a Markdown renderer gives to a page's headings.
fn anchors(text: &str) -> Vec<String> {
    let anchor = |heading: String| {
        let kept = heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        kept.to_lowercase().replace(' ', "-")
    };
    found("(?m)^#+ (.+)$", text)
        .into_iter()
        .map(anchor)
        .collect()
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for path in pages() {
        let text = page(&path);
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = match file {
                "" => path.clone(),
                _ => Path::new(&path).with_file_name(file).display().to_string(),
            };
            let has_anchor = || anchors(&page(&target)).iter().any(|it| it == anchor);
            if !(repository().join(&target).exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{path}: {dest_url}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_flag_exists() {
    const FLAG: &str = "(--[a-z][a-z-]*)";
    let known = found(FLAG, &redlq("completions bash").run().exits(0).stdout);
    let mut unknown = Vec::new();
    for path in pages() {
        // Code that starts with any other word is another program's.
        let ours = found("(?m)(?:`|^(?:\\$ )?)((?:--|redlq )[^`\n]*)", &page(&path));
        for flag in found(FLAG, &Vec::from_iter(ours).join(" ")).difference(&known) {
            unknown.push(format!("{path}: {flag}"));
        }
    }
    assert!(unknown.is_empty(), "{unknown:#?}");
}

/// The keys of an object, and of the objects in its lists.
fn keys(value: &Value, all: &mut BTreeSet<String>) {
    for (key, value) in value.as_object().into_iter().flatten() {
        all.insert(key.clone());
        for item in value.as_array().into_iter().flatten() {
            keys(item, all);
        }
    }
}

#[test]
fn every_json_key_is_described() {
    let (server, mut printed) = (shop::staged(), BTreeSet::new());
    for line in [
        "status",
        "audit --match *",
        "triage",
        "find 18342",
        "redrive emails --yes",
        "history",
    ] {
        keys(&server.redlq(line).arg("--json").run().json(), &mut printed);
    }
    let described = found("`([a-z0-9_]+)`", &page("docs/scripting.md"));
    let missing = Vec::from_iter(printed.difference(&described));
    assert!(missing.is_empty(), "docs/scripting.md lacks {missing:?}");
}
