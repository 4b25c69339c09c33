//! `try`

use nim_arena::Setup;
use nim_arena::referee::PlayerKeys;
use nim_arena::run::Roster;

use super::console::say;
use super::failure::wrong_call;
use super::options::{RuleOptions, SubmissionOptions, WorkOptions};
use super::piles::parse_piles;
use super::progress::Terminal;

/// Put one position to a player, and show its prints, its choice, its move and the verdict
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nim-arena try myAI.cpp 9 4 0 7
  nim-arena try myAI.py --game wythoff 377 610")]
pub struct Args {
    /// A submission's file, folder or zip, or a built-in player
    player: String,

    /// The piles
    #[arg(required = true)]
    stones: Vec<String>,

    /// The seed of the player's random numbers
    #[arg(long, value_name = "S", default_value_t = Setup::default().seed())]
    seed: u64,

    /// The player's random numbers as a grading's feedback gives them, in place of the seed's
    #[arg(long, value_name = "KEY", conflicts_with = "seed")]
    key: Option<PlayerKeys>,

    #[command(flatten)]
    rules: RuleOptions,

    #[command(flatten)]
    submissions: SubmissionOptions,

    #[command(flatten)]
    work: WorkOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let piles = parse_piles(&args.stones.join(" ")).map_err(wrong_call)?;
    let position = args.rules.position(&piles).map_err(wrong_call)?;
    let roster = Roster::in_order(&[&args.player], &[])?;
    say(Terminal::follow(|terminal| {
        args.work
            .runner(Some(&args.submissions), terminal)
            .try_position(&roster, &position, args.seed, args.key)
    })?)
}
