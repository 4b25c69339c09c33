//! What counts as a wrong answer.

use super::Part;
use crate::game::{Position, PositionBuf, solution};
use crate::referee::{Answer, Fault, FaultKind};

/// The ways to answer a position wrongly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MistakeKind {
    /// Going first from a lost start.
    FirstWhenLost,
    /// Going second from a won start.
    SecondWhenWon,
    /// A legal move that does not keep the win.
    WinThrownAway,
    /// A fault.
    Fault(FaultKind),
}

impl MistakeKind {
    pub(super) fn of(part: Part, position: &Position, answer: &Answer) -> Option<Self> {
        match (fault_in(part, answer), part, &answer.first, &answer.action) {
            (Some(fault), ..) => Some(Self::Fault(fault.kind)),
            (_, Part::Choice, &Ok(first), _) if first != solution::is_won(position) => {
                Some(if first { Self::FirstWhenLost } else { Self::SecondWhenWon })
            }
            (_, Part::WinningMoves, _, &Some(Ok(action))) => {
                solution::is_won(&position.play_unchecked(action).position())
                    .then_some(Self::WinThrownAway)
            }
            _ => None,
        }
    }
}

/// A kind of mistake, with the smallest position in which it was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// The kind.
    pub kind: MistakeKind,
    /// How often it was made.
    pub count: u64,
    /// The position with the fewest stones, and among those the first in dictionary order.
    pub position: PositionBuf,
    /// The part that asked about it.
    pub part: Part,
    /// What the player said there.
    pub answer: Answer,
}

impl Mistake {
    /// The fault, if it is one.
    pub fn fault(&self) -> Option<&Fault> {
        fault_in(self.part, &self.answer)
    }

    /// Orders mistakes by their positions, the smallest first.
    pub(super) fn size(&self) -> (u64, &[u32]) {
        Self::size_of(&self.position)
    }

    pub(super) fn size_of(position: &PositionBuf) -> (u64, &[u32]) {
        (position.position().stones_left(), position.piles())
    }
}

/// The fault that counts against a part.
pub(super) fn fault_in(part: Part, answer: &Answer) -> Option<&Fault> {
    match part {
        Part::Choice => answer.first.as_ref().err(),
        _ => answer.action.as_ref()?.as_ref().err(),
    }
}
