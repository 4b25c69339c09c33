//! Text that is safe and easy to show.

use std::borrow::Cow;

use itertools::Itertools;

/// Spells out control characters, so that a user's text cannot steer a terminal or break a line.
///
/// ```
/// assert_eq!(nim_arena::report::text::one_line("a\x1b[2J\n名"), r"a\u{1b}[2J\n名");
/// ```
pub fn one_line(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text.into();
    }
    let spell = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

/// Like [`one_line`], for each line of a longer text.
pub fn lines(text: &str) -> String {
    text.lines().map(|line| one_line(&line.replace('\t', "    ")).into_owned()).join("\n")
}

/// Like [`lines`], set in by four spaces.
pub fn indented(text: &str) -> String {
    lines(text).lines().map(|line| format!("    {line}").trim_end().to_owned()).join("\n")
}

/// A number with its digits in groups of three.
pub fn grouped(number: u64) -> String {
    number.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// A count with its noun, as in `1 game` and `1,000 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}
