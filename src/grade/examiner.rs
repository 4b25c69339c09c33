//! Puts positions and games to one player, in batches that suit its pace.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::Grading;
use super::budget::Budget;
use crate::game::PositionBuf;
use crate::pace::Pace;
use crate::referee::seat::{Seat, Seating};
use crate::referee::{
    Answer, Deal, Examination, GameRecord, HarnessError, Player, Referee, Setup, Tuning,
};
use crate::strategies::Optimal;

const BATCH_TIME: Duration = Duration::from_millis(100);

/// Whom a player meets in its games.
pub(super) fn opponent() -> Player {
    Player::new("optimal", || Optimal)
}

pub(super) struct Examiner<'a> {
    setup: &'a Setup,
    only_starts: bool,
    referee: Referee,
    seat: Box<dyn Seat>,
    opponent: Box<dyn Seat>,
    deal: Deal,
    pace: Pace,
    budget: Budget,
}

impl<'a> Examiner<'a> {
    pub fn new(grading: &'a Grading, seating: &dyn Seating, only_starts: bool) -> Self {
        let rules = grading.setup.rules();
        Self {
            setup: &grading.setup,
            only_starts,
            referee: Referee::new(rules, Tuning::default()),
            seat: seating.seat(rules),
            opponent: opponent().seating.seat(rules),
            deal: Deal::default(),
            pace: Pace::new(BATCH_TIME),
            budget: Budget::new(grading.rubric.cpu_seconds()),
        }
    }

    pub fn begin_part(&mut self) {
        self.budget.begin_part(&*self.seat);
        self.pace = Pace::new(BATCH_TIME);
    }

    /// Whether the budget rules out finishing a part of which this much is done.
    pub fn must_stop(&mut self, done: usize, all: usize) -> bool {
        self.budget.is_spent(&*self.seat, done, all)
    }

    /// How many positions or games the next batch should have.
    pub fn batch_size(&mut self) -> Result<usize, HarnessError> {
        Ok((self.pace.stride() as usize).min(self.seat.capacity()?))
    }

    /// Answers to the first of these positions, and to as many more as fit in one batch.
    pub fn examine(
        &mut self,
        positions: &[PositionBuf],
        with_move: bool,
    ) -> Result<Vec<Answer>, HarnessError> {
        let how = Examination { setup: self.setup, with_move, only_starts: self.only_starts };
        let began = Instant::now();
        let answers = self.referee.examine(&mut *self.seat, positions, how)?;
        self.pace.note(answers.len() as u64, began.elapsed());
        Ok(answers)
    }

    /// Its games as the chooser, from as many of these starts as fit in one batch.
    pub fn play(&mut self, starts: Range<u64>) -> Result<&[GameRecord], HarnessError> {
        let began = Instant::now();
        self.setup.deal(starts, &mut self.deal);
        let games =
            self.referee.play_as_chooser([&mut *self.seat, &mut *self.opponent], &self.deal)?;
        self.pace.note(games.len() as u64, began.elapsed());
        Ok(games)
    }
}
