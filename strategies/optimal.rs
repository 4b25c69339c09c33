use nim_arena::{GameRng, Move, Position, Strategy, solution};

use super::Random;

/// Goes first exactly when the start is won. Makes the winning move on the lowest pile, and when
/// lost moves as [`Random`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Optimal;

impl Strategy for Optimal {
    #[inline(always)]
    fn chose_act_first(&mut self, position: &Position, _: &mut GameRng) -> bool {
        solution::is_won(position)
    }

    #[inline(always)]
    fn action(&mut self, position: &Position, rng: &mut GameRng) -> Move {
        match solution::winning_move(position) {
            Some(winning) => winning,
            None => Random.action(position, rng),
        }
    }
}
