use nim_arena::{GameRng, Move, Position, Strategy};

/// Goes first, and makes every legal move with the same probability.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uniform;

impl Strategy for Uniform {
    #[inline(always)]
    fn chose_act_first(&mut self, _: &Position, _: &mut GameRng) -> bool {
        true
    }

    #[inline(always)]
    fn action(&mut self, position: &Position, rng: &mut GameRng) -> Move {
        position.nth_move(rng.below(position.move_count()))
    }
}
