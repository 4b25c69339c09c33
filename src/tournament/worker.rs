//! One thread's part in a tournament.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::Tournament;
use super::run::EncodeGames;
use super::schedule::Task;
use crate::pace::Pace;
use crate::referee::{Deal, MatchTally, SeatError, SeatPool, Timeouts, Tuning};

/// What all workers of a run share.
pub(super) struct Shared<'a> {
    pub tournament: &'a Tournament,
    pub tuning: Tuning,
    pub encode: Option<EncodeGames>,
    /// By entrant.
    pub paces: Vec<Pace>,
    pub timeouts: Timeouts,
}

/// A finished task.
pub(super) struct Played {
    pub task: Task,
    /// One for each of the task's pairs. They lack the games of disqualified players.
    pub tallies: Vec<MatchTally>,
    pub log: Vec<u8>,
}

pub(super) struct Worker<'a> {
    shared: &'a Shared<'a>,
    seats: SeatPool<'a>,
    deal: Deal,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared) -> Self {
        let Tournament { lineup, players } = shared.tournament;
        let seats = SeatPool::new(players, &shared.timeouts, lineup.setup.rules(), shared.tuning);
        Self { shared, seats, deal: Deal::default() }
    }

    pub fn play(&mut self, task: Task) -> Result<Played, SeatError> {
        let Shared { tournament: Tournament { lineup, .. }, encode, paces, timeouts, .. } =
            self.shared;
        let (pairs, starts) =
            (&lineup.pairs[task.pairs.clone()], task.starts.end - task.starts.start);
        let (mut tallies, mut log) = (vec![MatchTally::default(); pairs.len()], Vec::new());
        let mut spent = BTreeMap::<usize, Duration>::new();
        for numbers in Deal::portions(task.starts.clone()) {
            if encode.is_none() && !pairs.iter().any(|&pair| timeouts.may_play(pair)) {
                break;
            }
            lineup.setup.deal(numbers, &mut self.deal);
            for (&pair, tally) in pairs.iter().zip(&mut tallies) {
                self.seats.referee.sampled_starts = lineup.sampled_starts(pair);
                self.seats
                    .play(pair, &self.deal, encode.is_some())?
                    .inspect(|counts| tally.add(counts));
                let logging = Instant::now();
                if let Some(encode) = encode {
                    encode(
                        pair.map(|entrant| lineup.name(entrant)),
                        &self.seats.referee.records,
                        &mut log,
                    );
                }
                for (entrant, time) in pair.into_iter().zip(self.seats.referee.spent) {
                    *spent.entry(entrant).or_default() += time + logging.elapsed();
                }
            }
        }
        tallies.iter_mut().for_each(|tally| tally.starts = starts);
        for &entrant in pairs.iter().flatten() {
            let matches = pairs.iter().flatten().filter(|&&other| other == entrant).count() as u32;
            paces[entrant].note_one_of(
                pairs.len(),
                starts,
                spent.get(&entrant).map_or(Duration::ZERO, |&time| time / matches),
            );
        }
        Ok(Played { task, tallies, log })
    }
}
