//! A member of a sorted set or an id in a list, with the other keys that make up its job.

use super::Name;

/// How a part is stored, and so how it is read, compared and written back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Shape {
    /// Each row is a field and its value.
    Hash,
    /// The one row is the value of the job's own field in a hash that many jobs share.
    Field,
    List,
    Set,
    /// Each row is an id, followed by the names and values of that entry.
    Stream,
    /// The one row is a string that names the job which holds the lock.
    Lock,
    /// The one row is a string that is a finished job all by itself, and that no other key lists. It
    /// may be in another database.
    Record,
    /// There is one empty row if the key exists.
    Presence,
}

impl Shape {
    /// Archives store this name.
    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }
}

/// What a job is read for. Each purpose needs the parts of those before it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Purpose {
    Show,
    Redrive,
    Archive,
}

pub(crate) type Row = Vec<Vec<u8>>;

/// One key that belongs to a job, or that decides whether it may be moved. A script takes the job
/// only if each part that was read is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    /// The name by which its framework finds it again.
    pub role: &'static str,
    pub key: Name,
    pub shape: Shape,
    /// It is read for this purpose and the later ones.
    pub needed_for: Purpose,
    /// There are none if the key is missing, or has another type.
    pub rows: Vec<Row>,
    /// Epoch milliseconds. It is read only for an archive.
    pub expires_at: Option<i64>,
}

impl Part {
    pub(crate) fn new(role: &'static str, key: Name, shape: Shape, needed_for: Purpose) -> Self {
        Self {
            role,
            key,
            shape,
            needed_for,
            rows: Vec::new(),
            expires_at: None,
        }
    }

    fn strings(&self) -> impl Iterator<Item = &[u8]> {
        let heading = [self.key.as_bytes(), self.shape.as_str().as_bytes()];
        let cells = self.rows.iter().flatten().map(Vec::as_slice);
        heading.into_iter().chain(cells)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Job {
    pub member: Vec<u8>,
    /// As the server spells it.
    pub score: String,
    pub parts: Vec<Part>,
}

impl Job {
    /// The score of an id that left its key before its job could be read.
    pub(crate) const DEPARTED: &str = "departed";

    /// Whether the part that holds the job itself was found, without which its id is worth nothing.
    pub(crate) fn has_data(&self) -> bool {
        self.has("hash") || self.has("body") || self.record().is_some()
    }

    /// The value of its [`Shape::Record`].
    pub(crate) fn record(&self) -> Option<&[u8]> {
        let part = self.parts.iter().find(|part| part.shape == Shape::Record)?;
        Some(part.rows.first()?.first()?)
    }

    pub(crate) fn score(&self) -> f64 {
        self.score.parse().unwrap_or(0.0)
    }

    pub(crate) fn rows(&self, role: &str) -> &[Row] {
        self.parts
            .iter()
            .find(|part| part.role == role)
            .map_or(&[], |part| &part.rows)
    }

    pub(crate) fn has(&self, role: &str) -> bool {
        !self.rows(role).is_empty()
    }

    /// The value of a part that has just one.
    pub(crate) fn value(&self, role: &str) -> Option<&[u8]> {
        Some(self.rows(role).first()?.first()?)
    }

    /// A field of the job's hash, unless it is empty.
    pub(crate) fn field(&self, name: &str) -> Option<&[u8]> {
        self.rows("hash").iter().find_map(|row| match &row[..] {
            [field, value] if field == name.as_bytes() && !value.is_empty() => Some(&value[..]),
            _ => None,
        })
    }

    pub(crate) fn text(&self, name: &str) -> Option<String> {
        Some(String::from_utf8_lossy(self.field(name)?).into_owned())
    }

    pub(crate) fn number(&self, name: &str) -> Option<i64> {
        self.text(name)?.parse().ok()
    }

    /// The parts that are deleted with the job, and restored with it.
    pub(crate) fn belongings(&self) -> impl Iterator<Item = &Part> {
        self.parts
            .iter()
            .filter(|part| match (part.shape, part.rows.first()) {
                (Shape::Presence, _) | (_, None) => false,
                (Shape::Lock, Some(holder)) => holder.first() == Some(&self.member),
                _ => true,
            })
    }

    /// Every string that an archive holds of the job, in order.
    pub(super) fn strings(&self) -> impl Iterator<Item = &[u8]> {
        let own = [&self.member[..], self.score.as_bytes()];
        own.into_iter()
            .chain(self.belongings().flat_map(Part::strings))
    }
}
