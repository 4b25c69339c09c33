//! Finds, builds, confines and talks to other people's code.
//!
//! [`find`] turns files, folders and archives into [`Submission`]s. A [`Workshop`] builds each and
//! gives a [`Player`](crate::Player) for it. Building and running need Linux.
//!
//! ```no_run
//! use nim_arena::submission::{self, Options, Workshop};
//! use nim_arena::{Setup, Tournament};
//!
//! let setup = Setup::default();
//! let found = submission::find(&["class.zip"], &[])?;
//! let workshop = Workshop::open(Options::default())?;
//! let prepared = workshop.prepare(&found.submissions, setup.rules(), || ())?;
//! let players = prepared.into_iter().filter_map(|prepared| prepared.player.ok());
//! let results = Tournament::round_robin(setup, 500, players)?.run()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod intake;
mod options;
mod outcome;
mod prints;
mod source;
mod syntax;

// Not `cfg_select!`, because rustfmt does not look for modules inside it.
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod build;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod run;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod sandbox;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod workspace;

#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "unsupported.rs"
)]
mod workshop;

pub use intake::{Found, IntakeError, find, find_one};
pub use options::{Limits, Options};
pub(crate) use outcome::remedy_here;
pub use outcome::{BuildNotes, Prepared, Rejection, RejectionKind, WorkshopError};
pub use prints::Prints;
pub use source::{Language, Solution, SourceFile, Submission};
pub use workshop::Workshop;
