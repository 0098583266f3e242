//! A Laravel job: JSON around a command that PHP has serialized.

use uuid::Uuid;

use crate::framework::{Detail, jobs};
use crate::json::{self, Edit, Object, Value};
use crate::model::{DeadLetter, Payload};
use crate::payload::php::Document;
use crate::time;

/// Laravel's traits give every command these members. They are shown only if they are set.
const QUEUEING: [&str; 12] = [
    "job",
    "connection",
    "queue",
    "messageGroup",
    "deduplicator",
    "delay",
    "afterCommit",
    "middleware",
    "chained",
    "chainConnection",
    "chainQueue",
    "chainCatchCallbacks",
];

pub(in crate::framework) struct Job<'a>(pub Object<'a>);

impl<'a> Job<'a> {
    pub(in crate::framework) fn parse(stored: &'a [u8]) -> Option<Self> {
        let job = Self(Object::parse(stored)?);
        let is_named = job.0.has("displayName") || job.data("commandName").is_some();
        (job.0.text("job").is_some() && is_named).then_some(job)
    }

    fn data(&self, name: &str) -> Option<Value<'a>> {
        self.0.get("data")?.object()?.get(name)
    }

    pub(in crate::framework) fn id(&self) -> Option<String> {
        self.0.text("uuid").or_else(|| self.0.text("id"))
    }

    /// The members of its command as JSON. No object is made, and nothing is run.
    fn members(&self) -> Option<Vec<u8>> {
        Document::parse(&self.data("command")?.bytes()?)?.to_json(Document::ROOT)
    }

    /// One member of its command, unless that is null.
    pub(super) fn has_member(&self, name: &str) -> bool {
        let members = self.members().unwrap_or_default();
        Object::parse(&members)
            .and_then(|all| all.get(name))
            .is_some_and(|value| value.0 != b"null")
    }

    /// An encrypted command is base64 of a JSON object that starts with its `iv`.
    pub(in crate::framework) fn is_encrypted(&self) -> bool {
        self.data("command")
            .is_some_and(|command| command.0.starts_with(b"\"eyJpdiI6"))
    }

    /// Horizon writes the first of these, and recent releases of Laravel the second.
    pub(super) fn sent_at(&self) -> Option<i64> {
        jobs::moment(self.0.get("pushedAt")).or_else(|| jobs::moment(self.0.get("createdAt")))
    }

    pub(super) fn attempts(&self) -> Option<i64> {
        self.0.get("attempts")?.integer().filter(|&count| count > 0)
    }

    fn payload(&self) -> Payload {
        let Some(members) = self.members() else {
            return Payload::of(self.0.get("data").map(|data| data.0));
        };
        let Some(object) = Object::parse(&members) else {
            return Payload::Bytes(members);
        };
        let mut edit = Edit::of(&object);
        edit.remove(|member| {
            matches!(member.value.0, b"null" | b"[]") && QUEUEING.iter().any(|name| member.is(name))
        });
        Payload::Bytes(edit.apply())
    }

    pub(in crate::framework) fn letter(&self, detail: Detail) -> DeadLetter {
        let mut letter = DeadLetter {
            kind: self
                .0
                .text("displayName")
                .or_else(|| self.data("commandName")?.text()),
            message_id: self.id(),
            attempts: self.attempts(),
            enqueued_at: self.sent_at(),
            payload: self.payload(),
            ..DeadLetter::default()
        };
        if detail == Detail::Full {
            letter.headers = self.0.to_pairs();
            letter
                .headers
                .retain(|(name, value)| name != "data" && value != b"null");
        }
        letter
    }

    /// The job with its whole budget again, and its new id. With the old id, a second failure would
    /// break the unique key of the table of failed jobs.
    pub(in crate::framework) fn renewed(&self) -> (Edit<'_, 'a>, String) {
        let (mut edit, id, now) = (Edit::of(&self.0), Uuid::new_v4().to_string(), time::now());
        edit.set("uuid", &json::quote(&id));
        edit.set("id", &json::quote(&id));
        edit.set("attempts", b"0");
        edit.replace("pushedAt", &json::quote(seconds(now)));
        edit.replace("createdAt", (now / 1_000).to_string().as_bytes());
        // A deadline that has passed would kill the job unrun, so it gets as long as it had at first.
        for name in ["retryUntil", "timeoutAt"] {
            if let (Some(deadline), Some(sent)) = (jobs::moment(self.0.get(name)), self.sent_at()) {
                let renewed = now.saturating_add(deadline.saturating_sub(sent));
                edit.replace(name, (renewed / 1_000 + 1).to_string().as_bytes());
            }
        }
        (edit, id)
    }
}

/// A time as PHP's `microtime` gives it.
pub(in crate::framework) fn seconds(at: i64) -> String {
    format!("{:.3}", at as f64 / 1e3)
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &str = r#"{"uuid":"old","displayName":"Charge","job":"Handler@call","retryUntil":1700000600,"pushedAt":"1700000000.5",
        "data":{"command":"O:6:\"Charge\":3:{s:5:\"order\";i:11;s:5:\"delay\";N;s:4:\"note\";N;}"},"attempts":3}"#;

    #[test]
    fn a_command_is_shown_without_the_unset_members_of_laravels_traits() {
        let letter = Job::parse(STORED.as_bytes())
            .unwrap()
            .letter(Detail::Summary);
        assert_eq!(
            letter.payload,
            Payload::Bytes(br#"{"order":11,"note":null}"#.to_vec())
        );
        assert_eq!(
            (letter.kind.as_deref(), letter.attempts),
            (Some("Charge"), Some(3))
        );
    }

    #[test]
    fn a_renewed_job_has_a_new_id_its_whole_budget_and_the_same_command() {
        let old = Job::parse(STORED.as_bytes()).unwrap();
        let (edit, id) = old.renewed();
        let bytes = edit.apply();
        let new = Job::parse(&bytes).unwrap();
        assert_eq!(
            (new.id(), new.0.text("id"), new.attempts()),
            (Some(id.clone()), Some(id), None)
        );
        assert_eq!(new.0.get("data").unwrap().0, old.0.get("data").unwrap().0);
        let left = jobs::moment(new.0.get("retryUntil")).unwrap() - new.sent_at().unwrap();
        assert!((599_000..=601_000).contains(&left), "{left}");
    }
}
