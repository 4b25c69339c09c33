//! An assignment: set once in a file, handed out, and graded alike by everyone.

mod assignment;
mod gradescope;
mod handout;
mod numbers;
mod table;

pub use assignment::{Assignment, AssignmentError};
pub use handout::write_handout;
pub use numbers::Span;
#[doc(hidden)]
pub use numbers::{parse_piles, parse_range, read_piles};
