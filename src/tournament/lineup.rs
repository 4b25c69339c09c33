//! Who meets whom, on which starts.

use itertools::Itertools;

use crate::referee::Setup;

/// The most starts in a match.
pub const MAX_STARTS: u64 = 1_000_000_000_000;
/// The most players in a tournament.
pub const MAX_PLAYERS: usize = 2_000;

/// A tournament's matches, by the names of the players.
#[derive(Clone, Debug)]
pub struct Lineup {
    pub(super) setup: Setup,
    pub(super) starts: u64,
    /// Ordered by name, so that the order of entry shows nowhere.
    pub(super) entrants: Vec<Entrant>,
    /// Ordered, with the lower entrant first.
    pub(super) pairs: Vec<[usize; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entrant {
    pub name: String,
    /// A gauntlet's opponents play more games than the rest, so they are not ranked.
    pub is_opponent: bool,
}

/// Why a tournament cannot be held.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// There is no pair to play.
    #[error("a tournament needs at least two players: add another, such as 'optimal'")]
    TooFewPlayers,
    /// There are more than [`MAX_PLAYERS`].
    #[error("{0} players are too many: the most is {MAX_PLAYERS}")]
    TooManyPlayers(usize),
    /// Two players have one name.
    #[error("two players are named '{0}': give each its own name")]
    SameName(String),
    /// The number of starts is 0, or more than [`MAX_STARTS`].
    #[error("a match cannot have {0} starts: give a number from 1 to {MAX_STARTS}")]
    Starts(u64),
    /// A checkpoint or a shard has other matches.
    #[error("the saved counts are not those of this tournament")]
    ForeignCounts,
}

impl Lineup {
    /// Each player meets each opponent, or with no opponents each other player.
    pub fn new<'a>(
        setup: Setup,
        starts: u64,
        players: impl IntoIterator<Item = &'a str>,
        opponents: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, TournamentError> {
        let entrant = |name: &str, is_opponent| Entrant { name: name.to_owned(), is_opponent };
        let mut entrants = Vec::from_iter(players.into_iter().map(|name| entrant(name, false)));
        entrants.extend(opponents.into_iter().map(|name| entrant(name, true)));
        entrants.sort();
        if !(1..=MAX_STARTS).contains(&starts) {
            return Err(TournamentError::Starts(starts));
        }
        if entrants.len() > MAX_PLAYERS {
            return Err(TournamentError::TooManyPlayers(entrants.len()));
        }
        if let Some([twin, _]) = entrants.array_windows().find(|[a, b]| a.name == b.name) {
            return Err(TournamentError::SameName(twin.name.clone()));
        }
        let is_gauntlet = entrants.iter().any(|entrant| entrant.is_opponent);
        let meet = |&[a, b]: &[usize; 2]| entrants[a].is_opponent != entrants[b].is_opponent;
        let pairs = (0..entrants.len()).array_combinations();
        let pairs: Vec<_> = pairs.filter(|pair| !is_gauntlet || meet(pair)).collect();
        if pairs.is_empty() {
            return Err(TournamentError::TooFewPlayers);
        }
        Ok(Self { setup, starts, entrants, pairs })
    }

    /// The rules, the starts and the seed.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The starts in each match.
    pub fn starts(&self) -> u64 {
        self.starts
    }

    /// The number of matches.
    pub fn matches(&self) -> usize {
        self.pairs.len()
    }

    /// The names of a gauntlet's opponents, in order. A round-robin has none.
    pub fn opponents(&self) -> impl Iterator<Item = &str> {
        self.entrants.iter().filter(|entrant| entrant.is_opponent).map(|entrant| &*entrant.name)
    }

    /// The index of the pair of these two entrants, if they meet.
    pub(super) fn pair_of(&self, a: usize, b: usize) -> Option<usize> {
        self.pairs.binary_search(&[a.min(b), a.max(b)]).ok()
    }

    pub(super) fn matches_of(&self, entrant: usize) -> u64 {
        let side = self.entrants[entrant].is_opponent;
        let across = self.entrants.iter().filter(|other| other.is_opponent != side).count();
        (if across == 0 { self.entrants.len() - 1 } else { across }) as u64
    }

    /// How many starts of a match are sampled for mistakes by stones left. Sampling is slow, so a
    /// large field has it in only about four matches of each player.
    pub(super) fn sampled_starts(&self, [a, b]: [usize; 2]) -> u64 {
        let spacing = (self.pairs.len() / (2 * self.entrants.len())).max(1);
        let starts = (self.starts / 200).max(6000 / self.pairs.len() as u64).clamp(100, 2000);
        if (a + b).is_multiple_of(spacing) { starts } else { 0 }
    }

    pub(super) fn name(&self, entrant: usize) -> &str {
        &self.entrants[entrant].name
    }

    pub(super) fn entrant_named(&self, name: &str) -> Option<usize> {
        self.entrants.binary_search_by_key(&name, |entrant| &entrant.name).ok()
    }

    /// The names of the entrants whose flag is set.
    pub(super) fn names_where(&self, flags: &[bool]) -> Vec<&str> {
        flags.iter().positions(|&flag| flag).map(|entrant| self.name(entrant)).collect()
    }
}
