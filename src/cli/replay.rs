//! `replay`

use std::path::PathBuf;

use nim_arena::referee::FaultKind;
use nim_arena::report::{self, ForfeitRow};
use nim_arena::store::{Entry, Job, Manifest, Settings, open_within};
use nim_arena::{builtin, tournament};

use super::console::{say, tell};
use super::failure::wrong_call;
use super::jobs::matches::FORFEITS;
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
        return Err(wrong_call(format!(
            "{} holds a grading: its feedback has the games",
            args.dir.display()
        )));
    };
    if args.start >= matches.starts {
        let last = matches.starts.saturating_sub(1);
        return Err(wrong_call(format!("this run has starts 0 to {last}, not {}", args.start)));
    }
    let (a, b) = (find(&settings, &args.a)?, find(&settings, &args.b)?);
    if a == b || (a.opponent == b.opponent && settings.players.iter().any(|entry| entry.opponent)) {
        return Err(wrong_call(format!("{} and {} did not meet in this run", a.name, b.name)));
    }
    let (setup, means) = (settings.setup()?, args.means.means(settings.limits.unwrap_or_default()));
    let players = Roster::saved(&args.dir, [a, b])?.players(&means.options, setup.rules())?;
    let games = tournament::replay(&setup, [&players[0], &players[1]], args.start)?;
    say(format_args!("{}, seed {}, start {}", setup.rules(), setup.seed(), args.start))?;
    for ((game, entries), number) in games.iter().zip([[a, b], [b, a]]).zip(1..) {
        let transcript =
            report::transcript(game, entries.map(|entry| entry.name.as_str()), usize::MAX);
        say(format_args!("\nGame {number}: {transcript}"))?;
    }
    let forfeits: Option<Vec<ForfeitRow>> =
        open_within(&args.dir, FORFEITS).ok().and_then(|file| report::read_csv(file).ok());
    for row in forfeits
        .iter()
        .flatten()
        .filter(|row| row.reason.as_str() == FaultKind::Disqualified.name())
    {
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
    let named = |name: &str| settings.players.iter().find(|entry| entry.name == name);
    named(name).or_else(|| named(builtin::player(name).ok()?.name())).ok_or_else(|| {
        let names: Vec<_> = settings.players.iter().map(|entry| entry.name.as_str()).collect();
        wrong_call(format!("'{name}' did not play in this run: choose from {}", names.join(", ")))
    })
}
