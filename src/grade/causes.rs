//! Names the slip that would explain a player's mistakes.

use super::sitting::Sitting;
use super::{Mistake, MistakeKind, Part};
use crate::game::{Game, Move, Position, solution};

/// A common slip that fits what a player did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// It chooses to go first whatever the start.
    AlwaysFirst,
    /// It chooses to go second whatever the start.
    AlwaysSecond,
    /// Every choice is the opposite of the right one.
    ChoiceInverted,
    /// It chooses as `a ^ b ^ c ^ d != 0` does in C++, where `!=` comes before `^`.
    ComparesBeforeXor,
    /// Its moves would be right if piles were counted from 1.
    PilesFromOne,
    /// It gives the stones that should remain, not those to take.
    GivesWhatRemains,
    /// It takes from the first pile that is larger than the nim-sum.
    FirstPileAboveSum,
    /// It plays misère when the last stone wins, or the reverse.
    OtherEnding,
    /// It has no legal move in any lost position.
    NoMoveWhenLost,
    /// It is right while no pile has more than this many stones.
    FailsAbove(u32),
    /// It goes wrong only close to the lost pairs of Wythoff's game.
    InexactGoldenRatio,
}

pub(super) fn of(sitting: &Sitting) -> Vec<Cause> {
    let mistakes: Vec<_> = sitting.mistakes().collect();
    if mistakes.is_empty() {
        return Vec::new();
    }
    if plays_the_other_ending(sitting) {
        return vec![Cause::OtherEnding];
    }
    let causes: Vec<_> = [of_choices(sitting), of_moves(&mistakes), of_lost_positions(sitting)]
        .into_iter()
        .flatten()
        .collect();
    if causes.is_empty() { Vec::from_iter(of_sizes(sitting, &mistakes)) } else { causes }
}

fn of_choices(sitting: &Sitting) -> Option<Cause> {
    type Rule<'a> = &'a dyn Fn(&Position) -> bool;
    let always = |rule: Rule| {
        sitting
            .answered(Part::Choice)
            .all(|(position, answer)| answer.first == Ok(rule(&position.position())))
    };
    let misread = |position: &Position| {
        position
            .piles()
            .split_last()
            .is_some_and(|(&last, rest)| nim_sum(rest) != u32::from(last != 0))
    };
    let rules: [(Rule, _); 5] = [
        (&solution::is_won, None),
        (&|_| true, Some(Cause::AlwaysFirst)),
        (&|_| false, Some(Cause::AlwaysSecond)),
        (&|position| !solution::is_won(position), Some(Cause::ChoiceInverted)),
        (&misread, Some(Cause::ComparesBeforeXor)),
    ];
    rules.into_iter().find(|&(rule, _)| always(rule))?.1
}

fn of_moves(mistakes: &[Mistake]) -> Option<Cause> {
    let wrong: Vec<_> =
        mistakes.iter().filter(|mistake| mistake.part == Part::WinningMoves).collect();
    let explains = |slip: &dyn Fn(&Position, i64, i64) -> bool| {
        let fits = |mistake: &&&Mistake| {
            attempt(mistake)
                .is_some_and(|[pile, take]| slip(&mistake.position.position(), pile, take))
        };
        wrong.len() >= 3 && mostly(wrong.iter().filter(fits).count(), wrong.len())
    };
    let stones = |position: &Position, pile: i64| {
        let in_both = position.piles().iter().min().copied();
        i64::from(position.piles().get(pile as usize).copied().or(in_both).unwrap_or(0))
    };
    let first_above = |position: &Position, pile: i64, take: i64| {
        let sum = i64::from(nim_sum(position.piles()));
        (0..position.piles().len() as i64).find(|&pile| stones(position, pile) > sum).is_none_or(
            |first| {
                first == pile && take == stones(position, pile) - (stones(position, pile) ^ sum)
            },
        )
    };
    let has_one_above = |mistake: &&Mistake| {
        mistake.position.piles().iter().any(|&stones| stones > nim_sum(mistake.position.piles()))
    };
    if explains(&|position, pile, take| wins(position, pile - 1, take)) {
        Some(Cause::PilesFromOne)
    } else if explains(&|position, pile, take| {
        wins(position, pile, stones(position, pile).saturating_sub(take))
    }) {
        Some(Cause::GivesWhatRemains)
    } else {
        (explains(&first_above) && wrong.iter().copied().filter(has_one_above).count() >= 3)
            .then_some(Cause::FirstPileAboveSum)
    }
}

fn of_lost_positions(sitting: &Sitting) -> Option<Cause> {
    let mistakes = |part| {
        sitting
            .answered(part)
            .map(move |(position, answer)| MistakeKind::of(part, &position.position(), answer))
    };
    let fails_when_lost = mistakes(Part::LostMoves).next().is_some()
        && mistakes(Part::LostMoves).all(|mistake| mistake.is_some());
    (fails_when_lost && mistakes(Part::WinningMoves).all(|mistake| mistake.is_none()))
        .then_some(Cause::NoMoveWhenLost)
}

fn of_sizes(sitting: &Sitting, mistakes: &[Mistake]) -> Option<Cause> {
    let largest = |piles: &[u32]| piles.iter().copied().max().unwrap_or(0);
    let first_failing = mistakes
        .iter()
        .map(|mistake| largest(mistake.position.piles()))
        .min()
        .filter(|&stones| stones > 4)?;
    if sitting.grading.setup.rules().game() == Game::Wythoff {
        let is_close = |position: &Position| {
            let (smaller, gap) = (
                position.piles()[0].min(position.piles()[1]),
                f64::from(position.piles()[0].abs_diff(position.piles()[1])),
            );
            (f64::from(smaller) - 1.618_034 * gap).abs() <= 2.0 + gap / 40.0
        };
        let fits = |mistake: &&Mistake| {
            let position = mistake.position.position();
            is_close(&position)
                || matches!(mistake.answer.action, Some(Ok(action)) if is_close(&position.play_unchecked(action).position()))
        };
        if mistakes.len() >= 2 && mostly(mistakes.iter().filter(fits).count(), mistakes.len()) {
            return Some(Cause::InexactGoldenRatio);
        }
    }
    let as_large = sitting
        .answered(Part::WinningMoves)
        .filter(|(position, _)| largest(position.piles()) >= first_failing)
        .count();
    (mistakes.len() >= 3 && 20 * mistakes.len() >= as_large)
        .then_some(Cause::FailsAbove(first_failing - 1))
}

/// Whether every answer would be right if the last stone meant the opposite.
fn plays_the_other_ending(sitting: &Sitting) -> bool {
    let rules = sitting.grading.setup.rules();
    let other = rules.with_misere(!rules.is_misere());
    let choices =
        sitting.answered(Part::Choice).map(|(position, answer)| (Part::Choice, position, answer));
    let moves = sitting.answered(Part::WinningMoves).chain(sitting.answered(Part::LostMoves));
    choices.chain(moves.map(|(position, answer)| (Part::LostMoves, position, answer))).all(
        |(part, position, answer)| {
            let position = Position::leading(other, position.piles());
            let part = if part != Part::Choice && solution::is_won(&position) {
                Part::WinningMoves
            } else {
                part
            };
            MistakeKind::of(part, &position, answer).is_none()
        },
    )
}

/// The pile and the take that it gave, legal or not.
fn attempt(mistake: &Mistake) -> Option<[i64; 2]> {
    match mistake.answer.action.as_ref()? {
        Ok(action) => Some([action.pile as i64, action.take.into()]),
        Err(fault) => fault.attempt.filter(|&[pile, _]| pile >= 0),
    }
}

fn wins(position: &Position, pile: i64, take: i64) -> bool {
    solution::winning_moves(position)
        .any(|Move { pile: right, take: due }| right as i64 == pile && i64::from(due) == take)
}

fn nim_sum(piles: &[u32]) -> u32 {
    piles.iter().fold(0, |sum, stones| sum ^ stones)
}

fn mostly(part: usize, whole: usize) -> bool {
    10 * part >= 9 * whole
}
