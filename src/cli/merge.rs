//! `merge`

use std::path::PathBuf;

use nim_arena::run::Runner;

use super::console::show;
use super::options::FolderOptions;
use super::progress::Terminal;

/// Join the shards of a tournament into the files of an unsharded run
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nim-arena tournament --shard 1/2 --out shards/1
  nim-arena tournament --shard 2/2 --out shards/2
  nim-arena merge shards/* --out results/whole")]
pub struct Args {
    /// The folder of each shard, in any order
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,

    #[command(flatten)]
    folder: FolderOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let run = Terminal::follow(|observer| {
        Runner { observer, ..Runner::default() }.merge(&args.dirs, &args.folder.destination())
    })?;
    show(&run, &run.summary()?, Some("Results are"))
}
