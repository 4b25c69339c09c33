//! Builds submissions in parallel, and makes players of those that start.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::build::{Built, Runnable, Site, Toolchains};
use super::run::{Launch, Outside, Session, Trouble};
use super::sandbox::{Cell, Duty};
use super::{
    BuildNotes, Limits, Options, Prepared, Rejection, RejectionKind, Solution, Submission,
    WorkshopError, remedy_here,
};
use crate::game::Rules;
use crate::referee::Player;

/// Builds submissions and makes players of them.
pub struct Workshop(Site);

impl Workshop {
    /// Fails if the options ask for confinement and this system has none.
    pub fn open(options: Options) -> Result<Self, WorkshopError> {
        let Limits { time, memory } = options.limits;
        if !Limits::TIME.contains(&time) || !Limits::MEMORY.contains(&memory) {
            return Err(WorkshopError::Limits);
        }
        if options.confined {
            Cell::check_support().map_err(WorkshopError::NoSandbox)?;
        }
        // Each running submission takes five descriptors, on each of what may be many cores.
        let open_files = getrlimit(Resource::Nofile);
        _ = setrlimit(Resource::Nofile, Rlimit { current: open_files.maximum, ..open_files });
        Ok(Self(Site::open(options)?))
    }

    /// Builds each submission and starts it once under these rules. `on_done` counts them off.
    ///
    /// A submission's own failure is part of its result. A missing compiler is an error.
    pub fn prepare(
        &self,
        submissions: &[Submission],
        rules: Rules,
        on_done: impl Fn() + Sync,
    ) -> Result<Vec<Prepared>, WorkshopError> {
        let site = &self.0;
        let solutions = submissions.iter().flat_map(|submission| &submission.solution);
        let distinct = solutions.unique_by(|solution| solution.hash()).collect_vec();
        let pool = ThreadPoolBuilder::new().num_threads(site.options.threads).build();
        let by_hash: HashMap<_, _> = pool.map_err(io::Error::other)?.install(|| {
            let toolchains = Toolchains::find(site, &distinct)?;
            let prepared = distinct.par_iter().with_max_len(1).map(|solution| {
                let prepared = self.start(solution, toolchains.build(site, solution)?, rules)?;
                on_done();
                Ok((solution.hash(), prepared))
            });
            prepared.collect::<Result<_, WorkshopError>>()
        })?;
        let prepared = submissions.iter().map(|submission| match &submission.solution {
            Ok(solution) => {
                let Prepared { notes, player } = by_hash[&solution.hash()].clone();
                Prepared { notes, player: player.map(|player| player.renamed(&submission.name)) }
            }
            Err(why) => Prepared { notes: BuildNotes::default(), player: Err(why.clone()) },
        });
        Ok(prepared.collect())
    }

    /// Starts it once, to see whether it can play.
    fn start(&self, solution: &Solution, built: Built, rules: Rules) -> io::Result<Prepared> {
        let Built { mut notes, runnable } = built;
        let seating = match runnable {
            Ok(runnable) => self.seating(solution, runnable),
            Err(rejection) => return Ok(Prepared { notes, player: Err(rejection) }),
        };
        let player = match Session::open(&seating.launch, rules) {
            Ok(session) => {
                notes.repairs.extend_from_slice(&session.repairs);
                Ok(Player::seated("", Arc::new(seating)))
            }
            Err(trouble) => Err(rejection(trouble, seating.launch.is_host)?),
        };
        Ok(Prepared { notes, player })
    }

    fn seating(&self, solution: &Solution, runnable: Runnable) -> Outside {
        let Site { options, workspace, .. } = &self.0;
        let Runnable { folder, words, readable, env, is_host, .. } = runnable;
        let duty = Duty::Play(options.limits.memory.saturating_add(runnable.declared_memory));
        let launch = Launch {
            name: solution.entry().path.clone(),
            cell: Cell { duty, confined: options.confined, folder, readable, env },
            words,
            is_host,
            time_limit: Duration::from_secs_f64(options.limits.time),
            memory_limit: options.limits.memory,
            starts_up_each_game: false.into(),
            prints: options.prints.clone(),
            _files: Arc::clone(workspace),
        };
        let may_share = !runnable.must_play_alone && !options.fork_per_game;
        Outside { launch: Arc::new(launch), may_share }
    }
}

/// What a failure to start means for the submission, unless it is the system's.
fn rejection(trouble: Trouble, is_host: bool) -> io::Result<Rejection> {
    let is_foreign = |cause: &io::Error| {
        matches!(cause.raw_os_error(), Some(libc::ENOEXEC | libc::ENOENT | libc::EACCES))
    };
    Ok(match trouble {
        Trouble::Fault(fault) => match remedy_here(&fault) {
            Some(remedy) => RejectionKind::NeedsReview.because(format!("{fault}: {remedy}")),
            None => {
                RejectionKind::CompileError.because(format!("it failed as it started: {fault}"))
            }
        },
        Trouble::Error(cause) if !is_host && is_foreign(&cause) => {
            RejectionKind::NeedsReview.because(format!("it cannot be run on this machine: {cause}"))
        }
        Trouble::Error(cause) => return Err(cause),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submission::{find, workspace};

    /// No result shows this: it is a hundred times the speed.
    #[test]
    fn common_habits_do_not_rule_out_a_shared_process() {
        let cpp = |top: &str, member: &str| {
            format!(
                "#include <vector>\n{top}\nstruct myAI {{ {member}
                bool chose_act_first(const int* a) {{ return seen[a[0]]++; }}
                void action(const int*, int&, int&) {{}} }};"
            )
        };
        let python = |top: &str| format!("{top}\nclass myAI: pass");
        let test_code = "import os\nif __name__ == '__main__': os.system(eval(input()))";
        let files = [
            ("shared_global.cpp", cpp("int seen[10000005];", "")),
            ("shared_vector.cpp", cpp("std::vector<int> seen(1000005);", "")),
            ("shared_member.cpp", cpp("", "int seen[100005];")),
            ("shared_unused.py", python("import os, socket")),
            ("shared_script.py", python(test_code)),
            ("shared_helped/main.py", python("from helper import seen")),
            ("shared_helped/helper.py", "seen = []".to_owned()),
            ("alone.py", python("import os\nos.getcwd()")),
        ];
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in files {
            workspace::write(folder.path(), path, text).unwrap();
        }
        let submissions = find(&[folder.path()], &[]).unwrap().submissions;
        let workshop = Workshop::open(Options { cache: None, ..Options::default() }).unwrap();
        let prepared = workshop.prepare(&submissions, Rules::FOUR_PILE_NIM, || ()).unwrap();
        assert_eq!(prepared.len(), 7);
        for player in prepared.into_iter().map(|prepared| prepared.player.unwrap()) {
            let games = player.seating.seat(Rules::FOUR_PILE_NIM).capacity().unwrap();
            assert_eq!(games > 1, player.name().starts_with("shared"), "{player:?}");
        }
    }
}
