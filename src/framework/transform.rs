//! How a payload is rewritten on its way back.

use std::cell::Cell;

use crate::jq::{Failure, Jq};
use crate::model::Skip;

type Pair = (Vec<u8>, Vec<u8>);

#[derive(Clone, Debug)]
pub(crate) enum Transform {
    Program(Jq),
    /// Nothing changes. A plan with this shows the payload that an editor is to be given.
    Keep,
    /// The payload `before`, and no other, becomes `after`.
    Replace {
        before: Vec<u8>,
        after: Vec<u8>,
    },
}

thread_local! {
    /// Only a framework knows which part of an entry is the payload, so this notes what it was given.
    static LATEST: Cell<Option<Pair>> = const { Cell::new(None) };
}

impl Transform {
    pub(super) fn apply(&self, payload: Vec<u8>) -> Result<Vec<u8>, Skip> {
        let after = match self {
            Self::Program(program) => {
                program.single(&payload).map_err(|failure| match failure {
                    Failure::Failed(why) => Skip::TransformFailed(why),
                    Failure::Fatal(error) => Skip::Fatal(error),
                    Failure::Interrupted => Skip::TransformFailed("it was interrupted".into()),
                })?
            }
            Self::Keep => payload.clone(),
            Self::Replace { before, after } if *before == payload => after.clone(),
            Self::Replace { .. } => return Err(Skip::ChangedSinceEdit),
        };
        LATEST.set(Some((payload, after.clone())));
        Ok(after)
    }

    /// The latest payload that this thread rewrote, before and after.
    pub(super) fn take_latest() -> Option<Pair> {
        LATEST.take()
    }
}
