//! The job that a preview pane shows, which follows the cursor.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::scope::{SMALL_QUEUE, Scope};
use super::sheet::{Sheet, SheetView};
use super::task::{Load, Site};
use super::widgets::{self, panes};

/// The server is asked only once the cursor has rested this long.
const REST: Duration = Duration::from_millis(120);

/// Where the job comes from.
pub(super) enum Source {
    Kept(Arc<Sheet>),
    /// It is the first job of this scope.
    Server(Box<Scope>),
}

/// `K` tells the rows apart that the cursor may be on.
pub(super) struct Preview<K> {
    selected: Option<K>,
    wanted: Option<(Box<Scope>, Instant)>,
    job: Load<Option<Arc<Sheet>>>,
    is_too_deep: bool,
    view: SheetView,
}

impl<K> Default for Preview<K> {
    fn default() -> Self {
        Self {
            selected: None,
            wanted: None,
            job: Load::Done(None),
            is_too_deep: false,
            view: SheetView::preview(),
        }
    }
}

impl<K: PartialEq + Clone> Preview<K> {
    pub(super) fn is_busy(&self) -> bool {
        self.job.is_busy()
    }

    /// Merely moving the cursor must not read a long queue through.
    pub(super) fn tick(&mut self, site: &Site) {
        if let Some((scope, _)) = self.wanted.take_if(|(_, since)| since.elapsed() >= REST) {
            self.job = Load::Running(Sheet::read(site, &scope));
        }
        self.job.settle();
        if self.job.progress().examined > SMALL_QUEUE {
            (self.job, self.is_too_deep) = (Load::Done(None), true);
        }
    }

    pub(super) fn draw(
        &mut self,
        area: Rect,
        buffer: &mut Buffer,
        title: &str,
        selected: &K,
        source: impl FnOnce() -> Source,
    ) {
        if self.selected.as_ref() != Some(selected) {
            *self = Self {
                selected: Some(selected.clone()),
                ..Self::default()
            };
            match source() {
                Source::Kept(sheet) => self.job = Load::Done(Some(sheet)),
                Source::Server(scope) => {
                    (self.job, self.wanted) = (Load::Wanted, Some((scope, Instant::now())))
                }
            }
        }
        if let Load::Done(Some(sheet)) = &self.job {
            return self.view.draw(area, buffer, title, sheet);
        }
        let mut area = panes::preview(area, buffer, title);
        widgets::top(&mut area, buffer, |page| match &self.job {
            Load::Failed(why) => widgets::error(page, why),
            Load::Done(_) if self.is_too_deep => {
                page.aside("It lies deep in a long queue. Enter reads on.")
            }
            Load::Done(_) => page.aside("It has moved on since."),
            _ => page.aside("Reading…"),
        });
    }
}
