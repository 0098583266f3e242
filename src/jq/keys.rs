//! Works out which members of its input a program reads, so that only those need to be built.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::path::Part;

/// The keys in the order in which they are read. The result is `None` if the program may read any.
pub(super) fn read_by(source: &str) -> Option<Vec<String>> {
    let mut keys = Vec::new();
    collect(
        &jaq_core::load::parse(source, |parser| parser.term())?,
        &mut keys,
    )?;
    Some(keys)
}

fn literal<'a>(term: &Term<&'a str>) -> Option<&'a str> {
    match term {
        Term::Str(None, parts) => match parts[..] {
            [StrPart::Str(text)] => Some(text),
            _ => None,
        },
        _ => None,
    }
}

/// Only the plainest forms are followed. Anything else may look at the whole input.
fn collect(term: &Term<&str>, keys: &mut Vec<String>) -> Option<()> {
    match term {
        Term::Num(_) | Term::Arr(None) => {}
        Term::Call("true" | "false" | "null" | "now", arguments) if arguments.is_empty() => {}
        Term::Str(_, parts) => {
            for part in parts {
                if let StrPart::Term(inner) = part {
                    collect(inner, keys)?;
                }
            }
        }
        Term::Neg(inner) | Term::Arr(Some(inner)) => collect(inner, keys)?,
        // The right side of a pipe is given what the left side made.
        Term::BinOp(left, BinaryOp::Pipe(None), _) => collect(left, keys)?,
        Term::BinOp(
            left,
            BinaryOp::Comma
            | BinaryOp::Alt
            | BinaryOp::Or
            | BinaryOp::And
            | BinaryOp::Math(_)
            | BinaryOp::Cmp(_),
            right,
        ) => {
            collect(left, keys)?;
            collect(right, keys)?;
        }
        Term::Path(start, path) => {
            match (&**start, &path.0.first()?.0) {
                (Term::Id, Part::Index(key)) => keys.push(literal(key)?.to_owned()),
                (start, _) => collect(start, keys)?,
            }
            for (part, _) in &path.0 {
                match part {
                    Part::Index(index) => collect(index, keys)?,
                    Part::Range(from, to) => {
                        for bound in from.iter().chain(to) {
                            collect(bound, keys)?;
                        }
                    }
                }
            }
        }
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_named_only_where_no_other_can_be_read() {
        for (program, keys) in [
            (".payload.amount > 100", Some(vec!["payload"])),
            (
                r#"(.error | test("x")) and .payload[.type] == "\(.id)""#,
                Some(vec!["error", "payload", "type", "id"]),
            ),
            (".payload.items[] | .. | numbers", Some(vec!["payload"])),
            (".id as $id | .payload", None),
            ("tostring | test(\"x\")", None),
            (".[]", None),
            (". | .payload", None),
            (".[.type]", None),
            (".payload = 1", None),
        ] {
            assert_eq!(
                read_by(program),
                keys.map(|keys| keys.into_iter().map(String::from).collect()),
                "{program}"
            );
        }
    }
}
