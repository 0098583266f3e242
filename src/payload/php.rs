//! What PHP's `serialize` writes. Members can be shown as JSON or cut out, and no object is made.
//!
//! `r:N` and `R:N` refer to the Nth value, counting from 1 in order. Keys and `R:` do not count.

use std::collections::HashMap;
use std::ops::Range;

use super::graph::{Graph, Id, Node};
use crate::limits;

/// Where an array or an object lies in the text.
struct Layout<'a> {
    class: Option<&'a [u8]>,
    /// The digits of its number of members.
    count: Range<usize>,
    /// Each member's name, its value, and its span from the key to the end of the value.
    members: Vec<(&'a [u8], Id, Range<usize>)>,
}

#[derive(Default)]
pub(crate) struct Document<'a> {
    text: &'a [u8],
    at: usize,
    graph: Graph,
    layouts: HashMap<Id, Layout<'a>>,
    /// For each value that counts, where it starts and what it is.
    numbered: Vec<(usize, Id)>,
    /// The digits of each reference, and the number that they spell.
    references: Vec<(Range<usize>, usize)>,
    /// It holds an object in its class's own format, whose values count but can't be seen.
    has_custom_object: bool,
}

impl<'a> Document<'a> {
    /// The root is the first node.
    pub(crate) const ROOT: Id = 0;

    /// The result is `None` for anything but one value that is within the limits.
    pub(crate) fn parse(text: &'a [u8]) -> Option<Self> {
        let mut document = Self {
            text,
            ..Self::default()
        };
        document.value(0)?;
        (document.at == text.len()).then_some(document)
    }

    /// A private or protected member is found by its bare name.
    pub(crate) fn member(&self, of: Id, name: &str) -> Option<Id> {
        let members = &self.layouts.get(&of)?.members;
        members
            .iter()
            .find(|(found, ..)| *found == name.as_bytes())
            .map(|&(_, value, _)| value)
    }

    pub(crate) fn class(&self, of: Id) -> Option<&'a [u8]> {
        self.layouts.get(&of)?.class
    }

    pub(crate) fn to_json(&self, root: Id) -> Option<Vec<u8>> {
        self.graph.to_json(root)
    }

    /// The text without the `unwanted` members of one array, and with its references renumbered.
    /// The result is `None` if something that stays refers to something that goes, or may do so unseen.
    pub(crate) fn without(&self, of: Id, unwanted: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
        if self.has_custom_object {
            return None;
        }
        let layout = self.layouts.get(&of)?;
        let cuts: Vec<_> = layout
            .members
            .iter()
            .filter(|(name, ..)| unwanted(name))
            .map(|(.., span)| span.clone())
            .collect();
        let is_cut = |at: usize| {
            cuts.get(cuts.partition_point(|cut| cut.end <= at))
                .is_some_and(|cut| cut.contains(&at))
        };
        let gone: Vec<_> = (1..=self.numbered.len())
            .filter(|number| is_cut(self.numbered[number - 1].0))
            .collect();

        let mut splices = vec![(
            layout.count.clone(),
            (layout.members.len() - cuts.len()).to_string(),
        )];
        for (digits, number) in self
            .references
            .iter()
            .filter(|(digits, _)| !is_cut(digits.start))
        {
            let gone_before = gone.binary_search(number).err()?;
            splices.push((digits.clone(), (number - gone_before).to_string()));
        }
        splices.extend(cuts.iter().map(|cut| (cut.clone(), String::new())));
        splices.sort_by_key(|(span, _)| span.start);
        let (mut out, mut from) = (Vec::new(), 0);
        for (span, replacement) in splices {
            out.extend(&self.text[from..span.start]);
            out.extend(replacement.as_bytes());
            from = span.end;
        }
        out.extend(&self.text[from..]);
        Some(out)
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.text.get(self.at..self.at.checked_add(count)?)?;
        self.at += count;
        Some(taken)
    }

    fn expect(&mut self, literal: &str) -> Option<()> {
        (self.take(literal.len())? == literal.as_bytes()).then_some(())
    }

    /// The text up to `end`, which is passed too.
    fn until(&mut self, end: u8) -> Option<&'a str> {
        let length = memchr::memchr(end, &self.text[self.at..])?;
        str::from_utf8(&self.take(length + 1)?[..length]).ok()
    }

    /// A number that ends in `end`, with the span of its digits.
    fn count(&mut self, end: u8) -> Option<(Range<usize>, usize)> {
        let start = self.at;
        let count = self.until(end)?.parse().ok()?;
        Some((start..self.at - 1, count))
    }

    /// `LENGTH:` followed by that many bytes between two delimiters.
    fn counted(&mut self, open: &str, close: &str) -> Option<&'a [u8]> {
        let (_, length) = self.count(b':')?;
        self.expect(open)?;
        let bytes = self.take(length)?;
        self.expect(close).map(|()| bytes)
    }

    fn value(&mut self, depth: usize) -> Option<Id> {
        let start = self.at;
        let tag = self.take(2)?;
        if let b"r:" | b"R:" = tag {
            let (digits, number) = self.count(b';')?;
            let &(_, id) = self.numbered.get(number.checked_sub(1)?)?;
            self.references.push((digits, number));
            self.numbered.extend((tag == b"r:").then_some((start, id)));
            return Some(id);
        }
        let id = self.graph.add(Node::scalar("null"))?;
        self.numbered.push((start, id));
        self.graph.0[id] = match tag {
            b"N;" => Node::scalar("null"),
            b"b:" => Node::scalar(self.until(b';')? != "0"),
            b"i:" => Node::scalar(self.until(b';')?.parse::<i64>().ok()?),
            b"d:" => Node::float(self.until(b';')?.parse().ok()?),
            b"s:" | b"E:" => Node::Text(self.counted("\"", "\";")?.into()),
            b"a:" => self.members(id, None, depth)?,
            b"O:" => self
                .counted("\"", "\":")
                .and_then(|class| self.members(id, Some(class), depth))?,
            b"C:" => {
                self.has_custom_object = true;
                self.counted("\"", "\":")?;
                Node::Text(self.counted("{", "}")?.into())
            }
            _ => return None,
        };
        Some(id)
    }

    fn members(&mut self, id: Id, class: Option<&'a [u8]>, depth: usize) -> Option<Node> {
        let (count, length) = self.count(b':')?;
        self.expect("{")?;
        if depth >= limits::DEPTH {
            return None;
        }
        let (mut members, mut pairs) = (Vec::new(), Vec::new());
        let mut is_list = class.is_none();
        for index in 0..length {
            let start = self.at;
            let mut name = match self.take(2)? {
                b"i:" => self.until(b';')?.as_bytes(),
                b"s:" => self.counted("\"", "\";")?,
                _ => return None,
            };
            is_list &= name == index.to_string().as_bytes();
            if class.is_some()
                && let Some(nul) = memchr::memrchr(0, name)
            {
                name = &name[nul + 1..];
            }
            let key = self.graph.add(Node::Text(name.into()))?;
            let value = self.value(depth + 1)?;
            pairs.push((key, value));
            members.push((name, value, start..self.at));
        }
        self.expect("}")?;
        let layout = Layout {
            class,
            count,
            members,
        };
        self.layouts.insert(id, layout);
        Some(if is_list {
            Node::List(pairs.into_iter().map(|(_, value)| value).collect())
        } else {
            Node::Map(pairs)
        })
    }
}
