//! Notices a name that the user gave to a role, and that the entries do not have.

use super::layout::Layout;
use super::roles::{Mapping, Role};
use crate::framework::Context;
use crate::store::{self, Reader, Scanner};

/// The names in `mapping` that play their role in none of the scanner's entries, if it has any.
pub(in crate::framework) fn unseen_names(
    reader: &Reader,
    mut scanner: Scanner,
    mapping: &Mapping,
    context: &Context,
) -> store::Result<Vec<String>> {
    let (mut unseen, mut is_empty) = (Vec::from_iter(mapping.given()), true);
    while !unseen.is_empty()
        && let Some(page) = scanner.page_unless_stopped(reader)?
    {
        is_empty = false;
        for entry in &page {
            if let Some(layout) = Layout::of(&entry.body, context) {
                unseen.retain(|(role, _)| !has_role(&layout, *role, context));
            }
        }
    }
    if is_empty {
        unseen.clear();
    }
    Ok(unseen.into_iter().map(|(_, name)| name.into()).collect())
}

/// Whether a name plays the role in any place where a dead letter is read from.
fn has_role(layout: &Layout, role: Role, context: &Context) -> bool {
    for (at, meaning) in layout.meanings.iter().enumerate() {
        if meaning.role == Some(role) {
            return true;
        }
        let may_be_inside = match role {
            Role::Payload | Role::Type | Role::TraceId => false,
            Role::Attempts => meaning.holds_metadata || meaning.role == Some(Role::Payload),
            _ => meaning.holds_metadata,
        };
        if may_be_inside
            && Layout::of_document(&layout.content(at), None, context)
                .is_some_and(|inner| inner.position(role).is_some())
        {
            return true;
        }
    }
    false
}
