//! Results as people and programs read them. Nothing here prints: it writes where it is told.

mod advice;
mod cells;
mod command;
mod comparison;
mod feedback;
mod games;
mod graded;
mod grades;
mod gradescope;
mod html;
mod rows;
mod spreadsheet;
mod standings;
mod table;
pub mod text;
mod transcript;
mod verdict;

pub use cells::{Rate, Text, read_csv, write_csv};
pub use command::{describe_setup, describe_tournament};
pub use comparison::{comparison_json, comparison_sentence};
pub use games::{begin_game_log, game_log, merge_game_logs, overrule_games};
pub use graded::{Author, Graded, Outcome};
pub use grades::{GradeRow, Status, grades_summary};
pub use gradescope::gradescope_json;
pub use html::{write_grading_report, write_tournament_report};
pub use rows::{ForfeitRow, MatchRow, StandingRow};
pub use spreadsheet::grades_spreadsheet;
pub use standings::standings_table;
pub use transcript::{describe_move, transcript};
pub use verdict::verdict;
