//! Cuts a tournament into tasks, so that two players fill all cores and so do two hundred.

use std::ops::Range;

use super::Tournament;
use super::pace::Pace;

/// Some starts of some matches.
#[derive(Clone)]
pub(super) struct Task {
    pub pairs: Range<usize>,
    pub starts: Range<u64>,
}

/// Goes through the matches a group at a time, and through each group's starts in order.
pub(super) struct Schedule<'a> {
    pub tournament: &'a Tournament,
    pub paces: &'a [Pace],
    pub threads: usize,
    /// How many matches share each deal of starts.
    pub group: usize,
    pub next_pair: usize,
    pub next_start: u64,
}

impl Iterator for Schedule<'_> {
    type Item = Task;

    fn next(&mut self) -> Option<Task> {
        let Tournament { pairs, starts, .. } = self.tournament;
        let group = self.next_pair..pairs.len().min(self.next_pair + self.group);
        let stride =
            pairs[group.clone()].iter().flatten().map(|&p| self.paces[p].stride()).min()?;
        let stride = stride / group.len() as u64;

        // Tasks shrink towards the end, so that the threads finish together.
        let groups_left = (pairs.len() - self.next_pair).div_ceil(self.group) as u64;
        let fair_share = (groups_left * starts - self.next_start) / (2 * self.threads as u64);
        let size = fair_share.clamp(stride / 64, stride).max(1);

        let task =
            Task { pairs: group, starts: self.next_start..(self.next_start + size).min(*starts) };
        self.next_start = task.starts.end;
        if self.next_start == *starts {
            (self.next_pair, self.next_start) = (task.pairs.end, 0);
        }
        Some(task)
    }
}
