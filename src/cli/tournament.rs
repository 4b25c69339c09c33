//! `tournament`

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Context;
use nim_arena::report::text::counted;
use nim_arena::report::{self, ForfeitRow, MatchRow, StandingRow};
use nim_arena::store::{Entry, Opened, RunFolder, Settings};
use nim_arena::{Starts, Tournament};

use super::console::{say, tell};
use super::failure::wrong_call;
use super::options::{SetupOptions, ThreadOptions};
use super::{progress, roster};

const STANDINGS: &str = "standings.csv";
const MATCHES: &str = "matches.csv";
const FORFEITS: &str = "forfeits.csv";
const GAMES: &str = "games.csv";

/// Play a round-robin or a gauntlet, print the standings and write them to CSV
#[derive(clap::Parser)]
#[command(after_help = "\
Examples:
  nim-arena tournament random greedy optimal --stones 1..100 --starts 1000000
  nim-arena tournament noisy:0.1 noisy:0.2 endgame:12 --against optimal
  nim-arena tournament --game bash --max-take 4 --misere
  nim-arena tournament --position 1,3,5,7 --log-games --out results/marienbad")]
pub struct Args {
    /// Built-in players, as `nim-arena players` lists them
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
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let setup = args.setup.setup()?;
    let mut settings = Settings::new(&setup, args.starts);
    settings.log_games = args.log_games;
    [settings.players, settings.against] = roster::entries([&args.players, &args.against])?;
    let seat =
        |entries: &[Entry]| entries.iter().map(roster::player).collect::<Result<Vec<_>, _>>();
    let tournament = Tournament::gauntlet(
        setup,
        args.starts,
        seat(&settings.players)?,
        seat(&settings.against)?,
    )
    .map_err(wrong_call)?;

    let out = args.out.clone().unwrap_or_else(|| Path::new("results").join(settings.folder_name()));
    let heading = heading(&tournament, &settings);
    let files = [STANDINGS, MATCHES, FORFEITS].into_iter().chain(args.log_games.then_some(GAMES));
    let files: Vec<_> = files.map(String::from).collect();
    match RunFolder::open(&out, settings, &files, args.force).map_err(wrong_call)? {
        Opened::Finished => tell("note: this run is already in its folder; --force plays it again"),
        Opened::Ready(folder) => play(args, &tournament, *folder)
            .with_context(|| format!("the run in {} was not finished", out.display()))?,
    }
    let standings = report::read_csv(File::open(out.join(STANDINGS))?)?;
    let forfeits = report::read_csv(File::open(out.join(FORFEITS))?)?;
    say(format_args!("{heading}\n\n{}", report::standings_table(&standings, &forfeits)))?;
    tell(format_args!("\nResults are in {}", out.display()));
    Ok(())
}

fn play(args: &Args, tournament: &Tournament, mut folder: RunFolder) -> anyhow::Result<()> {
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
    Ok(folder.commit()?)
}

fn heading(tournament: &Tournament, settings: &Settings) -> String {
    let setup = tournament.setup();
    let starts = match setup.starts() {
        Starts::Drawn(stones) => format!("{}..{} stones", stones.start(), stones.end()),
        Starts::Fixed(positions) => counted(positions.len() as u64, "fixed start"),
    };
    let games = counted(2 * tournament.starts(), "game");
    let mut heading =
        format!("{}, {starts}, seed {}, {games} a match", setup.rules(), setup.seed());
    if !settings.against.is_empty() {
        let names: Vec<_> = settings.against.iter().map(|entry| entry.name.as_str()).collect();
        heading += &format!(", against {}", report::text::one_line(&names.join(", ")));
    }
    heading
}
