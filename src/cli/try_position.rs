//! `try`

use nim_arena::report::{self, text};
use nim_arena::submission::{Options, Prepared, Prints};
use nim_arena::{Setup, Starts};

use super::console::say;
use super::failure::wrong_call;
use super::options::{LimitOptions, MeansOptions, RuleOptions};
use super::piles::parse_piles;
use super::roster::Roster;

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

    #[command(flatten)]
    rules: RuleOptions,

    #[command(flatten)]
    limits: LimitOptions,

    #[command(flatten)]
    means: MeansOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let piles = parse_piles(&args.stones.join(" ")).map_err(wrong_call)?;
    let position = args.rules.position(&piles).map_err(wrong_call)?;
    // A position is held to the limits of a start.
    Setup::new(position.rules(), Starts::Fixed(vec![piles.clone()]), args.seed)
        .map_err(wrong_call)?;
    let roster = Roster::in_order(std::slice::from_ref(&args.player), &[])?;
    let prints = Prints::default();
    let options = Options {
        prints: Some(prints.clone()),
        fork_per_game: true,
        ..args.means.means(args.limits.limits()).options
    };
    let Prepared { notes, player } = roster.prepare(&options, position.rules())?.remove(0);
    let verdict = match player {
        Ok(player) => report::verdict(&position, &player.examine(&position, args.seed)?),
        Err(rejection) => format!("It cannot play:\n{}", text::indented(&rejection.message)),
    };
    say(format_args!("{}: {position}\n", position.rules()))?;
    for (title, body) in [
        ("Repairs", notes.repairs.join("\n")),
        ("Warnings", notes.warnings),
        ("It printed", prints.take_last()),
    ] {
        if !body.is_empty() {
            say(format_args!("{title}:\n{}\n", text::indented(&body)))?;
        }
    }
    say(verdict)
}
