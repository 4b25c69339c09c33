//! The starts at which a comparison looks at its evidence, and the tasks between them.

use std::ops::Range;

use crate::pace::Pace;

const FIRST_LOOK: u64 = 32;

/// Gives ranges of starts, each with whether a look follows it. The looks are always at the same
/// starts, however the threads divide the work between them.
pub(super) struct Looks<'a> {
    next: u64,
    previous_look: u64,
    end: u64,
    pace: &'a Pace,
    threads: u64,
}

impl<'a> Looks<'a> {
    pub fn new(end: u64, pace: &'a Pace, threads: usize) -> Self {
        Self { next: 0, previous_look: 0, end, pace, threads: threads as u64 }
    }
}

impl Iterator for Looks<'_> {
    type Item = (Range<u64>, bool);

    fn next(&mut self) -> Option<Self::Item> {
        let gap = (self.previous_look / 8).max(FIRST_LOOK);
        let look = self.end.min(self.previous_look + gap);
        let length = self.pace.stride().min(gap.div_ceil(self.threads));
        let starts = self.next..look.min(self.next + length);
        self.next = starts.end;
        if self.next == look {
            self.previous_look = look;
        }
        (!starts.is_empty()).then_some((starts, self.next == look))
    }
}
