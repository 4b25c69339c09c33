//! Grades a player against the exact solution, and finds where and why it goes wrong.
//!
//! ```
//! use nim_arena::grade::{Grading, Rubric};
//! use nim_arena::{Setup, builtin};
//!
//! let grading = Grading::new(Setup::default(), Rubric::default());
//! assert_eq!(grading.mark(&builtin::player("optimal")?)?.score, Some(100.0));
//! let greedy = grading.mark(&builtin::player("greedy")?)?;
//! assert_eq!(greedy.counterexample().map(|position| position.piles()), Some(&[0, 0, 1, 2][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod causes;
mod marks;
mod paper;
mod rubric;
mod sitting;

pub use causes::Cause;
pub use marks::{Marks, Mistake, MistakeKind, PartMarks};
pub use rubric::{Part, Rubric, RubricError};

use crate::referee::{Player, SeatError, Setup};
use paper::Paper;
use sitting::Sitting;

/// The positions and games that every player is given, and how they are scored.
pub struct Grading {
    setup: Setup,
    rubric: Rubric,
    paper: Paper,
}

impl Grading {
    /// Lists or samples the positions.
    pub fn new(setup: Setup, rubric: Rubric) -> Self {
        Self { paper: Paper::new(&setup, &rubric), setup, rubric }
    }

    /// The rules, the starts and the seed.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The weights and sizes.
    pub fn rubric(&self) -> &Rubric {
        &self.rubric
    }

    /// How many positions each player is given.
    pub fn positions(&self) -> usize {
        self.paper.positions.len()
    }

    /// Whether those are all that there are.
    pub fn is_exhaustive(&self) -> bool {
        self.paper.is_exhaustive
    }

    /// Grades one player, on the calling thread.
    ///
    /// Mistakes seen in a shared process are confirmed with a process for each position. If any
    /// answer differs there, the whole grading is done that way.
    pub fn mark(&self, player: &Player) -> Result<Marks, SeatError> {
        let sitting = Sitting::take(self, &*player.seating)?;
        match player.seating.isolated() {
            Some(isolated) if !sitting.is_confirmed_by(&*isolated)? => {
                Sitting::take(self, &*isolated)?.marks(player)
            }
            _ => sitting.marks(player),
        }
    }
}
