//! A player's score and its mistakes.

use std::collections::BTreeMap;

use super::sitting::{Sitting, fault_in, opponent};
use super::{Cause, Part, causes};
use crate::game::{Position, PositionBuf, solution};
use crate::referee::{Answer, FaultKind, GameRecord, Player, Role, SeatError, Setup, Starts};
use crate::tournament::replay;

/// The outcome of grading one player.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Marks {
    /// Rounded down to two decimals. `None` if the CPU budget ran out before it was settled.
    pub score: Option<f64>,
    /// By [`Part`]. `None` for a part that has no positions, or that the budget did not reach.
    pub parts: [Option<PartMarks>; 4],
    /// The answers and games that ended in a fault.
    pub faults: u64,
    /// One for each kind of mistake made, the smallest first.
    pub mistakes: Vec<Mistake>,
    /// What the mistakes point to.
    pub causes: Vec<Cause>,
    /// A game that it lost as the chooser against `optimal`, as small as could be found.
    pub lost_game: Option<GameRecord>,
}

/// How a player did in one part.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PartMarks {
    /// The share that counts, from 0 to 1.
    pub share: f64,
    /// The points that the part is worth.
    pub worth: f64,
    /// The answers or games that were right.
    pub right: usize,
    /// Those that were tried. Fewer than `all` if time-outs ended the part.
    pub tried: usize,
    /// Those that there are.
    pub all: usize,
}

/// The ways to answer a position wrongly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

fn size(position: &PositionBuf) -> (u64, &[u32]) {
    (position.position().stones_left(), position.piles())
}

impl Marks {
    /// The smallest position in which it answered wrongly, or else the start of a game that it lost.
    pub fn counterexample(&self) -> Option<&PositionBuf> {
        self.mistakes
            .first()
            .map(|mistake| &mistake.position)
            .or(self.lost_game.as_ref().map(|game| &game.piles))
    }
}

impl Sitting<'_> {
    pub(super) fn marks(&self, player: &Player) -> Result<Marks, SeatError> {
        let rubric = &self.grading.rubric;
        let has_questions = |part: Part| part == Part::GamesWon || !self.questions(part).is_empty();
        let weights =
            Part::ALL.map(|part| if has_questions(part) { rubric.weight(part) } else { 0.0 });
        let scale = rubric.total() / weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let parts = Part::ALL.map(|part| {
            self.part_marks(part, weights[part as usize] * scale).filter(|_| has_questions(part))
        });
        let counted: Option<Vec<_>> = parts
            .iter()
            .zip(weights)
            .filter(|&(_, weight)| weight > 0.0)
            .map(|(&marks, _)| marks)
            .collect();
        let score = counted.map(|parts| {
            let points: f64 = parts.iter().map(|part| part.share * part.worth).sum();
            // The hair's breadth keeps a sum such as 84.99999999999 from losing a hundredth.
            let hundredths =
                (100.0 * points + 1e-7).floor().min((100.0 * rubric.total()).ceil() - 1.0);
            if parts.iter().all(|part| part.right == part.tried) {
                rubric.total()
            } else {
                hundredths / 100.0
            }
        });

        let mistakes = self.smallest_mistakes();
        let forfeits = self.lost_games.iter().filter(|game| game.forfeit.is_some()).count() as u64;
        let faults = mistakes
            .iter()
            .filter(|mistake| matches!(mistake.kind, MistakeKind::Fault(_)))
            .map(|mistake| mistake.count);
        let lost_game = match self.smallest_lost_game() {
            Some(game) => Some(game.clone()),
            None => mistakes
                .first()
                .map(|mistake| self.game_from(&mistake.position, player))
                .transpose()?
                .flatten(),
        };
        Ok(Marks {
            score,
            parts,
            faults: forfeits + faults.sum::<u64>(),
            causes: causes::of(self),
            mistakes,
            lost_game,
        })
    }

    fn part_marks(&self, part: Part, worth: f64) -> Option<PartMarks> {
        let tried = self.tried[part as usize]?;
        if part == Part::GamesWon {
            let right = tried - self.lost_games.len();
            return Some(PartMarks {
                share: right as f64 / tried as f64,
                worth,
                right,
                tried,
                all: self.grading.rubric.games() as usize,
            });
        }
        // Right and tried, on lost positions and on won ones. Only the choice has both.
        let mut classes = [[0; 2]; 2];
        for (position, answer) in self.answered(part) {
            let [right, tried] = &mut classes[usize::from(solution::is_won(&position.position()))];
            *right += usize::from(MistakeKind::of(part, &position.position(), answer).is_none());
            *tried += 1;
        }
        let shares: Vec<_> = classes
            .iter()
            .filter(|[_, tried]| *tried > 0)
            .map(|&[right, tried]| right as f64 / tried as f64)
            .collect();
        let share = shares.iter().sum::<f64>() / shares.len().max(1) as f64;
        Some(PartMarks {
            share,
            worth,
            right: classes[0][0] + classes[1][0],
            tried,
            all: self.questions(part).len(),
        })
    }

    pub(super) fn smallest_mistakes(&self) -> Vec<Mistake> {
        let mut by_kind = BTreeMap::<MistakeKind, Mistake>::new();
        for mistake in self.mistakes() {
            let known = by_kind
                .entry(mistake.kind)
                .or_insert_with(|| Mistake { count: 0, ..mistake.clone() });
            known.count += 1;
            if size(&mistake.position) < size(&known.position) {
                *known = Mistake { count: known.count, ..mistake };
            }
        }
        let mut mistakes: Vec<_> = by_kind.into_values().collect();
        mistakes.sort_by(|a, b| size(&a.position).cmp(&size(&b.position)));
        mistakes
    }

    /// A rare mistake may never come up in the seeded games, but it does in one that starts there.
    fn game_from(
        &self,
        position: &PositionBuf,
        player: &Player,
    ) -> Result<Option<GameRecord>, SeatError> {
        let setup = &self.grading.setup;
        let Ok(setup) =
            Setup::new(setup.rules(), Starts::Fixed(vec![position.piles().to_vec()]), setup.seed())
        else {
            return Ok(None);
        };
        let [as_chooser, _] = replay(&setup, [player, &opponent()], 0)?;
        Ok(Some(as_chooser).filter(|game| game.winner == Some(Role::Other)))
    }
}
