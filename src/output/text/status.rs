use super::TextPage;
use super::style;
use crate::model::KeyType;
use crate::ops::status::{Report, Role, Row};
use crate::output::wording::Worded;
use crate::policy::{Setting, Settings};
use crate::time;
use crate::words::{counted, number};

/// What the overview has no room for: the details of each key that was named, and the policy in force.
pub(crate) fn render(page: &mut TextPage, report: &Report) {
    for row in &report.rows {
        let has_policy = row.settings.iter().next().is_some() || !row.problems.is_empty();
        if row.is_incidental || !(row.is_named || has_policy) {
            continue;
        }
        page.blank();
        page.strong(row.key.to_string());
        if row.is_named {
            page.indented(2, contents(row, report.now));
        }
        for problem in &row.problems {
            page.headed(2, "problem: ", style::ALERT, &problem.worded());
        }
        settings(page, 2, &row.settings, &Settings::default());
        for group in &row.groups {
            let differs = |(key, own): (_, Setting)| differs(&row.settings, key, &own.from);
            if row.is_named || group.settings.iter().any(differs) {
                let (name, pending) = (&group.info.name, number(group.info.pending));
                let lag = super::lag(group.lag);
                page.indented(2, format!("group {name}: {lag} unread, {pending} pending"));
                settings(page, 4, &group.settings, &row.settings);
            }
        }
    }
}

fn contents(row: &Row, now: i64) -> String {
    let mut text = match (&row.found, row.role) {
        (KeyType::Missing, Role::DeadLetter) => return "empty DLQ".into(),
        (KeyType::Missing, _) => return "missing".into(),
        (found, Role::DeadLetter) => format!("{} DLQ", row.framework.unwrap_or(&found.to_string())),
        (_, Role::Retry) => "retry stream".into(),
        (found, Role::Queue) => found.to_string(),
    };
    if let Some(depth) = row.depth {
        text += &format!(" of {}", counted(depth, "entry"));
    }
    if let Some((_, Some(at))) = row.oldest {
        text += &format!(", the oldest {} old", time::rough(now - at));
    }
    text
}

fn differs(inherited: &Settings, name: &str, from: &str) -> bool {
    !inherited
        .iter()
        .any(|(other, setting)| other == name && setting.from == from)
}

pub(crate) fn settings(
    page: &mut TextPage,
    indent: usize,
    settings: &Settings,
    inherited: &Settings,
) {
    let widest = settings
        .iter()
        .map(|(_, setting)| setting.value.to_string().chars().count())
        .max();
    let column = widest.unwrap_or(0).clamp(14, 24);
    let width = 31 - indent;
    for (name, Setting { value, from }) in settings.iter() {
        if differs(inherited, name, &from) {
            let text = format!("{:column$}  ({from})", value.to_string());
            page.labelled(indent, &format!("{name:width$}"), &text, usize::MAX);
        }
    }
}
