//! `export`: copies jobs into an archive, and deletes nothing. Read-only.

use super::identify::{Asked, Targets};
use super::{Client, Operation};
use crate::archive::{ArchiveWriter, Place};
use crate::engine::{Action, Agreement, Event, Flow, Report, Run};
use crate::framework::{Detail, Dlq, Origin, Reading};
use crate::model::{Entry, Purpose, Result, State, Warning};
use crate::select::{Miss, Selection, Selector, Unjudged};
use crate::store::{Reader, Writer, query};

pub(crate) struct Export {
    pub asked: Asked,
    pub reading: Reading,
    pub selection: Selection,
    pub archive: Place,
}

impl Operation for Export {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        self.copy(run, None)
    }

    fn execute(&self, writer: &Writer, agreed: Option<Agreement>, client: Client) -> Report {
        self.save(writer.reader(), agreed, client)
    }
}

impl Export {
    /// Writes the file. It is given no means to write to the server.
    pub(crate) fn save(
        &self,
        reader: &Reader,
        agreed: Option<Agreement>,
        client: Client,
    ) -> Report {
        reader.obey(client.cancel);
        let run = Run::dry(reader, client.policy, client.sink).held_to(agreed);
        Report {
            dry_run: false,
            ..run.perform(|run| self.copy(run, Some(&self.archive)))
        }
    }

    fn copy(&self, run: &mut Run, place: Option<&Place>) -> Result<()> {
        let targets = Targets::resolve(run.reader, run.policy, &self.asked, &self.reading, &mut ());
        if let Some(error) = targets.errors.into_iter().next() {
            return Err(error);
        }
        for warning in targets.warnings {
            run.warn(warning);
        }
        let (mut archive, mut outcome) = (None, Ok(()));
        for target in targets.list {
            outcome = target
                .open(run.reader, run.policy, &self.reading)
                .and_then(|dlq| {
                    let dlq = run.begin_on(dlq, &self.reading)?;
                    if let Ok(Some(open)) = run.reader.ask(query::reservation(&dlq.key)) {
                        let (from, to, count) = (dlq.key.clone(), open.to, open.count);
                        run.warn(Warning::OpenReservation { from, to, count });
                    }
                    self.selection.require_unique_causes(run.reader, &dlq)?;
                    if archive.is_none() {
                        archive = place.map(|place| ArchiveWriter::new(place.clone(), &dlq));
                    }
                    self.copy_pages(run, &dlq, &mut archive)
                });
            if outcome.is_err() {
                break;
            }
        }
        if let Some(path) = archive.and_then(ArchiveWriter::close) {
            run.emit(Event::Archived(path));
        }
        outcome
    }

    fn copy_pages(
        &self,
        run: &mut Run,
        dlq: &Dlq,
        archive: &mut Option<ArchiveWriter>,
    ) -> Result<()> {
        let (mut selector, mut unjudged) = (Selector::new(&self.selection), Unjudged::default());
        let mut scanner = dlq.scanner(self.selection.span(), Purpose::Archive);
        let flow = Flow::new(Action::Exported, &dlq.key);
        while let Some(page) = scanner.page_unless_stopped(run.reader)? {
            let mut selected: Vec<(Option<State>, &Entry)> = Vec::new();
            for entry in &page {
                match selector.select(dlq, entry, Detail::Summary) {
                    // What can't be taken away on its own can't be restored on its own either.
                    Ok(letter) => match dlq.removal(entry) {
                        Ok(_) => selected.extend(
                            run.counts_in(&dlq.key, entry)
                                .then_some((letter.state, entry)),
                        ),
                        Err(skip) => run.skip(skip, entry.id()),
                    },
                    Err(Miss::Fatal(error)) => return Err(*error),
                    Err(miss) => unjudged.note(&miss),
                }
            }
            selected.sort_by_key(|(state, _)| *state);
            for same in selected.chunk_by(|a, b| a.0 == b.0) {
                if let Some(archive) = archive {
                    let state = same[0].0.filter(|_| dlq.context.view.live.is_some());
                    let live = state.map(|state| (state, dlq.context.queue.clone()));
                    archive.turn_to(Origin {
                        live,
                        ..dlq.origin()
                    });
                    archive.append(same.iter().map(|(_, entry)| *entry))?;
                }
            }
            run.emit(Event::Done(flow.clone(), selected.len() as u64));
            run.emit(Event::Examined(page.len() as u64));
        }
        for warning in scanner.warning().into_iter().chain(unjudged.warnings()) {
            run.warn(warning);
        }
        Ok(())
    }
}
