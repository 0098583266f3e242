//! The tables of the policy file that declare what triage inferred.

use super::json;
use crate::framework::Declaration;
use crate::model::{End, Name};
use crate::ops::triage::Report;

/// A string of JSON is one of TOML too.
fn quoted(text: &str) -> String {
    json::line(&text).trim_end().to_owned()
}

pub(crate) fn render(report: &Report) -> String {
    let mut tables = Vec::new();
    for surveyed in &report.dlqs {
        let key = quoted(&surveyed.dlq.key.to_string());
        tables.push(match report.declaration(&surveyed.dlq) {
            Some(layout) => format!("[dead_letters.{key}]\n{}", settings(&layout)),
            None => format!("# {key} holds no home-made entry, so it has no layout to declare.\n"),
        });
    }
    tables.join("\n")
}

fn settings(layout: &Declaration) -> String {
    let (mut text, mut fields) = (String::new(), Vec::new());
    for (role, name) in layout.fields.pairs() {
        fields.push(format!("{role} = {}", quoted(name)));
    }
    if !fields.is_empty() {
        text += &format!("fields = {{ {} }}\n", fields.join(", "));
    }
    let to = layout.to.as_ref().map(Name::to_string);
    for (name, value) in [
        ("oldest", layout.oldest.map(End::as_str)),
        ("to", to.as_deref()),
        ("unwrap", layout.reshape.unwrap.as_deref()),
        ("wrap", layout.reshape.wrap.as_deref()),
    ] {
        if let Some(value) = value {
            text += &format!("{name} = {}\n", quoted(value));
        }
    }
    text
}
