//! Runs a tournament, or a shard of one, on all cores.

use std::io::{self, Write};
use std::time::Duration;

use rayon::ThreadPoolBuildError;

use super::schedule::{Grouping, Schedule};
use super::worker::{Shared, Worker};
use super::{Checkpoint, Results, Shard, Tournament, TournamentError};
use crate::pace::Pace;
use crate::pipeline;
use crate::referee::{GameRecord, SeatError, SeatPool, Timeouts, Tuning};

/// A task's part of the log waits in memory, so it must be small.
const LOGGED_TASK_TIME: Duration = Duration::from_millis(4);
/// Matches that share a deal, since dealing a start costs nearly as much as playing it.
const GROUP: usize = 8;

/// Appends games of two players to a buffer: for each player, those in which it chose.
pub(crate) type EncodeGames = fn([&str; 2], &[Vec<GameRecord>; 2], &mut Vec<u8>);

/// Where every game is written, match by match and start by start.
pub struct GameLog<'a> {
    pub(crate) encode: EncodeGames,
    pub(crate) sink: &'a mut dyn Write,
}

/// How to run a tournament. The default plays all of it, on all cores, with no log.
#[derive(Default)]
pub struct Run<'a> {
    /// Threads and batches.
    pub tuning: Tuning,
    /// Plays only this part.
    pub shard: Option<Shard>,
    /// Goes on from an earlier run of the same tournament and shard.
    pub resume: Option<Checkpoint>,
    /// Writes down every game that this run plays.
    pub log: Option<GameLog<'a>>,
}

impl From<Tuning> for Run<'_> {
    fn from(tuning: Tuning) -> Self {
        Self { tuning, ..Self::default() }
    }
}

/// How far a run has come.
pub struct Progress<'a> {
    /// The games finished so far.
    pub games: u64,
    /// The games that it will have in the end.
    pub total: u64,
    /// The counts of the finished games, which are exactly those sent to the log.
    pub checkpoint: &'a Checkpoint,
    log: Option<&'a mut dyn Write>,
    shared: &'a Shared<'a>,
    threads: usize,
}

/// How long a whole run is likely to take.
#[derive(Clone, Copy, Debug)]
pub struct Forecast<'a> {
    /// From its beginning to its end.
    pub total: Duration,
    /// The player that takes the largest part of that.
    pub slowest: &'a str,
}

impl Progress<'_> {
    /// Flushes the log, so that it can be taken up from this checkpoint.
    pub fn flush_log(&mut self) -> io::Result<()> {
        self.log.as_mut().map_or(Ok(()), |log| log.flush())
    }

    /// Available once a player has taken a few seconds.
    pub fn forecast(&self) -> Option<Forecast<'_>> {
        let Shared { tournament: Tournament { lineup, .. }, paces, timeouts, .. } = self.shared;
        let starts = self.total as f64 / (2 * lineup.matches()) as f64;
        let seconds: Vec<(f64, usize)> = (0..paces.len())
            // A player that hangs will soon be out.
            .filter(|&entrant| timeouts.of(entrant) == 0)
            .filter_map(|entrant| {
                Some((
                    paces[entrant].seconds_per_start()?
                        * starts
                        * lineup.matches_of(entrant) as f64,
                    entrant,
                ))
            })
            .collect();
        let &(_, slowest) = seconds.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let total = seconds.iter().map(|(seconds, _)| seconds).sum::<f64>() / self.threads as f64;
        Some(Forecast { total: Duration::from_secs(total as u64), slowest: lineup.name(slowest) })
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
    /// The checkpoint is not this tournament's.
    #[error(transparent)]
    Checkpoint(#[from] TournamentError),
    /// The log or a checkpoint could not be written.
    #[error(transparent)]
    Write(#[from] io::Error),
}

impl Tournament {
    /// Plays every match on all cores.
    pub fn run(&self) -> Result<Results, RunError> {
        self.run_with(Run::default())
    }

    /// Plays every match as `run` says.
    pub fn run_with(&self, run: Run) -> Result<Results, RunError> {
        Ok(self.lineup.results([self.play(run, |_| Ok(()))?])?)
    }

    /// Plays all or part, and returns the counts for [`Lineup::results`](super::Lineup::results).
    /// An error from `on_progress` ends the run.
    pub fn play(
        &self,
        run: Run,
        mut on_progress: impl FnMut(Progress) -> io::Result<()>,
    ) -> Result<Checkpoint, RunError> {
        let (Self { lineup, players }, Run { tuning, shard, resume, mut log }) = (self, run);
        let mut checkpoint = resume.unwrap_or_else(|| Checkpoint::new(lineup));
        checkpoint.check(lineup)?;
        let starts = shard.unwrap_or(Shard::WHOLE).of(lineup.starts);
        let pool = tuning.pool(players)?;
        let threads = pool.current_num_threads();
        let paces = players.iter().map(|player| match log {
            Some(_) if !player.seating.is_process() => Pace::new(LOGGED_TASK_TIME),
            _ => Pace::of(player),
        });
        let shared = Shared {
            tournament: self,
            tuning,
            encode: log.as_ref().map(|log| log.encode),
            paces: paces.collect(),
            timeouts: Timeouts::new(checkpoint.timeouts(lineup)),
        };
        let grouping = match (&log, players.iter().any(|player| player.seating.is_process())) {
            (Some(_), _) => Grouping::Runs(1),
            (None, false) => Grouping::Runs(GROUP),
            // One seat is the player that meets the band, and one the player before it.
            (None, true) => Grouping::Bands(SeatPool::size(threads) - 2),
        };
        let schedule = Schedule {
            lineup,
            paces: &shared.paces,
            threads,
            groups: grouping.groups(lineup),
            next_starts: checkpoint
                .matches
                .iter()
                .map(|tally| starts.end.min(starts.start + tally.starts))
                .collect(),
            starts: starts.clone(),
        };
        let window = threads * if log.is_some() { 2 } else { 64 };
        let worker = || {
            let mut worker = Worker::new(&shared);
            move |task| worker.play(task)
        };

        let (mut games, total) =
            (checkpoint.games(), 2 * (starts.end - starts.start) * lineup.matches() as u64);
        pipeline::run(&pool, window, schedule, worker, |played| {
            let played = played?;
            for (pair, more) in played.task.pairs.zip(&played.tallies) {
                checkpoint.matches[pair].add(more);
                games += 2 * more.starts;
                for entrant in lineup.pairs[pair] {
                    checkpoint.disqualified[entrant] = shared.timeouts.is_disqualified(entrant);
                }
            }
            let mut log = log.as_mut().map(|log| log.sink as &mut dyn Write);
            log.iter_mut().try_for_each(|sink| sink.write_all(&played.log))?;
            Ok::<_, RunError>(on_progress(Progress {
                games,
                total,
                checkpoint: &checkpoint,
                log,
                shared: &shared,
                threads,
            })?)
        })?;
        checkpoint.forget_overruled(lineup);
        Ok(checkpoint)
    }
}
