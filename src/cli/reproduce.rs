//! `reproduce`

use std::path::PathBuf;

use anyhow::bail;
use nim_arena::report::text::{counted, lines};
use nim_arena::run::Reproduction;

use super::console::say;
use super::options::WorkOptions;
use super::progress::Terminal;

/// Run a tournament or a grading again from its folder alone, and say whether it is identical
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nim-arena reproduce results/reference

The folder is not changed. The exit status is 1 if anything differs.")]
pub struct Args {
    /// The run's folder
    dir: PathBuf,

    #[command(flatten)]
    work: WorkOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    match Terminal::follow(|terminal| args.work.runner(None, terminal).reproduce(&args.dir))? {
        Reproduction::Identical { files, other_release } => {
            let files = counted(files as u64, "file");
            say(match other_release {
                None => format!("identical: the run gave the same {files}"),
                Some(release) => lines(&format!(
                    "identical: the run gave the same results as with nim-arena {release}, in {files}"
                )),
            })
        }
        Reproduction::Different { place, cause } => {
            say(lines(&format!("different: {place}\nLikely cause: {cause}.")))?;
            bail!("the run was not reproduced")
        }
    }
}
