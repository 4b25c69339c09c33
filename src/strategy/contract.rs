//! The two questions that a player answers.

use super::GameRng;
use crate::game::{Move, Position};

/// A way to play. Every game gets a fresh value, so its fields can remember that game.
///
/// The referee calls a strategy for hundreds of games in one loop. Mark the methods
/// `#[inline(always)]`, and avoid early returns, indexing by a computed pile and `%`, and the
/// compiler turns that loop into vector code.
pub trait Strategy {
    /// Whether to move first from this start. Both sides are asked once, before any move, but only
    /// the chooser's answer decides.
    fn chose_act_first(&mut self, position: &Position, rng: &mut GameRng) -> bool;

    /// The move to make. At least one stone is left. An illegal move or a panic forfeits the game.
    fn action(&mut self, position: &Position, rng: &mut GameRng) -> Move;
}
