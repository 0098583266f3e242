//! Values that may share parts or contain themselves, as pickles and PHP objects do, and their JSON.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::{json, limits};

/// A node's position in its graph.
pub(super) type Id = usize;

#[derive(Debug)]
pub(super) enum Node {
    /// A value that is JSON already.
    Scalar(Vec<u8>),
    /// It is shown as base64 unless it is UTF-8.
    Text(Vec<u8>),
    List(Vec<Id>),
    Map(Vec<(Id, Id)>),
}

impl Node {
    pub(super) fn scalar(value: impl ToString) -> Self {
        Self::Scalar(value.to_string().into())
    }

    pub(super) fn float(value: f64) -> Self {
        if value.is_finite() {
            Self::scalar(format!("{value:?}"))
        } else {
            Self::Text(value.to_string().into())
        }
    }

    pub(super) fn binary(bytes: &[u8]) -> Self {
        Self::Scalar(as_base64(bytes))
    }
}

fn as_base64(bytes: &[u8]) -> Vec<u8> {
    json::object_of([("base64", json::quote(BASE64_STANDARD.encode(bytes)))])
}

/// The nodes lie side by side, so that neither building nor dropping a graph recurses.
#[derive(Debug, Default)]
pub(super) struct Graph(pub Vec<Node>);

impl Graph {
    /// The result is `None` past the limit on values.
    pub(super) fn add(&mut self, node: Node) -> Option<Id> {
        self.0.push(node);
        (self.0.len() <= limits::JQ_VALUES).then(|| self.0.len() - 1)
    }

    /// The result is `None` past the limits on depth and size. A value inside itself is shown as null.
    pub(super) fn to_json(&self, root: Id) -> Option<Vec<u8>> {
        let mut out = Vec::new();
        self.write(root, &mut Vec::new(), &mut out)?;
        Some(out)
    }

    fn write(&self, id: Id, path: &mut Vec<Id>, out: &mut Vec<u8>) -> Option<()> {
        if path.len() >= limits::DEPTH || out.len() > limits::DECOMPRESSED_BYTES {
            return None;
        }
        if path.contains(&id) {
            out.extend(b"null");
            return Some(());
        }
        path.push(id);
        match self.0.get(id)? {
            Node::Scalar(value) => out.extend(value),
            Node::Text(text) if str::from_utf8(text).is_ok() => out.extend(json::quote(text)),
            Node::Text(bytes) => out.extend(as_base64(bytes)),
            Node::List(items) => {
                out.push(b'[');
                for (at, &item) in items.iter().enumerate() {
                    out.extend((at > 0).then_some(b','));
                    self.write(item, path, out)?;
                }
                out.push(b']');
            }
            Node::Map(members) => {
                out.push(b'{');
                for (at, &(key, value)) in members.iter().enumerate() {
                    out.extend((at > 0).then_some(b','));
                    // JSON has only strings for keys, so any other key is spelt out in one.
                    let start = out.len();
                    self.write(key, path, out)?;
                    if out[start] != b'"' {
                        let key = out.split_off(start);
                        out.extend(json::quote(key));
                    }
                    out.push(b':');
                    self.write(value, path, out)?;
                }
                out.push(b'}');
            }
        }
        path.pop();
        Some(())
    }
}
