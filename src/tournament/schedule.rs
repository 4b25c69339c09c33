//! Cuts a tournament into tasks, so that two players fill all cores and so do two hundred.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::worker::{Shared, Task};
use super::{Checkpoint, Tournament};
use crate::referee::{Player, SeatPool};

/// Matches that share a deal, since dealing a start costs nearly as much as playing it.
const SHARING_A_DEAL: usize = 8;
/// The log goes match by match, and this decides their order. So it cannot follow the threads.
const LOGGED_BAND: usize = 16;
/// Tasks shrink towards the end, so that the threads finish together, but only by this factor.
const MOST_SHRINKING: u64 = 16;

/// Goes through the matches a group at a time, and through each group's starts in order.
pub(super) struct Schedule<'a> {
    shared: &'a Shared<'a>,
    /// Ranges of the lineup's pairs that are left, the next one last.
    groups: Vec<Range<usize>>,
    /// The starts that this run plays, and for each match the first that is still to play.
    starts: Range<u64>,
    next_starts: Vec<u64>,
}

impl<'a> Schedule<'a> {
    pub fn new(shared: &'a Shared, starts: Range<u64>, played: &Checkpoint) -> Self {
        let played = played.matches.iter().map(|tally| starts.end.min(starts.start + tally.starts));
        Self { shared, groups: groups(shared), next_starts: played.collect(), starts }
    }

    /// The next matches that are at the same start. A resumed run may have grouped them otherwise.
    fn next_pairs(&mut self) -> Option<Range<usize>> {
        loop {
            let group = self.groups.last_mut()?;
            let starts = &self.next_starts[group.clone()];
            match starts.chunk_by(u64::eq).next() {
                Some(run) if run[0] == self.starts.end => group.start += run.len(),
                Some(run) => return Some(group.start..group.start + run.len()),
                None => drop(self.groups.pop()),
            }
        }
    }

    /// How many starts of all these matches together make one task.
    fn stride(&self, pairs: Range<usize>) -> u64 {
        let Shared { tournament, paces, .. } = self.shared;
        let share = |&[a, b]: &[usize; 2]| 1.0 / paces[a].stride().min(paces[b].stride()) as f64;
        tournament.lineup.pairs[pairs].iter().map(share).sum::<f64>().recip().round() as u64
    }
}

impl Iterator for Schedule<'_> {
    type Item = Task;

    fn next(&mut self) -> Option<Task> {
        let pairs = self.next_pairs()?;
        let Range { start, end } = self.starts;
        let (first, stride) = (self.next_starts[pairs.start], self.stride(pairs.clone()));
        let left = end - first + (self.groups.len() as u64 - 1) * (end - start);
        let fair_share = left / (2 * self.shared.tuning.threads as u64 - 1);
        let length = fair_share.clamp(stride / MOST_SHRINKING, stride).max(1);
        let starts = first..end.min(first + length);
        self.next_starts[pairs.clone()].fill(starts.end);
        Some(Task { pairs, starts })
    }
}

/// The matches that are played together, the first to be played last.
fn groups(shared: &Shared) -> Vec<Range<usize>> {
    let Tournament { lineup, players } = shared.tournament;
    let has_processes = players.iter().any(Player::is_process);
    // Of the open seats, one is the player that meets the band, and one the player before it.
    let band = SeatPool::size(shared.tuning.threads) - 2;
    // Everyone meets one band of players before any meets the next, so its processes stay open.
    let key = |index: usize| match lineup.pairs[index] {
        [_, other] if shared.encode.is_some() => (other / LOGGED_BAND, index),
        [player, other] if has_processes => (other / band, player),
        _ => (index / SHARING_A_DEAL, 0),
    };
    let firsts = (0..lineup.pairs.len()).dedup_by(|&a, &b| key(a) == key(b));
    let groups = firsts.chain([lineup.pairs.len()]).tuple_windows().map(|(from, to)| from..to);
    groups.sorted_by_key(|group| Reverse(key(group.start))).collect()
}
