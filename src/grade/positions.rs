//! The positions that every player is given, in their seeded order.

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::classes::Class;
use super::{Part, Rubric};
use crate::game::{Position, PositionBuf, Rules, solution};
use crate::referee::{Deal, Purpose, Question, Setup, Starts};
use crate::strategy::GameRng;

pub(super) struct TestPositions {
    /// Shuffled, so that the first few are a fair sample of them all.
    pub all: Vec<PositionBuf>,
    /// Each one's key, worked out once for the whole class.
    keys: Vec<u64>,
    pub is_exhaustive: bool,
    /// By part.
    parts: [PartPositions; 4],
}

#[derive(Default)]
struct PartPositions {
    /// The indexes of a part's positions. The classes take turns, so that a sample has them all.
    order: Vec<usize>,
    /// The class of each position of the part, by index, and how many each class has.
    classes: Vec<Class>,
    sizes: [usize; 3],
}

impl PartPositions {
    fn new(part: Part, indexes: Vec<usize>, all: &[PositionBuf]) -> Self {
        let mut questions = Self { classes: vec![Class::Won; all.len()], ..Self::default() };
        let ranked = indexes.into_iter().map(|index| {
            let class = Class::of(part, &all[index].position());
            questions.classes[index] = class;
            questions.sizes[class as usize] += 1;
            (questions.sizes[class as usize], index)
        });
        questions.order = ranked.sorted().map(|(_, index)| index).collect();
        questions
    }
}

impl TestPositions {
    pub fn new(setup: &Setup, rubric: &Rubric) -> Self {
        let rules = setup.rules();
        let largest: Vec<u32> = match setup.starts() {
            Starts::Drawn(stones) => vec![*stones.end(); rules.piles()],
            Starts::Fixed(starts) => (0..rules.piles())
                .map(|pile| starts.iter().map(|start| start[pile]).max().unwrap_or(0))
                .collect(),
        };
        let mut draws = Draws(Purpose::Grading.generator(setup.seed(), 0));
        let sample = rubric.sample_of(count_within(&largest) - 1);
        let mut piles = match sample {
            None => all_within(&largest).collect(),
            Some(size) => Vec::from_iter(sampled(setup, &largest, size, &mut draws)),
        };
        piles.retain(|piles| piles.iter().any(|&stones| stones > 0));
        for last in (1..piles.len()).rev() {
            piles.swap(last, draws.up_to(last as u32) as usize);
        }

        let positions: Vec<PositionBuf> =
            piles.iter().map(|piles| Position::leading(rules, piles).into()).collect();
        let (won, lost) =
            (0..positions.len()).partition(|&index| solution::is_won(&positions[index].position()));
        let is_start = |&index: &usize| match setup.starts() {
            Starts::Drawn(stones) => piles[index].iter().all(|pile| stones.contains(pile)),
            Starts::Fixed(starts) => starts.contains(&piles[index]),
        };
        let starts = (0..positions.len()).filter(is_start).collect();
        let parts = [
            PartPositions::new(Part::Choice, starts, &positions),
            PartPositions::new(Part::WinningMoves, won, &positions),
            PartPositions::new(Part::LostMoves, lost, &positions),
            PartPositions::default(),
        ];
        let keys = positions.iter().map(|it| setup.question(&it.position()).key).collect();
        Self { all: positions, keys, is_exhaustive: sample.is_none(), parts }
    }

    /// The indexes of a part's positions, in their order.
    pub fn indexes(&self, part: Part) -> &[usize] {
        &self.parts[part as usize].order
    }

    pub fn question(&self, index: usize) -> Question {
        Question { position: self.all[index], key: self.keys[index] }
    }

    pub fn class_of(&self, part: Part, index: usize) -> Class {
        self.parts[part as usize].classes[index]
    }

    pub fn size_of_class(&self, part: Part, class: Class) -> usize {
        self.parts[part as usize].sizes[class as usize]
    }
}

/// Our own ranges, since `rand`'s may change between its versions.
struct Draws(ChaCha8Rng);

impl Draws {
    fn up_to(&mut self, most: u32) -> u32 {
        GameRng::scale(self.0.next_u32(), most + 1)
    }
}

fn count_within(largest: &[u32]) -> u64 {
    largest.iter().fold(1, |count: u64, &stones| count.saturating_mul(u64::from(stones) + 1))
}

fn all_within(largest: &[u32]) -> impl Iterator<Item = Vec<u32>> {
    (0..count_within(largest)).map(move |mut code| {
        let digit = |&stones: &u32| {
            let base = u64::from(stones) + 1;
            let pile = (code % base) as u32;
            code /= base;
            pile
        };
        largest.iter().map(digit).collect()
    })
}

/// The small positions, then in turn edge cases, starts and positions of every size, each with a
/// lost position that a move leads to and a near miss of that.
fn sampled(setup: &Setup, largest: &[u32], size: usize, draws: &mut Draws) -> BTreeSet<Vec<u32>> {
    let capped = |cap: u32| largest.iter().map(|&stones| stones.min(cap)).collect::<Vec<_>>();
    let small = (1..).take_while(|&cap| count_within(&capped(cap)) <= size as u64 / 4).last();
    let mut sample: BTreeSet<_> = all_within(&capped(small.unwrap_or(0))).collect();
    sample.insert(largest.to_vec());
    let smallest = match setup.starts() {
        Starts::Drawn(stones) => *stones.start(),
        Starts::Fixed(starts) => {
            sample.extend(starts.iter().cloned());
            0
        }
    };
    sample.insert(capped(smallest));
    for round in 0..10 * size {
        if sample.len() >= size {
            break;
        }
        let (mut piles, scale) = (Vec::new(), draws.up_to(20));
        for &most in largest {
            piles.push(match round % 3 {
                0 => edge_case(most, piles.last().copied().unwrap_or(0), draws),
                1 => smallest + draws.up_to(most - smallest),
                _ => draws.up_to(most.min(2 << scale)),
            });
        }
        if let Some(mut lost) = leads_to_lost(setup.rules(), &piles, draws) {
            sample.insert(lost.clone());
            let pile = draws.up_to(lost.len() as u32 - 1) as usize;
            lost[pile] = (lost[pile] + 2 * draws.up_to(1)).saturating_sub(1).min(largest[pile]);
            sample.insert(lost);
        }
        sample.insert(piles);
    }
    sample
}

fn edge_case(most: u32, previous: u32, draws: &mut Draws) -> u32 {
    let power = 1 << draws.up_to(most.max(1).ilog2());
    let cases = [0, 1, most, most.saturating_sub(1), previous, previous, power, power - 1];
    cases[draws.up_to(7) as usize].min(most)
}

fn leads_to_lost(rules: Rules, piles: &[u32], draws: &mut Draws) -> Option<Vec<u32>> {
    let position = Position::leading(rules, piles);
    let moves: Vec<_> = solution::winning_moves(&position).collect();
    let action = moves[draws.up_to(moves.len().checked_sub(1)? as u32) as usize];
    Some(position.play_unchecked(action).piles().to_vec())
}

/// The first starts of a setup, where each that is lost has had a seeded move made in it.
pub(super) fn won_starts(setup: &Setup, count: usize) -> Setup {
    let (rules, mut deal) = (setup.rules(), Deal::default());
    let mut draws = Draws(Purpose::Grading.generator(setup.seed(), 1));
    let mut starts = Vec::new();
    for numbers in Deal::portions(0..count as u64, Deal::LARGEST) {
        setup.deal(numbers, &mut deal);
        for mut start in (0..deal.len()).map(|index| deal.position(rules, index)) {
            if !solution::is_won(&start.position()) {
                start.apply(
                    start.position().nth_move(draws.up_to(start.position().move_count() - 1)),
                );
            }
            starts.extend((!start.position().is_over()).then(|| start.piles().to_vec()));
        }
    }
    Setup::new(rules, Starts::Fixed(starts), setup.seed()).unwrap_or_else(|_| setup.clone())
}
