use nim_arena::{GameRng, Move, Position, Strategy};

/// Goes first, and takes one stone from the first non-empty pile.
#[derive(Clone, Copy, Debug, Default)]
pub struct TakeOne;

impl Strategy for TakeOne {
    #[inline(always)]
    fn chose_act_first(&mut self, _: &Position, _: &mut GameRng) -> bool {
        true
    }

    #[inline(always)]
    fn action(&mut self, position: &Position, _: &mut GameRng) -> Move {
        position.nth_move(0)
    }
}
