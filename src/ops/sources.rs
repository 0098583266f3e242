//! Opens the keys that a run takes from. All are opened, and may be refused, before anything is taken.

use super::identify::{Asked, Target, Targets};
use crate::engine::Run;
use crate::framework::{self, Dlq, Reading};
use crate::model::{ContainerKind, Error, Result, State};

/// For a run that only copies.
pub(super) fn open(run: &mut Run, asked: &Asked, reading: &Reading) -> Result<Vec<Dlq>> {
    open_with(run, asked, reading, |_, _| Ok(()))
}

/// This first finishes the moves that earlier runs left open, since those change what the keys hold.
pub(super) fn open_to_take(run: &mut Run, asked: &Asked, reading: &Reading) -> Result<Vec<Dlq>> {
    for name in &asked.names {
        run.resume(name)?;
    }
    let dlqs = open_with(run, asked, reading, |run, target| match target {
        Target::Of(location, _)
            if (location.kind().is_some() || location.states == [State::Dead])
                && !asked.names.contains(&location.key) =>
        {
            run.resume(&location.key)
        }
        _ => Ok(()),
    })?;
    for dlq in dlqs.iter().filter(|_| asked.states.is_none()) {
        let (key, states) = (dlq.key.clone(), dlq.context.view.held());
        if !states.contains(&State::Dead) {
            return Err(Error::LiveJobs { key, states });
        }
        let is_a_work_queue = dlq.extent.kind == ContainerKind::List
            && framework::sounds_like_a_queue(&key)
            && !run.policy.dead_letters.contains_key(&key);
        if is_a_work_queue && dlq.looks_live(run.reader)? {
            return Err(Error::LiveJobs {
                key,
                states: &[State::Waiting],
            });
        }
    }
    Ok(dlqs)
}

fn open_with(
    run: &mut Run,
    asked: &Asked,
    reading: &Reading,
    prepare: impl Fn(&mut Run, &Target) -> Result<()>,
) -> Result<Vec<Dlq>> {
    let targets = Targets::resolve(run.reader, run.policy, asked, reading, &mut ());
    if let Some(error) = targets.errors.into_iter().next() {
        return Err(error);
    }
    for warning in targets.warnings {
        run.warn(warning);
    }
    let mut dlqs = Vec::new();
    for target in targets.list {
        prepare(run, &target)?;
        for target in target.unnested(run.reader)? {
            let dlq = target.open(run.reader, run.policy, reading)?;
            dlqs.push(run.begin_on(dlq, reading)?);
        }
    }
    Ok(dlqs)
}
