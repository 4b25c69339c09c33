//! Talks to a built submission, and gives the referee a seat for it.
//!
//! ```text
//! harness ── pipes ───┬─ host      loads the submission and runs its start-up once
//!                     └─ worker    forked from the host: plays one game alone, or shares many
//! ```
//!
//! A worker for each game is the definition of right. A shared worker is much faster, and is used
//! only where the host can give every game the same fresh state. Whatever goes wrong in one is
//! played again alone. A program that speaks the protocol itself is its own worker.

mod link;
mod protocol;
mod seat;
mod session;
mod watch;

use std::ffi::OsString;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(super) use seat::Outside;
pub(super) use session::Session;

use super::Prints;
use super::sandbox::Cell;
use super::workspace::Workspace;
use crate::referee::Fault;

/// How to start a built submission.
pub(super) struct Launch {
    pub name: String,
    pub cell: Cell,
    /// The program and its arguments.
    pub words: Vec<OsString>,
    /// Whether that program is one of our hosts, which fork.
    pub is_host: bool,
    pub time_limit: Duration,
    /// In MiB.
    pub memory_limit: u64,
    /// Set once its start-up is seen to use randomness or a clock.
    pub starts_up_each_game: AtomicBool,
    /// Where its own output is kept, if anywhere.
    pub prints: Option<Prints>,
    pub _files: Arc<Workspace>,
}

/// Why a conversation ended.
pub(super) enum Trouble {
    /// The submission is to blame.
    Fault(Fault),
    /// The system is.
    Error(io::Error),
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<io::Error> for Trouble {
    fn from(error: io::Error) -> Self {
        Self::Error(error)
    }
}
