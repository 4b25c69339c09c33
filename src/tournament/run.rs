//! Runs a tournament on all cores.

use std::io::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use super::pace::Pace;
use super::schedule::Schedule;
use super::worker::{Shared, Worker};
use super::{Entrant, Forecast, Results, Tournament};
use crate::pipeline;
use crate::referee::{GameRecord, MatchTally, SeatError, Tuning};

/// Long enough for a task to fill the vector loops even when a game has a million moves.
const TASK_TIME: Duration = Duration::from_secs(1);
/// A whole batch of a submission's games must fit in the time limit of one.
const PROCESS_TASK_TIME: Duration = Duration::from_millis(100);
/// A task's part of the log waits in memory, so it must be small.
const LOGGED_TASK_TIME: Duration = Duration::from_millis(2);
/// Matches that share a deal, since dealing a start costs nearly as much as playing it.
const GROUP: usize = 8;

/// Appends games of two players to a buffer: for each player, those in which it chose.
pub(crate) type EncodeGame = fn([&str; 2], &[Vec<GameRecord>; 2], &mut Vec<u8>);

/// Where every game is written, match by match and start by start.
pub struct GameLog<'a> {
    pub(crate) encode: EncodeGame,
    pub(crate) sink: &'a mut dyn Write,
}

/// How far a run has come.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    /// The games finished so far.
    pub games: u64,
    shared: &'a Shared<'a>,
    threads: usize,
}

impl<'a> Progress<'a> {
    /// Available once a player has taken a few seconds.
    pub fn forecast(&self) -> Option<Forecast<'a>> {
        let Shared { tournament, paces, timeouts, .. } = self.shared;
        let seconds: Vec<(f64, usize)> = (0..paces.len())
            // A player that hangs will soon be out.
            .filter(|&entrant| timeouts[entrant].load(Relaxed) == 0)
            .filter_map(|entrant| {
                let pace = paces[entrant].seconds_per_start()?;
                Some((pace * (tournament.starts * tournament.matches_of(entrant)) as f64, entrant))
            })
            .collect();
        let &(_, slowest) = seconds.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let total = seconds.iter().map(|(seconds, _)| seconds).sum::<f64>() / self.threads as f64;
        Some(Forecast {
            total: Duration::from_secs(total as u64),
            slowest: tournament.name(slowest),
        })
    }
}

/// A failure of the harness. Players' faults are results, not errors.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The system would not start the threads.
    #[error("cannot start the threads")]
    Threads(#[from] ThreadPoolBuildError),
    /// A player could not be run.
    #[error(transparent)]
    Seat(#[from] SeatError),
    /// The log of games could not be written.
    #[error("cannot write the log of games")]
    Log(#[source] io::Error),
}

impl Tournament {
    /// Plays every match on all cores.
    pub fn run(&self) -> Result<Results, RunError> {
        self.run_with(Tuning::default(), None, |_| ())
    }

    /// Like [`run`](Self::run), with a choice of threads, a log of games and news of the progress.
    pub fn run_with(
        &self,
        tuning: Tuning,
        mut log: Option<GameLog>,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<Results, RunError> {
        let pool = ThreadPoolBuilder::new().num_threads(tuning.threads).build()?;
        let threads = pool.current_num_threads();
        let has_processes = self.entrants.iter().any(|entrant| entrant.player.seating.is_process());
        let task_time = |entrant: &Entrant| match (entrant.player.seating.is_process(), &log) {
            (true, _) => PROCESS_TASK_TIME,
            (false, Some(_)) => LOGGED_TASK_TIME,
            (false, None) => TASK_TIME,
        };
        let shared = Shared {
            tournament: self,
            tuning,
            encode: log.as_ref().map(|log| log.encode),
            paces: self.entrants.iter().map(|entrant| Pace::new(task_time(entrant))).collect(),
            timeouts: self.entrants.iter().map(|_| Default::default()).collect(),
        };
        let schedule = Schedule {
            tournament: self,
            paces: &shared.paces,
            threads,
            group: if log.is_some() || has_processes { 1 } else { GROUP },
            next_pair: 0,
            next_start: 0,
        };
        let window = threads * if log.is_some() { 2 } else { 64 };
        let worker = || {
            let mut worker = Worker::new(&shared);
            move |task| worker.play(task)
        };

        let mut tallies = vec![MatchTally::default(); self.pairs.len()];
        let mut progress = Progress { games: 0, shared: &shared, threads };
        pipeline::run(&pool, window, schedule, worker, |played| {
            let played = played?;
            if let Some(log) = &mut log {
                log.sink.write_all(&played.log).map_err(RunError::Log)?;
            }
            for (tally, more) in tallies[played.task.pairs].iter_mut().zip(&played.tallies) {
                tally.add(more);
                progress.games += 2 * (played.task.starts.end - played.task.starts.start);
            }
            on_progress(progress);
            Ok::<_, RunError>(())
        })?;
        let disqualified = (0..self.entrants.len()).map(|entrant| shared.is_disqualified(entrant));
        Ok(Results::new(self.clone(), tallies, disqualified.collect()))
    }
}
