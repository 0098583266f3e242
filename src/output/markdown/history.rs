use super::{Document, Inline};
use crate::journal::Record;
use crate::output::Ending;
use crate::output::text::history::{done, outcome};
use crate::select::Causes;
use crate::time;
use crate::words::counted;

const CAUSES_SHOWN: usize = 3;

/// `runs` are the newest first, and `earlier` more are left out.
/// A run's selection and its undo may name jobs, and are left out.
pub(crate) fn render(runs: &[Record], earlier: usize, journal: &str, ending: &Ending) -> String {
    let mut document = Document::new("history", journal);
    let all = counted((runs.len() + earlier) as u64, "run");
    if earlier > 0 {
        document.paragraph(&format!("The newest {} of {all}.", runs.len()));
    } else {
        document.paragraph(&format!("{all}."));
    }
    let mut rows = Vec::new();
    for run in runs {
        let mut causes = Vec::new();
        for cause in run.causes.iter().take(CAUSES_SHOWN) {
            if let Some(error) = cause.headline() {
                let pattern = Inline::pattern(&Causes::pattern(error), error);
                let count = Inline::figure(Some(cause.count));
                causes.push(Inline::joined([count, pattern], " × "));
            }
        }
        let results = run.actions.iter().map(done).chain([outcome(run)]);
        let key = run.key.as_deref().unwrap_or_default();
        rows.push(vec![
            time::parse_timestamp(&run.at)
                .map(Inline::time)
                .unwrap_or_default(),
            Inline::code(&run.user),
            Inline::code(format!("{} {key}", run.command)),
            Inline::joined(results.map(|result| Inline::prose(&result)), "; "),
            Inline::joined(causes, "; "),
            Inline::prose(run.note.as_deref().unwrap_or_default()),
        ]);
    }
    document.table(
        &["When", "Who", "Command", "Result", "Causes", "Note"],
        rows,
    );
    document.finish(ending)
}
