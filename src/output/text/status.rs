use owo_colors::Style;

use super::Page;
use crate::model::KeyType;
use crate::ops::status::{Report, Role, Row};
use crate::output::wording::Worded;
use crate::policy::Settings;
use crate::time;
use crate::words::number;

pub(crate) fn render(page: &mut Page, report: &Report) {
    if report.overview.is_none() && !report.rows.is_empty() {
        table(page, report);
    }
    policy(page, report);
}

fn table(page: &mut Page, report: &Report) {
    page.blank();
    page.table(
        &[
            "KEY / GROUP",
            "KIND",
            ">DEPTH",
            ">OLDEST",
            ">LAG",
            ">PENDING",
        ],
        report.rows.iter().flat_map(|row| lines(row, report.now)),
    );
}

fn policy(page: &mut Page, report: &Report) {
    for row in report
        .rows
        .iter()
        .filter(|row| row.settings.iter().next().is_some() || !row.problems.is_empty())
    {
        page.blank();
        page.styled(0, Style::new().bold(), row.key.to_string());
        for problem in &row.problems {
            page.headed(2, "problem: ", Style::new().red().bold(), problem.worded());
        }
        settings(page, 2, &row.settings, &Settings::default());
        for group in row.groups.iter().filter(|group| {
            group
                .settings
                .iter()
                .any(|(key, own)| differs(&row.settings, key, &own.from))
        }) {
            page.text(2, format!("group {}", group.info.name));
            settings(page, 4, &group.settings, &row.settings);
        }
    }
}

fn lines(row: &Row, now: i64) -> Vec<Vec<String>> {
    let kind = match (&row.found, row.role) {
        _ if !row.problems.is_empty() => "BROKEN".into(),
        (KeyType::Missing, Role::DeadLetter) => "empty DLQ".into(),
        (KeyType::Missing, _) => "missing".into(),
        (found, Role::DeadLetter) => match row.framework {
            Some(framework) => format!("{framework} DLQ"),
            None => format!("{found} DLQ"),
        },
        (_, Role::Retry) => "retry".into(),
        (found, Role::Queue) => found.to_string(),
    };
    let oldest = row
        .oldest
        .as_ref()
        .and_then(|(_, at)| *at)
        .map_or("-".into(), |at| time::rough(now - at));
    let blank = String::new;
    let head = vec![
        row.key.to_string(),
        kind,
        row.depth.map_or("-".into(), number),
        oldest,
        blank(),
        blank(),
    ];
    let groups = row.groups.iter().map(|group| {
        vec![
            format!("└ {}", group.info.name),
            blank(),
            blank(),
            blank(),
            super::lag(group.lag),
            number(group.info.pending),
        ]
    });
    [head].into_iter().chain(groups).collect()
}

fn differs(inherited: &Settings, name: &str, from: &str) -> bool {
    !inherited
        .iter()
        .any(|(other, setting)| other == name && setting.from == from)
}

pub(crate) fn settings(page: &mut Page, indent: usize, settings: &Settings, inherited: &Settings) {
    let widest = settings
        .iter()
        .map(|(_, setting)| setting.value.to_string().chars().count())
        .max();
    let column = widest.unwrap_or(0).clamp(14, 24);
    for (name, setting) in settings
        .iter()
        .filter(|(name, own)| differs(inherited, name, &own.from))
    {
        let width = 31 - indent;
        page.labelled(
            indent,
            &format!("{name:width$}"),
            format!("{:column$}  ({})", setting.value.to_string(), setting.from),
            usize::MAX,
        );
    }
}
