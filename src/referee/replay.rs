//! The games of a single start.

use super::{Deal, GameRecord, HarnessError, Player, Referee, Setup, Tuning};

/// Plays both games of one start as any tournament with this setup would: first with the first
/// player as the chooser, then with the second.
pub fn replay(
    setup: &Setup,
    players: [&Player; 2],
    start: u64,
) -> Result<[GameRecord; 2], HarnessError> {
    let mut deal = Deal::default();
    setup.deal(start..start + 1, &mut deal);
    let [mut a, mut b] = players.map(|player| player.seating.seat(setup.rules()));
    let mut referee = Referee::new(setup.rules(), Tuning::default());
    referee.play([&mut *a, &mut *b], &deal, true, |_| true)?;
    Ok(referee.records().map(|games| games[0].clone()))
}
