//! What a thread keeps between matches, and what all threads share about time-outs.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::seat::Seat;
use super::{Deal, HarnessError, MatchTally, Player, Referee, TIMEOUTS_ALLOWED, Tuning};
use crate::game::Rules;

/// How often each player has run out of time.
pub(crate) struct Timeouts(Vec<AtomicU64>);

impl Timeouts {
    pub fn new(counts: impl IntoIterator<Item = u64>) -> Self {
        Self(counts.into_iter().map(AtomicU64::new).collect())
    }

    pub fn of(&self, player: usize) -> u64 {
        self.0[player].load(Relaxed)
    }

    fn add(&self, pair: [usize; 2], counts: &MatchTally) {
        for (player, side) in pair.into_iter().zip(&counts.sides) {
            // Adding nothing would still have the cores fight over the counter.
            if side.timeouts() > 0 {
                self.0[player].fetch_add(side.timeouts(), Relaxed);
            }
        }
    }

    pub fn is_disqualified(&self, player: usize) -> bool {
        self.of(player) > TIMEOUTS_ALLOWED
    }

    pub fn may_play(&self, pair: [usize; 2]) -> bool {
        !pair.iter().any(|&player| self.is_disqualified(player))
    }
}

/// One thread's referee, with seats for the players that it has met lately.
pub(crate) struct SeatPool<'a> {
    pub referee: Referee,
    players: &'a [Player],
    timeouts: &'a Timeouts,
    rules: Rules,
    /// With their players, the least recently used first.
    open: VecDeque<(usize, Box<dyn Seat>)>,
}

impl<'a> SeatPool<'a> {
    /// The seats that each thread keeps open. One may hold five descriptors, of the usual 1,024.
    pub fn size(threads: usize) -> usize {
        (160 / threads).clamp(3, 64)
    }

    pub fn new(
        players: &'a [Player],
        timeouts: &'a Timeouts,
        rules: Rules,
        tuning: Tuning,
    ) -> Self {
        Self {
            referee: Referee::new(rules, tuning),
            players,
            timeouts,
            rules,
            open: VecDeque::new(),
        }
    }

    /// Plays a deal between two players, unless one of them is or becomes disqualified.
    pub fn play(
        &mut self,
        pair: [usize; 2],
        deal: &Deal,
        record: bool,
    ) -> Result<Option<MatchTally>, HarnessError> {
        let [mut a, mut b] = pair.map(|player| self.take_seat(player));
        let tally = self.referee.play([&mut *a, &mut *b], deal, record, |counts| {
            self.timeouts.add(pair, counts);
            self.timeouts.may_play(pair)
        });
        self.open.extend(pair.into_iter().zip([a, b]));
        let surplus = self.open.len().saturating_sub(Self::size(rayon::current_num_threads()));
        self.open.drain(..surplus);
        tally
    }

    fn take_seat(&mut self, player: usize) -> Box<dyn Seat> {
        let index = self.open.iter().rposition(|&(owner, _)| owner == player);
        match index.and_then(|index| self.open.remove(index)) {
            Some((_, seat)) => seat,
            None => self.players[player].seating.seat(self.rules),
        }
    }
}
