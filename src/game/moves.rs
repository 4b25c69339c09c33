//! A move, and the ways it can break the rules.

use std::fmt;

/// Taking stones from a pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The pile, counted from 0. In Wythoff, [`Move::BOTH`] takes from both.
    pub pile: usize,
    /// How many stones to remove (not how many should remain).
    pub take: u32,
}

impl Move {
    /// The `pile` that means both piles in Wythoff.
    pub const BOTH: usize = 2;
}

/// Why a move is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The pile does not exist. Holds the last one that does.
    NoSuchPile(usize),
    /// The move takes less than one stone.
    TakesNothing,
    /// The move takes more than the pile has. Holds what it has.
    MoreThanThePile(u32),
    /// The move takes more than the rules allow. Holds the limit.
    MoreThanTheLimit(u32),
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchPile(last) => write!(f, "piles are numbered 0 to {last}"),
            Self::TakesNothing => f.write_str("a move must take at least 1 stone"),
            Self::MoreThanThePile(0) => f.write_str("there are no stones to take there"),
            Self::MoreThanThePile(stones) => write!(f, "only {stones} can be taken there"),
            Self::MoreThanTheLimit(limit) => write!(f, "the largest take is {limit}"),
        }
    }
}

impl std::error::Error for IllegalMove {}
