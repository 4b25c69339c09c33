//! Settings in words, and as a command that can be pasted into a shell.

use super::text::{counted, one_line};
use crate::game::{Game, Position};
use crate::referee::{Setup, Starts};
use crate::submission::Limits;

/// As in `Nim, 4 piles, 1..10 stones, seed 42`.
pub fn describe_setup(setup: &Setup) -> String {
    let starts = match setup.starts() {
        Starts::Drawn(stones) => format!("{}..{} stones", stones.start(), stones.end()),
        Starts::Fixed(positions) => counted(positions.len() as u64, "fixed start"),
    };
    format!("{}, {starts}, seed {}", setup.rules(), setup.seed())
}

/// The same, with the length of a match of this many starts.
pub fn describe_tournament(setup: &Setup, starts: u64) -> String {
    format!("{}, {} a match", describe_setup(setup), counted(2 * starts, "game"))
}

/// The `try` command that puts these piles to a player as a grading did.
pub(super) fn try_command(player: &str, piles: &Position, setup: &Setup, limits: Limits) -> String {
    let player = one_line(player);
    let player = if player.starts_with('-') { format!("./{player}") } else { player.into_owned() };
    let quoted = shlex::try_quote(&player).unwrap_or_default();
    let (usual, rules) = (Limits::default(), setup.rules());
    let options = [
        (rules.game() != Game::Nim).then(|| format!(" --game {}", rules.game().name())),
        rules.max_take().map(|take| format!(" --max-take {take}")),
        rules.is_misere().then(|| " --misere".to_owned()),
        (setup.seed() != Setup::default().seed()).then(|| format!(" --seed {}", setup.seed())),
        (limits.time != usual.time).then(|| format!(" --time-limit {}", limits.time)),
        (limits.memory != usual.memory).then(|| format!(" --memory-limit {}", limits.memory)),
    ];
    format!("nim-arena try {quoted} {piles}{}", options.into_iter().flatten().collect::<String>())
}
