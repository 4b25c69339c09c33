//! The keys that a player had in one position, in a form that can be typed.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

/// They give a player the same random numbers again, and do not reveal the seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayerKeys {
    pub(crate) game: u64,
    /// For a start-up that used its key and ran once.
    pub(crate) start_up: Option<u64>,
}

impl fmt::Display for PlayerKeys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.game)?;
        self.start_up.map_or(Ok(()), |key| write!(f, "-{key:016x}"))
    }
}

impl FromStr for PlayerKeys {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        let read = |digits| u64::from_str_radix(digits, 16);
        let (game, start_up) = text.split_once('-').map_or((text, None), |(a, b)| (a, Some(b)));
        Ok(Self { game: read(game)?, start_up: start_up.map(read).transpose()? })
    }
}
