//! How submissions are built and run.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Prints;

/// What one submission may use in one game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time, in seconds.
    pub time: f64,
    /// Memory, in MiB.
    pub memory: u64,
}

impl Limits {
    /// The time limits that can be kept.
    pub const TIME: RangeInclusive<f64> = 0.01..=3600.0;
    /// The memory limits that can be kept.
    pub const MEMORY: RangeInclusive<u64> = 16..=32_768;
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: 1.0, memory: 512 }
    }
}

/// The settings of a [`Workshop`](super::Workshop).
#[derive(Clone)]
pub struct Options {
    /// The limits of each game.
    pub limits: Limits,
    /// Whether compilers and submissions are confined. Without it they can do all that you can.
    pub confined: bool,
    /// Gives every game a process of its own. The results are the same, only slower.
    pub fork_per_game: bool,
    /// Threads to build on. 0 means one for each core.
    pub threads: usize,
    /// Where builds are kept: by default `$NIM_ARENA_CACHE`, or else the user's cache folder.
    pub cache: Option<PathBuf>,
    /// Collects what submissions print, which is otherwise thrown away.
    pub prints: Option<Prints>,
}

impl Default for Options {
    fn default() -> Self {
        let chosen = std::env::var_os("NIM_ARENA_CACHE").filter(|path| !path.is_empty());
        let cache =
            chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("nim-arena")));
        Self {
            limits: Limits::default(),
            confined: true,
            fork_per_game: false,
            threads: 0,
            cache,
            prints: None,
        }
    }
}
