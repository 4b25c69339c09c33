//! A tournament or a shard of one, from its players to its files.

use std::io;
use std::path::Path;

use anyhow::ensure;
use itertools::Itertools;
use nim_arena::Tournament;
use nim_arena::report::text::{counted, indented, one_line};
use nim_arena::report::{self, ForfeitRow, MatchRow, StandingRow};
use nim_arena::store::{Build, Matches, RunFolder, open_within};
use nim_arena::tournament::{Checkpoint, Progress, Results, Run};

use super::{Order, REPORT, note_time_limit};
use crate::cli::console::{say, tell};
use crate::cli::options::Means;
use crate::cli::progress;
use crate::cli::roster::Builds;

const STANDINGS: &str = "standings.csv";
pub const MATCHES: &str = "matches.csv";
const FORFEITS: &str = "forfeits.csv";
pub const GAMES: &str = "games.csv";
pub const SHARD: &str = "shard.json";

pub fn files(matches: Matches) -> Vec<String> {
    let mut files = match matches.shard {
        Some(_) => vec![SHARD],
        None => vec![STANDINGS, MATCHES, FORFEITS, REPORT],
    };
    files.extend(matches.log_games.then_some(GAMES));
    files.into_iter().map(String::from).collect()
}

/// Plays into the folder, unless that run is there already.
pub fn play(order: &Order, matches: Matches, means: &Means) -> anyhow::Result<bool> {
    order.fill(|folder| {
        let (tournament, builds) = enter(order, matches, means)?;
        let counts = play_on(&tournament, matches, means, folder)?;
        if matches.shard.is_some() {
            folder.write(SHARD, |file| {
                serde_json::to_writer(file, &counts).map_err(io::Error::from)
            })?;
            overrule(folder, matches, &counts.disqualified(tournament.lineup()))?;
        } else {
            write_results(folder, matches, &tournament.lineup().results([counts])?)?;
        }
        Ok(builds)
    })
}

/// Builds the submissions. Those that fail are reported, and the rest play.
fn enter(order: &Order, matches: Matches, means: &Means) -> anyhow::Result<(Tournament, Builds)> {
    let setup = order.settings.setup()?;
    let prepared = order.roster.prepare(&means.options, setup.rules())?;
    let builds = order.roster.builds(&prepared);
    report_builds(&builds);
    let (mut players, mut opponents) = (Vec::new(), Vec::new());
    for (entry, prepared) in order.settings.players.iter().zip(prepared) {
        let side = if entry.opponent { &mut opponents } else { &mut players };
        side.extend(prepared.player);
    }
    let has_match = match order.settings.is_gauntlet() {
        true => !players.is_empty() && !opponents.is_empty(),
        false => players.len() >= 2,
    };
    ensure!(has_match, "no match is left among the players that could be built");
    Ok((Tournament::gauntlet(setup, matches.starts, players, opponents)?, builds))
}

/// Plays from the folder's last checkpoint to the end, and keeps the log there.
fn play_on(
    tournament: &Tournament,
    matches: Matches,
    means: &Means,
    folder: &mut RunFolder,
) -> anyhow::Result<Checkpoint> {
    let growing = matches.log_games.then_some(GAMES);
    let (resume, games) = folder.resume::<Checkpoint>(growing).unzip();
    let mut games = games.flatten();
    if let Some(checkpoint) = &resume {
        tell(format_args!("note: going on after {}", counted(checkpoint.games(), "game")));
    } else if matches.log_games {
        report::begin_game_log(games.insert(folder.create(GAMES)?))?;
    }
    let mut follow = progress::follow(matches.starts);
    let on_progress = |mut progress: Progress| {
        follow(&progress);
        if folder.is_checkpoint_due() {
            progress.flush_log()?;
            folder.checkpoint(progress.checkpoint, growing)?;
        }
        Ok(())
    };
    let log = games.as_mut().map(|file| report::game_log(file));
    let run = Run { tuning: means.tuning, shard: matches.shard, resume, log };
    let counts = tournament.play(run, on_progress)?;
    if let Some(games) = games {
        folder.keep(games)?;
    }
    Ok(counts)
}

/// Writes all that follows from a whole tournament's counts. Its log must already be kept.
pub fn write_results(
    folder: &mut RunFolder,
    matches: Matches,
    results: &Results,
) -> anyhow::Result<()> {
    folder.write(STANDINGS, |file| report::write_csv(StandingRow::all(results), file))?;
    folder.write(MATCHES, |file| report::write_csv(MatchRow::all(results), file))?;
    folder.write(FORFEITS, |file| report::write_csv(ForfeitRow::all(results), file))?;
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
        let name = one_line(name);
        if let Some(rejection) = rejection {
            let reason = indented(&rejection.message.lines().take(12).join("\n"));
            tell(format_args!("warning: {name} does not play:\n{reason}"));
        } else if !notes.repairs.is_empty() {
            tell(format_args!("note: {name}: {}", notes.repairs.join("; ")));
        }
    }
}

pub fn read_forfeits(run: &Path) -> anyhow::Result<Vec<ForfeitRow>> {
    Ok(report::read_csv(open_within(run, FORFEITS)?)?)
}

/// Prints the standings of a finished run, from its files.
pub fn show(order: &Order, matches: Matches) -> anyhow::Result<()> {
    let (settings, place) = (order.settings, order.out.display());
    let mut heading = report::describe_tournament(&settings.setup()?, matches.starts);
    if settings.is_gauntlet() {
        let opponents = settings.players.iter().filter(|entry| entry.opponent);
        heading +=
            &format!(", against {}", opponents.map(|entry| one_line(&entry.name)).join(", "));
    }
    if let Some(shard) = matches.shard {
        return say(format_args!(
            "{heading}\nShard {shard} is in {place}. `nim-arena merge` joins the shards."
        ));
    }
    let standings = report::read_csv(open_within(order.out, STANDINGS)?)?;
    let forfeits = read_forfeits(order.out)?;
    say(format_args!("{heading}\n\n{}", report::standings_table(&standings, &forfeits)))?;
    if forfeits.iter().any(ForfeitRow::is_by_the_clock) {
        note_time_limit();
    }
    tell(format_args!("\nResults are in {place}"));
    Ok(())
}
