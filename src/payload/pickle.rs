//! Python's pickles, in protocols 2 to 5, as JSON. An object is shown as its class, its arguments and
//! its state, and nothing is called. `serde-pickle` would recurse without limit, and drops class names.

use std::collections::HashMap;

use super::graph::{Graph, Id, Node};

const PROTO: u8 = 0x80;

#[derive(Default)]
struct Machine<'a> {
    input: &'a [u8],
    graph: Graph,
    stack: Vec<Id>,
    marks: Vec<usize>,
    memo: HashMap<usize, Id>,
}

/// The result is `None` for anything but one pickle that is within the limits.
pub(crate) fn to_json(input: &[u8]) -> Option<Vec<u8>> {
    if input.first() != Some(&PROTO) {
        return None;
    }
    let mut machine = Machine {
        input,
        ..Machine::default()
    };
    loop {
        match machine.take(1)?[0] {
            b'.' => return machine.graph.to_json(machine.stack.pop()?),
            opcode => machine.step(opcode)?,
        }
    }
}

impl<'a> Machine<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.input.split_off(..count)
    }

    /// A little-endian number of this many bytes.
    fn number(&mut self, bytes: usize) -> Option<usize> {
        let number = self
            .take(bytes)?
            .iter()
            .rev()
            .fold(0_u64, |sum, &byte| sum << 8 | u64::from(byte));
        number.try_into().ok()
    }

    /// Bytes that follow their length.
    fn counted(&mut self, length_bytes: usize) -> Option<&'a [u8]> {
        let length = self.number(length_bytes)?;
        self.take(length)
    }

    fn line(&mut self) -> Option<&'a [u8]> {
        self.take(memchr::memchr(b'\n', self.input)? + 1)?
            .strip_suffix(b"\n")
    }

    fn pop(&mut self, count: usize) -> Option<Vec<Id>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn pop_to_mark(&mut self) -> Option<Vec<Id>> {
        let mark = self.marks.pop()?;
        self.pop(self.stack.len().checked_sub(mark)?)
    }

    fn text(&self, id: Id) -> Option<&[u8]> {
        if let Node::Text(text) = &self.graph.0[id] {
            Some(text)
        } else {
            None
        }
    }

    fn named(&mut self, name: &str, value: Id) -> Option<(Id, Id)> {
        Some((self.graph.add(Node::Text(name.into()))?, value))
    }

    /// Adds to the list, set or object on top of the stack.
    fn append(&mut self, items: Vec<Id>) -> Option<()> {
        if let Node::List(list) = &mut self.graph.0[*self.stack.last()?] {
            list.extend(items);
            return Some(());
        }
        let items = self.graph.add(Node::List(items))?;
        let (name, items) = self.named("items", items)?;
        self.insert(&[name, items])
    }

    /// Adds keys and values, in turn, to the dictionary or object on top of the stack.
    fn insert(&mut self, flat: &[Id]) -> Option<()> {
        let Node::Map(members) = &mut self.graph.0[*self.stack.last()?] else {
            return None;
        };
        members.extend(flat.chunks_exact(2).map(|pair| (pair[0], pair[1])));
        Some(())
    }

    /// Carries out an opcode that changes what is on the stack, or else one that adds a value to it.
    fn step(&mut self, opcode: u8) -> Option<()> {
        match opcode {
            PROTO => drop(self.take(1)?),
            // FRAME
            0x95 => drop(self.take(8)?),
            b'(' => self.marks.push(self.stack.len()),
            b'0' => drop(self.pop(1)?),
            b'1' => drop(self.pop_to_mark()?),
            // APPEND; APPENDS and ADDITEMS
            b'a' => self.pop(1).and_then(|items| self.append(items))?,
            b'e' | 0x90 => self.pop_to_mark().and_then(|items| self.append(items))?,
            // SETITEM; SETITEMS
            b's' => self.pop(2).and_then(|flat| self.insert(&flat))?,
            b'u' => self.pop_to_mark().and_then(|flat| self.insert(&flat))?,
            // BUILD
            b'b' => {
                let state = self.stack.pop()?;
                let (name, state) = self.named("state", state)?;
                self.insert(&[name, state])?;
            }
            // MEMOIZE, BINPUT and LONG_BINPUT
            0x94 | b'q' | b'r' => {
                let slot = match opcode {
                    b'q' => self.number(1)?,
                    b'r' => self.number(4)?,
                    _ => self.memo.len(),
                };
                self.memo.insert(slot, *self.stack.last()?);
            }
            // BINGET and LONG_BINGET
            b'h' | b'j' => {
                let slot = self.number(if opcode == b'h' { 1 } else { 4 })?;
                self.stack.push(*self.memo.get(&slot)?);
            }
            _ => {
                let node = self.value(opcode)?;
                self.stack.push(self.graph.add(node)?);
            }
        }
        (self.memo.len().max(self.marks.len()).max(self.stack.len()) <= crate::limits::JQ_VALUES)
            .then_some(())
    }

    fn value(&mut self, opcode: u8) -> Option<Node> {
        Some(match opcode {
            b'N' => Node::scalar("null"),
            0x88 => Node::scalar(true),
            0x89 => Node::scalar(false),
            b'K' => Node::scalar(self.number(1)?),
            b'M' => Node::scalar(self.number(2)?),
            b'J' => integer(self.take(4)?),
            0x8a => integer(self.counted(1)?),
            0x8b => integer(self.counted(4)?),
            b'G' => Node::float(f64::from_be_bytes(self.take(8)?.try_into().ok()?)),
            0x8c | b'U' => Node::Text(self.counted(1)?.into()),
            b'X' | b'T' => Node::Text(self.counted(4)?.into()),
            0x8d => Node::Text(self.counted(8)?.into()),
            b'C' => Node::binary(self.counted(1)?),
            b'B' => Node::binary(self.counted(4)?),
            0x8e | 0x96 => Node::binary(self.counted(8)?),
            // An empty list, tuple or set
            b']' | b')' | 0x8f => Node::List(Vec::new()),
            b'}' => Node::Map(Vec::new()),
            // TUPLE and FROZENSET; TUPLE1 to TUPLE3
            b't' | 0x91 => Node::List(self.pop_to_mark()?),
            0x85..=0x87 => Node::List(self.pop(usize::from(opcode - 0x84))?),
            // GLOBAL; STACK_GLOBAL
            b'c' => Node::Text([self.line()?, self.line()?].join(&b'.')),
            0x93 => {
                let names = self.pop(2)?;
                let name = [self.text(names[0])?, self.text(names[1])?].join(&b'.');
                // The memo could otherwise double a name again and again.
                (name.len() <= 1_000).then_some(Node::Text(name))?
            }
            // REDUCE, NEWOBJ and NEWOBJ_EX
            b'R' | 0x81 | 0x92 => {
                let mut members = Vec::new();
                for (name, part) in ["class", "args", "kwargs"]
                    .into_iter()
                    .zip(self.pop(2 + usize::from(opcode == 0x92))?)
                {
                    members.push(self.named(name, part)?);
                }
                Node::Map(members)
            }
            _ => return None,
        })
    }
}

/// A little-endian number in two's complement. One of over 128 bits is shown as its bytes.
fn integer(bytes: &[u8]) -> Node {
    let sign = if bytes.last().is_some_and(|&byte| byte >= 0x80) {
        0xff
    } else {
        0
    };
    let mut wide = [sign; 16];
    match wide.get_mut(..bytes.len()) {
        Some(low) => low.copy_from_slice(bytes),
        None => return Node::binary(bytes),
    }
    Node::scalar(i128::from_le_bytes(wide))
}
