//! A tournament's counts so far, and the parts into which it can be split.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Lineup, TournamentError};
use crate::referee::{MatchTally, TIMEOUTS_ALLOWED};

/// One of several equal parts of a tournament: the same range of starts in every match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// All of a tournament.
    pub const WHOLE: Self = Self { index: 1, count: 1 };
    /// Merging keeps the log of each shard open.
    const MOST: u32 = 1000;

    /// Which part it is, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Its part of a match with this many starts.
    pub fn of(self, starts: u64) -> Range<u64> {
        let edge = |index: u32| starts * u64::from(index) / u64::from(self.count);
        edge(self.index - 1)..edge(self.index)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        let valid = parsed
            .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= Self::MOST);
        valid.ok_or_else(|| {
            format!(
                "write a shard as I/N, with I from 1 to N and N at most {}, such as 3/8",
                Self::MOST
            )
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// What a run has counted. It can be saved, and the run taken up from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// By pair. The starts of each are played in order.
    pub(super) matches: Vec<MatchTally>,
    /// By entrant. Their matches' counts are incomplete, and will be overruled.
    pub(super) disqualified: Vec<bool>,
}

impl Checkpoint {
    pub(super) fn new(lineup: &Lineup) -> Self {
        Self {
            matches: vec![MatchTally::default(); lineup.pairs.len()],
            disqualified: vec![false; lineup.entrants.len()],
        }
    }

    /// The games that it covers.
    pub fn games(&self) -> u64 {
        self.matches.iter().map(|tally| 2 * tally.starts).sum()
    }

    /// The names of the players that it shows to be disqualified.
    pub fn disqualified<'a>(&self, lineup: &'a Lineup) -> Vec<&'a str> {
        let is_out = self.is_out(lineup);
        lineup
            .entrants
            .iter()
            .zip(is_out)
            .filter(|&(_, is_out)| is_out)
            .map(|(entrant, _)| entrant.name.as_str())
            .collect()
    }

    /// For each entrant, whether it has run out of time too often.
    pub(super) fn is_out(&self, lineup: &Lineup) -> Vec<bool> {
        self.timeouts(lineup).into_iter().map(|count| count > TIMEOUTS_ALLOWED).collect()
    }

    /// Saved counts may have been damaged, or made for another tournament.
    pub(super) fn check(&self, lineup: &Lineup) -> Result<(), TournamentError> {
        let is_sound = |MatchTally { starts, sides }: &MatchTally| {
            *starts <= lineup.starts
                && sides
                    .iter()
                    .all(|side| side.sweeps <= side.wins / 2 && side.wins - side.sweeps <= *starts)
        };
        let fits = (self.matches.len(), self.disqualified.len())
            == (lineup.pairs.len(), lineup.entrants.len());
        if fits && self.matches.iter().all(is_sound) {
            Ok(())
        } else {
            Err(TournamentError::ForeignCounts)
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.matches.iter_mut().zip(&other.matches).for_each(|(tally, more)| tally.add(more));
        self.disqualified
            .iter_mut()
            .zip(&other.disqualified)
            .for_each(|(is_out, also)| *is_out |= also);
    }

    /// For each entrant, its time-outs: just too many if it is known to be disqualified.
    pub(super) fn timeouts(&self, lineup: &Lineup) -> Vec<u64> {
        let mut timeouts: Vec<_> = self
            .disqualified
            .iter()
            .map(|&is_out| if is_out { TIMEOUTS_ALLOWED + 1 } else { 0 })
            .collect();
        for (pair, tally) in lineup.pairs.iter().zip(&self.matches) {
            pair.iter()
                .zip(&tally.sides)
                .for_each(|(&entrant, side)| timeouts[entrant] += side.timeouts());
        }
        timeouts
    }

    /// Drops the counts that a disqualification overrules, since they vary with the timing of threads.
    pub(super) fn forget_overruled(&mut self, lineup: &Lineup) {
        for (pair, tally) in lineup.pairs.iter().zip(&mut self.matches) {
            if pair.iter().any(|&entrant| self.disqualified[entrant]) {
                tally.sides = Default::default();
            }
        }
    }
}
