//! Lets the user rewrite one payload by hand, for either front end.

use std::io::Write;
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::engine::Report;
use crate::framework::Transform;
use crate::json;
use crate::output::wording::Worded;
use crate::words::without_bom;

/// Opens the payload in the user's editor. `plan` is that of a redrive with [`Transform::Keep`].
pub(crate) fn edit(plan: Report) -> Result<Transform> {
    if let Some(error) = plan.errors.first() {
        return Err(error.clone().into());
    }
    let Some((before, _)) = plan.preview.rewritten else {
        match plan.skips.first() {
            Some(skip) => bail!(
                "that entry can't be re-driven, so it was not opened: {}",
                skip.worded()
            ),
            None => bail!("no entry has that id; copy one from `redlq triage`"),
        }
    };
    let text = str::from_utf8(&before)
        .context("its payload is not UTF-8, so an editor would damage it")?;
    let mut file = tempfile::Builder::new()
        .prefix("redlq-")
        .suffix(".json")
        .tempfile()?;
    writeln!(file, "{}", json::indented(text))?;
    let path = file.into_temp_path();
    run_editor(&path)?;

    let saved = std::fs::read(&path).context("the edited file is gone, so nothing was moved")?;
    let saved = without_bom(&saved).trim_ascii();
    ensure!(
        !saved.is_empty(),
        "the file was left empty, so nothing was moved"
    );
    if json::shape(saved).is_none() || str::from_utf8(saved).is_err() {
        let why = serde_json::from_slice::<serde_json::Value>(saved).err();
        let why = why.map(|why| format!(" ({why})")).unwrap_or_default();
        let kept = path.keep()?;
        bail!(
            "the edited text is not valid JSON{why}, so nothing was moved; it is kept in {}",
            kept.display()
        );
    }
    let after = json::compact(saved);
    ensure!(
        after != json::compact(&before),
        "the payload was not changed, so nothing was moved; to send it back as it is, re-drive it without editing"
    );
    Ok(Transform::Replace { before, after })
}

/// The variable may hold arguments too, as in `code --wait`.
fn run_editor(file: &std::path::Path) -> Result<()> {
    let named = |variable| {
        std::env::var(variable)
            .ok()
            .filter(|editor| !editor.trim().is_empty())
    };
    let editor = named("EDITOR")
        .or_else(|| named("VISUAL"))
        .unwrap_or_else(|| "vi".into());
    let mut command = Command::new("sh");
    command
        .arg("-c")
        .arg(format!("{editor} \"$1\""))
        .arg("sh")
        .arg(file);
    // Standard output is for the result alone.
    let status = command.stdout(std::io::stderr()).status();
    let status = status
        .map_err(|error| anyhow!("can't start the editor `{editor}`: {error}; check $EDITOR"))?;
    ensure!(
        status.success(),
        "the editor `{editor}` failed ({status}), so nothing was moved; check $EDITOR"
    );
    Ok(())
}
