//! Puts single positions to a player, each to a fresh one.

use super::seat::{Ask, Interrupt, Seat};
use super::{Deal, Fault, HarnessError, Player, Referee, Role, Setup, Starts, Tuning};
use crate::game::{Move, Position, PositionBuf};

/// What a fresh player says to one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Whether it would go first.
    pub first: Result<bool, Fault>,
    /// Whether that was asked about an earlier position, since this one cannot be a start.
    pub chose_earlier: bool,
    /// Its move, if that is legal. It is not asked for one after a fault in choosing.
    pub action: Option<Result<Move, Fault>>,
}

/// How positions are put to a player.
#[derive(Clone, Copy)]
pub(crate) struct Examination<'a> {
    pub setup: &'a Setup,
    pub with_move: bool,
    /// Whether `chose_act_first` gets only positions that a game can start from.
    pub only_starts: bool,
}

impl Player {
    /// Asks `chose_act_first` and then `action`. Its random numbers follow from the seed and the
    /// piles, so this repeats what grading saw. If choosing fails on an empty pile, which a drawn
    /// start never has, it is asked again with a stone there.
    pub fn examine(&self, position: &Position, seed: u64) -> Result<Answer, HarnessError> {
        let rules = position.rules();
        let setup = &Setup::new(rules, Starts::Drawn(1..=1), seed).expect("a valid range");
        let (mut referee, mut seat) =
            (Referee::new(rules, Tuning::default()), self.seating.seat(rules));
        let mut ask = |only_starts| {
            let how = Examination { setup, with_move: !position.is_over(), only_starts };
            referee.examine(&mut *seat, &[(*position).into()], how).map(|mut all| all.remove(0))
        };
        match ask(false)? {
            answer if answer.first.is_ok() || !position.piles().contains(&0) => Ok(answer),
            answer => Ok(Some(ask(true)?).filter(|again| again.first.is_ok()).unwrap_or(answer)),
        }
    }
}

impl Referee {
    /// Answers the first of these positions, and as many more as fit in one batch.
    pub fn examine(
        &mut self,
        seat: &mut dyn Seat,
        positions: &[PositionBuf],
        how: Examination,
    ) -> Result<Vec<Answer>, HarnessError> {
        loop {
            let size = self.batch.min(seat.capacity()?).min(positions.len());
            match self.ask(seat, &positions[..size], how) {
                Ok(answers) => return Ok(answers),
                Err(Interrupt::Replay) => {}
                Err(Interrupt::Error(error)) => return Err(error),
            }
        }
    }

    fn ask(
        &mut self,
        seat: &mut dyn Seat,
        positions: &[PositionBuf],
        Examination { setup, with_move, only_starts }: Examination,
    ) -> Result<Vec<Answer>, Interrupt> {
        let (table, replies) = (&mut self.scratch.table, &mut self.scratch.answers[0]);
        let deal = Deal::of_positions(positions, setup.seed());
        table.lay_out(&deal, 0..deal.len());
        let mut answers =
            vec![Answer { first: Ok(false), chose_earlier: false, action: None }; deal.len()];
        for (lane, position) in positions.iter().enumerate().filter(|_| only_starts) {
            let start = setup.start_before(position);
            answers[lane].chose_earlier = start != *position;
            table.set_piles(lane, start.piles());
        }
        replies.faults.clear();
        seat.choose(Ask { table, lanes: table.len(), role: Role::Chooser, turn: 0 }, replies)?;
        for (answer, &first) in answers.iter_mut().zip(replies.first.iter()) {
            answer.first = Ok(first);
        }
        if only_starts {
            table.lay_out(&deal, 0..deal.len());
        }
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
        seat.end_batch(answers.len())?;
        Ok(answers)
    }
}
