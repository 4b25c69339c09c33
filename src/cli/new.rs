//! `new`

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PossibleValue, PossibleValuesParser};
use nim_arena::submission::starters;

use super::console::say;
use super::failure::wrong_call;

/// Write a starter submission that plays legally and is yours to improve
#[derive(clap::Args)]
pub struct Args {
    /// A program is a shell script that speaks the line protocol, as a model for any language
    #[arg(value_parser = languages())]
    language: String,

    /// The file to write, which must not exist [default: myAI, with the language's extension]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn languages() -> PossibleValuesParser {
    let names = starters().map(|(language, ..)| PossibleValue::new(language));
    PossibleValuesParser::new(
        names.map(|name| if name.get_name() == "cpp" { name.alias("c++") } else { name }),
    )
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let wanted = args.language.replace("++", "pp");
    let (_, name, text) =
        starters().find(|(language, ..)| *language == wanted).context("no such language")?;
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
