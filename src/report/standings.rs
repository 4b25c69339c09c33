//! The standings as a table for the terminal.

use comfy_table::{CellAlignment, Table, presets};

use super::text::{counted, grouped};
use super::{ForfeitRow, Rate, StandingRow};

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

/// Columns are set flush right, except those listed in `flush_left`.
pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    flush_left: &[usize],
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        let is_left = flush_left.contains(&index);
        column.set_padding((0, 2));
        column.set_cell_alignment(if is_left { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt()
}

/// Two decimals, but never rounded to 0 or 100: those mean "never" and "always".
pub(super) fn percent(rate: Option<Rate>) -> String {
    match rate.map(|rate| 100.0 * rate.0) {
        None => "-".to_owned(),
        Some(percent) if percent > 0.0 && percent < 0.01 => "<0.01%".to_owned(),
        Some(percent) if percent > 99.99 && percent < 100.0 => ">99.99%".to_owned(),
        Some(percent) => format!("{percent:.2}%"),
    }
}

/// In percent, rounded outwards.
pub(super) fn interval(low: Rate, high: Rate) -> String {
    let (low, high) = ((low.0 * 1e6).round() / 100.0, (high.0 * 1e6).round() / 100.0);
    format!("{:.2} - {:.2}", low.floor() / 100.0, high.ceil() / 100.0)
}

fn describe_forfeits(row: &ForfeitRow) -> String {
    let (player, reason) = (row.player.as_str(), row.reason.as_str().replace('_', " "));
    let place = match (&row.opponent, row.start, &row.position) {
        (Some(opponent), Some(start), Some(position)) => {
            format!(
                ", first in start {start} against {}, at {}",
                opponent.as_str(),
                position.as_str()
            )
        }
        _ => String::new(),
    };
    let games = counted(row.games, "game");
    format!("{player} forfeited {games} ({reason}){place}: {}", row.detail.as_str())
}
