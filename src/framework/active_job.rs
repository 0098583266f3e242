//! Rails's ActiveJob, which wraps a job in the first argument of a Sidekiq or Resque job.

use super::Edits;
use crate::json::{self, Edit, Object, Value};
use crate::model::Skip;

/// The wrapped job, if `job` is ActiveJob's wrapper.
pub(super) fn wrapped<'a>(job: &Object<'a>) -> Option<Object<'a>> {
    let [only] = job.get("args")?.elements()[..] else {
        return None;
    };
    only.object()
        .filter(|inner| inner.has("job_class") && inner.has("arguments"))
}

/// The arguments that the application gave.
pub(super) fn arguments<'a>(job: &Object<'a>) -> Option<Value<'a>> {
    wrapped(job).map_or_else(|| job.get("args"), |inner| inner.get("arguments"))
}

/// The job's `args` for another run: rewritten as asked, and with the tries that `retry_on` counts at 0.
pub(super) fn renewed_args(job: &Object, edits: &Edits) -> Result<Vec<u8>, Skip> {
    let arguments = edits.transformed(arguments(job).ok_or_else(super::unreadable)?.0.to_vec())?;
    if !arguments.starts_with(b"[") {
        return Err(Skip::TransformFailed(
            "a job's arguments must stay an array".into(),
        ));
    }
    let Some(inner) = wrapped(job) else {
        return Ok(arguments);
    };
    let mut edit = Edit::of(&inner);
    edit.replace("arguments", &arguments);
    edit.replace("executions", b"0");
    edit.replace("exception_executions", b"{}");
    Ok(json::array_of(&[&edit.apply()]))
}

/// A backtrace, which Ruby gives as an array of lines.
pub(super) fn stack(lines: Value) -> Option<String> {
    let lines: Vec<_> = lines
        .elements()
        .into_iter()
        .filter_map(Value::text)
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The job's `args` for the queue `to`, if it is ActiveJob's and names another. Its retries go to the queue that it names.
pub(super) fn renamed_args(job: &Object, to: &str) -> Option<Vec<u8>> {
    let inner =
        wrapped(job).filter(|inner| inner.text("queue_name").is_some_and(|name| name != to))?;
    let mut edit = Edit::of(&inner);
    edit.replace("queue_name", &json::quote(to));
    Some(json::array_of(&[&edit.apply()]))
}
