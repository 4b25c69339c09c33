//! Builds other people's code, starts it confined, and gives the referee a seat for it.
//!
//! [`intake::find`](crate::intake::find) turns files, folders and archives into [`Submission`]s. A
//! [`Builder`] makes each [`Prepared`], with a [`Player`](crate::Player) if it can play. Building
//! and running need Linux.
//!
//! ```no_run
//! use nim_arena::submission::{Builder, Options};
//! use nim_arena::{Setup, Tournament, intake};
//!
//! let setup = Setup::default();
//! let found = intake::find(&["class.zip"], &[])?;
//! let prepared = Builder::open(Options::default())?.prepare(&found.submissions, &setup, || ())?;
//! let players = prepared.into_iter().filter_map(|prepared| prepared.player.ok());
//! let results = Tournament::round_robin(setup, 500, players)?.run()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg_attr(not(runs_submissions), path = "unsupported.rs")]
mod builder;
#[cfg(runs_submissions)]
mod launch;
mod options;
mod prepared;
#[cfg(runs_submissions)]
mod sample;
#[cfg(runs_submissions)]
mod seat;
#[cfg(runs_submissions)]
mod session;

pub use builder::Builder;
pub use options::{Limits, Options, StartUp};
pub use prepared::{Prepared, Sharing, WhyAlone};

pub use crate::language::{BuildError, BuildNotes, Rejection, RejectionKind, Solution, SourceFile};

/// What one student or author handed in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    /// Its name in results, which no other submission of the same search has.
    pub name: String,
    /// The student's number, where the platform or the file's name gives one.
    pub student_id: Option<String>,
    /// Whether the platform marked it as late.
    pub late: bool,
    /// The strategy in it, or why there is none to run.
    pub solution: Result<Solution, Rejection>,
    /// Why the strategy found may not be what its author meant. If it loses any mark, a person
    /// must look.
    pub doubt: Option<String>,
    /// The files that the strategy does not use.
    pub ignored: Vec<String>,
    /// The file, folder or archive that holds it, as a path that the user could type.
    pub origin: String,
    /// How an earlier run of it was started, which this one must repeat.
    pub(crate) start_up: Option<StartUp>,
}

/// The name of each language, with the name and the text of a first submission in it.
#[doc(hidden)]
pub fn starters() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    crate::language::ALL.iter().map(|language| {
        let (file, text) = language.starter();
        (language.name(), file, text)
    })
}
