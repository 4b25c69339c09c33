//! `replay`

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use nim_arena::store::{Entry, Manifest, Settings};
use nim_arena::submission::Rejection;
use nim_arena::{builtin, report, tournament};

use super::console::{say, tell};
use super::failure::wrong_call;
use super::options::SandboxOptions;
use super::roster::Roster;
use super::tournament::FORFEITS;
use nim_arena::referee::FaultKind;
use nim_arena::report::ForfeitRow;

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
    sandbox: SandboxOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let Manifest { settings, .. } = Manifest::load(&args.dir).map_err(wrong_call)?;
    let setup = settings
        .setup()
        .with_context(|| format!("cannot use the run in {}", args.dir.display()))?;
    if args.start >= settings.starts {
        let last = settings.starts.saturating_sub(1);
        return Err(wrong_call(format!("this run has starts 0 to {last}, not {}", args.start)));
    }
    let (a, b) = (find(&settings, &args.a)?, find(&settings, &args.b)?);
    let on_one_side = settings.against.contains(a) == settings.against.contains(b);
    if a == b || (on_one_side && !settings.against.is_empty()) {
        return Err(wrong_call(format!("{} and {} did not meet in this run", a.name, b.name)));
    }
    let options = args.sandbox.options(settings.limits.unwrap_or_default());
    let prepared = Roster::saved(&args.dir, &[a, b])?.prepare(options, setup.rules())?;
    let player = |side: usize| {
        let cannot_play =
            |why: &Rejection| anyhow!("{} cannot play: {}", [a, b][side].name, why.message);
        prepared[side].player.as_ref().map_err(cannot_play)
    };
    let games = tournament::replay(&setup, [player(0)?, player(1)?], args.start)?;
    say(format_args!("{}, seed {}, start {}", setup.rules(), setup.seed(), args.start))?;
    for ((game, names), number) in games.iter().zip([[a, b], [b, a]]).zip(1..) {
        let transcript = report::transcript(game, names.map(|entry| entry.name.as_str()));
        say(format_args!("\nGame {number}: {transcript}"))?;
    }
    let forfeits: Vec<ForfeitRow> = File::open(args.dir.join(FORFEITS))
        .ok()
        .and_then(|file| report::read_csv(file).ok())
        .unwrap_or_default();
    for row in forfeits.iter().filter(|row| row.reason.as_str() == FaultKind::Disqualified.name()) {
        if [a, b].iter().any(|entry| entry.name == row.player.as_str()) {
            tell(format_args!(
                "note: {} was disqualified, so the run counted these games as forfeits",
                row.player.as_str()
            ));
        }
    }
    Ok(())
}

/// Finds a player by its name in the results, or by any spelling of a built-in's.
fn find<'a>(settings: &'a Settings, name: &str) -> anyhow::Result<&'a Entry> {
    let entries = || {
        settings
            .players
            .iter()
            .chain(&settings.against)
            .filter(|entry| entry.builtin.is_some() || entry.source.is_some())
    };
    let named = |name: &str| entries().find(|entry| entry.name == name);
    named(name).or_else(|| named(builtin::player(name).ok()?.name())).ok_or_else(|| {
        let names: Vec<_> = entries().map(|entry| entry.name.as_str()).collect();
        wrong_call(format!("'{name}' did not play in this run: choose from {}", names.join(", ")))
    })
}
