//! Names the slip that would explain a player's mistakes.

use std::f64::consts::GOLDEN_RATIO;

use itertools::Itertools;

use super::attempt::Attempt;
use super::mistake::is_right;
use super::{Mistake, Part};
use crate::game::{Game, Move, Position, PositionBuf, solution};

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

/// Fewer mistakes than this show no pattern.
const FEWEST_MISTAKES: usize = 3;

pub(super) fn of(attempt: &Attempt) -> Vec<Cause> {
    let mistakes = attempt.mistakes().collect_vec();
    if mistakes.is_empty() {
        return Vec::new();
    }
    if plays_the_other_ending(attempt) {
        return vec![Cause::OtherEnding];
    }
    let specific = [of_choices(attempt), of_moves(&mistakes), of_lost_positions(attempt)];
    let specific = specific.into_iter().flatten().collect_vec();
    if specific.is_empty() { Vec::from_iter(of_sizes(attempt, &mistakes)) } else { specific }
}

fn of_choices(attempt: &Attempt) -> Option<Cause> {
    type Rule = fn(&Position) -> bool;
    let follows = |rule: Rule| {
        let mut answers = attempt.answered(Part::Choice);
        answers.all(|(position, answer)| answer.first == Ok(rule(&position.position())))
    };
    let rules: [(Rule, _); _] = [
        (solution::is_won, None),
        (|_| true, Some(Cause::AlwaysFirst)),
        (|_| false, Some(Cause::AlwaysSecond)),
        (|position| !solution::is_won(position), Some(Cause::ChoiceInverted)),
        (compares_before_xor, Some(Cause::ComparesBeforeXor)),
    ];
    rules.into_iter().find(|&(rule, _)| follows(rule))?.1
}

fn compares_before_xor(position: &Position) -> bool {
    position.piles().split_last().is_some_and(|(&last, rest)| nim_sum(rest) != u32::from(last != 0))
}

fn of_moves(mistakes: &[Mistake]) -> Option<Cause> {
    let wrong = mistakes.iter().filter(|mistake| mistake.part == Part::WinningMoves).collect_vec();
    let explains = |slip: fn(&Position, i64, i64) -> bool| {
        let fits = |mistake: &Mistake| {
            attempt(mistake)
                .is_some_and(|[pile, take]| slip(&mistake.position.position(), pile, take))
        };
        wrong.len() >= FEWEST_MISTAKES && mostly(wrong.iter().map(|mistake| fits(mistake)))
    };
    let with_pile_above = wrong.iter().filter_map(|it| first_above_sum(&it.position.position()));
    if explains(|position, pile, take| wins(position, pile - 1, take)) {
        Some(Cause::PilesFromOne)
    } else if explains(|position, pile, left| {
        wins(position, pile, stones(position, pile).saturating_sub(left))
    }) {
        Some(Cause::GivesWhatRemains)
    } else if explains(|position, pile, take| {
        first_above_sum(position).is_none_or(|it| it == [pile, take])
    }) {
        (with_pile_above.count() >= FEWEST_MISTAKES).then_some(Cause::FirstPileAboveSum)
    } else {
        None
    }
}

/// The pile and the take that would xor the first pile above the nim-sum with it.
fn first_above_sum(position: &Position) -> Option<[i64; 2]> {
    let sum = nim_sum(position.piles());
    let (&stones, pile) = position.piles().iter().zip(0..).find(|&(&stones, _)| stones > sum)?;
    Some([pile, i64::from(stones) - i64::from(stones ^ sum)])
}

/// The stones in a pile, or in Wythoff's "both".
fn stones(position: &Position, pile: i64) -> i64 {
    let piles = position.piles();
    piles.get(pile as usize).or(piles.iter().min()).map_or(0, |&stones| stones.into())
}

fn of_lost_positions(attempt: &Attempt) -> Option<Cause> {
    let are_right = |part| {
        let answers = attempt.answered(part);
        answers.map(move |(position, answer)| is_right(part, &position.position(), answer))
    };
    let fails_when_lost = are_right(Part::LostMoves).max() == Some(false);
    (fails_when_lost && are_right(Part::WinningMoves).all(|is_right| is_right))
        .then_some(Cause::NoMoveWhenLost)
}

fn of_sizes(attempt: &Attempt, mistakes: &[Mistake]) -> Option<Cause> {
    let largest = |position: &PositionBuf| position.piles().iter().copied().fold(0, u32::max);
    let first_failing = mistakes.iter().map(|mistake| largest(&mistake.position)).min()?;
    if first_failing <= 4 {
        return None;
    }
    let is_wythoff = attempt.grading.setup.rules().game() == Game::Wythoff;
    if is_wythoff && mistakes.len() >= 2 && mostly(mistakes.iter().map(is_near_a_lost_pair)) {
        return Some(Cause::InexactGoldenRatio);
    }
    let won = attempt.answered(Part::WinningMoves);
    let as_large = won.filter(|(position, _)| largest(position) >= first_failing).count();
    (mistakes.len() >= FEWEST_MISTAKES && 20 * mistakes.len() >= as_large)
        .then_some(Cause::FailsAbove(first_failing - 1))
}

/// Before its move or after it.
fn is_near_a_lost_pair(mistake: &Mistake) -> bool {
    let is_near = |piles: &[u32]| {
        let (smaller, gap) = (piles[0].min(piles[1]), f64::from(piles[0].abs_diff(piles[1])));
        (f64::from(smaller) - GOLDEN_RATIO * gap).abs() <= 2.0 + gap / 40.0
    };
    let position = mistake.position.position();
    match mistake.answer.action {
        Some(Ok(action)) if is_near(position.play_unchecked(action).piles()) => true,
        _ => is_near(position.piles()),
    }
}

/// Whether every answer would be right if the last stone meant the opposite.
fn plays_the_other_ending(attempt: &Attempt) -> bool {
    let rules = attempt.grading.setup.rules();
    let other = rules.with_misere(!rules.is_misere());
    Part::ALL.into_iter().all(|part| {
        attempt.answered(part).all(|(position, answer)| {
            let position = Position::leading(other, position.piles());
            let part_there = match part {
                Part::Choice => part,
                _ if solution::is_won(&position) => Part::WinningMoves,
                _ => Part::LostMoves,
            };
            is_right(part_there, &position, answer)
        })
    })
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

/// Whether nine in ten are true.
fn mostly(flags: impl ExactSizeIterator<Item = bool>) -> bool {
    9 * flags.len() <= 10 * flags.filter(|&flag| flag).count()
}
