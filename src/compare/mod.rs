//! Plays until it is clear whether one player is stronger than another.
//!
//! ```
//! use nim_arena::compare::{Comparison, Verdict};
//! use nim_arena::{Setup, builtin, referee::Tuning};
//!
//! let comparison = Comparison::new(Setup::default(), builtin::player("greedy")?, builtin::player("random")?);
//! assert_eq!(comparison.run(Tuning::default(), |_| ())?.verdict, Verdict::A);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod looks;

use std::ops::Range;
use std::time::Instant;

use serde::Serialize;

use crate::pace::Pace;
use crate::pipeline;
use crate::referee::{Deal, Player, SeatError, SeatPool, Setup, Timeouts, Tuning};
use crate::stats::{Block, ConfidenceSequence, Interval};
use crate::tournament::RunError;
use looks::Looks;

/// Two players to compare, head to head or against the same opponents.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The rules, the starts and the seed.
    pub setup: Setup,
    /// A and B.
    pub players: [Player; 2],
    /// If there are any, A and B each meet all of these instead of each other.
    pub opponents: Vec<Player>,
    /// Win rates that differ by less than this are equal. By default 0.01.
    pub margin: f64,
    /// The most starts to play. By default a million.
    pub most_starts: u64,
}

/// What a comparison found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// A is stronger.
    A,
    /// B is stronger.
    B,
    /// They differ by less than the margin.
    Equal,
    /// The starts ran out first.
    Undecided,
}

/// A verdict with its evidence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The verdict.
    pub verdict: Verdict,
    /// The games that it rests on.
    pub games: u64,
    /// A's win rate less B's.
    pub difference: f64,
    /// A 95% interval of the difference, which allows for having looked along the way.
    pub interval: Interval,
    /// The games that A and that B forfeited.
    pub forfeits: [u64; 2],
    /// The player, if any, whose time-outs ended the comparison. Then there are no figures.
    pub disqualified: Option<String>,
}

/// Sums over starts of the games that A won more than B. Integers, so the split into tasks cannot show.
#[derive(Default)]
struct Leads {
    starts: u64,
    sum: i64,
    squares: u64,
    forfeits: [u64; 2],
}

impl Comparison {
    /// A against B, with the default margin and cap.
    pub fn new(setup: Setup, a: Player, b: Player) -> Self {
        Self { setup, players: [a, b], opponents: Vec::new(), margin: 0.01, most_starts: 1_000_000 }
    }

    /// Plays until there is a verdict. `on_progress` is told the starts played so far.
    pub fn run(
        &self,
        tuning: Tuning,
        mut on_progress: impl FnMut(u64),
    ) -> Result<Outcome, RunError> {
        let players = [&self.players[..], &self.opponents].concat();
        let pairs: Vec<_> = match self.opponents.len() {
            0 => vec![[0, 1]],
            _ => (2..players.len()).flat_map(|opponent| [[0, opponent], [1, opponent]]).collect(),
        };
        let (pool, timeouts) = (tuning.pool(&players)?, Timeouts::new(players.iter().map(|_| 0)));
        let pace = Pace::of(
            players.iter().find(|player| player.seating.is_process()).unwrap_or(&players[0]),
        );
        let looks = Looks::new(self.most_starts, &pace, pool.current_num_threads());
        let worker = || {
            let mut seats = SeatPool::new(&players, &timeouts, self.setup.rules(), tuning);
            let (pairs, pace) = (&pairs, &pace);
            move |(starts, is_look): (Range<u64>, bool)| {
                let began = Instant::now();
                let leads = self.play(&mut seats, pairs, starts.clone());
                pace.note(starts.end - starts.start, began.elapsed());
                (leads, starts.end, is_look)
            }
        };

        let (mut sequence, mut pending) = (ConfidenceSequence::default(), Leads::default());
        let mut outcome = self.outcome(&sequence, 0, [0; 2]);
        let games_per_player = 2.0 * self.opponents.len().max(1) as f64;
        let ended = pipeline::run(
            &pool,
            2 * pool.current_num_threads(),
            looks,
            worker,
            |(leads, starts, is_look)| {
                pending.add(&leads.map_err(Some)?.ok_or(None)?);
                on_progress(starts);
                if is_look {
                    let Leads { starts: count, sum, squares, forfeits } =
                        std::mem::take(&mut pending);
                    sequence.add(Block {
                        count: count as f64,
                        sum: sum as f64 / games_per_player,
                        squares: squares as f64 / games_per_player.powi(2),
                    });
                    let forfeits = [0, 1].map(|side| outcome.forfeits[side] + forfeits[side]);
                    outcome = self.outcome(&sequence, 2 * starts * pairs.len() as u64, forfeits);
                }
                if outcome.verdict == Verdict::Undecided { Ok(()) } else { Err(None) }
            },
        );
        ended.err().flatten().map_or(Ok(()), Err::<_, SeatError>)?;
        let is_out = (0..players.len()).find(|&player| timeouts.is_disqualified(player));
        Ok(match is_out.filter(|_| outcome.verdict == Verdict::Undecided) {
            None => outcome,
            Some(player) => Outcome {
                verdict: [Verdict::B, Verdict::A]
                    .get(player)
                    .copied()
                    .unwrap_or(Verdict::Undecided),
                disqualified: Some(players[player].name().to_owned()),
                ..self.outcome(&ConfidenceSequence::default(), 0, [0; 2])
            },
        })
    }

    /// Nothing, if a player is disqualified.
    fn play(
        &self,
        seats: &mut SeatPool,
        pairs: &[[usize; 2]],
        starts: Range<u64>,
    ) -> Result<Option<Leads>, SeatError> {
        let (mut total, mut deal) = (Leads::default(), Deal::default());
        for numbers in Deal::portions(starts) {
            self.setup.deal(numbers, &mut deal);
            let mut leads = vec![0i64; deal.len()];
            for &pair in pairs {
                let Some(tally) = seats.play(pair, &deal, false)? else { return Ok(None) };
                // A's wins count up and B's down. An opponent's do not count.
                let [own, other] = pair.map(|player| [1, -1].get(player).copied().unwrap_or(0));
                for (lead, wins) in leads.iter_mut().zip(seats.referee.wins_by_start()) {
                    *lead += own * i64::from(wins) + other * i64::from(2 - wins);
                }
                for (player, side) in
                    pair.into_iter().zip(&tally.sides).filter(|&(player, _)| player < 2)
                {
                    total.forfeits[player] += side.forfeit_count();
                }
            }
            let squares = leads.iter().map(|lead| lead.unsigned_abs().pow(2)).sum();
            total.add(&Leads {
                starts: leads.len() as u64,
                sum: leads.iter().sum(),
                squares,
                forfeits: [0; 2],
            });
        }
        Ok(Some(total))
    }

    fn outcome(&self, sequence: &ConfidenceSequence, games: u64, forfeits: [u64; 2]) -> Outcome {
        let interval = sequence.interval();
        let verdict = match interval {
            Interval { low, high } if -self.margin < low && high < self.margin => Verdict::Equal,
            Interval { low, .. } if low > 0.0 => Verdict::A,
            Interval { high, .. } if high < 0.0 => Verdict::B,
            _ => Verdict::Undecided,
        };
        Outcome {
            verdict,
            games,
            difference: sequence.mean(),
            interval,
            forfeits,
            disqualified: None,
        }
    }
}

impl Leads {
    fn add(&mut self, other: &Self) {
        self.starts += other.starts;
        self.sum += other.sum;
        self.squares += other.squares;
        self.forfeits = [0, 1].map(|side| self.forfeits[side] + other.forfeits[side]);
    }
}
