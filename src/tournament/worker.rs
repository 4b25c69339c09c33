//! One thread's part in a tournament: it plays tasks, with a referee and seats of its own.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::pace::Pace;
use super::run::EncodeGame;
use super::schedule::Task;
use super::{TIMEOUTS_ALLOWED, Tournament};
use crate::referee::seat::Seat;
use crate::referee::{Deal, FaultKind, MatchTally, Referee, SeatError, Tuning};

/// Starts dealt at a time: a multiple of every seat's batch that still fits the cache.
const DEAL: u64 = 4096;
/// Seats that a thread keeps open between tasks, since each may hold a process.
const OPEN_SEATS: usize = 16;

/// What all workers of a run share.
pub(super) struct Shared<'a> {
    pub tournament: &'a Tournament,
    pub tuning: Tuning,
    pub encode: Option<EncodeGame>,
    /// By entrant, as are the timeouts.
    pub paces: Vec<Pace>,
    pub timeouts: Vec<AtomicU64>,
}

impl Shared<'_> {
    pub fn is_disqualified(&self, entrant: usize) -> bool {
        self.timeouts[entrant].load(Relaxed) > TIMEOUTS_ALLOWED
    }

    fn may_play(&self, pair: [usize; 2]) -> bool {
        !pair.iter().any(|&entrant| self.is_disqualified(entrant))
    }

    fn note_timeouts(&self, pair: [usize; 2], counts: &MatchTally) {
        for (entrant, side) in pair.into_iter().zip(&counts.sides) {
            if let Some(timeouts) = side.forfeits.get(&FaultKind::Time) {
                self.timeouts[entrant].fetch_add(timeouts.games, Relaxed);
            }
        }
    }
}

/// A finished task.
pub(super) struct Played {
    pub task: Task,
    /// One for each of the task's pairs.
    pub tallies: Vec<MatchTally>,
    pub log: Vec<u8>,
}

pub(super) struct Worker<'a> {
    shared: &'a Shared<'a>,
    referee: Referee,
    deal: Deal,
    /// With their entrants, the least recently used first.
    seats: VecDeque<(usize, Box<dyn Seat>)>,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared) -> Self {
        let referee = Referee::new(shared.tournament.setup.rules(), shared.tuning);
        Self { shared, referee, deal: Deal::default(), seats: VecDeque::new() }
    }

    pub fn play(&mut self, task: Task) -> Result<Played, SeatError> {
        let shared = self.shared;
        let pairs = &shared.tournament.pairs[task.pairs.clone()];
        let mut played =
            Played { tallies: vec![MatchTally::default(); pairs.len()], log: Vec::new(), task };
        let starts = played.task.starts.clone();
        let mut spent = BTreeMap::<usize, (u64, Duration)>::new();
        for first in starts.clone().step_by(DEAL as usize) {
            if shared.encode.is_none() && !pairs.iter().any(|&pair| shared.may_play(pair)) {
                break;
            }
            shared.tournament.setup.deal(first..starts.end.min(first + DEAL), &mut self.deal);
            for (&pair, tally) in pairs.iter().zip(&mut played.tallies) {
                self.play_deal(pair, tally)?;
                let logging = self.write_log(pair, &mut played.log);
                for (entrant, time) in pair.into_iter().zip(self.referee.spent) {
                    spent.entry(entrant).or_default().1 += time + logging;
                }
            }
        }
        for &entrant in pairs.iter().flatten() {
            spent.entry(entrant).or_default().0 += starts.end - starts.start;
        }
        for (entrant, (starts, time)) in spent {
            shared.paces[entrant].note(starts, time);
        }
        Ok(played)
    }

    /// A disqualified player's games are not played: the results overrule them anyway.
    fn play_deal(&mut self, pair: [usize; 2], tally: &mut MatchTally) -> Result<(), SeatError> {
        let shared = self.shared;
        let record = shared.encode.is_some();
        let [mut a, mut b] = pair.map(|entrant| self.take_seat(entrant));
        let counts = self.referee.play([&mut *a, &mut *b], &self.deal, record, |counts| {
            shared.note_timeouts(pair, counts);
            shared.may_play(pair)
        })?;
        counts.inspect(|counts| tally.add(counts));
        self.seats.extend(pair.into_iter().zip([a, b]));
        self.seats.drain(..self.seats.len().saturating_sub(OPEN_SEATS));
        Ok(())
    }

    fn take_seat(&mut self, entrant: usize) -> Box<dyn Seat> {
        let tournament = self.shared.tournament;
        let open = self.seats.iter().position(|&(owner, _)| owner == entrant);
        match open.and_then(|index| self.seats.remove(index)) {
            Some((_, seat)) => seat,
            None => tournament.entrants[entrant].player.seating.seat(tournament.setup.rules()),
        }
    }

    fn write_log(&self, pair: [usize; 2], log: &mut Vec<u8>) -> Duration {
        let began = Instant::now();
        if let Some(encode) = self.shared.encode {
            encode(
                pair.map(|entrant| self.shared.tournament.name(entrant)),
                &self.referee.records,
                log,
            );
        }
        began.elapsed()
    }
}
