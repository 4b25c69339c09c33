//! Names the slip that would explain a player's mistakes.

use std::f64::consts::GOLDEN_RATIO;

use itertools::Itertools;

use super::attempt::Attempt;
use super::mistake::fault_in;
use super::{Mistake, MistakeKind, Part};
use crate::game::{Game, Move, Position, PositionBuf, solution};
use crate::referee::{Answer, Fault};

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
    /// It chooses as `a ^ b != 0` or `a ^ b == 0` does in C++, which compares before the xor.
    ComparesBeforeXor,
    /// Its moves would be right if piles were counted from 1.
    PilesFromOne,
    /// It gives the take first, and then the pile.
    PileAndTakeSwapped,
    /// It gives the stones that should remain, not those to take.
    GivesWhatRemains,
    /// It takes from the first pile that is larger than the nim-sum.
    FirstPileAboveSum,
    /// It plays misère when the last stone wins, or the reverse.
    OtherEnding,
    /// It has no legal move in most lost positions.
    NoMoveWhenLost,
    /// It is right while no pile has more than this many stones.
    FailsAbove(u32),
    /// It goes wrong only close to the lost pairs of Wythoff's game.
    InexactGoldenRatio,
}

/// Fewer mistakes than this show no pattern.
const FEWEST_MISTAKES: usize = 3;
/// This many choices that all follow one rule are no accident.
const TELLING_CHOICES: usize = 20;

pub(super) fn of(attempt: &Attempt) -> Vec<Cause> {
    let mistakes = attempt.mistakes().collect_vec();
    if mistakes.is_empty() {
        return Vec::new();
    }
    let of_moves = match moves_for_the_other_ending(attempt) {
        true => [Some(Cause::OtherEnding), None],
        false => [of_winning_moves(attempt), of_lost_positions(attempt)],
    };
    let specific =
        [of_choices(attempt)].into_iter().chain(of_moves).flatten().dedup().collect_vec();
    if specific.is_empty() { Vec::from_iter(of_sizes(attempt, &mistakes)) } else { specific }
}

/// The rule that gives every one of its choices, if only one does.
fn of_choices(attempt: &Attempt) -> Option<Cause> {
    type Rule = fn(&Position) -> bool;
    let mut rules: Vec<(Rule, _)> = vec![
        (|_| true, Cause::AlwaysFirst),
        (|_| false, Cause::AlwaysSecond),
        (|position| !solution::is_won(position), Cause::ChoiceInverted),
        (|position| solution::is_won(&with_other_ending(position)), Cause::OtherEnding),
        (|position| xor_with_last(position, |last| last != 0), Cause::ComparesBeforeXor),
        (|position| xor_with_last(position, |last| last == 0), Cause::ComparesBeforeXor),
        (|position| !xor_with_last(position, |last| last != 0), Cause::ComparesBeforeXor),
        (|position| !xor_with_last(position, |last| last == 0), Cause::ComparesBeforeXor),
    ];
    attempt.answered(Part::Choice).find_map(|(.., mistake)| mistake)?;
    // A few starts fit many rules. It has also chosen wherever it was asked for a move.
    for part in [Part::Choice, Part::WinningMoves, Part::LostMoves] {
        let choices = attempt.answered(part).filter(|(_, answer, _)| !answer.chose_earlier);
        rules.retain(|(rule, _)| {
            choices
                .clone()
                .all(|(position, answer, _)| answer.first == Ok(rule(&position.position())))
        });
        if let Ok(cause) = rules.iter().map(|&(_, cause)| cause).dedup().exactly_one()
            && (part == Part::LostMoves || choices.count() >= TELLING_CHOICES)
        {
            return Some(cause);
        }
    }
    None
}

/// What C++ makes of `a ^ b ^ c == 0`: only the last pile is compared.
fn xor_with_last(position: &Position, compare: fn(u32) -> bool) -> bool {
    let (&last, rest) = position.piles().split_last().expect("there is a pile");
    nim_sum(rest) != u32::from(compare(last))
}

/// A slip that fits the mistakes, and the right moves too.
fn of_winning_moves(attempt: &Attempt) -> Option<Cause> {
    type Slip = fn(&Position, [i64; 2]) -> Option<bool>;
    let slips: [(Slip, _); _] = [
        (|position, [pile, take]| Some(wins(position, pile - 1, take)), Cause::PilesFromOne),
        (
            |position, [pile, left]| {
                Some(wins(position, pile, stones(position, pile).saturating_sub(left)))
            },
            Cause::GivesWhatRemains,
        ),
        (|position, [take, pile]| Some(wins(position, pile, take)), Cause::PileAndTakeSwapped),
        (|position, given| Some(first_above_sum(position)? == given), Cause::FirstPileAboveSum),
    ];
    let explains = |slip: Slip| {
        let moves =
            attempt.answered(Part::WinningMoves).filter_map(|(position, answer, mistake)| {
                let fits =
                    given_move(answer).map_or(Some(false), |it| slip(&position.position(), it))?;
                // A move that would win under the other ending needs no other explanation.
                let is_for_other_ending = given_move(answer).is_some_and(|[pile, take]| {
                    wins(&with_other_ending(&position.position()), pile, take)
                });
                Some((mistake.is_some(), fits && !(mistake.is_some() && is_for_other_ending)))
            });
        let of_mistakes = moves.clone().filter(|&(is_mistake, _)| is_mistake).map(|(_, fits)| fits);
        of_mistakes.clone().count() >= FEWEST_MISTAKES
            && mostly(of_mistakes)
            && mostly(moves.map(|(_, fits)| fits))
    };
    slips.into_iter().find(|&(slip, _)| explains(slip)).map(|(_, cause)| cause)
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
    let gave_none = |&(_, answer, _): &(_, &Answer, _)| {
        fault_in(Part::LostMoves, answer).is_some_and(|fault| !fault.is_overrun())
    };
    let lost = attempt.answered(Part::LostMoves);
    (2 * lost.clone().filter(gave_none).count() > lost.count()
        && attempt.answered(Part::WinningMoves).all(|(.., mistake)| mistake.is_none()))
    .then_some(Cause::NoMoveWhenLost)
}

fn of_sizes(attempt: &Attempt, mistakes: &[Mistake]) -> Option<Cause> {
    let largest = |position: &PositionBuf| position.piles().iter().copied().fold(0, u32::max);
    let first_failing = mistakes.iter().map(|mistake| largest(&mistake.position)).min()?;
    if first_failing <= 4 || mistakes.iter().filter_map(Mistake::fault).any(Fault::is_overrun) {
        return None;
    }
    let is_wythoff = attempt.grading.setup.rules().game() == Game::Wythoff;
    if is_wythoff && mistakes.len() >= 2 && mostly(mistakes.iter().map(is_near_a_lost_pair)) {
        return Some(Cause::InexactGoldenRatio);
    }
    let is_by_size = |part| {
        let (small, large): (Vec<_>, Vec<_>) =
            attempt.answered(part).partition(|(position, ..)| largest(position) < first_failing);
        let wrong = large.iter().filter(|(.., mistake)| mistake.is_some()).count();
        let rate = wrong as f64 / large.len() as f64;
        // It must be no accident that the small ones are all right.
        wrong >= FEWEST_MISTAKES && rate >= 0.05 && (1.0 - rate).powi(small.len() as i32) < 0.001
    };
    Part::ALL.into_iter().any(is_by_size).then_some(Cause::FailsAbove(first_failing - 1))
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

/// Whether it throws away wins, but every move would be right under the other ending.
fn moves_for_the_other_ending(attempt: &Attempt) -> bool {
    let mut moves = attempt.answered(Part::WinningMoves).chain(attempt.answered(Part::LostMoves));
    moves.clone().any(|(.., mistake)| mistake.is_some())
        && moves.all(|(position, answer, _)| {
            let position = with_other_ending(&position.position());
            let part =
                if solution::is_won(&position) { Part::WinningMoves } else { Part::LostMoves };
            MistakeKind::of(part, &position, answer).is_none()
        })
}

fn with_other_ending<'a>(position: &Position<'a>) -> Position<'a> {
    let rules = position.rules();
    Position::leading(rules.with_misere(!rules.is_misere()), position.piles())
}

/// The pile and the take that it gave, legal or not.
fn given_move(answer: &Answer) -> Option<[i64; 2]> {
    match answer.action.as_ref()? {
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
fn mostly(flags: impl Iterator<Item = bool> + Clone) -> bool {
    9 * flags.clone().count() <= 10 * flags.filter(|&flag| flag).count()
}
