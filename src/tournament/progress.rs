//! What a run tells its caller along the way.

use std::io::{self, Write};
use std::time::Duration;

use super::Checkpoint;
use super::worker::Shared;

/// How far a run has come.
pub struct Progress<'a> {
    /// The games finished so far.
    pub games: u64,
    /// The games that it will have in the end.
    pub total: u64,
    /// The counts of the finished games, which are exactly those sent to the log.
    pub checkpoint: &'a Checkpoint,
    pub(super) log: Option<&'a mut dyn Write>,
    pub(super) shared: &'a Shared<'a>,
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
        let Shared { tournament, paces, trials, tuning, .. } = self.shared;
        let lineup = tournament.lineup();
        let starts_per_match = self.total as f64 / (2 * lineup.matches()) as f64;
        let seconds_of = |member: usize| {
            let starts = starts_per_match * lineup.matches_of(member) as f64;
            Some((member, paces[member].seconds_per_start()? * starts))
        };
        let staying = (0..paces.len()).filter(|&member| !trials.is_disqualified(member));
        let seconds: Vec<_> = staying.filter_map(seconds_of).collect();
        let &(slowest, _) = seconds.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let total = seconds.iter().map(|(_, seconds)| seconds).sum::<f64>() / tuning.threads as f64;
        Some(Forecast { total: Duration::from_secs(total as u64), slowest: lineup.name(slowest) })
    }
}
