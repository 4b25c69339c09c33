//! Results as people and programs read them. Nothing here prints: it writes where it is told.

mod command;
mod comparison;
mod feedback;
mod games;
mod grades;
mod gradescope;
mod html;
mod rows;
mod spreadsheet;
mod standings;
pub mod text;
mod transcript;
mod verdict;

pub use command::describe_setup;
pub use comparison::{comparison_json, comparison_sentence};
pub use games::{begin_game_log, game_log, merge_game_logs, overrule_games};
pub use grades::{Author, GradeRow, Graded, Outcome, Status, grades_table};
pub use gradescope::gradescope_json;
pub use html::{write_grading_report, write_tournament_report};
pub use rows::{ForfeitRow, MatchRow, Rate, StandingRow, Text, read_csv, write_csv};
pub use spreadsheet::grades_spreadsheet;
pub use standings::standings_table;
pub use transcript::{describe_move, transcript};
pub use verdict::verdict;
