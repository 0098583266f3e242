use super::{Document, Inline};
use crate::model::State;
use crate::ops::status::Report;
use crate::output::Ending;
use crate::output::text::overview;
use crate::time;
use crate::words::counted;

const HEADINGS: [&str; 7] = [
    ">Waiting",
    ">Active",
    ">Retrying",
    ">Scheduled",
    ">Blocked",
    ">Done",
    ">Dead",
];

pub(crate) fn render(report: &Report, server: &str, ending: &Ending) -> String {
    let (mut document, lines) = (Document::new("status", server), &report.overview.lines);
    document.paragraph(&format!("{}.", counted(lines.len() as u64, "queue")));
    let mut states = Vec::from_iter(State::ALL.iter().copied().zip(HEADINGS));
    states.retain(|&(state, _)| overview::is_used(state, lines));

    let mut headings = vec!["Queue", "Kind"];
    headings.extend(states.iter().map(|(_, heading)| heading));
    headings.extend([">Delay", ">Workers", "Problem"]);
    let mut rows = Vec::new();
    for line in lines {
        let mut row = vec![Inline::code(&line.label), Inline::prose(&line.kind)];
        for &(state, _) in &states {
            let mut count = Inline::figure(line.states.of(state));
            if line.states.estimated.contains(&state) {
                count = Inline::joined([Inline::prose("about"), count], " ");
            }
            row.push(count);
        }
        row.push(line.delay.map_or(Inline::figure(None), |delay| {
            Inline::prose(&time::rough(delay))
        }));
        row.extend([
            Inline::figure(line.workers),
            Inline::prose(&overview::problem(line)),
        ]);
        rows.push(row);
    }
    document.table(&headings, rows);
    for finding in &report.overview.server {
        document.paragraph(&format!("{}: {}", finding.kind, finding.message));
    }
    let unchecked: u64 = report.unchecked.iter().map(|family| family.count).sum();
    if unchecked > 0 {
        document.paragraph(&format!("{} not checked.", counted(unchecked, "key")));
    }
    document.finish(ending)
}
