//! The exact solution of every game, in integers. `docs/theory.md` derives it.
//!
//! ```
//! use nim_arena::{Move, Position, Rules, solution};
//!
//! let position = Position::new(Rules::FOUR_PILE_NIM, &[1, 1, 2, 3])?;
//! assert!(solution::is_won(&position));
//! assert_eq!(solution::winning_move(&position), Some(Move { pile: 0, take: 1 }));
//! assert_eq!(solution::winning_moves(&position).count(), 3);
//! # Ok::<(), nim_arena::game::RulesError>(())
//! ```

mod explain;
mod heaps;
mod wythoff;

pub use explain::explain;

use std::ops::Range;

use super::{Game, Move, Position};
use heaps::Heaps;

/// Whether the side to move wins with best play. With no stones left, that side has lost, or in
/// misère has won.
#[inline(always)]
pub fn is_won(position: &Position) -> bool {
    match position.rules().game() {
        Game::Wythoff => wythoff::is_won(position),
        Game::Nim | Game::Bash => Heaps::of(position).is_won(),
    }
}

/// The winning move on the lowest pile, unless the position is lost or the game is over.
#[inline(always)]
pub fn winning_move(position: &Position) -> Option<Move> {
    let (solver, piles) = (Solver::of(position), position.rules().pile_choices());
    // In two parts, because the compiler unrolls no loop over more than ten piles.
    let split = piles.min(8);
    let lowest = solver.lowest_win(position, split..piles, Move { pile: 0, take: 0 });
    let lowest = solver.lowest_win(position, 0..split, lowest);
    (lowest.take > 0).then_some(lowest)
}

/// Every winning move, by pile. No pile has more than one.
pub fn winning_moves<'a>(position: &Position<'a>) -> impl Iterator<Item = Move> + use<'a> {
    let (position, solver) = (*position, Solver::of(position));
    (0..position.rules().pile_choices())
        .map(move |pile| Move { pile, take: solver.winning_take(&position, pile) })
        .filter(|action| action.take > 0)
}

enum Solver {
    Wythoff,
    Heaps(Heaps),
}

impl Solver {
    #[inline(always)]
    fn of(position: &Position) -> Self {
        match position.rules().game() {
            Game::Wythoff => Self::Wythoff,
            Game::Nim | Game::Bash => Self::Heaps(Heaps::of(position)),
        }
    }

    #[inline(always)]
    fn lowest_win(&self, position: &Position, piles: Range<usize>, otherwise: Move) -> Move {
        let mut lowest = otherwise;
        for pile in piles.rev() {
            let take = self.winning_take(position, pile);
            lowest = if take > 0 { Move { pile, take } } else { lowest };
        }
        lowest
    }

    /// The take from `pile` that leaves a lost position, or 0.
    #[inline(always)]
    fn winning_take(&self, position: &Position, pile: usize) -> u32 {
        match self {
            Self::Wythoff => wythoff::winning_take(position, pile),
            Self::Heaps(heaps) => heaps.winning_take(position.piles()[pile]),
        }
    }
}
