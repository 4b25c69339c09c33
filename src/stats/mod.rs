//! Intervals for win rates, and the sequential test.

mod interval;
mod sequence;

pub use interval::Interval;
#[doc(hidden)]
pub use sequence::{Block, ConfidenceSequence};
