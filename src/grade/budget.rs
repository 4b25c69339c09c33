//! The CPU time that all of one player's grading may take.

use std::time::{Duration, Instant};

use crate::referee::seat::Seat;

/// Reading a process's CPU time is slow, so it is done only this often.
const LOOKS_APART: Duration = Duration::from_millis(100);

pub(super) struct Budget {
    seconds: f64,
    used_before_part: f64,
    looked: Instant,
}

impl Budget {
    pub fn new(seconds: f64) -> Self {
        Self { seconds, used_before_part: 0.0, looked: Instant::now() }
    }

    pub fn begin_part(&mut self, seat: &dyn Seat) {
        self.used_before_part = seat.cpu_time().as_secs_f64();
    }

    /// Whether it is used up, or plainly will be. The order is random, so a part's first positions
    /// show the pace of the rest.
    pub fn is_spent(&mut self, seat: &dyn Seat, done: usize, all: usize) -> bool {
        if self.looked.elapsed() < LOOKS_APART {
            return false;
        }
        self.looked = Instant::now();
        let used = seat.cpu_time().as_secs_f64();
        let in_part = used - self.used_before_part;
        let is_hopeless = done >= 30
            && in_part > self.seconds / 40.0
            && in_part / done as f64 * all as f64 > 3.0 * self.seconds;
        used > self.seconds || is_hopeless
    }
}
