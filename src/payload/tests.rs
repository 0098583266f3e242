use proptest::prelude::*;

use super::php::Document;
use super::{deflate, inflate, pickle, protobuf};

fn text(json: Option<Vec<u8>>) -> Option<String> {
    json.map(|json| String::from_utf8(json).unwrap())
}

/// `pickle.dumps({"n": Decimal("1.5"), 7: [b"\xff", -2**40, shared, shared]})`, where `shared` is `("a",)`.
const PICKLE: &[u8] =
    b"\x80\x04}\x94(\x8c\x01n\x94\x8c\x07decimal\x94\x8c\x07Decimal\x94\x93\x94\x8c\x031.5\x94\x85\x94R\x94\
    K\x07]\x94(C\x01\xff\x94\x8a\x06\x00\x00\x00\x00\x00\xff\x8c\x01a\x94\x85\x94h\x0beu.";
const PHP: &[u8] = b"a:3:{s:1:\"x\";O:1:\"A\":1:{s:4:\"\0*\0n\";i:1;}s:1:\"y\";O:1:\"B\":0:{}s:1:\"z\";a:2:{i:0;r:4;i:1;R:4;}}";

#[test]
fn zlib_data_is_read_whole_or_not_at_all() {
    let packed = deflate(PICKLE);
    assert_eq!(inflate(&packed).as_deref(), Some(PICKLE));
    for length in 1..packed.len() {
        assert_eq!(inflate(&packed[..length]), None, "cut to {length} bytes");
    }
}

#[test]
fn a_pickled_object_is_shown_by_its_class_and_arguments() {
    let expected = r#"{"n":{"class":"decimal.Decimal","args":["1.5"]},"7":[{"base64":"/w=="},-1099511627776,["a"],["a"]]}"#;
    assert_eq!(text(pickle::to_json(PICKLE)).as_deref(), Some(expected));
}

#[test]
fn a_pickle_that_is_too_deep_or_expands_without_end_is_refused() {
    let deep = [&b"\x80\x04N"[..], &[0x85; 100_000], b"."].concat();
    let doubling = [&b"\x80\x04N"[..], &b"q\x00h\x00\x86".repeat(100), b"."].concat();
    assert_eq!(
        [pickle::to_json(&deep), pickle::to_json(&doubling)],
        [None, None]
    );
    assert_eq!(
        text(pickle::to_json(b"\x80\x04]\x94h\x00a.")).as_deref(),
        Some("[null]")
    );
}

#[test]
fn cutting_a_php_member_renumbers_the_references_after_it() {
    let document = Document::parse(PHP).unwrap();
    assert_eq!(
        text(document.to_json(Document::ROOT)).as_deref(),
        Some(r#"{"x":{"n":1},"y":{},"z":[{},{}]}"#)
    );
    let without =
        |unwanted: &str| text(document.without(Document::ROOT, |name| name == unwanted.as_bytes()));
    assert_eq!(
        without("x").as_deref(),
        Some(r#"a:2:{s:1:"y";O:1:"B":0:{}s:1:"z";a:2:{i:0;r:2;i:1;R:2;}}"#)
    );
    assert_eq!(without("y"), None);
}

#[test]
fn php_that_is_too_deep_is_refused() {
    assert!(
        Document::parse(
            &[
                b"a:1:{i:0;".repeat(100_000),
                b"N;".into(),
                b"}".repeat(100_000)
            ]
            .concat()
        )
        .is_none()
    );
}

proptest! {
    #![proptest_config(crate::seeded::config())]

    #[test]
    fn damaged_input_is_refused_or_shown_as_json(changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..4)) {
        for mut bytes in [PICKLE.to_vec(), PHP.to_vec()] {
            for (index, byte) in &changes {
                *index.get_mut(&mut bytes) = *byte;
            }
            crate::fuzzing::payloads(&bytes);
        }
    }

    #[test]
    fn protobuf_fields_read_back(written in prop::collection::vec((1..5_000_u64, prop::collection::vec(any::<u8>(), 0..300)), 0..5)) {
        let message: Vec<u8> = written.iter().flat_map(|(number, bytes)| protobuf::bytes_field(*number, bytes)).collect();
        let read: Vec<_> = protobuf::fields(&message).unwrap().iter().map(|field| (field.number, field.bytes.to_vec())).collect();
        prop_assert_eq!(read, written);
    }
}
