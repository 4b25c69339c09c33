//! A tournament or a shard of one, from its players to its files.

use std::path::Path;

use anyhow::ensure;
use nim_arena::Tournament;
use nim_arena::referee::FaultKind;
use nim_arena::report::text::{counted, indented, one_line};
use nim_arena::report::{self, ForfeitRow, MatchRow, StandingRow};
use nim_arena::store::{Build, Matches, RunFolder, Settings, open_within};
use nim_arena::tournament::{Checkpoint, Results, Run};

use super::{Means, REPORT};
use crate::cli::console::{say, tell};
use crate::cli::progress;
use crate::cli::roster::{Builds, Roster};

const STANDINGS: &str = "standings.csv";
pub const MATCHES: &str = "matches.csv";
pub const FORFEITS: &str = "forfeits.csv";
pub const GAMES: &str = "games.csv";
pub const SHARD: &str = "shard.json";

pub fn files(matches: Matches) -> Vec<String> {
    let results = if matches.shard.is_some() {
        &[SHARD][..]
    } else {
        &[STANDINGS, MATCHES, FORFEITS, REPORT]
    };
    results.iter().copied().chain(matches.log_games.then_some(GAMES)).map(String::from).collect()
}

pub fn play(
    settings: &Settings,
    matches: Matches,
    roster: &Roster,
    means: &Means,
    folder: &mut RunFolder,
) -> anyhow::Result<Builds> {
    let (tournament, builds) = enter(settings, matches, roster, means)?;
    let growing = matches.log_games.then_some(GAMES);
    let (resume, mut games) = folder
        .resume::<Checkpoint>(growing)
        .map_or((None, None), |(state, games)| (Some(state), games));
    if let Some(checkpoint) = &resume {
        tell(format_args!("note: going on after {}", counted(checkpoint.games(), "game")));
    } else if matches.log_games {
        report::begin_game_log(games.insert(folder.create(GAMES)?))?;
    }
    let log = games.as_mut().map(|file| report::game_log(file));
    let mut follow = progress::follow(matches.starts);
    let counts = tournament.play(
        Run { tuning: means.tuning, shard: matches.shard, resume, log },
        |mut progress| {
            follow(&progress);
            if folder.is_checkpoint_due() {
                progress.flush_log()?;
                folder.checkpoint(progress.checkpoint, growing)?;
            }
            Ok(())
        },
    )?;
    drop(follow);
    games.map(|games| folder.keep(games)).transpose()?;
    if matches.shard.is_some() {
        folder.write(SHARD, |file| {
            serde_json::to_writer(file, &counts).map_err(std::io::Error::from)
        })?;
        overrule(folder, matches, &counts.disqualified(tournament.lineup()))?;
    } else {
        write_results(folder, matches, &tournament.lineup().results([counts])?)?;
    }
    Ok(builds)
}

/// Builds the submissions. Those that fail are reported, and the rest play.
fn enter(
    settings: &Settings,
    matches: Matches,
    roster: &Roster,
    means: &Means,
) -> anyhow::Result<(Tournament, Builds)> {
    let setup = settings.setup()?;
    let prepared = roster.prepare(&means.options, setup.rules())?;
    let builds = roster.builds(&prepared);
    let (mut players, mut opponents) = (Vec::new(), Vec::new());
    for (entry, prepared) in settings.players.iter().zip(prepared) {
        if entry.opponent { &mut opponents } else { &mut players }.extend(prepared.player);
    }
    let is_gauntlet = settings.players.iter().any(|entry| entry.opponent);
    let has_match =
        if is_gauntlet { !players.is_empty() && !opponents.is_empty() } else { players.len() >= 2 };
    report_builds(&builds);
    ensure!(has_match, "no match is left among the players that could be built");
    Ok((Tournament::gauntlet(setup, matches.starts, players, opponents)?, builds))
}

/// Writes all that follows from a whole tournament's counts. Its log must already be kept.
pub fn write_results(
    folder: &mut RunFolder,
    matches: Matches,
    results: &Results,
) -> anyhow::Result<()> {
    folder.write(STANDINGS, |file| report::write_csv(&StandingRow::all(results), file))?;
    folder.write(MATCHES, |file| report::write_csv(&MatchRow::all(results), file))?;
    folder.write(FORFEITS, |file| report::write_csv(&ForfeitRow::all(results), file))?;
    folder.write(REPORT, |file| report::write_tournament_report(results, file))?;
    overrule(folder, matches, &results.disqualified())
}

fn overrule(folder: &mut RunFolder, matches: Matches, disqualified: &[&str]) -> anyhow::Result<()> {
    if matches.log_games && !disqualified.is_empty() {
        folder.rewrite(GAMES, |played, file| report::overrule_games(played, disqualified, file))?;
    }
    Ok(())
}

pub fn report_builds(builds: &Builds) {
    for (name, Build { notes, rejection }) in builds {
        match rejection {
            Some(rejection) => {
                let first_lines: Vec<_> = rejection.message.lines().take(12).collect();
                tell(format_args!(
                    "warning: {} does not play:\n{}",
                    one_line(name),
                    indented(&first_lines.join("\n"))
                ));
            }
            None if notes.repairs.is_empty() => {}
            None => tell(format_args!("note: {}: {}", one_line(name), notes.repairs.join("; "))),
        }
    }
}

/// Prints the standings of a finished run, from its files.
pub fn show(out: &Path, settings: &Settings, matches: Matches) -> anyhow::Result<()> {
    let mut heading = format!(
        "{}, {} a match",
        report::describe_setup(&settings.setup()?),
        counted(2 * matches.starts, "game")
    );
    let opponents: Vec<_> = settings
        .players
        .iter()
        .filter(|entry| entry.opponent)
        .map(|entry| one_line(&entry.name))
        .collect();
    if !opponents.is_empty() {
        heading += &format!(", against {}", opponents.join(", "));
    }
    if let Some(shard) = matches.shard {
        return say(format_args!(
            "{heading}\nShard {shard} is in {}. `nim-arena merge` joins the shards.",
            out.display()
        ));
    }
    let standings = report::read_csv(open_within(out, STANDINGS)?)?;
    let forfeits: Vec<ForfeitRow> = report::read_csv(open_within(out, FORFEITS)?)?;
    say(format_args!("{heading}\n\n{}", report::standings_table(&standings, &forfeits)))?;
    if hit_time_limit(&forfeits) {
        tell("\nnote: a time limit was hit, so a faster machine may give other results");
    }
    tell(format_args!("\nResults are in {}", out.display()));
    Ok(())
}

pub fn hit_time_limit(forfeits: &[ForfeitRow]) -> bool {
    let by_the_clock = [FaultKind::Time, FaultKind::Disqualified].map(FaultKind::name);
    forfeits.iter().any(|row| by_the_clock.contains(&row.reason.as_str()))
}
