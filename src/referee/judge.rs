//! Checks, makes and judges the answers of a whole batch against the exact solution.

use super::dispatch::Kernel;
use super::seat::Answers;
use super::table::{Column, LANES, Table, find_lanes};
use crate::game::{Position, Rules, solution};

/// Counts the games in which "go first" was answered exactly when the start is won.
pub(super) struct JudgeChoices<'a> {
    pub table: &'a Table,
    pub first: &'a Column<bool>,
}

impl Kernel for JudgeChoices<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<const PILES: usize>(self, rules: Rules) -> u32 {
        let mut right = 0;
        for lane in 0..self.table.len().min(LANES) {
            let slots = self.table.slots::<PILES>(lane);
            let is_won = solution::is_won(&Position::leading(rules, &slots));
            right += u32::from(self.first[lane] == is_won);
        }
        right
    }
}

/// Makes the legal moves in the first `lanes` games, and finds the games that end.
pub(super) struct JudgeMoves<'a> {
    pub table: &'a mut Table,
    pub answers: &'a Answers,
    pub lanes: usize,
    pub flags: &'a mut Column<bool>,
    /// Receives the lanes that are over or forfeited, highest first.
    pub ended: &'a mut Vec<usize>,
}

/// Counts over the moves of one turn.
#[derive(Default)]
pub(super) struct Verdicts {
    pub legal: u32,
    pub won_positions: u32,
    pub winning_moves: u32,
}

impl Kernel for JudgeMoves<'_> {
    type Output = Verdicts;

    #[inline(always)]
    fn run<const PILES: usize>(self, rules: Rules) -> Verdicts {
        let Self { table, answers, lanes, flags, ended } = self;
        let mut verdicts = Verdicts::default();
        for lane in 0..lanes.min(LANES) {
            let slots = table.slots::<PILES>(lane);
            let before = Position::leading(rules, &slots);
            let mut action = answers.action(lane);
            let legal = before.is_legal(action);
            action.take = if legal { action.take } else { 0 };
            let mut left = slots;
            for (pile, stones) in left.iter_mut().enumerate() {
                *stones -= before.taken_from(pile, action);
            }
            let after = Position::leading(rules, &left);

            verdicts.legal += u32::from(legal);
            verdicts.won_positions += u32::from(solution::is_won(&before));
            verdicts.winning_moves += u32::from(legal & !solution::is_won(&after));
            flags[lane] = !legal | after.is_over();
            for (pile, &stones) in left.iter().enumerate() {
                table.set_pile(lane, pile, stones);
            }
        }
        find_lanes(flags, 0..lanes, true, ended);
        verdicts
    }
}
