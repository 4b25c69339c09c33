//! Results as people and programs read them. Nothing here prints: it writes where it is told.

mod games;
mod rows;
mod standings;
pub mod text;
mod transcript;
mod verdict;

pub use games::{game_log, overrule_games};
pub use rows::{ForfeitRow, MatchRow, Rate, StandingRow, Text, read_csv, write_csv};
pub use standings::standings_table;
pub use transcript::{describe_move, transcript};
pub use verdict::verdict;
