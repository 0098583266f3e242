//! A job in an archive, which is what version 2 adds.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{decode, encode};
use crate::model::{Job, Part, Purpose, Row, Shape, StreamId};
use crate::{limits, time};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StoredJob {
    member_b64: String,
    score: String,
    parts: Vec<StoredPart>,
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredPart {
    key_b64: String,
    shape: String,
    rows: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_at: Option<i64>,
}

impl StoredJob {
    pub(super) fn new(job: &Job) -> Self {
        let store = |part: &Part| StoredPart {
            key_b64: encode(part.key.as_bytes()),
            shape: part.shape.as_str().into(),
            rows: part
                .rows
                .iter()
                .map(|row| row.iter().map(|cell| encode(cell)).collect())
                .collect(),
            expires_at: part.expires_at,
        };
        Self {
            member_b64: encode(&job.member),
            score: job.score.clone(),
            parts: job.belongings().map(store).collect(),
        }
    }

    /// A script can't be undone, so whatever Redis would refuse half-way is refused here.
    pub(super) fn into_job(self) -> Result<Job> {
        ensure!(
            self.score.parse::<f64>().is_ok_and(|score| !score.is_nan()),
            "its score is not a number"
        );
        let mut parts = Vec::new();
        for stored in self.parts {
            let shape = stored
                .shape
                .parse::<Shape>()
                .context("one of its keys has an unknown shape")?;
            let mut part = Part::new("", decode(&stored.key_b64)?.into(), shape, Purpose::Archive);
            for row in &stored.rows {
                part.rows
                    .push(row.iter().map(|cell| decode(cell)).collect::<Result<_>>()?);
            }
            part.expires_at = stored.expires_at.and_then(time::plausible);
            ensure!(
                fits(shape, &part.rows),
                "the rows of {} do not fit its shape",
                part.key
            );
            parts.push(part);
        }
        Ok(Job {
            member: decode(&self.member_b64)?,
            score: self.score,
            parts,
        })
    }
}

fn fits(shape: Shape, rows: &[Row]) -> bool {
    let mut last = StreamId::MIN;
    rows.iter().all(|row| match shape {
        Shape::Hash => row.len() == 2,
        Shape::Field | Shape::List | Shape::Set | Shape::Lock | Shape::Record => row.len() == 1,
        Shape::Stream => {
            let id = row
                .first()
                .and_then(|id| StreamId::parse(id))
                .unwrap_or_default();
            row.len() % 2 == 1
                && (3..=2 * limits::FIELDS).contains(&row.len())
                && id > std::mem::replace(&mut last, id)
        }
        Shape::Presence => false,
    })
}
