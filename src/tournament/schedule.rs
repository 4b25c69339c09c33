//! Cuts a tournament into tasks, so that two players fill all cores and so do two hundred.

use std::ops::Range;

use super::Lineup;
use crate::pace::Pace;

/// Some starts of some matches.
pub(super) struct Task {
    pub pairs: Range<usize>,
    pub starts: Range<u64>,
}

/// Goes through the matches a group at a time, and through each group's starts in order.
pub(super) struct Schedule<'a> {
    pub lineup: &'a Lineup,
    pub paces: &'a [Pace],
    pub threads: usize,
    /// The most matches that share each deal of starts.
    pub group: usize,
    /// The first start that is still to play in each match, and the end of them all.
    pub next_starts: Vec<u64>,
    pub end: u64,
    pub next_pair: usize,
}

impl Iterator for Schedule<'_> {
    type Item = Task;

    fn next(&mut self) -> Option<Task> {
        self.next_pair +=
            self.next_starts[self.next_pair..].iter().position(|&next| next < self.end)?;
        let (first, waiting) =
            (self.next_starts[self.next_pair], &mut self.next_starts[self.next_pair..]);
        let group = waiting.iter().take(self.group).take_while(|&&next| next == first).count();
        let pairs = self.next_pair..self.next_pair + group;
        let slowest = self.lineup.pairs[pairs.clone()]
            .iter()
            .flatten()
            .map(|&entrant| self.paces[entrant].stride())
            .min()?;
        let stride = slowest / group as u64;

        // Tasks shrink towards the end, so that the threads finish together.
        let later = waiting.last().map_or(0, |last| self.end - last)
            * (waiting.len() - group).div_ceil(self.group) as u64;
        let fair_share = (self.end - first + later) / (2 * self.threads as u64);
        let end = self.end.min(first + fair_share.clamp(stride / 64, stride).max(1));
        waiting[..group].fill(end);
        Some(Task { pairs, starts: first..end })
    }
}
