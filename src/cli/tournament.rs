//! `tournament`

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use nim_arena::referee::FaultKind;
use nim_arena::report::text::{counted, indented};
use nim_arena::report::{self, ForfeitRow, MatchRow, StandingRow};
use nim_arena::store::{Build, Manifest, Opened, RunFolder, Settings};
use nim_arena::submission::Options;
use nim_arena::{Setup, Starts, Tournament};

use super::console::{say, tell};
use super::failure::wrong_call;
use super::options::{LimitOptions, SandboxOptions, SetupOptions, ThreadOptions};
use super::progress;
use super::roster::{Entrant, Roster};

const STANDINGS: &str = "standings.csv";
const MATCHES: &str = "matches.csv";
pub const FORFEITS: &str = "forfeits.csv";
const GAMES: &str = "games.csv";

/// Play a round-robin or a gauntlet, print the standings and write them to CSV
#[derive(clap::Parser)]
#[command(after_help = "\
Examples:
  nim-arena tournament random greedy optimal --stones 1..100 --starts 1000000
  nim-arena tournament noisy:0.1 noisy:0.2 endgame:12 --against optimal
  nim-arena tournament myAI.h class.zip optimal --starts 500
  nim-arena tournament --game bash --max-take 4 --misere
  nim-arena tournament --position 1,3,5,7 --log-games --out results/marienbad")]
pub struct Args {
    /// Built-in players (see `nim-arena players`), and submissions' files, folders or zips
    #[arg(value_name = "PLAYER", default_values = ["random", "greedy", "optimal"])]
    players: Vec<String>,

    /// Play a gauntlet: each PLAYER meets only these opponents
    #[arg(long, value_name = "PLAYER", num_args = 1..)]
    against: Vec<String>,

    /// The folder for the results [default: one under results/, named after the settings]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Play again even if the folder is in use, replacing only files that nim-arena wrote
    #[arg(long)]
    force: bool,

    /// Also write games.csv, with every move of every game
    #[arg(long)]
    log_games: bool,

    #[command(flatten)]
    threads: ThreadOptions,

    #[command(flatten)]
    setup: SetupOptions,

    /// The starts in each match; each is played twice, with each side once choosing who begins
    #[arg(long, value_name = "N", default_value_t = 10_000, help_heading = "Starts")]
    starts: u64,

    #[command(flatten)]
    limits: LimitOptions,

    #[command(flatten)]
    sandbox: SandboxOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let setup = args.setup.setup()?;
    let roster = Roster::of(&[&args.players[..], &args.against].concat())?;
    let mut settings = Settings::new(&setup, args.starts);
    settings.log_games = args.log_games;
    settings.limits = roster.has_submissions().then(|| args.limits.limits());
    for entrant in &roster.entrants {
        let list =
            if args.is_opponent(entrant) { &mut settings.against } else { &mut settings.players };
        list.push(entrant.entry.clone());
    }
    Tournament::check_size(args.starts, roster.entrants.len()).map_err(wrong_call)?;
    roster.ignored.iter().for_each(|path| tell(format_args!("note: ignored {path}")));

    let out = args.out.clone().unwrap_or_else(|| Path::new("results").join(settings.folder_name()));
    let heading = heading(&setup, &settings);
    let files = [STANDINGS, MATCHES, FORFEITS].into_iter().chain(args.log_games.then_some(GAMES));
    let files: Vec<_> = files.map(String::from).chain(roster.source_paths()).collect();
    match RunFolder::open(&out, settings, &files, args.force).map_err(wrong_call)? {
        Opened::Finished => {
            tell("note: this run is already in its folder; --force plays it again");
            report_builds(&Manifest::load(&out)?.builds);
        }
        Opened::Ready(mut folder) => {
            let (tournament, builds) = enter(args, &roster, setup)?;
            let unfinished = || format!("the run in {} was not finished", out.display());
            roster.keep_sources(&mut folder).with_context(unfinished)?;
            play(args, &tournament, &mut folder).with_context(unfinished)?;
            folder.commit(builds).with_context(unfinished)?;
        }
    }
    let standings = report::read_csv(File::open(out.join(STANDINGS))?)?;
    let forfeits: Vec<ForfeitRow> = report::read_csv(File::open(out.join(FORFEITS))?)?;
    say(format_args!("{heading}\n\n{}", report::standings_table(&standings, &forfeits)))?;
    let by_the_clock = [FaultKind::Time, FaultKind::Disqualified].map(FaultKind::name);
    if forfeits.iter().any(|row| by_the_clock.contains(&row.reason.as_str())) {
        tell("\nnote: a time limit was hit, so a faster machine may give other results");
    }
    tell(format_args!("\nResults are in {}", out.display()));
    Ok(())
}

impl Args {
    fn is_opponent(&self, entrant: &Entrant) -> bool {
        entrant.argument >= self.players.len()
    }
}

/// Builds the submissions. Those that fail are reported, and the rest play.
fn enter(
    args: &Args,
    roster: &Roster,
    setup: Setup,
) -> anyhow::Result<(Tournament, BTreeMap<String, Build>)> {
    let options = Options {
        threads: args.threads.tuning().threads,
        ..args.sandbox.options(args.limits.limits())
    };
    let prepared = roster.prepare(options, setup.rules())?;
    let builds = roster.builds(&prepared);
    report_builds(&builds);
    let (mut players, mut opponents) = (Vec::new(), Vec::new());
    for (entrant, prepared) in roster.entrants.iter().zip(prepared) {
        if args.is_opponent(entrant) { &mut opponents } else { &mut players }
            .extend(prepared.player);
    }
    let needed = if args.against.is_empty() {
        players.len() >= 2
    } else {
        !players.is_empty() && !opponents.is_empty()
    };
    ensure!(needed, "no match is left among the players that could be built");
    Ok((Tournament::gauntlet(setup, args.starts, players, opponents)?, builds))
}

fn report_builds(builds: &BTreeMap<String, Build>) {
    for (name, Build { notes, rejection }) in builds {
        match rejection {
            Some(rejection) => {
                let first_lines: Vec<_> = rejection.message.lines().take(12).collect();
                tell(format_args!(
                    "warning: {name} does not play:\n{}",
                    indented(&first_lines.join("\n"))
                ));
            }
            None if notes.repairs.is_empty() => {}
            None => tell(format_args!("note: {name}: {}", notes.repairs.join("; "))),
        }
    }
}

fn play(args: &Args, tournament: &Tournament, folder: &mut RunFolder) -> anyhow::Result<()> {
    let mut games = args.log_games.then(|| folder.create(GAMES)).transpose()?;
    let log = games.as_mut().map(|file| report::game_log(file)).transpose()?;
    let follow = progress::follow(tournament.games(), tournament.starts());
    let results = tournament.run_with(args.threads.tuning(), log, follow)?;
    if let Some(games) = games {
        folder.keep(games)?;
        let disqualified = results.disqualified();
        if !disqualified.is_empty() {
            let played = folder.read(GAMES)?;
            folder.write(GAMES, |file| report::overrule_games(played, &disqualified, file))?;
        }
    }
    folder.write(STANDINGS, |file| report::write_csv(&StandingRow::all(&results), file))?;
    folder.write(MATCHES, |file| report::write_csv(&MatchRow::all(&results), file))?;
    folder.write(FORFEITS, |file| report::write_csv(&ForfeitRow::all(&results), file))?;
    Ok(())
}

fn heading(setup: &Setup, settings: &Settings) -> String {
    let starts = match setup.starts() {
        Starts::Drawn(stones) => format!("{}..{} stones", stones.start(), stones.end()),
        Starts::Fixed(positions) => counted(positions.len() as u64, "fixed start"),
    };
    let games = counted(2 * settings.starts, "game");
    let mut heading =
        format!("{}, {starts}, seed {}, {games} a match", setup.rules(), setup.seed());
    if !settings.against.is_empty() {
        let names: Vec<_> = settings.against.iter().map(|entry| entry.name.as_str()).collect();
        heading += &format!(", against {}", report::text::one_line(&names.join(", ")));
    }
    heading
}
