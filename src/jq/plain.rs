//! Tells the programs that can't run away from those that may.
//!
//! A plain program does work in proportion to its input, so it is run in place, which is many times
//! quicker. Most conditions are plain. Whatever is not known to be goes to a child process.

use jaq_core::load::Lexer;
use jaq_core::load::lex::{StrPart, Tok, Token};

const PLAIN_WORDS: &str = "and or not if then elif else end try catch true false null empty error select \
    length utf8bytelength type has keys keys_unsorted values del tostring tonumber tojson fromjson \
    ascii_downcase ascii_upcase startswith endswith ltrimstr rtrimstr trim ltrim rtrim split contains test \
    floor ceil round abs min max first last to_entries from_entries fromdate fromdateiso8601 now \
    strings numbers booleans nulls arrays objects";
/// Each of these runs its argument once for every element of its input.
const LOOPS: &str = "map map_values with_entries any all";
/// Each step that joins values can double them, so a plain program has only a few.
const JOINS: usize = 6;

#[derive(Default)]
struct Steps {
    joins: usize,
    loops: usize,
    is_unknown: bool,
}

pub(super) fn is_plain(source: &str) -> bool {
    let mut steps = Steps::default();
    match Lexer::new(source).lex() {
        Ok(tokens) => steps.count(&tokens),
        Err(_) => return false,
    }
    // Two loops can multiply.
    !steps.is_unknown && steps.joins <= JOINS && steps.loops <= 1
}

impl Steps {
    fn count(&mut self, tokens: &[Token<&str>]) {
        for (at, Token(text, kind)) in tokens.iter().enumerate() {
            let is_among = |words: &str| words.split_whitespace().any(|word| word == *text);
            let is_key = matches!(tokens.get(at + 1), Some(Token(":", _))) && *text != "def";
            match kind {
                Tok::Word if is_among(LOOPS) => self.loops += 1,
                Tok::Word if is_among(PLAIN_WORDS) || is_key => {}
                Tok::Sym if is_among("+ += ,") => self.joins += 1,
                Tok::Sym if !is_among("* *= ..") => {}
                Tok::Num => {}
                // A block's last token is its closing bracket, so this is `[]`.
                Tok::Block(inner) if text.starts_with('[') && inner.len() <= 1 => self.loops += 1,
                Tok::Block(inner) => self.count(inner),
                Tok::Str(parts) => {
                    for part in parts {
                        if let StrPart::Term(inner) = part {
                            self.joins += 1;
                            self.count(std::slice::from_ref(inner));
                        }
                    }
                }
                _ => self.is_unknown = true,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyday_programs_are_plain() {
        for program in [
            r#".payload.amount > 100 and (.error | test("timeout|refused"))"#,
            ".payload.items[] | .sku == \"a\"",
            ".currency |= ascii_upcase | {id: .id, n: (.n + 1)} | del(.x)",
        ] {
            assert!(is_plain(program), "{program}");
        }
    }

    #[test]
    fn whatever_can_loop_or_grow_is_not() {
        for program in [
            r#""x" * 1e10"#,
            "repeat(false)",
            "def f: f; f",
            r#"gsub("a"; "b")"#,
            "reduce range(200000) as $i (0; [.])",
            "[.a[] + .b[]]",
            r#""\(range(9))""#,
            ".+. | .+. | .+. | .+. | .+. | .+. | .+.",
            "..",
        ] {
            assert!(!is_plain(program), "{program}");
        }
    }
}
