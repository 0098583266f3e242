//! What was inferred of a home-made DLQ, as the settings that would declare it.

use super::layout::Layout;
use super::roles::{Mapping, Role};
use super::vocabulary;
use crate::framework::Context;
use crate::model::{Body, End, Name, Reshape};

#[derive(Clone, Debug, Default)]
pub(crate) struct Declaration {
    pub fields: Mapping,
    pub oldest: Option<End>,
    pub to: Option<Name>,
    pub reshape: Reshape,
}

/// The name that plays each role, where the entries agree on it.
pub(crate) fn inferred_fields<'a>(
    entries: impl IntoIterator<Item = &'a Body>,
    context: &Context,
) -> Mapping {
    let mut found: Vec<(Role, String)> = Vec::new();
    for layout in entries
        .into_iter()
        .filter_map(|body| Layout::of(body, context))
    {
        for (name, meaning) in layout.names.iter().zip(&layout.meanings) {
            // Once it is declared, a time is trusted enough to delete by, and a count is reset.
            let is_doubtful = meaning.came_with_message
                || vocabulary::is_bare_time(name)
                || !layout.tells_of_failure();
            if let (Some(role), Ok(name)) = (meaning.role, str::from_utf8(name))
                && (meaning.mapped || !is_doubtful)
                && !found.contains(&(role, name.into()))
            {
                found.push((role, name.into()));
            }
        }
    }
    let all = found.clone();
    found.retain(|(role, _)| all.iter().filter(|(other, _)| other == role).count() == 1);
    Mapping(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inferred(entries: &[&str]) -> Vec<String> {
        let bodies: Vec<_> = entries
            .iter()
            .map(|&json| Body::Element(json.into()))
            .collect();
        let context = Context::of_key(&"orders:dlq".into());
        inferred_fields(&bodies, &context).words().collect()
    }

    #[test]
    fn each_role_gets_the_name_that_plays_it() {
        let entry = r#"{"payload":{"n":1},"lastError":"boom","retry_count":3,"original_queue":"orders","died_at":1798000000}"#;
        assert_eq!(
            inferred(&[entry]),
            [
                "payload=payload",
                "error=lastError",
                "attempts=retry_count",
                "source=original_queue",
                "failed_at=died_at"
            ]
        );
    }

    #[test]
    fn a_role_on_which_entries_disagree_is_left_out() {
        let entries = [
            r#"{"n":1,"error":"a","attempts":2}"#,
            r#"{"n":2,"err":"b","attempts":3}"#,
        ];
        assert_eq!(inferred(&entries), ["attempts=attempts"]);
    }

    #[test]
    fn what_may_be_the_messages_own_is_not_declared() {
        assert_eq!(
            inferred(&[r#"{"n":1,"error":"a","timestamp":1798000000}"#]),
            ["error=error"]
        );
        assert_eq!(
            inferred(&[r#"{"user":"ann","attempts":7}"#, "plain text"]),
            [""; 0]
        );
    }
}
