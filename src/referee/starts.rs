//! The starts of a run and both sides' keys, all drawn from its seed.
//!
//! Each half of a key and each pile has a ChaCha8 stream of its own, read at the start's number. So
//! any start can be dealt without those before it. Saved runs depend on this layout.

use std::array;
use std::ops::{Range, RangeInclusive};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::table::LANES;
use crate::game::{MAX_PILES, Position, PositionBuf, Rules, RulesError};
use crate::strategy::GameRng;

/// The most stones in a pile of a start.
pub const MAX_STONES: u32 = 1_000_000;

/// Where starting positions come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Starts {
    /// Each pile is drawn from this range, independently and uniformly.
    Drawn(RangeInclusive<u32>),
    /// These positions take turns.
    Fixed(Vec<Vec<u32>>),
}

/// All that a game depends on, apart from its number and its players.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    rules: Rules,
    starts: Starts,
    seed: u64,
}

/// Why some starts cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The range's ends are in the wrong order.
    #[error("the range of stones {0}..{1} is empty: put the smaller number first, as in {1}..{0}")]
    Reversed(u32, u32),
    /// The range includes 0.
    #[error("drawn piles have at least 1 stone: begin the range at 1")]
    EmptyPiles,
    /// A pile is larger than [`MAX_STONES`].
    #[error("a pile of {0} stones is too large: the most is {MAX_STONES}")]
    TooManyStones(u32),
    /// There is no position, or one has no stones.
    #[error("a start needs at least one stone")]
    NoStones,
    /// No game has this name.
    #[error("there is no game '{0}': choose from nim, bash, wythoff")]
    UnknownGame(String),
    /// A position does not fit the rules.
    #[error(transparent)]
    Rules(#[from] RulesError),
}

impl Setup {
    /// Checks that every start is a game in progress under the rules.
    pub fn new(rules: Rules, starts: Starts, seed: u64) -> Result<Self, SetupError> {
        let largest = match &starts {
            Starts::Drawn(stones) if stones.is_empty() => {
                return Err(SetupError::Reversed(*stones.start(), *stones.end()));
            }
            Starts::Drawn(stones) if stones.contains(&0) => return Err(SetupError::EmptyPiles),
            Starts::Drawn(stones) => *stones.end(),
            Starts::Fixed(positions) => {
                for piles in positions {
                    if Position::new(rules, piles)?.is_over() {
                        return Err(SetupError::NoStones);
                    }
                }
                positions.iter().flatten().copied().max().ok_or(SetupError::NoStones)?
            }
        };
        if largest > MAX_STONES {
            return Err(SetupError::TooManyStones(largest));
        }
        Ok(Self { rules, starts, seed })
    }

    /// The rules of every game.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Where the starting positions come from.
    pub fn starts(&self) -> &Starts {
        &self.starts
    }

    /// The seed of the starts and of the players' random numbers.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Deals the starts with these numbers, reusing the space of an earlier deal.
    pub(crate) fn deal(&self, numbers: Range<u64>, deal: &mut Deal) {
        let count = (numbers.end - numbers.start) as usize;
        deal.first = numbers.start;
        deal.columns.resize_with(Deal::KEY_COLUMNS + self.rules.piles(), Vec::new);
        for (stream, column) in deal.columns.iter_mut().enumerate() {
            column.resize(count, 0);
            match (stream.checked_sub(Deal::KEY_COLUMNS), &self.starts) {
                (None, _) => self.draw(stream, numbers.start, column),
                (Some(_), Starts::Drawn(stones)) => {
                    let (low, span) = (*stones.start(), stones.end() - stones.start() + 1);
                    self.draw(stream, numbers.start, column);
                    column.iter_mut().for_each(|bits| *bits = low + GameRng::scale(*bits, span));
                }
                (Some(pile), Starts::Fixed(positions)) => {
                    let skipped = (numbers.start % positions.len() as u64) as usize;
                    let turns = positions[skipped..].iter().chain(positions.iter().cycle());
                    column.iter_mut().zip(turns).for_each(|(stones, piles)| *stones = piles[pile]);
                }
            }
        }
    }

    fn draw(&self, stream: usize, first_word: u64, words: &mut [u32]) {
        let mut rng = Purpose::Starts.generator(self.seed, stream as u64);
        rng.set_word_pos(first_word.into());
        rng.fill(words);
    }
}

/// What random numbers are for. Each purpose has a ChaCha8 key of its own.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Starts,
    /// The keys of players that are given a single position.
    Examining,
    /// The positions of a grading, and their order.
    Grading,
}

impl Purpose {
    pub fn generator(self, seed: u64, stream: u64) -> ChaCha8Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8] = self as u8;
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(stream);
        rng
    }
}

/// Four-pile Nim with 1 to 10 stones a pile, and seed 42.
impl Default for Setup {
    fn default() -> Self {
        Self { rules: Rules::FOUR_PILE_NIM, starts: Starts::Drawn(1..=10), seed: 42 }
    }
}

/// Consecutive starts.
#[derive(Default)]
pub(crate) struct Deal {
    /// The number of the first start.
    pub first: u64,
    /// The low and high halves of the chooser's key, those of the other side's, then each pile.
    pub columns: Vec<Vec<u32>>,
}

impl Deal {
    pub const KEY_COLUMNS: usize = 4;

    /// Cuts a range of starts into deals that fill a batch and still fit the processor's cache.
    pub fn portions(starts: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let end = starts.end;
        starts.step_by(LANES).map(move |first| first..end.min(first + LANES as u64))
    }

    /// These positions, each with keys that follow from the seed and its piles.
    pub fn of_positions(positions: &[PositionBuf], seed: u64) -> Self {
        let mut columns = vec![Vec::new(); Self::KEY_COLUMNS + positions[0].piles().len()];
        for piles in positions.iter().map(PositionBuf::piles) {
            let stream = piles.iter().fold(0u64, |hash, &stones| {
                hash.wrapping_mul(0x0100_0000_01B3).wrapping_add(stones.into())
            });
            let mut keys = [0; Self::KEY_COLUMNS];
            Purpose::Examining.generator(seed, stream).fill(&mut keys[..]);
            columns
                .iter_mut()
                .zip(keys.iter().chain(piles))
                .for_each(|(column, &value)| column.push(value));
        }
        Self { first: 0, columns }
    }

    pub fn len(&self) -> usize {
        self.columns[0].len()
    }

    pub fn position(&self, rules: Rules, index: usize) -> PositionBuf {
        let piles = &self.columns[Self::KEY_COLUMNS..];
        let slots: [u32; MAX_PILES] =
            array::from_fn(|pile| piles.get(pile).map_or(0, |column| column[index]));
        Position::leading(rules, &slots).into()
    }
}
