//! `games.csv`: one row for each game.

use std::io::{self, BufRead, Read, Write};

use csv::ByteRecord;

use super::Text;
use crate::digits;
use crate::referee::{FaultKind, GameRecord, Role};
use crate::tournament::GameLog;

const HEADER: [&str; 9] =
    ["start", "chooser", "other", "piles", "first", "winner", "moves", "ending", "detail"];

/// Begins a log with its header.
pub fn begin_game_log(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", HEADER.join(","))
}

/// A log for a [`Run`](crate::tournament::Run), which appends rows to `sink`.
pub fn game_log(sink: &mut dyn Write) -> GameLog<'_> {
    GameLog { encode, sink }
}

/// Joins the logs of all shards, given in order with the starts that each has of a match.
pub fn merge_game_logs(
    shards: &mut [(impl BufRead, u64)],
    matches: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut row = Vec::new();
    begin_game_log(out)?;
    shards.iter_mut().try_for_each(|(log, _)| log.skip_until(b'\n').map(drop))?;
    for _ in 0..matches {
        for (log, starts) in &mut *shards {
            for _ in 0..2 * *starts {
                row.clear();
                if log.read_until(b'\n', &mut row)? == 0 {
                    return Err(io::Error::other("a shard's log of games is too short"));
                }
                out.write_all(&row)?;
            }
        }
    }
    Ok(())
}

/// Copies a log, turning every game of a disqualified player into a forfeit. A log is written
/// before it is known who will be disqualified.
pub fn overrule_games(log: impl Read, disqualified: &[&str], out: impl Write) -> csv::Result<()> {
    let cells: Vec<_> = disqualified.iter().map(|&name| Text::from(name).cell()).collect();
    let is_out = |name: &[u8]| cells.iter().any(|cell| cell.as_bytes() == name);
    let (mut reader, mut writer) = (csv::Reader::from_reader(log), csv::Writer::from_writer(out));
    let mut row = ByteRecord::new();
    writer.write_record(HEADER)?;
    while reader.read_byte_record(&mut row)? {
        let players = [&row[1], &row[2]];
        if players.into_iter().any(is_out) {
            let winner = players.into_iter().find(|name| !is_out(name)).unwrap_or_default();
            let ending = FaultKind::Disqualified.name().as_bytes();
            writer.write_record(row.iter().take(4).chain([b"", winner, b"", ending, b""]))?;
        } else {
            writer.write_byte_record(&row)?;
        }
    }
    Ok(writer.flush()?)
}

/// Most of a row is digits, which need no quoting, so only the text goes through the CSV writer.
fn encode(players: [&str; 2], games: [&[GameRecord]; 2], out: &mut Vec<u8>) {
    let [a, b] = players.map(quoted);
    for (a_chose, b_chose) in games[0].iter().zip(games[1]) {
        encode_game([&a, &b], a_chose, out);
        encode_game([&b, &a], b_chose, out);
    }
}

fn encode_game(by_role: [&[u8]; 2], game: &GameRecord, out: &mut Vec<u8>) {
    let name = |role: Option<Role>| role.map_or(&[][..], |role| by_role[role as usize]);
    let cell = |out: &mut Vec<u8>, bytes: &[u8]| {
        out.extend_from_slice(bytes);
        out.push(b',');
    };
    digits::push(out, game.start, b',');
    by_role.iter().for_each(|name| cell(out, name));
    digits::push_piles(out, game.piles.piles().iter().copied(), b',');
    cell(out, name(game.first));
    cell(out, name(game.winner));
    for action in &game.moves {
        digits::push(out, action.pile as u64, b':');
        digits::push(out, action.take.into(), b' ');
    }
    out.pop_if(|last| *last == b' ');
    out.push(b',');
    match &game.forfeit {
        None => cell(out, b"last_stone"),
        Some(fault) => {
            cell(out, fault.kind.name().as_bytes());
            out.extend(quoted(&fault.detail));
        }
    }
    out.push(b'\n');
}

fn quoted(text: &str) -> Vec<u8> {
    let mut cell = Vec::new();
    let mut writer = csv::WriterBuilder::new().buffer_capacity(64).from_writer(&mut cell);
    writer.write_record([Text::from(text).cell()]).expect("writing to memory cannot fail");
    drop(writer);
    cell.pop();
    cell
}
