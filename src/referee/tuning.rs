//! Threads, batches and vector instructions. None of them can change a result.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::table::LANES;
use super::{Cpu, Player};

/// How the work is done.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Threads to play on. 0 means one for each core.
    pub threads: usize,
    /// The most games played in step.
    pub batch: usize,
    /// The vector instructions to use.
    pub cpu: Cpu,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { threads: 0, batch: LANES, cpu: Cpu::default() }
    }
}

impl Tuning {
    /// The threads on which these players will play.
    ///
    /// A thread and its submissions' processes take turns, and waking each other across cores costs
    /// more than their work. So if there is a thread for every core, each keeps to one with them.
    pub fn pool<'a>(
        self,
        players: impl IntoIterator<Item = &'a Player>,
    ) -> Result<ThreadPool, ThreadPoolBuildError> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build()?;
        if players.into_iter().any(|player| player.seating.is_process()) {
            pool.broadcast(|thread| keep_to_one_core(thread.index(), thread.num_threads()));
        }
        Ok(pool)
    }
}

#[cfg(target_os = "linux")]
fn keep_to_one_core(index: usize, threads: usize) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    let allowed =
        sched_getaffinity(None).ok().filter(|allowed| allowed.count() as usize == threads);
    if let Some(core) = allowed
        .and_then(|allowed| (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).nth(index))
    {
        let mut only = CpuSet::new();
        only.set(core);
        // Failing only costs speed.
        _ = sched_setaffinity(None, &only);
    }
}

#[cfg(not(target_os = "linux"))]
fn keep_to_one_core(_: usize, _: usize) {}
