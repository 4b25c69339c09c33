use nim_arena::{GameRng, Move, Position, Strategy};

use super::{Optimal, Random};

/// Chooses and moves as [`Optimal`] once few stones remain, and until then as [`Random`].
#[derive(Clone, Copy, Debug)]
pub struct Endgame {
    /// The most stones, in all piles together, at which it plays perfectly.
    pub stones: u64,
}

impl Strategy for Endgame {
    #[inline(always)]
    fn chose_act_first(&mut self, position: &Position, rng: &mut GameRng) -> bool {
        if position.stones_left() <= self.stones {
            Optimal.chose_act_first(position, rng)
        } else {
            Random.chose_act_first(position, rng)
        }
    }

    #[inline(always)]
    fn action(&mut self, position: &Position, rng: &mut GameRng) -> Move {
        if position.stones_left() <= self.stones {
            Optimal.action(position, rng)
        } else {
            Random.action(position, rng)
        }
    }
}
