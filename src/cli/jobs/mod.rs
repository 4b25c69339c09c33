//! Does what a run's settings say, into its folder. `tournament`, `grade`, `merge` and `reproduce`
//! differ only in where those settings come from.

pub mod grading;
pub mod matches;

use std::path::Path;

use anyhow::Context;
use nim_arena::referee::Tuning;
use nim_arena::store::{Job, RunFolder, Settings};
use nim_arena::submission::Options;

use super::console::tell;
use super::failure::wrong_call;
use super::roster::{Builds, Roster};

pub const REPORT: &str = "report.html";

/// How the work is done, which changes no file.
#[derive(Clone)]
pub struct Means {
    pub tuning: Tuning,
    pub options: Options,
}

/// Plays or grades into `out`, and tells whether it did: that run may be there already.
pub fn run(
    out: &Path,
    force: bool,
    settings: &Settings,
    roster: &Roster,
    means: &Means,
) -> anyhow::Result<bool> {
    fill(out, force, settings, roster, |folder| match &settings.job {
        Job::Tournament(matches) => matches::play(settings, *matches, roster, means, folder),
        Job::Grading(rubric) => grading::grade(settings, rubric, roster, means, folder),
    })
}

/// Claims a folder and has `write` make the run's files, apart from its sources and its manifest.
pub fn fill(
    out: &Path,
    force: bool,
    settings: &Settings,
    roster: &Roster,
    write: impl FnOnce(&mut RunFolder) -> anyhow::Result<Builds>,
) -> anyhow::Result<bool> {
    let mut files = match settings.job {
        Job::Tournament(matches) => matches::files(matches),
        Job::Grading(_) => grading::files(settings),
    };
    files.extend(roster.source_paths());
    let Some(mut folder) = RunFolder::open(out, settings, &files, force).map_err(wrong_call)?
    else {
        tell("note: this run is already in its folder; --force does it again");
        return Ok(false);
    };
    let finish = || {
        let builds = write(&mut folder)?;
        roster.keep_sources(&mut folder)?;
        folder.commit(builds)?;
        anyhow::Ok(true)
    };
    finish().with_context(|| format!("the run in {} was not finished", out.display()))
}
