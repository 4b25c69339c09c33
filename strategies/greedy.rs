use nim_arena::{GameRng, Move, Position, Strategy};

/// Goes first, and takes as many stones in all as it may. Ties go to the lowest pile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Greedy;

impl Strategy for Greedy {
    #[inline(always)]
    fn chose_act_first(&mut self, _: &Position, _: &mut GameRng) -> bool {
        true
    }

    #[inline(always)]
    fn action(&mut self, position: &Position, _: &mut GameRng) -> Move {
        let mut best = Move { pile: 0, take: 0 };
        for next in position.largest_moves() {
            if position.stones_taken(next) > position.stones_taken(best) {
                best = next;
            }
        }
        best
    }
}
