//! `export`: copies jobs into an archive, and deletes nothing. Read-only.

use std::collections::BTreeMap;

use super::identify::Asked;
use super::{Client, Operation, sources};
use crate::archive::Place;
use crate::engine::{Action, Agreement, CauseTally, Event, Flow, Report, Run};
use crate::framework::{Detail, Dlq, Reading};
use crate::model::{Purpose, Result, Warning};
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
        for dlq in sources::open(run, &self.asked, &self.reading)? {
            if let Ok(Some(open)) = run.reader.ask(query::reservation(&dlq.key)) {
                let (from, to, count) = (dlq.key.clone(), open.to, open.count);
                run.warn(Warning::OpenReservation { from, to, count });
            }
            self.selection.require_unique_causes(run.reader, &dlq)?;
            run.archive_to(place.cloned(), &dlq);
            self.copy_pages(run, &dlq, place.is_none())?;
        }
        Ok(())
    }

    /// Only a plan says which errors and types it takes.
    fn copy_pages(&self, run: &mut Run, dlq: &Dlq, is_plan: bool) -> Result<()> {
        let (mut selector, mut unjudged) = (Selector::new(&self.selection), Unjudged::default());
        let mut scanner = dlq.scanner(self.selection.span(), Purpose::Archive);
        let flow = Flow::new(Action::Exported, &dlq.key);
        while let Some(page) = scanner.page_unless_stopped(run.reader)? {
            let (mut selected, mut causes) = (Vec::new(), BTreeMap::new());
            for entry in &page {
                match selector.select(dlq, entry, Detail::Summary) {
                    // What can't be taken away on its own can't be restored on its own either. A live job is still copied, to be read.
                    Ok(letter) => match dlq.removal_of(entry, &letter) {
                        Err(skip) if dlq.context.view.live.is_none() => run.skip(skip, entry.id()),
                        removal if run.counts_in(&dlq.key, entry) => {
                            selected.push((entry, dlq.standpoint(letter.state, removal.is_ok())));
                            if is_plan {
                                let tally = causes.entry(selector.causes.of(&letter));
                                tally.or_insert_with(|| CauseTally::of(&letter, 0)).count += 1;
                            }
                        }
                        _ => {}
                    },
                    Err(Miss::Fatal(error)) => return Err(*error),
                    Err(miss) => unjudged.note(&miss),
                }
            }
            run.copy(
                selected
                    .iter()
                    .map(|(entry, standpoint)| (*entry, standpoint.as_ref())),
            )?;
            for (id, tally) in causes {
                run.emit(Event::Cause(id, tally));
            }
            run.emit(Event::Done(flow.clone(), selected.len() as u64));
            run.emit(Event::Examined(page.len() as u64));
        }
        let lost_place = scanner.warning().filter(|_| dlq.context.view.is_dead());
        for warning in lost_place.into_iter().chain(unjudged.warnings()) {
            run.warn(warning);
        }
        Ok(())
    }
}
