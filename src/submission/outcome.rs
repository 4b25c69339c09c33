//! What comes of preparing a submission.

use std::io;

use serde::{Deserialize, Serialize};

use super::Limits;
use crate::referee::{Fault, Player};

/// A submission after its build.
#[derive(Clone, Debug)]
pub struct Prepared {
    /// What was done to build it.
    pub notes: BuildNotes,
    /// Its player, or why it cannot play.
    pub player: Result<Player, Rejection>,
}

/// How a submission was built.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BuildNotes {
    /// The compiler or interpreter, with its version.
    pub toolchain: String,
    /// The compiler's flags.
    pub flags: Vec<String>,
    /// Each thing that was supplied or set aside to make it build.
    pub repairs: Vec<String>,
    /// The compiler's warnings about likely mistakes.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub warnings: String,
}

/// Why a submission cannot play. This is its result, not an error of the harness.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rejection {
    /// The kind of reason.
    pub kind: RejectionKind,
    /// The reason, with the compiler's errors if there are any.
    pub message: String,
}

/// Who must act on a [`Rejection`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RejectionKind {
    /// It does not compile, or fails as it starts up.
    CompileError,
    /// None of its files has a strategy.
    NoStrategy,
    /// A person must look at it.
    NeedsReview,
}

impl RejectionKind {
    pub(crate) fn because(self, message: impl Into<String>) -> Rejection {
        Rejection { kind: self, message: message.into() }
    }
}

/// What to do about a fault that the submission may not have had on its author's machine.
pub(crate) fn remedy_here(fault: &Fault) -> Option<&'static str> {
    match fault.detail.split([' ', ':']).next()? {
        "ModuleNotFoundError" => {
            Some("install that package or ask for the missing file, and run again with --force")
        }
        "FileNotFoundError" | "PermissionError" => {
            Some("ask for the missing file; what a submission writes itself is thrown away")
        }
        _ => None,
    }
}

/// Why submissions cannot be built or run at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorkshopError {
    /// This is not Linux on a supported processor.
    #[error("submissions run only on Linux, on x86-64 or ARM64; built-in players run everywhere")]
    Platform,
    /// A limit is outside its range.
    #[error(
        "the limits are out of range: time may be {:?} s, and memory {:?} MiB",
        Limits::TIME,
        Limits::MEMORY
    )]
    Limits,
    /// The system cannot confine a process.
    #[error(
        "submissions cannot be confined here ({0}): use Linux 5.13 or later with Landlock and \
         seccomp, or pass --no-sandbox if you trust their code"
    )]
    NoSandbox(io::Error),
    /// A compiler or interpreter is missing or does not work.
    #[error("{tool} {problem}: {remedy}")]
    Tool {
        /// The program.
        tool: String,
        /// What is wrong with it.
        problem: String,
        /// What to install.
        remedy: &'static str,
    },
    /// The system failed, for instance with a full disk.
    #[error("cannot build the submissions")]
    System(#[from] io::Error),
}
