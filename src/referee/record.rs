//! A game written down move by move.

use super::Fault;
use crate::game::{Move, PositionBuf};

/// A side's part in one game. Each start is played twice, with the roles exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Decides who moves first.
    Chooser,
    /// Is asked too, but has no say.
    Other,
}

impl Role {
    /// The role of the opposite side.
    #[must_use]
    pub const fn opponent(self) -> Self {
        match self {
            Self::Chooser => Self::Other,
            Self::Other => Self::Chooser,
        }
    }
}

/// All that happened in one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    /// The number of the start, from 0.
    pub start: u64,
    /// The piles at the start.
    pub piles: PositionBuf,
    /// Who moved first, unless the game was forfeited before that was settled.
    pub first: Option<Role>,
    /// The legal moves, in order.
    pub moves: Vec<Move>,
    /// Who won. Nobody does when both sides are disqualified.
    pub winner: Option<Role>,
    /// The loser's fault, if the game was forfeited.
    pub forfeit: Option<Fault>,
}

impl GameRecord {
    /// A game not yet begun.
    pub(crate) fn new(start: u64, piles: PositionBuf) -> Self {
        Self { start, piles, first: None, moves: Vec::new(), winner: None, forfeit: None }
    }
}
