use nim_arena::{GameRng, Move, Position, Strategy};

/// Goes first, and empties the first non-empty pile, or takes the most that it may from it.
#[derive(Clone, Copy, Debug, Default)]
pub struct FirstPile;

impl Strategy for FirstPile {
    #[inline(always)]
    fn chose_act_first(&mut self, _: &Position, _: &mut GameRng) -> bool {
        true
    }

    #[inline(always)]
    fn action(&mut self, position: &Position, _: &mut GameRng) -> Move {
        let mut first = Move { pile: 0, take: 0 };
        for next in position.largest_moves() {
            if first.take == 0 {
                first = next;
            }
        }
        first
    }
}
