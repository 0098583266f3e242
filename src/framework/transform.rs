//! How a payload is rewritten on its way back.

use std::sync::{Arc, Mutex};

use crate::jq::{Failure, Jq};
use crate::model::{Error, Skip};

type Pair = (Vec<u8>, Vec<u8>);

#[derive(Clone, Debug)]
pub(crate) enum Rewrite {
    Program(Jq),
    /// Nothing changes. A plan with this shows the payload that an editor is to be given.
    Keep,
    /// The payload `before`, and no other, becomes `after`.
    Replace {
        before: Vec<u8>,
        after: Vec<u8>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Transform {
    rewrite: Rewrite,
    /// Only a framework knows which part of an entry is the payload, so this notes what it was given.
    latest: Arc<Mutex<Option<Pair>>>,
}

impl From<Rewrite> for Transform {
    fn from(rewrite: Rewrite) -> Self {
        Self {
            rewrite,
            latest: Arc::default(),
        }
    }
}

impl Transform {
    pub(super) fn apply(&self, payload: Vec<u8>) -> Result<Vec<u8>, Skip> {
        let after = match &self.rewrite {
            Rewrite::Program(program) => {
                program.single(&payload).map_err(|failure| match failure {
                    Failure::Failed(why) => Skip::TransformFailed(why),
                    Failure::Runaway(limit) => Skip::Fatal(Error::Runaway(limit).into()),
                })?
            }
            Rewrite::Keep => payload.clone(),
            Rewrite::Replace { before, after } if *before == payload => after.clone(),
            Rewrite::Replace { .. } => return Err(Skip::ChangedSinceEdit),
        };
        if let Ok(mut latest) = self.latest.lock() {
            *latest = Some((payload, after.clone()));
        }
        Ok(after)
    }

    /// The latest payload, before and after.
    pub(crate) fn take_latest(&self) -> Option<Pair> {
        self.latest.lock().ok()?.take()
    }
}
