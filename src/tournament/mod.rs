//! Round-robins and gauntlets.

mod pace;
mod replay;
mod results;
mod run;
mod schedule;
mod worker;

pub use pace::Forecast;
pub use replay::replay;
pub use results::{MatchView, Results, Standing};
pub use run::{GameLog, Progress, RunError};

use crate::referee::{Player, Setup};

/// The most starts in a match.
pub const MAX_STARTS: u64 = 1_000_000_000_000;
/// The most players in a tournament.
pub const MAX_PLAYERS: usize = 2_000;
/// A player that runs out of time more often than this in a tournament is disqualified.
pub const TIMEOUTS_ALLOWED: u64 = 5;

/// Who meets whom, on which starts.
#[derive(Clone, Debug)]
pub struct Tournament {
    setup: Setup,
    starts: u64,
    /// Ordered by name, so that the order of entry shows nowhere.
    entrants: Vec<Entrant>,
    /// Ordered, with the lower entrant first.
    pairs: Vec<[usize; 2]>,
}

#[derive(Clone, Debug)]
struct Entrant {
    player: Player,
    /// A gauntlet's opponents play more games than the rest, so they are not ranked.
    is_opponent: bool,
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
}

impl Tournament {
    /// Every player meets every other in a match of `2 × starts` games.
    pub fn round_robin(
        setup: Setup,
        starts: u64,
        players: impl IntoIterator<Item = Player>,
    ) -> Result<Self, TournamentError> {
        Self::gauntlet(setup, starts, players, [])
    }

    /// Each player meets only the opponents. With no opponents, this is a round-robin.
    pub fn gauntlet(
        setup: Setup,
        starts: u64,
        players: impl IntoIterator<Item = Player>,
        opponents: impl IntoIterator<Item = Player>,
    ) -> Result<Self, TournamentError> {
        let players = players.into_iter().map(|player| Entrant { player, is_opponent: false });
        let opponents = opponents.into_iter().map(|player| Entrant { player, is_opponent: true });
        let mut entrants: Vec<_> = players.chain(opponents).collect();
        entrants.sort_by(|a, b| a.player.name().cmp(b.player.name()));

        Self::check_size(starts, entrants.len())?;
        if let Some([twin, _]) =
            entrants.array_windows().find(|[a, b]| a.player.name() == b.player.name())
        {
            return Err(TournamentError::SameName(twin.player.name().to_owned()));
        }
        let is_gauntlet = entrants.iter().any(|entrant| entrant.is_opponent);
        let pairs: Vec<_> = (0..entrants.len())
            .flat_map(|a| (a + 1..entrants.len()).map(move |b| [a, b]))
            .filter(|&[a, b]| !is_gauntlet || entrants[a].is_opponent != entrants[b].is_opponent)
            .collect();
        if pairs.is_empty() {
            return Err(TournamentError::TooFewPlayers);
        }
        Ok(Self { setup, starts, entrants, pairs })
    }

    /// Checks the numbers of starts and players, before the work of making the players.
    pub fn check_size(starts: u64, players: usize) -> Result<(), TournamentError> {
        match players {
            _ if !(1..=MAX_STARTS).contains(&starts) => Err(TournamentError::Starts(starts)),
            ..2 => Err(TournamentError::TooFewPlayers),
            2..=MAX_PLAYERS => Ok(()),
            _ => Err(TournamentError::TooManyPlayers(players)),
        }
    }

    /// The rules, the starts and the seed.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The starts in each match.
    pub fn starts(&self) -> u64 {
        self.starts
    }

    /// The games in all matches together.
    pub fn games(&self) -> u64 {
        2 * self.starts * self.pairs.len() as u64
    }

    fn matches_of(&self, entrant: usize) -> u64 {
        let side = self.entrants[entrant].is_opponent;
        let across = self.entrants.iter().filter(|other| other.is_opponent != side).count();
        (if across == 0 { self.entrants.len() - 1 } else { across }) as u64
    }

    fn name(&self, entrant: usize) -> &str {
        self.entrants[entrant].player.name()
    }
}
