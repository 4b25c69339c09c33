//! Does what a run's settings say, into its folder. `tournament`, `grade`, `merge` and `reproduce`
//! differ only in where those settings come from.

pub mod grading;
pub mod matches;

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use nim_arena::store::{Job, RunFolder, Settings};

use super::console::tell;
use super::failure::wrong_call;
use super::roster::{Builds, Roster};

const REPORT: &str = "report.html";

/// What is to be run, and where.
pub struct Order<'a> {
    pub settings: &'a Settings,
    pub roster: &'a Roster,
    pub out: &'a Path,
    /// Whether the folder may hold something else.
    pub force: bool,
}

impl Order<'_> {
    /// Claims the folder and has `write` make the run's files, apart from its sources and its
    /// manifest. Tells whether it did: that run may be there already.
    pub fn fill(
        &self,
        write: impl FnOnce(&mut RunFolder) -> anyhow::Result<Builds>,
    ) -> anyhow::Result<bool> {
        let &Self { settings, roster, out, force } = self;
        let mut files = match settings.job {
            Job::Tournament(matches) => matches::files(matches),
            Job::Grading(_) => grading::files(settings),
        };
        files.extend(roster.sources().map(|(path, _)| path));
        let Some(mut folder) = RunFolder::open(out, settings, &files, force).map_err(wrong_call)?
        else {
            tell("note: this run is already in its folder; --force does it again");
            return Ok(false);
        };
        let finish = || {
            let builds = write(&mut folder)?;
            for (path, source) in roster.sources() {
                folder.write(&path, |file| file.write_all(source.bytes()))?;
            }
            folder.commit(builds)?;
            anyhow::Ok(true)
        };
        finish().with_context(|| format!("the run in {} was not finished", out.display()))
    }
}

fn note_time_limit() {
    tell("\nnote: a time limit was hit, so a faster machine may give other results");
}
