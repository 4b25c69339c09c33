//! What is counted about a match. Tallies add up in any order, so no split of the work shows.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{Fault, FaultKind};
use crate::game::PositionBuf;

/// The counts of a match, or of some of its starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MatchTally {
    /// The starts played, each twice.
    pub starts: u64,
    /// Each player's counts.
    pub sides: [SideTally; 2],
}

impl MatchTally {
    pub(crate) fn add(&mut self, other: &Self) {
        self.starts += other.starts;
        self.sides.iter_mut().zip(&other.sides).for_each(|(side, more)| side.add(more));
    }
}

/// One player's counts in a match.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SideTally {
    /// Games won.
    pub wins: u64,
    /// Games won as the chooser.
    pub wins_as_chooser: u64,
    /// Starts of which it won both games.
    pub sweeps: u64,
    /// Games in which it was asked as the chooser.
    pub choices: u64,
    /// Those in which it went first exactly when the start was won.
    pub right_choices: u64,
    /// Legal moves made.
    pub moves: u64,
    /// Won positions in which it was to move.
    pub won_positions: u64,
    /// Those in which its move kept the win.
    pub winning_moves: u64,
    /// Games forfeited, by kind of fault.
    pub forfeits: BTreeMap<FaultKind, Forfeits>,
}

impl SideTally {
    /// Games forfeited for any reason.
    pub fn forfeit_count(&self) -> u64 {
        self.forfeits.values().map(|forfeits| forfeits.games).sum()
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.wins += other.wins;
        self.wins_as_chooser += other.wins_as_chooser;
        self.sweeps += other.sweeps;
        self.choices += other.choices;
        self.right_choices += other.right_choices;
        self.moves += other.moves;
        self.won_positions += other.won_positions;
        self.winning_moves += other.winning_moves;
        other.forfeits.values().for_each(|forfeits| self.add_forfeits(forfeits));
    }

    pub(crate) fn add_forfeits(&mut self, more: &Forfeits) {
        match self.forfeits.entry(more.fault.kind) {
            Entry::Vacant(entry) => drop(entry.insert(more.clone())),
            Entry::Occupied(mut entry) => {
                let known = entry.get_mut();
                let games = known.games + more.games;
                if more.order() < known.order() {
                    known.clone_from(more);
                }
                known.games = games;
            }
        }
    }
}

/// The games forfeited for one kind of fault, with the earliest as an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forfeits {
    /// How many games.
    pub games: u64,
    /// The example's start.
    pub start: u64,
    /// The position that the player faced.
    pub position: PositionBuf,
    /// What it did.
    pub fault: Fault,
}

impl Forfeits {
    /// A total order, so that the example is the same whichever game was played first.
    pub(crate) fn order(&self) -> (u64, &[u32], &str) {
        (self.start, self.position.piles(), &self.fault.detail)
    }
}
