//! The outcome of a tournament: its matches and its standings.

use super::{Checkpoint, Lineup, TournamentError};
use crate::referee::{Fault, FaultKind, Forfeits, MatchTally, SideTally, TIMEOUTS_ALLOWED};
use crate::stats::Interval;

/// Everything that a tournament counted.
#[derive(Clone, Debug)]
pub struct Results {
    lineup: Lineup,
    /// By pair.
    tallies: Vec<MatchTally>,
    /// By entrant.
    disqualified: Vec<bool>,
}

/// A match as one of its players saw it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MatchView<'a> {
    /// The player.
    pub player: &'a str,
    /// Whom it met.
    pub opponent: &'a str,
    /// Twice the number of starts.
    pub games: u64,
    /// The player's own counts.
    pub tally: &'a SideTally,
    /// The interval of its win rate.
    pub interval: Interval,
}

impl MatchView<'_> {
    /// The share of the games that the player won.
    pub fn win_rate(&self) -> f64 {
        self.tally.wins as f64 / self.games as f64
    }
}

/// A player's place over all its matches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing<'a> {
    /// From 1. Equal wins share a rank.
    pub rank: usize,
    /// The player.
    pub player: &'a str,
    /// The games that it played.
    pub games: u64,
    /// Its counts over all of them.
    pub tally: SideTally,
    /// The interval of its win rate.
    pub interval: Interval,
}

impl Standing<'_> {
    /// The share of the games that it won.
    pub fn win_rate(&self) -> f64 {
        self.tally.wins as f64 / self.games as f64
    }

    /// The share of its choices that were right, if it made any.
    pub fn choice_accuracy(&self) -> Option<f64> {
        share(self.tally.right_choices, self.tally.choices)
    }

    /// The share of won positions in which it kept the win, if it met any.
    pub fn move_accuracy(&self) -> Option<f64> {
        share(self.tally.winning_moves, self.tally.won_positions)
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Lineup {
    /// The results of a whole run's counts, or of those of all its shards.
    pub fn results(
        &self,
        parts: impl IntoIterator<Item = Checkpoint>,
    ) -> Result<Results, TournamentError> {
        let mut whole = Checkpoint::new(self);
        for part in parts {
            part.check(self)?;
            whole.add(&part);
        }
        if whole.matches.iter().any(|tally| tally.starts != self.starts) {
            return Err(TournamentError::ForeignCounts);
        }
        let disqualified = whole.is_out(self);
        for (pair, tally) in self.pairs.iter().zip(&mut whole.matches) {
            let is_out = pair.map(|entrant| disqualified[entrant]);
            if is_out.contains(&true) {
                *tally = walkover(self.starts, is_out);
            }
        }
        Ok(Results { lineup: self.clone(), tallies: whole.matches, disqualified })
    }
}

impl Results {
    /// Who met whom, on which starts.
    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// Each match from both sides, ordered by player and then by opponent.
    pub fn matches(&self) -> Vec<MatchView<'_>> {
        let mut views = Vec::with_capacity(2 * self.tallies.len());
        for (pair, MatchTally { starts, sides }) in self.lineup.pairs.iter().zip(&self.tallies) {
            views.extend((0..2).map(|side| {
                let tally = &sides[side];
                let split = tally.wins - 2 * tally.sweeps;
                MatchView {
                    player: self.lineup.name(pair[side]),
                    opponent: self.lineup.name(pair[1 - side]),
                    games: 2 * starts,
                    tally,
                    interval: Interval::of_match(
                        *starts,
                        tally.sweeps,
                        starts - tally.sweeps - split,
                    ),
                }
            }));
        }
        views.sort_by_key(|view| (view.player, view.opponent));
        views
    }

    /// The players by wins, and then by name. A gauntlet's opponents are not among them.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let matches = self.matches();
        let mut standings: Vec<_> = (matches.chunk_by(|a, b| a.player == b.player))
            .zip(&self.lineup.entrants)
            .filter(|(_, entrant)| !entrant.is_opponent)
            .map(|(views, _)| {
                let mut tally = SideTally::default();
                views.iter().for_each(|view| tally.add(view.tally));
                let intervals: Vec<_> = views.iter().map(|view| view.interval).collect();
                let games = views.iter().map(|view| view.games).sum();
                let interval = Interval::of_mean(&intervals);
                Standing { rank: 0, player: views[0].player, games, tally, interval }
            })
            .collect();
        standings.sort_by_key(|standing| std::cmp::Reverse(standing.tally.wins));
        let mut rank = 1;
        for tied in standings.chunk_by_mut(|a, b| a.tally.wins == b.tally.wins) {
            tied.iter_mut().for_each(|standing| standing.rank = rank);
            rank += tied.len();
        }
        standings
    }

    /// The players that ran out of time more than [`TIMEOUTS_ALLOWED`] times.
    pub fn disqualified(&self) -> Vec<&str> {
        let entrants = (0..self.disqualified.len()).filter(|&entrant| self.disqualified[entrant]);
        entrants.map(|entrant| self.lineup.name(entrant)).collect()
    }
}

/// A match with a disqualified player, whichever of its games were played before that was known.
fn walkover(starts: u64, is_out: [bool; 2]) -> MatchTally {
    let sides = is_out.map(|is_out| {
        let mut side = SideTally::default();
        if is_out {
            let detail = format!("ran out of time in more than {TIMEOUTS_ALLOWED} games");
            let fault = Fault::new(FaultKind::Disqualified, detail);
            side.add_forfeits(&Forfeits { games: 2 * starts, start: 0, piles: Vec::new(), fault });
        } else {
            (side.wins, side.wins_as_chooser, side.sweeps) = (2 * starts, starts, starts);
        }
        side
    });
    MatchTally { starts, sides }
}
