//! `new`

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::Context;

use super::console::say;
use super::failure::wrong_call;

/// Write a starter submission that plays legally and is yours to improve
#[derive(clap::Args)]
pub struct Args {
    language: Starter,

    /// The file to write, which must not exist [default: myAI.cpp, myAI.py, myAI.rs or myAI.sh]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Starter {
    #[value(alias = "c++")]
    Cpp,
    Python,
    Rust,
    /// A shell script that speaks the line protocol, as a model for any language
    Program,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (name, text) = match args.language {
        Starter::Cpp => ("myAI.cpp", include_str!("../../strategies/examples/starter.cpp")),
        Starter::Python => ("myAI.py", include_str!("../../strategies/examples/starter.py")),
        Starter::Rust => ("myAI.rs", include_str!("../../strategies/examples/starter.rs")),
        Starter::Program => ("myAI.sh", include_str!("../../strategies/examples/starter.sh")),
    };
    let path = args.out.clone().unwrap_or_else(|| name.into());
    let shown = path.display();
    let mut file = File::create_new(&path).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            wrong_call(format!("{shown} exists already: choose another name with --out"))
        }
        _ => wrong_call(format!("cannot write {shown}: {error}")),
    })?;
    let written = file.write_all(text.as_bytes()).inspect_err(|_| _ = std::fs::remove_file(&path));
    written.with_context(|| format!("cannot write {shown}"))?;
    say(format_args!("Wrote {shown}. Put a position to it with: nim-arena try {shown} 3 4 5 6"))
}
