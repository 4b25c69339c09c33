//! Cuts a tournament into tasks, so that two players fill all cores and so do two hundred.

use std::ops::Range;

use super::Lineup;
use crate::pace::Pace;

/// Some starts of some matches.
pub(super) struct Task {
    pub pairs: Range<usize>,
    pub starts: Range<u64>,
}

/// Which matches are played together.
#[derive(Clone, Copy)]
pub(super) enum Grouping {
    /// Runs of this many, in order.
    Runs(usize),
    /// One player against a band of this many others. All meet one band before any meets the next,
    /// so its processes stay open.
    Bands(usize),
}

impl Grouping {
    /// Ranges of the lineup's pairs, the first to be played last.
    pub fn groups(self, lineup: &Lineup) -> Vec<Range<usize>> {
        let key = |index: usize| match self {
            Self::Runs(length) => (index / length, 0),
            Self::Bands(width) => (lineup.pairs[index][1] / width, lineup.pairs[index][0]),
        };
        let indexes = Vec::from_iter(0..lineup.pairs.len());
        let mut groups: Vec<_> = indexes
            .chunk_by(|&a, &b| key(a) == key(b))
            .map(|group| group[0]..group[0] + group.len())
            .collect();
        groups.sort_by_key(|group| std::cmp::Reverse(key(group.start)));
        groups
    }
}

/// Goes through the matches a group at a time, and through each group's starts in order.
pub(super) struct Schedule<'a> {
    pub lineup: &'a Lineup,
    pub paces: &'a [Pace],
    pub threads: usize,
    /// The groups that are left, the next one last.
    pub groups: Vec<Range<usize>>,
    /// The starts that this run plays, and for each match the first that is still to play.
    pub starts: Range<u64>,
    pub next_starts: Vec<u64>,
}

impl Iterator for Schedule<'_> {
    type Item = Task;

    fn next(&mut self) -> Option<Task> {
        let group = loop {
            let group = self.groups.last_mut()?;
            group.start += self.next_starts[group.clone()]
                .iter()
                .take_while(|&&next| next == self.starts.end)
                .count();
            if group.start < group.end {
                break group.clone();
            }
            self.groups.pop();
        };
        // A resumed run may have grouped its matches otherwise, and left them at different starts.
        let first = self.next_starts[group.start];
        let pairs = group.start
            ..group.start
                + self.next_starts[group].iter().take_while(|&&next| next == first).count();
        let share_of_task = |pair: &[usize; 2]| {
            1.0 / self.paces[pair[0]].stride().min(self.paces[pair[1]].stride()) as f64
        };
        let stride =
            self.lineup.pairs[pairs.clone()].iter().map(share_of_task).sum::<f64>().recip().round()
                as u64;

        // Tasks shrink towards the end, so that the threads finish together.
        let left = self.starts.end - first
            + (self.groups.len() as u64 - 1) * (self.starts.end - self.starts.start);
        let end = self
            .starts
            .end
            .min(first + (left / (2 * self.threads as u64)).clamp(stride / 64, stride).max(1));
        self.next_starts[pairs.clone()].fill(end);
        Some(Task { pairs, starts: first..end })
    }
}
