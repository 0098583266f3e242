//! Rival runs and slot migrations that disturb a run on a [`Rig`].

use super::{Job, Migration, Rig, Run, Site, text};

/// Interleaves `lines` script by script until each has ended, and then finishes the job.
pub fn race(rig: &Rig<impl Site>, job: &Job, lines: &[String], seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    job.stage(&rig.site);
    // An earlier run leaves a fence, for the reservations of a lost counter to run into.
    rig.run(&job.line()).exits(0);
    job.add(&rig.site, 1);

    let mut waiting: Vec<_> = lines.iter().collect();
    let mut runs = Vec::new();
    while !(runs.is_empty() && waiting.is_empty()) {
        if runs.is_empty() || random.u8(..3) == 0 {
            runs.extend(waiting.pop().map(|line| rig.start(line)));
        }
        let mut run = runs.swap_remove(random.usize(..runs.len()));
        if run.is_over() {
            let output = run.finish();
            assert!([0, 1, 3].contains(&output.code), "seed {seed}: {output}");
            continue;
        }
        match random.u8(..20) {
            0 => {
                run.execute();
                run.kill();
                continue;
            }
            1 => {
                run.execute();
                run.cut();
            }
            2..=5 => _ = rig.site.lose("sequence"),
            _ => run.advance(),
        }
        runs.push(run);
    }
    rig.run(&job.line()).exits(0);
    job.assert_rounds_done(&rig.site, 2, &format!("seed {seed}"));
}

/// Three runs of the job, and two attempts to abort whatever they have reserved.
pub fn rivals(job: &Job) -> [String; 5] {
    let abort = format!(
        "repair reservations '{}' --abort --stale-after-seconds 0 --yes",
        job.source
    );
    [abort.clone(), job.line(), abort, job.line(), job.line()]
}

/// Lets `run` go on until it has been refused a few times, as it is while a slot's keys are split,
/// and then completes the migration.
pub fn outlast(run: &mut Run<'_>, migration: Migration<'_>) -> Vec<String> {
    let mut refusals = Vec::new();
    while !run.is_over() && refusals.len() < 3 {
        let reply = text(&run.execute());
        refusals.extend(
            ["ASK", "TRYAGAIN"]
                .map(String::from)
                .into_iter()
                .find(|code| reply[1..].starts_with(code)),
        );
        run.advance();
    }
    migration.finish();
    refusals
}
