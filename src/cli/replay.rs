//! `replay`

use std::path::PathBuf;

use itertools::Itertools;
use nim_arena::referee::{self, FaultKind};
use nim_arena::store::{Entry, Job, Manifest, Settings};
use nim_arena::{builtin, report};

use super::console::{say, tell};
use super::failure::wrong_call;
use super::jobs::matches::read_forfeits;
use super::options::MeansOptions;
use super::roster::Roster;

/// Show both games of one start from a saved run, move by move, with each mistake marked
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nim-arena replay results/reference greedy optimal --start 7")]
pub struct Args {
    /// The run's folder
    dir: PathBuf,

    /// One of its players
    a: String,

    /// Another of its players
    b: String,

    /// The number of the start, from 0
    #[arg(long, value_name = "K", default_value_t = 0)]
    start: u64,

    #[command(flatten)]
    means: MeansOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let Manifest { settings, .. } = Manifest::load(&args.dir).map_err(wrong_call)?;
    let Job::Tournament(matches) = settings.job else {
        let dir = args.dir.display();
        return Err(wrong_call(format!("{dir} holds a grading: its feedback has the games")));
    };
    if args.start >= matches.starts {
        let last = matches.starts.saturating_sub(1);
        return Err(wrong_call(format!("this run has starts 0 to {last}, not {}", args.start)));
    }
    let (a, b) = (find(&settings, &args.a)?, find(&settings, &args.b)?);
    if a == b || (settings.is_gauntlet() && a.opponent == b.opponent) {
        return Err(wrong_call(format!("{} and {} did not meet in this run", a.name, b.name)));
    }
    let setup = settings.setup()?;
    let means = args.means.means(settings.limits.unwrap_or_default());
    let players = Roster::saved(&args.dir, [a, b])?.players(&means.options, setup.rules())?;
    let [first, second] = referee::replay(&setup, [&players[0], &players[1]], args.start)?;

    let (a, b) = (a.name.as_str(), b.name.as_str());
    say(format_args!("{}, seed {}, start {}", setup.rules(), setup.seed(), args.start))?;
    say(format_args!("\nGame 1: {}", report::transcript(&first, [a, b], usize::MAX)))?;
    say(format_args!("\nGame 2: {}", report::transcript(&second, [b, a], usize::MAX)))?;
    // A shard has no such file.
    for row in read_forfeits(&args.dir).unwrap_or_default() {
        let player = row.player.as_str();
        if row.is(FaultKind::Disqualified) && [a, b].contains(&player) {
            tell(format_args!(
                "note: {player} was disqualified, so the run counted these games as forfeits"
            ));
        }
    }
    Ok(())
}

/// Finds a player by its name in the results, or by any spelling of a built-in's.
fn find<'a>(settings: &'a Settings, name: &str) -> anyhow::Result<&'a Entry> {
    let named = |name: &str| settings.players.iter().find(|entry| entry.name == name);
    named(name).or_else(|| named(builtin::player(name).ok()?.name())).ok_or_else(|| {
        let names = settings.players.iter().map(|entry| &entry.name).join(", ");
        wrong_call(format!("'{name}' did not play in this run: choose from {names}"))
    })
}
