//! Grades a player against the exact solution, and finds where and why it goes wrong.
//!
//! ```
//! use nim_arena::grade::{Grading, Rubric};
//! use nim_arena::{Setup, builtin};
//!
//! let grading = Grading::new(Setup::default(), Rubric::default());
//! assert_eq!(grading.mark(&builtin::player("optimal")?)?.score, Some(100.0));
//! let greedy = grading.mark(&builtin::player("greedy")?)?;
//! assert_eq!(greedy.counterexample().unwrap().piles(), [0, 0, 1, 2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attempt;
mod budget;
mod causes;
mod classes;
mod examiner;
mod marks;
mod mistake;
mod positions;
mod rubric;
mod status;

pub(crate) use budget::SampleSizes;
pub use causes::Cause;
pub use marks::{Marks, PartMarks};
pub use mistake::{Mistake, MistakeKind};
pub use rubric::{Part, Rubric, RubricError};
pub use status::Status;
pub(crate) use status::{Grade, Reason};

use std::sync::OnceLock;

use crate::referee::{HarnessError, Player, Setup};
use crate::strategies::Random;
use attempt::Attempt;
use positions::TestPositions;

/// The positions and games that every player is given, and how they are scored.
pub struct Grading {
    setup: Setup,
    rubric: Rubric,
    positions: TestPositions,
    floor: OnceLock<f64>,
}

impl Grading {
    /// Lists or samples the positions.
    pub fn new(setup: Setup, rubric: Rubric) -> Self {
        Self {
            positions: TestPositions::new(&setup, &rubric),
            setup,
            rubric,
            floor: OnceLock::new(),
        }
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
        self.positions.all.len()
    }

    /// Whether those are all that there are.
    pub fn is_exhaustive(&self) -> bool {
        self.positions.is_exhaustive
    }

    /// Grades one player, on the calling thread.
    ///
    /// Mistakes seen in a shared process are confirmed with a process for each position. If any
    /// answer differs there, the whole grading is done that way.
    pub fn mark(&self, player: &Player) -> Result<Marks, HarnessError> {
        self.mark_sample(player, None)
    }

    /// With `sizes`, it is given as much as in an earlier grading, whatever that costs.
    fn mark_sample(
        &self,
        player: &Player,
        sizes: Option<SampleSizes>,
    ) -> Result<Marks, HarnessError> {
        Marks::of(&Attempt::confirmed(self, &*player.seating, sizes)?, player)
    }

    /// How many positions or games a part has.
    fn size_of(&self, part: Part) -> usize {
        match part {
            Part::GamesWon => self.rubric.games(),
            _ => self.positions.indexes(part).len(),
        }
    }

    /// What playing at random scores.
    pub fn floor(&self) -> f64 {
        *self.floor.get_or_init(|| {
            let marks = self.mark(&Player::new("random", || Random));
            marks.ok().and_then(|marks| marks.score).expect("a linked player has no limits")
        })
    }
}
