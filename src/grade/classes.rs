//! The classes of position within a part. Each has a fixed weight however rare it is, so that no
//! player earns much by ignoring the rare ones.

use super::Part;
use crate::game::{Position, solution};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Won,
    Lost,
    /// Under misère, a position in which the answer of normal play is wrong.
    UnlikeNormalPlay,
}

impl Class {
    pub const ALL: [Self; 3] = [Self::Won, Self::Lost, Self::UnlikeNormalPlay];

    pub fn of(part: Part, position: &Position) -> Self {
        let (rules, is_won) = (position.rules(), solution::is_won(position));
        let normal = Position::leading(rules.with_misere(false), position.piles());
        let keeps_the_win = |action| !solution::is_won(&position.play_unchecked(action).position());
        let is_unlike = rules.is_misere()
            && match part {
                Part::Choice => is_won != solution::is_won(&normal),
                Part::WinningMoves => !solution::winning_moves(&normal).any(keeps_the_win),
                Part::LostMoves | Part::GamesWon => false,
            };
        match (is_unlike, is_won) {
            (true, _) => Self::UnlikeNormalPlay,
            (false, true) => Self::Won,
            (false, false) => Self::Lost,
        }
    }
}

/// A part's share from those of its classes, of which some may be empty. Won and lost positions
/// weigh the same, and those unlike normal play as much as both.
pub(super) fn weigh([won, lost, unlike]: [Option<f64>; 3]) -> f64 {
    let mean = |a: Option<f64>, b: Option<f64>| a.zip(b).map(|(a, b)| (a + b) / 2.0).or(a).or(b);
    mean(mean(won, lost), unlike).unwrap_or(0.0)
}
