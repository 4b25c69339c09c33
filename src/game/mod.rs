//! Rules, positions, moves and the exact solution.
//!
//! All but [`solution`] is also compiled into Rust submissions by plain `rustc`, so those files
//! use nothing but `std`.

mod moves;
mod position;
mod rules;
pub mod solution;

pub use moves::{IllegalMove, Move};
pub use position::{Position, PositionBuf};
pub use rules::{Game, MAX_PILES, Rules, RulesError};
