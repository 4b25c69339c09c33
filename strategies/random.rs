use nim_arena::{GameRng, Move, Position, Strategy};

/// Tosses a coin for who starts. Picks a non-empty pile, then a legal take, each uniformly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl Strategy for Random {
    #[inline(always)]
    fn chose_act_first(&mut self, _: &Position, rng: &mut GameRng) -> bool {
        rng.coin()
    }

    #[inline(always)]
    fn action(&mut self, position: &Position, rng: &mut GameRng) -> Move {
        let mut open_piles = 0;
        for largest in position.largest_moves() {
            open_piles += u32::from(largest.take > 0);
        }
        let wanted = rng.below(open_piles);
        let mut chosen = Move { pile: 0, take: 0 };
        let mut passed = 0;
        for largest in position.largest_moves() {
            chosen = if passed <= wanted { largest } else { chosen };
            passed += u32::from(largest.take > 0);
        }
        Move { take: 1 + rng.below(chosen.take), ..chosen }
    }
}
