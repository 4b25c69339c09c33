use nim_arena::{GameRng, Move, Position, Strategy, solution};

use super::{Optimal, TakeOne};

/// Plays as [`Optimal`], but when lost moves as [`TakeOne`], to give the opponent many chances to
/// go wrong.
#[derive(Clone, Copy, Debug, Default)]
pub struct Staller;

impl Strategy for Staller {
    #[inline(always)]
    fn chose_act_first(&mut self, position: &Position, rng: &mut GameRng) -> bool {
        Optimal.chose_act_first(position, rng)
    }

    #[inline(always)]
    fn action(&mut self, position: &Position, rng: &mut GameRng) -> Move {
        solution::winning_move(position).unwrap_or(TakeOne.action(position, rng))
    }
}
