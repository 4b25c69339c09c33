use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use nim_arena::{GameRng, Move, Position, Strategy};

static MOVES: AtomicU32 = AtomicU32::new(0);

#[derive(Default)]
pub struct MyAi;

impl Strategy for MyAi {
    fn chose_act_first(&mut self, position: &Position, _: &mut GameRng) -> bool {
        position.piles().iter().fold(0, |sum, stones| sum ^ stones) != 0
    }

    fn action(&mut self, position: &Position, _: &mut GameRng) -> Move {
        let (piles, moves) = (position.piles(), MOVES.fetch_add(1, Relaxed));
        let sum = piles.iter().fold(0, |sum, stones| sum ^ stones);
        match (0..piles.len()).find(|&pile| piles[pile] ^ sum < piles[pile]) {
            Some(pile) => Move { pile, take: piles[pile] - (piles[pile] ^ sum) },
            None => position.nth_move(moves % position.move_count()),
        }
    }
}
