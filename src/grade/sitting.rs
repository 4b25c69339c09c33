//! One player's pass through the positions and the games.

use std::time::{Duration, Instant};

use super::marks::{Mistake, MistakeKind};
use super::{Grading, Part};
use crate::pace::Pace;
use crate::referee::seat::{Seat, Seating};
use crate::referee::{
    Answer, Deal, Fault, FaultKind, GameRecord, Player, Referee, Role, SeatError, Tuning,
};
use crate::strategies::Optimal;

/// This many time-outs end a part.
pub(super) const TIMEOUTS_PER_PART: usize = 5;
/// Mistakes that are confirmed in a process of their own, besides those reported.
const CONFIRMED: usize = 16;

pub(super) struct Sitting<'a> {
    pub grading: &'a Grading,
    /// By position. A position may have been asked only for a choice.
    pub answers: Vec<Option<Answer>>,
    /// For each part, how many of its positions or games were tried. `None` if the budget ran out.
    pub tried: [Option<usize>; 4],
    /// In order. Only the smallest keeps its moves.
    pub lost_games: Vec<GameRecord>,
}

/// The means of a sitting, which end with it.
struct Desk {
    referee: Referee,
    seat: Box<dyn Seat>,
    budget: Budget,
}

impl<'a> Sitting<'a> {
    pub fn take(grading: &'a Grading, seating: &dyn Seating) -> Result<Self, SeatError> {
        let rules = grading.setup.rules();
        let budget = Budget::new(grading.rubric.cpu_seconds());
        let mut desk = Desk {
            referee: Referee::new(rules, Tuning::default()),
            seat: seating.seat(rules),
            budget,
        };
        let mut sitting = Self {
            grading,
            answers: vec![None; grading.positions()],
            tried: [None; 4],
            lost_games: Vec::new(),
        };
        // Choices come after moves, which answer most of them on the way. Parts that do not count come
        // last, so that they cannot use up the budget of those that do.
        let mut parts = [Part::WinningMoves, Part::LostMoves, Part::Choice, Part::GamesWon];
        parts.sort_by_key(|&part| grading.rubric.weight(part) == 0.0);
        for part in parts {
            sitting.tried[part as usize] = match part {
                Part::GamesWon => sitting.play_games(&mut desk)?,
                _ => sitting.answer(part, &mut desk)?,
            };
            if sitting.tried[part as usize].is_none() {
                break;
            }
        }
        Ok(sitting)
    }

    /// The indexes of a part's positions, in their order.
    pub fn questions(&self, part: Part) -> &'a [usize] {
        let paper = &self.grading.paper;
        [&paper.starts[..], &paper.won, &paper.lost, &[]][part as usize]
    }

    fn answer(&mut self, part: Part, desk: &mut Desk) -> Result<Option<usize>, SeatError> {
        let (questions, with_move) = (self.questions(part), part != Part::Choice);
        let is_answered = |answer: &Option<Answer>| {
            answer.as_ref().is_some_and(|answer| {
                !with_move || answer.action.is_some() || answer.first.is_err()
            })
        };
        let (pace, mut timeouts) = (desk.budget.begin_part(&*desk.seat), 0);
        for (done, &index) in questions.iter().enumerate() {
            if !is_answered(&self.answers[index]) {
                if desk.budget.is_spent(&*desk.seat, done, questions.len()) {
                    return Ok(None);
                }
                let size = (pace.stride() as usize).min(desk.seat.capacity()?);
                let open: Vec<_> = questions[done..]
                    .iter()
                    .copied()
                    .filter(|&index| !is_answered(&self.answers[index]))
                    .take(size)
                    .collect();
                let positions: Vec<_> =
                    open.iter().map(|&index| self.grading.paper.positions[index]).collect();
                let began = Instant::now();
                let answers = desk.referee.examine(
                    &mut *desk.seat,
                    &positions,
                    self.grading.setup.seed(),
                    with_move,
                )?;
                pace.note(answers.len() as u64, began.elapsed());
                open.into_iter()
                    .zip(answers)
                    .for_each(|(index, answer)| self.answers[index] = Some(answer));
            }
            let fault = self.answers[index].as_ref().and_then(|answer| fault_in(part, answer));
            timeouts += usize::from(fault.is_some_and(|fault| fault.kind == FaultKind::Time));
            if timeouts == TIMEOUTS_PER_PART {
                return Ok(Some(done + 1));
            }
        }
        Ok(Some(questions.len()))
    }

    fn play_games(&mut self, desk: &mut Desk) -> Result<Option<usize>, SeatError> {
        let (setup, games) = (&self.grading.setup, self.grading.rubric.games());
        let mut opponent = opponent().seating.seat(setup.rules());
        let (pace, mut deal) = (desk.budget.begin_part(&*desk.seat), Deal::default());
        let (mut played, mut timeouts, mut smallest) = (0, 0, u64::MAX);
        while played < games && timeouts < TIMEOUTS_PER_PART {
            if desk.budget.is_spent(&*desk.seat, played as usize, games as usize) {
                return Ok(None);
            }
            let size = pace.stride().min(desk.seat.capacity()? as u64);
            setup.deal(played..games.min(played + size), &mut deal);
            let began = Instant::now();
            let records = desk.referee.play_as_chooser([&mut *desk.seat, &mut *opponent], &deal)?;
            pace.note(records.len() as u64, began.elapsed());
            for game in records {
                played += 1;
                if game.winner != Some(Role::Chooser) {
                    let stones = game.piles.position().stones_left();
                    let moves = if stones < smallest { game.moves.clone() } else { Vec::new() };
                    smallest = smallest.min(stones);
                    self.lost_games.push(GameRecord {
                        moves,
                        forfeit: game.forfeit.clone(),
                        ..*game
                    });
                }
                timeouts += usize::from(
                    game.forfeit.as_ref().is_some_and(|fault| fault.kind == FaultKind::Time),
                );
                if timeouts == TIMEOUTS_PER_PART {
                    break;
                }
            }
        }
        Ok(Some(played as usize))
    }

    /// Whether a sample of its mistakes, and all that will be reported, recur with another seating.
    pub fn is_confirmed_by(&self, seating: &dyn Seating) -> Result<bool, SeatError> {
        let setup = &self.grading.setup;
        let (mut referee, mut seat) =
            (Referee::new(setup.rules(), Tuning::default()), seating.seat(setup.rules()));
        // Faults of a process were found alone to begin with.
        let was_alone = |fault: Option<&Fault>| {
            fault.is_some_and(|fault| {
                matches!(fault.kind, FaultKind::Time | FaultKind::Memory | FaultKind::Crash)
            })
        };
        for Mistake { position, answer, part, .. } in
            self.smallest_mistakes().into_iter().chain(self.mistakes().take(CONFIRMED))
        {
            if !was_alone(fault_in(part, &answer)) {
                let again = referee
                    .examine(&mut *seat, &[position], setup.seed(), part != Part::Choice)?
                    .remove(0);
                if again.first != answer.first
                    || (part != Part::Choice && again.action != answer.action)
                {
                    return Ok(false);
                }
            }
        }
        let (mut opponent, mut deal) = (opponent().seating.seat(setup.rules()), Deal::default());
        for game in self
            .lost_games
            .iter()
            .take(CONFIRMED / 4)
            .chain(self.smallest_lost_game())
            .filter(|game| !was_alone(game.forfeit.as_ref()))
        {
            setup.deal(game.start..game.start + 1, &mut deal);
            let again = &referee.play_as_chooser([&mut *seat, &mut *opponent], &deal)?[0];
            if (again.winner, &again.forfeit) != (game.winner, &game.forfeit) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The tried positions of a part, with the answers to them.
    pub fn answered(&self, part: Part) -> impl Iterator<Item = (&'a crate::PositionBuf, &Answer)> {
        let tried = self.questions(part).iter().take(self.tried[part as usize].unwrap_or(0));
        tried.filter_map(|&index| {
            Some((&self.grading.paper.positions[index], self.answers[index].as_ref()?))
        })
    }

    /// Every mistake, each with a count of 1.
    pub fn mistakes(&self) -> impl Iterator<Item = Mistake> {
        Part::ALL.into_iter().flat_map(move |part| {
            self.answered(part).filter_map(move |(&position, answer)| {
                let kind = MistakeKind::of(part, &position.position(), answer)?;
                Some(Mistake { kind, part, count: 1, position, answer: answer.clone() })
            })
        })
    }

    pub fn smallest_lost_game(&self) -> Option<&GameRecord> {
        self.lost_games.iter().min_by_key(|game| game.piles.position().stones_left())
    }
}

pub(super) fn opponent() -> Player {
    Player::new("optimal", || Optimal)
}

/// The fault that counts against a part: a fault in choosing also leaves no move.
pub(super) fn fault_in(part: Part, answer: &Answer) -> Option<&Fault> {
    let in_move = answer
        .action
        .as_ref()
        .filter(|_| part != Part::Choice)
        .and_then(|action| action.as_ref().err());
    answer.first.as_ref().err().or(in_move)
}

/// The CPU time that a whole sitting may take.
struct Budget {
    seconds: f64,
    used_before_part: f64,
    looked: Instant,
}

impl Budget {
    fn new(seconds: f64) -> Self {
        Self { seconds, used_before_part: 0.0, looked: Instant::now() }
    }

    fn begin_part(&mut self, seat: &dyn Seat) -> Pace {
        self.used_before_part = seat.cpu_time().as_secs_f64();
        Pace::new(Duration::from_millis(100))
    }

    /// Whether it is used up, or plainly will be. The order is random, so a part's first positions
    /// show the pace of the rest.
    fn is_spent(&mut self, seat: &dyn Seat, done: usize, all: usize) -> bool {
        if self.looked.elapsed() < Duration::from_millis(100) {
            return false;
        }
        self.looked = Instant::now();
        let used = seat.cpu_time().as_secs_f64();
        let in_part = used - self.used_before_part;
        let is_hopeless = done >= 30
            && in_part > self.seconds / 40.0
            && in_part / done as f64 * all as f64 > 3.0 * self.seconds;
        used > self.seconds || is_hopeless
    }
}
