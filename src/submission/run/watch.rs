//! Holds a process to its limits.
//!
//! Only CPU time and time spent blocked count. Waiting for a core counts as neither, so a busy
//! machine costs nobody a game. The kernel limits what a process allocates, but not what it touches
//! of memory that was mapped beforehand, so that is watched here too.

use std::fs;
use std::ops::Range;
use std::time::{Duration, Instant};

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

use crate::referee::{Fault, FaultKind};
use crate::submission::sandbox::HOST_MEMORY;

/// How often a process is looked at.
pub(super) const TICK: Duration = Duration::from_millis(20);
/// CPU time for imports and global tables, apart from any game's.
const START_UP_LIMIT: Duration = Duration::from_secs(10);
/// A process may be blocked for its time limit and this much more.
const SLEEP_GRACE: Duration = Duration::from_secs(1);

/// Places among the [`fields`]: user and system time, its own and its children's, and pages in use.
const CPU_FIELDS: Range<usize> = 11..15;
const RESIDENT_FIELD: usize = 21;

pub(super) struct Watch {
    pid: Pid,
    /// In MiB.
    memory_limit: u64,
    /// `None` during start-up.
    game_limit: Option<Duration>,
    looked: Instant,
    /// CPU time at the last look, and when the limit began to run.
    used: Duration,
    used_before: Duration,
    asleep: Duration,
}

impl Watch {
    /// Follows a new process as it starts up.
    pub fn new(pid: Pid, memory_limit: u64) -> Self {
        Self {
            pid,
            memory_limit,
            game_limit: None,
            looked: Instant::now(),
            used: Duration::ZERO,
            used_before: Duration::ZERO,
            asleep: Duration::ZERO,
        }
    }

    pub fn follow_new(&mut self, pid: Pid) {
        *self = Self::new(pid, self.memory_limit);
    }

    /// Follows a process that has been running for a while. Its time counts from the next look.
    pub fn follow_again(&mut self, pid: Pid) {
        *self = Self { used_before: Duration::MAX, ..Self::new(pid, self.memory_limit) };
    }

    /// Grants a fresh limit from now on.
    pub fn begin_game(&mut self, limit: Duration) {
        if self.looked.elapsed() >= TICK {
            self.look();
        }
        (self.game_limit, self.used_before, self.asleep) = (Some(limit), self.used, Duration::ZERO);
    }

    /// Checks the limits, and tells whether the process was found blocked. Cheap unless a tick has
    /// passed.
    pub fn check(&mut self) -> Result<bool, Fault> {
        if self.looked.elapsed() < TICK {
            return Ok(false);
        }
        let (used_earlier, resident) = (self.used, self.look());
        let (limit, scope) =
            self.game_limit.map_or((START_UP_LIMIT, "its start-up"), |limit| (limit, "a game"));
        if resident > (self.memory_limit << 20) + 2 * HOST_MEMORY {
            let detail = format!("needed more than {} MiB of memory", self.memory_limit);
            return Err(Fault::new(FaultKind::Memory, detail));
        }
        let detail = if self.used - self.used_before > limit {
            format!("used more than {} s of CPU time in {scope}", limit.as_secs_f64())
        } else if self.asleep > limit + SLEEP_GRACE {
            let why = "it waits for something, or has not flushed its reply";
            format!("stopped answering in {scope}: {why}")
        } else {
            return Ok(self.used == used_earlier && !self.has_work());
        };
        Err(Fault::new(FaultKind::Time, detail))
    }

    /// Charges a tick to a process that was found blocked, and has still not replied. One that has
    /// replied was only waiting for the next request.
    pub fn charge_sleep(&mut self) {
        self.asleep += TICK;
    }

    /// Updates the CPU time, and returns the bytes in use.
    fn look(&mut self) -> u64 {
        let usage = Usage::of(self.pid);
        (self.looked, self.used) = (Instant::now(), self.used.max(usage.cpu_time));
        self.used_before = self.used_before.min(self.used);
        usage.resident
    }

    /// Whether any of its threads is running, ready to run, or waiting for the disk.
    fn has_work(&self) -> bool {
        let threads =
            fs::read_dir(format!("/proc/{}/task", self.pid)).into_iter().flatten().flatten();
        let mut stats =
            threads.filter_map(|thread| fs::read_to_string(thread.path().join("stat")).ok());
        stats.any(|stat| matches!(fields(&stat).next(), Some("R" | "D")))
    }
}

/// What a process has used. It is all zero once the process is gone.
pub(super) struct Usage {
    /// With that of the children that it has collected.
    pub cpu_time: Duration,
    resident: u64,
}

impl Usage {
    pub fn of(pid: Pid) -> Self {
        let stat = fs::read(format!("/proc/{pid}/stat")).unwrap_or_default();
        let stat = String::from_utf8_lossy(&stat);
        let number = |field| fields(&stat).nth(field).and_then(|it| it.parse().ok()).unwrap_or(0);
        let ticks: u64 = CPU_FIELDS.map(number).sum();
        Self {
            cpu_time: Duration::from_millis(1000 * ticks / clock_ticks_per_second()),
            resident: number(RESIDENT_FIELD) * page_size() as u64,
        }
    }
}

/// The fields of `proc_pid_stat(5)` from the state on. The name before it can hold anything.
fn fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit(')').next().unwrap_or_default().split_whitespace()
}
