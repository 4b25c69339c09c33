//! The rows of the CSV files. `docs/files.md` describes their columns.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::text::{one_line, spaced};
use crate::referee::{FaultKind, Forfeits};
use crate::tournament::Results;

/// Writes a header and the rows.
pub fn write_csv<Row: Serialize + Default>(rows: &[Row], out: impl Write) -> csv::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    if rows.is_empty() {
        // The header comes from a row's field names, so it takes a blank row to get one.
        let mut sample = Vec::new();
        write_csv(&[Row::default()], &mut sample)?;
        writer.write_record(csv::Reader::from_reader(&sample[..]).headers()?)?;
    }
    rows.iter().try_for_each(|row| writer.serialize(row))?;
    Ok(writer.flush()?)
}

/// Reads what [`write_csv`] wrote.
pub fn read_csv<Row: DeserializeOwned>(input: impl Read) -> csv::Result<Vec<Row>> {
    csv::Reader::from_reader(input).deserialize().collect()
}

/// A fraction, written with six decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rate(pub f64);

impl Serialize for Rate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:.6}", self.0))
    }
}

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

/// A user's text on one line. In a file it gains a leading `'` if a spreadsheet would run it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(String);

impl Text {
    /// The text as it is shown.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Several texts with semicolons between them.
    pub(super) fn list(parts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        parts
            .into_iter()
            .map(|part| part.as_ref().to_owned())
            .collect::<Vec<_>>()
            .join("; ")
            .as_str()
            .into()
    }

    pub(super) fn cell(&self) -> String {
        let is_risky = self.0.trim_start().starts_with(['=', '+', '-', '@', '\'']);
        format!("{}{}", if is_risky { "'" } else { "" }, self.0)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(one_line(text).into_owned())
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.cell())
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let cell = String::deserialize(deserializer)?;
        Ok(cell.strip_prefix('\'').unwrap_or(&cell).into())
    }
}

/// A row of `standings.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the file's columns")]
pub struct StandingRow {
    pub rank: usize,
    pub player: Text,
    pub games: u64,
    pub wins: u64,
    pub win_rate: Rate,
    pub ci_low: Rate,
    pub ci_high: Rate,
    pub choice_accuracy: Option<Rate>,
    pub move_accuracy: Option<Rate>,
    pub forfeits: u64,
}

impl StandingRow {
    /// One row for each ranked player.
    pub fn all(results: &Results) -> Vec<Self> {
        let standings = results.standings().into_iter();
        standings
            .map(|standing| Self {
                rank: standing.rank,
                player: standing.player.into(),
                games: standing.games,
                wins: standing.tally.wins,
                win_rate: Rate(standing.win_rate()),
                ci_low: Rate(standing.interval.low),
                ci_high: Rate(standing.interval.high),
                choice_accuracy: standing.choice_accuracy().map(Rate),
                move_accuracy: standing.move_accuracy().map(Rate),
                forfeits: standing.tally.forfeit_count(),
            })
            .collect()
    }
}

/// A row of `matches.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the file's columns")]
pub struct MatchRow {
    pub player: Text,
    pub opponent: Text,
    pub games: u64,
    pub wins: u64,
    pub win_rate: Rate,
    pub ci_low: Rate,
    pub ci_high: Rate,
    pub wins_as_chooser: u64,
    pub moves: u64,
    pub forfeits: u64,
}

impl MatchRow {
    /// One row for each side of each match.
    pub fn all(results: &Results) -> Vec<Self> {
        let matches = results.matches().into_iter();
        matches
            .map(|view| Self {
                player: view.player.into(),
                opponent: view.opponent.into(),
                games: view.games,
                wins: view.tally.wins,
                win_rate: Rate(view.win_rate()),
                ci_low: Rate(view.interval.low),
                ci_high: Rate(view.interval.high),
                wins_as_chooser: view.tally.wins_as_chooser,
                moves: view.tally.moves,
                forfeits: view.tally.forfeit_count(),
            })
            .collect()
    }
}

/// A row of `forfeits.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the file's columns")]
pub struct ForfeitRow {
    pub player: Text,
    pub reason: Text,
    pub games: u64,
    pub opponent: Option<Text>,
    pub start: Option<u64>,
    pub position: Option<Text>,
    pub detail: Text,
}

impl ForfeitRow {
    /// One row for each player and kind of fault, with the earliest example.
    pub fn all(results: &Results) -> Vec<Self> {
        let mut found = BTreeMap::<_, (u64, &str, &Forfeits)>::new();
        for view in results.matches() {
            for (&kind, forfeits) in &view.tally.forfeits {
                let (games, opponent, example) =
                    found.entry((view.player, kind)).or_insert((0, view.opponent, forfeits));
                *games += forfeits.games;
                if forfeits.order() < example.order() {
                    (*opponent, *example) = (view.opponent, forfeits);
                }
            }
        }
        let rows = found.into_iter().map(|((player, kind), (games, opponent, example))| {
            let is_one_game = kind != FaultKind::Disqualified;
            Self {
                player: player.into(),
                reason: kind.name().into(),
                games,
                opponent: is_one_game.then(|| opponent.into()),
                start: is_one_game.then_some(example.start),
                position: is_one_game.then(|| spaced(&example.piles).as_str().into()),
                detail: example.fault.detail.as_str().into(),
            }
        });
        rows.collect()
    }
}
