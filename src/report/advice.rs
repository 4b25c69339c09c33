//! The words for each kind of mistake and each likely cause.

use crate::game::Rules;
use crate::grade::{Cause, Marks, MistakeKind};
use crate::referee::FaultKind;

/// A title for each thing found. The likely causes come first, since they say the most.
pub(super) fn findings(marks: &Marks) -> Vec<String> {
    let mut titles: Vec<_> = marks.causes.iter().map(|&cause| cause_title(cause)).collect();
    titles.extend(marks.mistakes.iter().map(|mistake| title(mistake.kind)));
    if marks.mistakes.is_empty() && marks.lost_game.is_some() {
        titles.push("Right on single positions, but loses games");
    }
    titles.into_iter().map(str::to_owned).collect()
}

pub(super) fn title(kind: MistakeKind) -> &'static str {
    match kind {
        MistakeKind::FirstWhenLost => "Went first from a lost start",
        MistakeKind::SecondWhenWon => "Went second from a won start",
        MistakeKind::WinThrownAway => "Threw away a win",
        MistakeKind::Fault(FaultKind::IllegalMove) => "Made an illegal move",
        MistakeKind::Fault(FaultKind::NoMove) => "Gave no move",
        MistakeKind::Fault(FaultKind::ChangedPiles) => "Changed the piles",
        MistakeKind::Fault(FaultKind::Exception) => "Raised an error",
        MistakeKind::Fault(FaultKind::Crash) => "Crashed",
        MistakeKind::Fault(FaultKind::Exit) => "Exited",
        MistakeKind::Fault(FaultKind::Time | FaultKind::Disqualified) => "Ran out of time",
        MistakeKind::Fault(FaultKind::Memory) => "Ran out of memory",
        MistakeKind::Fault(FaultKind::Protocol) => "Broke the protocol",
    }
}

fn cause_title(cause: Cause) -> &'static str {
    match cause {
        Cause::AlwaysFirst => "Always goes first",
        Cause::AlwaysSecond => "Always goes second",
        Cause::ChoiceInverted => "The choice is inverted",
        Cause::ComparesBeforeXor => "Compares before taking the xor",
        Cause::PilesFromOne => "Counts piles from 1",
        Cause::PileAndTakeSwapped => "Swaps the pile and the take",
        Cause::GivesWhatRemains => "Gives what should remain, not what to take",
        Cause::FirstPileAboveSum => "Takes from the first pile larger than the xor",
        Cause::OtherEnding => "Mixes up normal play and misère",
        Cause::NoMoveWhenLost => "Has no move when lost",
        Cause::FailsAbove(_) => "Fails only above some pile size",
        Cause::InexactGoldenRatio => "Uses an inexact golden ratio",
    }
}

/// The cause, and what to do about it.
pub(super) fn remedy(cause: Cause, rules: Rules) -> String {
    let remedy = match cause {
        Cause::AlwaysFirst | Cause::AlwaysSecond => {
            "chose_act_first should return true exactly when the start is won."
        }
        Cause::ChoiceInverted => {
            "chose_act_first should return true when the start is won, and it does so when it is \
             lost."
        }
        Cause::ComparesBeforeXor => {
            "Brackets are missing. In C++, a ^ b != 0 means a ^ (b != 0), and so it is with ==.\n\
             Write (a ^ b) != 0."
        }
        Cause::PilesFromOne => "The first pile is pile 0, so do not add 1 to the index.",
        Cause::PileAndTakeSwapped => "The pile comes first, and then the number of stones to take.",
        Cause::GivesWhatRemains => {
            "The second output is the number of stones to remove: the pile less what should remain."
        }
        Cause::FirstPileAboveSum => {
            "That pile cannot always be reduced to (pile ^ xor). Pick one with (pile ^ xor) < pile."
        }
        Cause::OtherEnding if rules.is_misere() => {
            "It plays to take the last stone, but here that loses."
        }
        Cause::OtherEnding => {
            "It plays misère, to avoid the last stone, but here the last stone wins."
        }
        Cause::NoMoveWhenLost => {
            "When no move wins, action must still make a legal one, such as taking 1 stone\n\
             from a pile that is not empty."
        }
        Cause::FailsAbove(stones) => &format!(
            "It is right while no pile has more than {stones} stones. Look for a table that is\n\
             too small, a loop that stops early, or a number that overflows."
        ),
        Cause::InexactGoldenRatio => {
            "It goes wrong only next to the lost pairs. A constant such as 1.618 is too short:\n\
             use (1 + sqrt(5)) / 2 in double precision, and round down."
        }
    };
    format!("{}.\n{remedy}", cause_title(cause))
}
