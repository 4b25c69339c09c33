//! The standings as a table for the terminal.

use super::table::{interval, percent, table};
use super::text::{counted, grouped};
use super::{ForfeitRow, StandingRow};

/// The table, and under it a line for each player's kinds of forfeit.
pub fn standings_table(standings: &[StandingRow], forfeits: &[ForfeitRow]) -> String {
    let header = [
        "#",
        "Player",
        "Wins",
        "Win rate",
        "95% interval",
        "Right choices",
        "Wins kept",
        "Forfeits",
    ];
    let rows = standings.iter().map(|row| {
        [
            row.rank.to_string(),
            row.player.as_str().to_owned(),
            grouped(row.wins),
            percent(Some(row.win_rate)),
            interval(row.ci_low, row.ci_high),
            percent(row.choice_accuracy),
            percent(row.move_accuracy),
            grouped(row.forfeits),
        ]
    });
    let mut text = table(header, rows, &[1]);
    if !forfeits.is_empty() {
        text.push('\n');
    }
    text.extend(forfeits.iter().map(|row| format!("\n{}", describe_forfeits(row))));
    text
}

fn describe_forfeits(row: &ForfeitRow) -> String {
    let ForfeitRow { player, reason, detail, .. } = row;
    let (games, reason) = (counted(row.games, "game"), reason.as_str().replace('_', " "));
    let place = match (&row.opponent, row.start, &row.position) {
        (Some(opponent), Some(start), Some(position)) => {
            format!(", first in start {start} against {opponent}, at {position}")
        }
        _ => String::new(),
    };
    format!("{player} forfeited {games} ({reason}){place}: {detail}")
}
