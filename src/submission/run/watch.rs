//! Holds a process to its time limit.
//!
//! Only CPU time and time spent blocked count. Waiting for a core counts as neither, so a busy
//! machine costs nobody a game.

use std::fs;
use std::time::{Duration, Instant};

use rustix::param::clock_ticks_per_second;
use rustix::process::Pid;

use crate::referee::{Fault, FaultKind};

/// How often a process is looked at.
pub(super) const TICK: Duration = Duration::from_millis(20);
/// A process may be blocked for its time limit and this much more.
const SLEEP_GRACE: Duration = Duration::from_secs(1);

pub(super) struct Watch {
    pid: Pid,
    limit: Duration,
    /// What the limit is for, as in "a game".
    scope: &'static str,
    looked: Instant,
    /// CPU time at the last look, and when the limit began to run.
    used: Duration,
    used_before: Duration,
    asleep: Duration,
}

impl Watch {
    pub fn new(pid: Pid, limit: Duration, scope: &'static str) -> Self {
        let (used, used_before, asleep) = Default::default();
        Self { pid, limit, scope, looked: Instant::now(), used, used_before, asleep }
    }

    /// Grants a fresh limit from now on.
    pub fn renew(&mut self, limit: Duration, scope: &'static str) {
        if self.looked.elapsed() >= TICK {
            self.look();
        }
        (self.limit, self.scope, self.used_before, self.asleep) = (limit, scope, self.used, Duration::ZERO);
    }

    /// Cheap unless a tick has passed.
    pub fn check(&mut self) -> Result<(), Fault> {
        if self.looked.elapsed() < TICK {
            return Ok(());
        }
        let used_earlier = self.used;
        self.look();
        if self.used == used_earlier && !self.has_work() {
            self.asleep += TICK;
        }
        let (seconds, scope) = (self.limit.as_secs_f64(), self.scope);
        if self.used.saturating_sub(self.used_before) > self.limit {
            Err(Fault::new(FaultKind::Time, format!("used more than {seconds} s of CPU time in {scope}")))
        } else if self.asleep > self.limit + SLEEP_GRACE {
            let detail = format!("stopped answering in {scope}: it waits for something, or has not flushed its reply");
            Err(Fault::new(FaultKind::Time, detail))
        } else {
            Ok(())
        }
    }

    fn look(&mut self) {
        self.looked = Instant::now();
        if let Ok(stat) = fs::read_to_string(format!("/proc/{}/stat", self.pid)) {
            let ticks: u64 = fields(&stat).skip(11).take(2).filter_map(|ticks| ticks.parse::<u64>().ok()).sum();
            self.used = Duration::from_millis(1000 * ticks / clock_ticks_per_second());
        }
    }

    /// Whether any of its threads is running, ready to run, or waiting for the disk.
    fn has_work(&self) -> bool {
        let threads = fs::read_dir(format!("/proc/{}/task", self.pid)).into_iter().flatten().flatten();
        let mut stats = threads.filter_map(|thread| fs::read_to_string(thread.path().join("stat")).ok());
        stats.any(|stat| matches!(fields(&stat).next(), Some("R" | "D")))
    }
}

/// The fields of `proc_pid_stat(5)` from the state on. The name before it can hold anything.
fn fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit(')').next().unwrap_or_default().split_whitespace()
}
