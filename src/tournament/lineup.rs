//! Who meets whom, on which starts.

use itertools::Itertools;

use crate::referee::Setup;

/// The most starts in a match.
pub const MAX_STARTS: u64 = 1_000_000_000_000;
/// The most players in a tournament.
const MAX_PLAYERS: usize = 2_000;

/// A tournament's matches, by the names of the players.
#[derive(Clone, Debug)]
pub struct Lineup {
    pub(super) setup: Setup,
    pub(super) starts: u64,
    /// Ordered by name, so that the order of entry shows nowhere.
    pub(super) members: Vec<Member>,
    /// Ordered, with the lower member first.
    pub(super) pairs: Vec<[usize; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Member {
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
    /// There are more than 2,000.
    #[error("{0} players are too many: the most is {MAX_PLAYERS}")]
    TooManyPlayers(usize),
    /// Two players have one name.
    #[error("two players are named '{0}': give each its own name")]
    SameName(String),
    /// The number of starts is 0, or more than 10¹².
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
        let member = |name: &str, is_opponent| Member { name: name.to_owned(), is_opponent };
        let mut members = Vec::from_iter(players.into_iter().map(|name| member(name, false)));
        members.extend(opponents.into_iter().map(|name| member(name, true)));
        members.sort();
        if !(1..=MAX_STARTS).contains(&starts) {
            return Err(TournamentError::Starts(starts));
        }
        if members.len() > MAX_PLAYERS {
            return Err(TournamentError::TooManyPlayers(members.len()));
        }
        if let Some([twin, _]) = members.array_windows().find(|[a, b]| a.name == b.name) {
            return Err(TournamentError::SameName(twin.name.clone()));
        }
        let is_gauntlet = members.iter().any(|member| member.is_opponent);
        let meet = |&[a, b]: &[usize; 2]| members[a].is_opponent != members[b].is_opponent;
        let pairs = (0..members.len()).array_combinations();
        let pairs: Vec<_> = pairs.filter(|pair| !is_gauntlet || meet(pair)).collect();
        if pairs.is_empty() {
            return Err(TournamentError::TooFewPlayers);
        }
        Ok(Self { setup, starts, members, pairs })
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
        self.members.iter().filter(|member| member.is_opponent).map(|member| &*member.name)
    }

    /// The index of the pair of these two members, if they meet.
    pub(super) fn pair_of(&self, a: usize, b: usize) -> Option<usize> {
        self.pairs.binary_search(&[a.min(b), a.max(b)]).ok()
    }

    pub(super) fn matches_of(&self, member: usize) -> u64 {
        let side = self.members[member].is_opponent;
        let across = self.members.iter().filter(|other| other.is_opponent != side).count();
        (if across == 0 { self.members.len() - 1 } else { across }) as u64
    }

    /// How many starts of a match are sampled for mistakes by stones left. Sampling is slow, so a
    /// large field has it in only about four matches of each player.
    pub(super) fn sampled_starts(&self, [a, b]: [usize; 2]) -> u64 {
        let spacing = (self.pairs.len() / (2 * self.members.len())).max(1);
        let starts = (self.starts / 200).max(6000 / self.pairs.len() as u64).clamp(100, 2000);
        if (a + b).is_multiple_of(spacing) { starts } else { 0 }
    }

    pub(super) fn name(&self, member: usize) -> &str {
        &self.members[member].name
    }

    pub(super) fn member_named(&self, name: &str) -> Option<usize> {
        self.members.binary_search_by_key(&name, |member| &member.name).ok()
    }

    /// The names of the members whose flag is set.
    pub(super) fn names_where(&self, flags: &[bool]) -> Vec<&str> {
        flags.iter().positions(|&flag| flag).map(|member| self.name(member)).collect()
    }
}
