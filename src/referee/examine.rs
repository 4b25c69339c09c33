//! Puts single positions to a player, each to a fresh one.

use super::seat::{Ask, Interrupt, Seat};
use super::{Deal, Fault, HarnessError, Player, Referee, Role, Tuning};
use crate::game::{Move, Position, PositionBuf};

/// What a fresh player says to one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Whether it would go first.
    pub first: Result<bool, Fault>,
    /// Its move, if that is legal. It is not asked for one after a fault in choosing.
    pub action: Option<Result<Move, Fault>>,
}

impl Player {
    /// Asks `chose_act_first` and then `action`. Its random numbers follow from the seed and the
    /// piles, so this repeats what grading saw.
    pub fn examine(&self, position: &Position, seed: u64) -> Result<Answer, HarnessError> {
        let mut referee = Referee::new(position.rules(), Tuning::default());
        let mut seat = self.seating.seat(position.rules());
        Ok(referee.examine(&mut *seat, &[(*position).into()], seed, !position.is_over())?.remove(0))
    }
}

impl Referee {
    /// Answers the first of these positions, and as many more as fit in one batch.
    pub fn examine(
        &mut self,
        seat: &mut dyn Seat,
        positions: &[PositionBuf],
        seed: u64,
        with_move: bool,
    ) -> Result<Vec<Answer>, HarnessError> {
        loop {
            let size = self.batch.min(seat.capacity()?).min(positions.len());
            self.scratch.table.lay_out(&Deal::of_positions(&positions[..size], seed), 0..size);
            match self.ask(seat, with_move) {
                Ok(answers) => return Ok(answers),
                Err(Interrupt::Replay) => {}
                Err(Interrupt::Error(error)) => return Err(error),
            }
        }
    }

    fn ask(&mut self, seat: &mut dyn Seat, with_move: bool) -> Result<Vec<Answer>, Interrupt> {
        let (table, replies) = (&mut self.scratch.table, &mut self.scratch.answers[0]);
        replies.faults.clear();
        seat.choose(Ask { table, lanes: table.len(), role: Role::Chooser, turn: 0 }, replies)?;
        let choices = replies.first[..table.len()].iter();
        let mut answers: Vec<_> =
            choices.map(|&first| Answer { first: Ok(first), action: None }).collect();
        let mut faulty = Vec::new();
        while let Some((lane, fault)) = replies.faults.pop() {
            answers[lane].first = Err(fault);
            faulty.push(lane);
        }
        table.remove(&faulty);
        seat.remove(&faulty);
        if with_move && table.len() > 0 {
            seat.act(Ask { table, lanes: table.len(), role: Role::Chooser, turn: 1 }, replies)?;
            for lane in (0..table.len()).rev() {
                answers[table.game(lane)].action =
                    Some(replies.take_verdict(lane, &table.position(lane).position()));
            }
        }
        Ok(answers)
    }
}
