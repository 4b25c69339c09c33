//! `tournament`

use nim_arena::store::{Job, Manifest, Matches, Settings};
use nim_arena::tournament::Shard;

use super::console::tell;
use super::failure::wrong_call;
use super::jobs::{Order, matches};
use super::options::{FolderOptions, LimitOptions, MeansOptions, SetupOptions};
use super::roster::Roster;

/// Play a round-robin or a gauntlet, print the standings and write them to CSV
#[derive(clap::Parser)]
#[command(after_help = "\
Examples:
  nim-arena tournament random greedy optimal --stones 1..100 --starts 1000000
  nim-arena tournament noisy:0.1 noisy:0.2 endgame:12 --against optimal
  nim-arena tournament myAI.h class.zip optimal --starts 500
  nim-arena tournament --game bash --max-take 4 --misere
  nim-arena tournament --position 1,3,5,7 --log-games --out results/marienbad

If a run is interrupted, the same command goes on from its last checkpoint.")]
pub struct Args {
    /// Built-in players (see `nim-arena players`), and submissions' files, folders or zips
    #[arg(value_name = "PLAYER", default_values = ["random", "greedy", "optimal"])]
    players: Vec<String>,

    /// Play a gauntlet: each PLAYER meets only these opponents
    #[arg(long, value_name = "PLAYER", num_args = 1..)]
    against: Vec<String>,

    /// Also write games.csv, with every move of every game
    #[arg(long)]
    log_games: bool,

    /// Play only part I of N, counted from 1, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    folder: FolderOptions,

    #[command(flatten)]
    setup: SetupOptions,

    /// The starts in each match; each is played twice, with each side once choosing who begins
    #[arg(long, value_name = "N", default_value_t = 10_000, help_heading = "Starts")]
    starts: u64,

    #[command(flatten)]
    limits: LimitOptions,

    #[command(flatten)]
    means: MeansOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let setup = args.setup.setup()?;
    let roster = &Roster::of(&args.players, &args.against)?;
    let limits = args.limits.limits();
    let matches = Matches { starts: args.starts, log_games: args.log_games, shard: args.shard };
    let settings = &Settings::new(Job::Tournament(matches), &setup, roster.entries(), limits);
    // Refused now, before anything is built or written.
    settings.lineup(setup, matches.starts, |_| true).map_err(wrong_call)?;
    for path in &roster.ignored {
        tell(format_args!("note: ignored {path}"));
    }

    let out = &args.folder.path(settings);
    let order = Order { settings, roster, out, force: args.folder.force };
    if !matches::play(&order, matches, &args.means.means(limits))? {
        matches::report_builds(&Manifest::load(out)?.builds);
    }
    matches::show(&order, matches)
}
