//! One player's pass through the positions and the games.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::examiner::Examiner;
use super::mistake::fault_in;
use super::{Grading, Mistake, MistakeKind, Part};
use crate::game::PositionBuf;
use crate::referee::seat::Seating;
use crate::referee::{Answer, Fault, FaultKind, GameRecord, HarnessError, Role};

/// This many time-outs end a part.
const TIMEOUTS_PER_PART: usize = 5;
/// How many mistakes and lost games are confirmed, besides those reported.
const CONFIRMED_MISTAKES: usize = 16;
const CONFIRMED_GAMES: usize = 4;

pub(super) struct Attempt<'a> {
    pub grading: &'a Grading,
    /// Whether `chose_act_first` was given only positions that a game can start from.
    only_starts: bool,
    /// By position. A position may have been asked only for a choice.
    answers: Vec<Option<Answer>>,
    /// For each part, how many of its positions or games were tried. `None` if the budget ran out.
    pub tried: [Option<usize>; 4],
    /// In order. Only the smallest is sure to have its moves.
    pub lost_games: Vec<GameRecord>,
}

impl<'a> Attempt<'a> {
    /// If a mistake made in a shared process does not recur alone, all is done again alone.
    pub fn confirmed(
        grading: &'a Grading,
        seating: &dyn Seating,
        only_starts: bool,
    ) -> Result<Self, HarnessError> {
        let attempt = Self::take(grading, seating, only_starts)?;
        match seating.isolated() {
            Some(alone) if !attempt.is_confirmed_by(&*alone)? => {
                seating.stop_sharing();
                Self::take(grading, &*alone, only_starts)
            }
            _ => Ok(attempt),
        }
    }

    fn take(
        grading: &'a Grading,
        seating: &dyn Seating,
        only_starts: bool,
    ) -> Result<Self, HarnessError> {
        let mut examiner = Examiner::new(grading, seating, only_starts);
        let answers = vec![None; grading.positions()];
        let mut attempt =
            Self { grading, only_starts, answers, tried: [None; 4], lost_games: Vec::new() };
        // Choices come after moves, which answer most of them on the way. Parts that do not count
        // come last, so that they cannot use up the budget of those that do.
        let mut parts = [Part::WinningMoves, Part::LostMoves, Part::Choice, Part::GamesWon];
        parts.sort_by_key(|&part| grading.rubric.weight(part) == 0.0);
        for part in parts {
            examiner.begin_part();
            attempt.tried[part as usize] = match part {
                Part::GamesWon => attempt.play_games(&mut examiner)?,
                _ => attempt.answer(part, &mut examiner)?,
            };
            if attempt.tried[part as usize].is_none() {
                break;
            }
        }
        Ok(attempt)
    }

    fn answer(
        &mut self,
        part: Part,
        examiner: &mut Examiner,
    ) -> Result<Option<usize>, HarnessError> {
        let positions = &self.grading.positions;
        let (questions, with_move) = (positions.questions(part), part != Part::Choice);
        let is_open = |answer: &Option<Answer>| match answer {
            Some(answer) => with_move && answer.first.is_ok() && answer.action.is_none(),
            None => true,
        };
        let mut timeouts = 0;
        for (done, &index) in questions.iter().enumerate() {
            if is_open(&self.answers[index]) {
                if examiner.must_stop(done, questions.len()) {
                    return Ok(None);
                }
                let open = questions[done..].iter().filter(|&&index| is_open(&self.answers[index]));
                let batch = open.take(examiner.batch_size()?).collect_vec();
                let asked = batch.iter().map(|&&index| positions.all[index]).collect_vec();
                for (&index, answer) in batch.into_iter().zip(examiner.examine(&asked, with_move)?)
                {
                    self.answers[index] = Some(answer);
                }
            }
            let fault = self.answers[index].as_ref().and_then(|answer| fault_in(part, answer));
            timeouts += usize::from(is_timeout(fault));
            if timeouts == TIMEOUTS_PER_PART {
                return Ok(Some(done + 1));
            }
        }
        Ok(Some(questions.len()))
    }

    fn play_games(&mut self, examiner: &mut Examiner) -> Result<Option<usize>, HarnessError> {
        let games = self.grading.rubric.games();
        let (mut played, mut timeouts, mut fewest_stones) = (0, 0, u64::MAX);
        while played < games {
            if examiner.must_stop(played, games) {
                return Ok(None);
            }
            let end = games.min(played + examiner.batch_size()?);
            for game in examiner.play(played as u64..end as u64)? {
                played += 1;
                if game.winner != Some(Role::Chooser) {
                    let stones = game.piles.position().stones_left();
                    let moves =
                        if stones < fewest_stones { game.moves.clone() } else { Vec::new() };
                    fewest_stones = fewest_stones.min(stones);
                    self.lost_games.push(GameRecord {
                        moves,
                        forfeit: game.forfeit.clone(),
                        ..*game
                    });
                }
                timeouts += usize::from(is_timeout(game.forfeit.as_ref()));
                if timeouts == TIMEOUTS_PER_PART {
                    return Ok(Some(played));
                }
            }
        }
        Ok(Some(played))
    }

    /// Whether a sample of its mistakes, and all that will be reported, recur with another seating.
    fn is_confirmed_by(&self, seating: &dyn Seating) -> Result<bool, HarnessError> {
        let mut examiner = Examiner::new(self.grading, seating, self.only_starts);
        let sample = self.mistakes().take(CONFIRMED_MISTAKES);
        for Mistake { position, answer, part, .. } in sample.chain(self.smallest_mistakes()) {
            let with_move = part != Part::Choice;
            if !was_found_alone(fault_in(part, &answer)) {
                let again = examiner.examine(&[position], with_move)?.remove(0);
                if again.first != answer.first || (with_move && again.action != answer.action) {
                    return Ok(false);
                }
            }
        }
        for game in self.lost_games.iter().take(CONFIRMED_GAMES).chain(self.smallest_lost_game()) {
            if !was_found_alone(game.forfeit.as_ref()) {
                let again = &examiner.play(game.start..game.start + 1)?[0];
                if again.winner != game.winner || again.forfeit != game.forfeit {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether choosing failed where no game starts, though it works where one does.
    pub fn is_upset_by_non_starts(&self) -> bool {
        let fails = |(_, answer): &(_, &Answer)| answer.first.is_err();
        let asked = self.answered(Part::WinningMoves).chain(self.answered(Part::LostMoves));
        let mut failed = asked.filter(fails).map(|(position, _)| position);
        failed.any(|position| self.grading.setup.start_before(position) != *position)
            && !self.answered(Part::Choice).all(|answered| fails(&answered))
    }

    /// The tried positions of a part, with the answers to them.
    pub fn answered(&self, part: Part) -> impl Iterator<Item = (&'a PositionBuf, &Answer)> {
        let positions = &self.grading.positions;
        let tried = positions.questions(part).iter().take(self.tried[part as usize].unwrap_or(0));
        tried.filter_map(|&index| Some((&positions.all[index], self.answers[index].as_ref()?)))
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

    /// The smallest mistake of each kind, the smallest of all first.
    pub fn smallest_mistakes(&self) -> Vec<Mistake> {
        let mut by_kind = BTreeMap::<MistakeKind, Mistake>::new();
        for mistake in self.mistakes() {
            let first_of_kind = || Mistake { count: 0, ..mistake.clone() };
            let known = by_kind.entry(mistake.kind).or_insert_with(first_of_kind);
            known.count += 1;
            if mistake.size() < known.size() {
                *known = Mistake { count: known.count, ..mistake };
            }
        }
        by_kind.into_values().sorted_by(|a, b| a.size().cmp(&b.size())).collect()
    }

    pub fn smallest_lost_game(&self) -> Option<&GameRecord> {
        self.lost_games.iter().min_by_key(|game| game.piles.position().stones_left())
    }
}

fn is_timeout(fault: Option<&Fault>) -> bool {
    fault.is_some_and(|fault| fault.kind == FaultKind::Time)
}

/// A shared process that fails has its games played again, each in a process of its own.
fn was_found_alone(fault: Option<&Fault>) -> bool {
    let of_a_process = [FaultKind::Time, FaultKind::Memory, FaultKind::Crash];
    fault.is_some_and(|fault| of_a_process.contains(&fault.kind))
}
