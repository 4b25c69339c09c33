//! `compare`

use nim_arena::report;
use nim_arena::run::Roster;
use nim_arena::tournament::MAX_STARTS;

use super::console::say;
use super::failure::wrong_call;
use super::options::{SetupOptions, SubmissionOptions, WorkOptions, one_setup};
use super::progress::Terminal;

/// Play until it is clear whether one player is stronger than another, at 5% risk
#[derive(clap::Args)]
#[command(
    override_usage = "nim-arena compare <A> <B> [--against <PLAYER>...] [OPTIONS]",
    after_help = "\
Examples:
  nim-arena compare greedy random
  nim-arena compare staller optimal --against random noisy:0.2
  nim-arena compare myAI.py mcts:100 --margin 2 --json"
)]
pub struct Args {
    /// A built-in player or a submission
    a: String,

    /// Another
    b: String,

    /// Have both meet these opponents on the same starts, instead of each other
    #[arg(long, value_name = "PLAYER", num_args = 1..)]
    against: Vec<String>,

    /// Win rates that differ by less than this many points are equal
    #[arg(long, value_name = "POINTS", default_value_t = 1.0, value_parser = parse_margin)]
    margin: f64,

    /// Print one JSON object instead of a sentence
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    setup: SetupOptions,

    /// The most starts to play before giving up
    #[arg(long, value_name = "N", default_value_t = 1_000_000, help_heading = "Starts")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_STARTS))]
    starts: u64,

    #[command(flatten)]
    submissions: SubmissionOptions,

    #[command(flatten)]
    work: WorkOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let assignment = &args.setup.assignment()?;
    let adapter = &assignment.open_adapter().map_err(wrong_call)?;
    let (setup, roster) =
        (one_setup(assignment)?, Roster::in_order(&[&args.a, &args.b], &args.against, adapter)?);
    let (comparison, outcome) = Terminal::follow(|terminal| {
        args.work.runner(Some((&args.submissions, assignment)), terminal).compare(
            &roster,
            &setup,
            |comparison| {
                comparison.margin = args.margin / 100.0;
                comparison.most_starts = args.starts;
            },
        )
    })?;
    let describe = if args.json { report::comparison_json } else { report::comparison_sentence };
    say(describe(&comparison, &outcome))
}

fn parse_margin(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (0.0..100.0).contains(points))
        .ok_or("give a number of points from 0 to below 100")
}
