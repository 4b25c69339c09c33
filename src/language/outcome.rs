//! What comes of building a solution.

use std::io;

use serde::{Deserialize, Serialize};

/// How a submission was built.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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

/// Why submissions cannot be built or run at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// This is not Linux with the GNU C library, on a supported processor.
    #[error(
        "submissions run only on Linux with glibc, on x86-64 or ARM64; built-in players run \
         everywhere"
    )]
    Platform,
    /// A limit is outside its range, which is given.
    #[error("the limits are out of range: {0}")]
    Limits(String),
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
