//! A player's score and its mistakes.

use itertools::Itertools;

use super::attempt::Attempt;
use super::examiner::opponent;
use super::mistake::is_right;
use super::{Cause, Mistake, MistakeKind, Part, causes};
use crate::game::{PositionBuf, solution};
use crate::referee::{FaultKind, GameRecord, HarnessError, Player, Role, Setup, Starts, replay};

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
    /// Whether time ran out anywhere, so that a faster machine might give other marks.
    pub hit_time_limit: bool,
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

impl PartMarks {
    /// The points earned, rounded down to two decimals.
    pub fn points(&self) -> f64 {
        hundredths(self.share * self.worth) / 100.0
    }
}

/// The hair's breadth keeps a sum such as 84.99999999999 from losing a hundredth.
fn hundredths(points: f64) -> f64 {
    (100.0 * points + 1e-7).floor()
}

impl Marks {
    pub(super) fn of(attempt: &Attempt, player: &Player) -> Result<Self, HarnessError> {
        let (parts, score) = parts_and_score(attempt);
        let mistakes = attempt.smallest_mistakes();
        let in_answers = mistakes.iter().filter_map(|mistake| match mistake.kind {
            MistakeKind::Fault(kind) => Some((kind, mistake.count)),
            _ => None,
        });
        let in_games = attempt.lost_games.iter().flat_map(|game| &game.forfeit);
        let faults = in_answers.chain(in_games.map(|fault| (fault.kind, 1))).collect_vec();
        let lost_game = match (attempt.smallest_lost_game(), mistakes.first()) {
            (None, Some(mistake)) if !mistake.answer.chose_earlier => {
                lost_from(&mistake.position, &attempt.grading.setup, player)?
            }
            (game, _) => game.cloned(),
        };
        Ok(Self {
            score,
            parts,
            faults: faults.iter().map(|&(_, count)| count).sum(),
            hit_time_limit: attempt.tried.contains(&None)
                || faults.iter().any(|&(kind, _)| kind == FaultKind::Time),
            causes: causes::of(attempt),
            mistakes,
            lost_game,
        })
    }

    /// The smallest position that it got wrong, or else the start of a game that it lost.
    pub fn counterexample(&self) -> Option<&PositionBuf> {
        let of_mistake = self.mistakes.first().map(|mistake| &mistake.position);
        of_mistake.or(self.lost_game.as_ref().map(|game| &game.piles))
    }
}

fn parts_and_score(attempt: &Attempt) -> ([Option<PartMarks>; 4], Option<f64>) {
    let (rubric, positions) = (&attempt.grading.rubric, &attempt.grading.positions);
    let is_set = |part: &Part| *part == Part::GamesWon || !positions.questions(*part).is_empty();
    let weights: f64 = Part::ALL.into_iter().filter(is_set).map(|part| rubric.weight(part)).sum();
    let scale = rubric.total() / weights.max(f64::MIN_POSITIVE);
    let parts = Part::ALL.map(|part| {
        is_set(&part).then(|| part_marks(attempt, part, rubric.weight(part) * scale)).flatten()
    });
    let counted = Part::ALL.into_iter().filter(|part| is_set(part) && rubric.weight(*part) > 0.0);
    let counted: Option<Vec<_>> = counted.map(|part| parts[part as usize]).collect();
    (parts, counted.map(|parts| score(&parts, rubric.total())))
}

/// Full only with no mistake at all.
fn score(parts: &[PartMarks], total: f64) -> f64 {
    if parts.iter().all(|part| part.right == part.tried) {
        return total;
    }
    let points = parts.iter().map(|part| part.share * part.worth).sum();
    hundredths(points).min((100.0 * total).ceil() - 1.0) / 100.0
}

fn part_marks(attempt: &Attempt, part: Part, worth: f64) -> Option<PartMarks> {
    let (grading, tried) = (attempt.grading, attempt.tried[part as usize]?);
    if part == Part::GamesWon {
        let (right, all) = (tried - attempt.lost_games.len(), grading.rubric.games());
        return Some(PartMarks { share: right as f64 / tried as f64, worth, right, tried, all });
    }
    // Right and tried, on lost positions and on won ones. Only the choice has both.
    let mut classes = [(0, 0); 2];
    for (position, answer) in attempt.answered(part) {
        let position = &position.position();
        let (right, tried) = &mut classes[usize::from(solution::is_won(position))];
        *right += usize::from(is_right(part, position, answer));
        *tried += 1;
    }
    let classes = classes.into_iter().filter(|&(_, tried)| tried > 0).collect_vec();
    let shares: f64 = classes.iter().map(|&(right, tried)| right as f64 / tried as f64).sum();
    Some(PartMarks {
        share: shares / classes.len().max(1) as f64,
        worth,
        right: classes.iter().map(|(right, _)| right).sum(),
        tried,
        all: grading.positions.questions(part).len(),
    })
}

/// A rare mistake may never come up in the seeded games, but it does in one that starts there.
fn lost_from(
    position: &PositionBuf,
    setup: &Setup,
    player: &Player,
) -> Result<Option<GameRecord>, HarnessError> {
    let starts = Starts::Fixed(vec![position.piles().to_vec()]);
    let Ok(setup) = Setup::new(setup.rules(), starts, setup.seed()) else { return Ok(None) };
    let [as_chooser, _] = replay(&setup, [player, &opponent()], 0)?;
    Ok(Some(as_chooser).filter(|game| game.winner == Some(Role::Other)))
}
