use nim_arena::{GameRng, Move, Position, Strategy};

use super::{Optimal, Random};

/// Makes each choice and each move as [`Random`] with some probability, and else as [`Optimal`].
#[derive(Clone, Copy, Debug)]
pub struct Noisy {
    /// The probability of playing at random, from 0 to 1.
    pub noise: f64,
}

impl Strategy for Noisy {
    #[inline(always)]
    fn chose_act_first(&mut self, position: &Position, rng: &mut GameRng) -> bool {
        if rng.chance(self.noise) {
            Random.chose_act_first(position, rng)
        } else {
            Optimal.chose_act_first(position, rng)
        }
    }

    #[inline(always)]
    fn action(&mut self, position: &Position, rng: &mut GameRng) -> Move {
        if rng.chance(self.noise) {
            Random.action(position, rng)
        } else {
            Optimal.action(position, rng)
        }
    }
}
