//! `handout`

use std::path::PathBuf;

use nim_arena::course::{Assignment, write_handout};

use super::console::say;
use super::failure::wrong_call;

/// Write what students get, with a self-check, and the zip to upload to Gradescope
#[derive(clap::Args)]
pub struct Args {
    /// An assignment.toml, or its folder
    assignment: PathBuf,

    /// The folder for student/ and gradescope.zip
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let assignment = Assignment::load(&args.assignment).map_err(wrong_call)?;
    write_handout(&assignment, &std::env::current_exe()?, &args.out).map_err(wrong_call)?;
    say(format_args!(
        "Give {0}/student to your students. {0}/gradescope.zip has the secret seed, and is only for \
         Gradescope.",
        args.out.display()
    ))
}
