//! Printing that cannot panic: results to standard output, all else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Context;
use nim_arena::report::text;

pub const UNWRITABLE: &str = "cannot write to standard output";

/// Prints a result.
pub fn say(result: impl Display) -> anyhow::Result<()> {
    writeln!(io::stdout().lock(), "{result}").context(UNWRITABLE)
}

/// Prints news, a warning or an error, any of which may quote a user's text.
pub fn tell(news: impl Display) {
    // If standard error is gone, there is nowhere left to report that.
    _ = writeln!(io::stderr().lock(), "{}", text::lines(&news.to_string()));
}
