//! Options that several commands share.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use nim_arena::game::RulesError;
use nim_arena::referee::Tuning;
use nim_arena::run::{Destination, Runner};
use nim_arena::submission::{Limits, Options, StartUp};
use nim_arena::{Game, Position, Rules, Setup, Starts};

use super::failure::wrong_call;
use super::piles::{parse_piles, parse_range};
use super::progress::Terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// The game to play
    #[arg(long, default_value = "nim", ignore_case = true, value_parser = game_parser())]
    game: Game,

    /// The number of piles, from 1 to 16 [default: 4, Bash 1, Wythoff 2]
    #[arg(long, value_name = "N")]
    piles: Option<usize>,

    /// The most stones that a move may take [default: no limit, Bash 3]
    #[arg(long, value_name = "M")]
    max_take: Option<u32>,

    /// Whoever takes the last stone loses
    #[arg(long)]
    misere: bool,
}

impl RuleOptions {
    /// The rules, with as many piles as a given position has unless `--piles` says otherwise.
    pub fn rules(&self, given: Option<usize>) -> Result<Rules, RulesError> {
        let usual = match self.game {
            Game::Nim => Rules::FOUR_PILE_NIM,
            Game::Bash => Rules::BASH,
            Game::Wythoff => Rules::WYTHOFF,
        };
        let piles = self.piles.or(given).unwrap_or(usual.piles());
        let max_take = self.max_take.or(usual.max_take());
        Ok(Rules::new(self.game, piles, max_take)?.with_misere(self.misere))
    }

    pub fn position<'a>(&self, piles: &'a [u32]) -> Result<Position<'a>, RulesError> {
        Position::new(self.rules(Some(piles.len()))?, piles)
    }
}

#[derive(clap::Args)]
pub struct SetupOptions {
    #[command(flatten)]
    rules: RuleOptions,

    #[command(flatten)]
    starts: StartOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Starts")]
struct StartOptions {
    /// The range that each pile is drawn from, both ends included, within 1..1000000
    /// [default: 1..10, Bash and Wythoff 1..100]
    #[arg(long, value_name = "LO..HI", value_parser = parse_range)]
    stones: Option<RangeInclusive<u32>>,

    /// A fixed start, such as 1,3,5,7, instead of drawn ones; repeat it to cycle through several
    #[arg(long, value_name = "PILES", value_parser = parse_piles, conflicts_with = "stones")]
    position: Vec<std::vec::Vec<u32>>,

    /// The seed of the starts and of the players' random numbers
    #[arg(long, value_name = "S", default_value_t = Setup::default().seed())]
    seed: u64,
}

impl SetupOptions {
    pub fn setup(&self) -> anyhow::Result<Setup> {
        let StartOptions { stones, position, seed } = &self.starts;
        let rules = self.rules.rules(position.first().map(Vec::len)).map_err(wrong_call)?;
        let usual = match rules.game() {
            Game::Nim => 1..=10,
            Game::Bash | Game::Wythoff => 1..=100,
        };
        let starts = match &position[..] {
            [] => Starts::Drawn(stones.clone().unwrap_or(usual)),
            positions => Starts::Fixed(positions.to_vec()),
        };
        Setup::new(rules, starts, *seed).map_err(wrong_call)
    }
}

#[derive(clap::Args)]
pub struct FolderOptions {
    /// The folder for the results [default: one under results/, named after the settings]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Run again, or beside other files, replacing only those that nim-arena wrote
    #[arg(long)]
    force: bool,
}

impl FolderOptions {
    pub fn destination(&self) -> Destination {
        Destination { out: self.out.clone(), force: self.force }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Submissions")]
pub struct SubmissionOptions {
    /// The CPU time that a submission may use in one game
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().time)]
    #[arg(value_parser = parse_seconds)]
    time_limit: f64,

    /// The memory that a submission may use in one game
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory)]
    #[arg(value_parser = clap::value_parser!(u64).range(Limits::MEMORY))]
    memory_limit: u64,

    /// When to run a start-up that uses random numbers or a clock [default: in each game, unless
    /// that takes over 5 ms]
    #[arg(long, value_name = "WHEN", value_parser = start_up_parser())]
    start_up: Option<StartUp>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "How the work is done")]
pub struct WorkOptions {
    /// The number of threads, which never changes a result [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Run submissions and their compilers unconfined, able to do all that you can
    #[arg(long)]
    no_sandbox: bool,

    /// Give every game a process of its own: the same results, more slowly
    #[arg(long)]
    fork_per_game: bool,
}

impl WorkOptions {
    /// Without `submissions`, the limits are left to a saved run.
    pub fn runner<'a>(
        &self,
        submissions: Option<&SubmissionOptions>,
        terminal: &'a Terminal,
    ) -> Runner<'a> {
        let threads = self.threads.map_or(0, usize::from);
        let (confined, fork_per_game) = (!self.no_sandbox, self.fork_per_game);
        let mut options = Options { confined, fork_per_game, threads, ..Options::default() };
        if let Some(&SubmissionOptions { time_limit, memory_limit, start_up }) = submissions {
            options.limits = Limits { time: time_limit, memory: memory_limit };
            options.start_up = start_up;
        }
        Runner { tuning: Tuning { threads, ..Tuning::default() }, options, observer: terminal }
    }
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| Limits::TIME.contains(seconds));
    let (least, most) = Limits::TIME.into_inner();
    seconds.ok_or_else(|| format!("give a number of seconds from {least} to {most}"))
}

fn game_parser() -> impl TypedValueParser<Value = Game> {
    PossibleValuesParser::new(Game::ALL.map(Game::name))
        .try_map(|name| Game::named(&name).ok_or("no such game"))
}

fn start_up_parser() -> impl TypedValueParser<Value = StartUp> {
    PossibleValuesParser::new(["once", "each-game"])
        .map(|name| if name == "once" { StartUp::Once } else { StartUp::EachGame })
}
