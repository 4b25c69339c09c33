//! Takes a random number of stones from the largest pile. It is legal, and easy to beat.
//!
//! Try it with: nim-arena try myAI.rs 3 4 5 6

use nim_arena::{GameRng, Move, Position, Strategy};

/// Each game gets a fresh one, so fields can remember that game.
#[derive(Default)]
pub struct MyAi;

impl Strategy for MyAi {
    /// Called once, before any move. Return true to move first.
    fn chose_act_first(&mut self, _position: &Position, _rng: &mut GameRng) -> bool {
        true
    }

    /// Return a pile, counted from 0, and the number of stones to take from it.
    fn action(&mut self, position: &Position, rng: &mut GameRng) -> Move {
        let piles = position.piles();
        let pile = (0..piles.len()).max_by_key(|&pile| piles[pile]).unwrap_or(0);
        Move { pile, take: 1 + rng.below(position.largest_take(pile)) }
    }
}
