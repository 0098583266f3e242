//! What the targets in `fuzz/` run. Each panics if a promise about its input is broken.

use crate::framework::{self, Context, Decoded, Detail, Edits};
use crate::json::{self, Edit, Object};
use crate::model::{Body, Entry, Locator, StreamId};
use crate::payload::{php, pickle, protobuf};
use crate::select::{Causes, Document};
use crate::{archive, limits};

/// The span editor keeps a document valid, and touches only the members that it is told to.
pub fn json(data: &[u8]) {
    let Some(shape) = json::shape(data) else {
        return assert!(Object::parse(data).is_none());
    };
    let strict = json::strict(data);
    assert!(
        shape.depth > limits::DEPTH
            || serde_json::from_str::<serde::de::IgnoredAny>(&strict).is_ok()
    );
    let Some(object) = Object::parse(data) else {
        return;
    };
    let mut edit = Edit::of(&object);
    assert_eq!(edit.apply(), data);
    edit.remove(|member| member.key.len() % 2 == 1);
    edit.append(b"new", b"1");

    let edited = edit.apply();
    let kept = object
        .members
        .iter()
        .filter(|member| member.key.len() % 2 == 0)
        .map(json::Member::to_pair);
    let expected: Vec<_> = kept.chain([("new".into(), "1".into())]).collect();
    assert_eq!(
        Object::parse(&edited).map(|object| object.to_pairs()),
        Some(expected)
    );
    assert_eq!(
        json::Value(&edit.apply_in_string(&json::quote(data)))
            .bytes()
            .as_deref(),
        Some(&edited[..])
    );
}

/// Every format decodes, shows and replays any bytes, and what it shows is strict JSON.
pub fn envelope(data: &[u8]) {
    let fields = |pairs: &[(&str, &[u8])]| {
        Body::Fields(
            pairs
                .iter()
                .map(|&(name, value)| (name.into(), value.into()))
                .collect(),
        )
    };
    let bodies = [
        Body::Element(data.into()),
        fields(&[("__data__", data)]),
        fields(&[(
            "__data__",
            &framework::eggai::envelope::encode(&[], data).unwrap_or_default(),
        )]),
        fields(&[
            ("_watermill_message_uuid", b"1"),
            ("metadata", data),
            ("payload", data),
        ]),
        fields(&[("data", data)]),
        fields(&[("message", data)]),
        fields(&[
            ("__data__", data),
            ("redlq.v", b"1"),
            ("redlq.source", b"q"),
        ]),
    ];
    let context = Context {
        key: "q.shop-h-1.dlq".into(),
        ..Context::default()
    };
    for body in bodies {
        let entry = Entry {
            locator: Locator::Id(StreamId { ms: 1, seq: 0 }),
            body,
        };
        let letter = framework::decode(&entry, &context, Detail::Full);
        let cause = Causes::default().of(&letter);
        let shown = Document::json_of(&context.key, &entry, &letter, || cause, None);
        assert!(serde_json::from_slice::<serde::de::IgnoredAny>(&shown).is_ok());
        let _ = framework::of(&letter)
            .moves
            .route(Decoded::new(&entry.body, &letter, &context));
        let _ = framework::replay(
            Decoded::new(&entry.body, &letter, &context),
            &Edits {
                bypass: true,
                strip: vec!["a".into()],
                ..Edits::default()
            },
        );
        if let (Ok(replay), "eggai" | "babelqueue", false) = (
            framework::replay(
                Decoded::new(&entry.body, &letter, &context),
                &Edits::default(),
            ),
            letter.format,
            letter.poison,
        ) {
            let again = framework::decode(
                &Entry {
                    body: replay.body,
                    ..entry
                },
                &Context {
                    forced: Some(letter.format),
                    ..context.clone()
                },
                Detail::Summary,
            );
            let tokens =
                |letter: &crate::model::DeadLetter| crate::payload::view(&letter.payload).json;
            assert!(
                letter.problem.is_some() || again.poison || tokens(&again) == tokens(&letter),
                "a plain redrive changed the payload"
            );
        }
    }
}

/// Pickles and PHP are refused or shown as JSON, and an edit of PHP or protobuf changes nothing else.
pub fn payloads(data: &[u8]) {
    let is_json = |shown: Option<Vec<u8>>| shown.is_none_or(|shown| json::shape(&shown).is_some());
    assert!(is_json(pickle::to_json(data)));
    if let Some(document) = php::Document::parse(data) {
        let root = php::Document::ROOT;
        assert!(is_json(document.to_json(root)));
        if let Some(same) = document.without(root, |_| false) {
            assert_eq!(
                php::Document::parse(&same).map(|same| same.to_json(root)),
                Some(document.to_json(root))
            );
        }
        if let Some(cut) = document.without(root, |name| name.len() % 2 == 1) {
            assert!(php::Document::parse(&cut).is_some());
        }
    }
    if let Some(fields) = protobuf::fields(data) {
        assert_eq!(
            fields
                .iter()
                .flat_map(|field| field.whole)
                .copied()
                .collect::<Vec<_>>(),
            data
        );
    }
}

/// An archive that passes its check can be read to its end.
pub fn archive(data: &[u8]) {
    if let Ok(contents) = archive::check(data, &crate::cancel::Cancel::default()) {
        assert!(archive::entries(data, &contents).all(|entry| entry.is_ok()));
    }
}

#[cfg(test)]
mod tests {
    /// `tests/seeds` starts each fuzzer off, and keeps every input that once broke a promise.
    #[test]
    fn the_seeds_keep_every_promise() {
        let targets = [
            ("json", super::json as fn(&[u8])),
            ("envelope", super::envelope),
            ("archive", super::archive),
            ("payloads", super::payloads),
        ];
        for (name, target) in targets {
            let folder = format!("{}/tests/seeds/{name}", env!("CARGO_MANIFEST_DIR"));
            let seeds: Vec<_> = std::fs::read_dir(folder)
                .unwrap()
                .map(|seed| std::fs::read(seed.unwrap().path()).unwrap())
                .collect();
            assert!(!seeds.is_empty());
            for seed in &seeds {
                target(seed);
            }
        }
    }
}
