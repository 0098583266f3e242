use proptest::prelude::*;
use proptest::sample::select;

use super::*;

/// Keys as written, with what they unescape to.
const KEYS: [(&str, &str); 6] = [
    (r#""a""#, "a"),
    (r#""\u0061""#, "a"),
    (r#""b""#, "b"),
    (r#""caf\u00e9""#, "café"),
    (r#""}\",""#, "}\","),
    (r#""""#, ""),
];
const VALUES: [&str; 12] = [
    "1.10",
    "123456789012345678901234567890",
    "-1E+3",
    "NaN",
    "-Infinity",
    "{}",
    "[ ]",
    r#""\ud800 \/ \\""#,
    r#""🥚 \ud83e\udd5a""#,
    r#"{"a": [1, {"a": "}"}], "a": 2}"#,
    "null",
    "true",
];

#[derive(Clone, Debug)]
struct Written {
    key: (&'static str, &'static str),
    value: &'static str,
    space: &'static str,
}

fn members() -> impl Strategy<Value = Vec<Written>> {
    let member = (
        select(&KEYS[..]),
        select(&VALUES[..]),
        select(&["", " ", "\n\t"][..]),
    );
    proptest::collection::vec(
        member.prop_map(|(key, value, space)| Written { key, value, space }),
        0..7,
    )
}

fn spelled(member: &Written) -> String {
    format!("{}{}:{1}{}", member.key.0, member.space, member.value)
}

fn document(members: &[Written], comma: &str) -> Vec<u8> {
    format!(
        " {{{}}}\n",
        members.iter().map(spelled).collect::<Vec<_>>().join(comma)
    )
    .into_bytes()
}

/// The text as a JSON string in the style of PHP, which escapes slashes and all but ASCII.
fn php_string(text: &[u8]) -> Vec<u8> {
    let escape = |unit: u16| match u8::try_from(unit).map(char::from) {
        Ok(c @ ('"' | '\\' | '/')) => format!("\\{c}"),
        Ok(c @ ' '..='~') => c.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let inside: String = str::from_utf8(text)
        .unwrap()
        .encode_utf16()
        .map(escape)
        .collect();
    format!("\"{inside}\"").into_bytes()
}

proptest! {
    #![proptest_config(crate::seeded::config())]

    #[test]
    fn an_edit_changes_only_what_it_is_told_to(
        members in members(),
        comma in select(&[",", " , "][..]),
        removed in select(&KEYS[..]),
        replaced in select(&KEYS[..]),
    ) {
        let text = document(&members, comma);
        let object = Object::parse(&text).unwrap();
        let mut edit = Edit::of(&object);
        prop_assert_eq!(&edit.apply(), &text);
        edit.remove(|member| member.is(removed.1));
        edit.replace(replaced.1, b"0");

        let mut expected = members.clone();
        expected.retain(|member| member.key.1 != removed.1);
        for member in expected.iter_mut().filter(|member| member.key.1 == replaced.1) { member.value = "0"; }
        let expected = document(&expected, comma);
        prop_assert_eq!(&edit.apply(), &expected);
        prop_assert_eq!(edit.apply_in_string(&php_string(&text)), php_string(&expected));
    }

    #[test]
    fn a_new_member_goes_last(members in members(), removed in select(&KEYS[..])) {
        let text = document(&members, ",");
        let object = Object::parse(&text).unwrap();
        let mut edit = Edit::of(&object);
        edit.remove(|member| member.is(removed.1));
        edit.set("new", b"1");

        let mut expected = members.clone();
        expected.retain(|member| member.key.1 != removed.1);
        expected.push(Written { key: ("\"new\"", "new"), value: "1", space: "" });
        prop_assert_eq!(edit.apply(), document(&expected, ","));
    }

    #[test]
    fn damaged_documents_never_panic_and_valid_ones_become_strict(
        members in members(),
        damage in proptest::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..3),
    ) {
        let mut text = document(&members, ",");
        for (at, byte) in damage {
            *at.get_mut(&mut text) = byte;
        }
        if serde_json::from_slice::<serde_json::Value>(&text).is_ok() {
            prop_assert!(shape(&text).is_some());
        }
        if Object::parse(&text).is_some() {
            prop_assert!(shape(&text).is_some());
            let output = strict(&text);
            prop_assert!(serde_json::from_str::<serde::de::IgnoredAny>(&output).is_ok());
            prop_assert_eq!(strict(indented(&output).as_bytes()), output);
        }
    }
}

#[test]
fn what_is_not_json_is_refused() {
    for text in [
        "",
        "{",
        "{,}",
        r#"{"a":1,}"#,
        r#"{"a" 1}"#,
        r#"{"a":01}"#,
        r#"{"a":1.}"#,
        r#"{"a":[1}}"#,
        r#"{"a":"\x"}"#,
        "{} {}",
    ] {
        assert!(shape(text.as_bytes()).is_none(), "{text}");
        assert!(Object::parse(text.as_bytes()).is_none(), "{text}");
    }
}

#[test]
fn depth_is_measured_without_recursion() {
    let text = "[".repeat(1_000_000) + &"]".repeat(1_000_000);
    assert_eq!(shape(text.as_bytes()).unwrap().depth, 1_000_000);
}
