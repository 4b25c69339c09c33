//! Small tools for reading source text.

use std::collections::BTreeSet;

use regex::Regex;

/// A regular expression, in one or more parts, that is compiled when first used.
macro_rules! pattern {
    ($($part:literal),+ $(,)?) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(concat!($($part),+)).expect("a valid pattern")
        });
        &*COMPILED
    }};
}
pub(crate) use pattern;

/// For each match, the one group that took part in it.
pub(crate) fn captured<'a>(pattern: &Regex, text: &'a str) -> impl Iterator<Item = &'a str> {
    pattern.captures_iter(text).map(|found| found.extract::<1>().1[0])
}

/// Spaces in place of all but the line breaks, so that no position or line number moves.
pub(crate) fn blank(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

/// The text with each match blanked.
pub(crate) fn without(pattern: &Regex, text: &str) -> String {
    pattern.replace_all(text, |found: &regex::Captures| blank(&found[0])).into_owned()
}

/// A file, and all that `next` leads to from it, however indirectly.
pub(crate) fn reach(start: &str, next: impl Fn(&str) -> Vec<String>) -> BTreeSet<String> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start.to_owned()]);
    while let Some(path) = pending.pop() {
        if reached.insert(path.clone()) {
            pending.extend(next(&path));
        }
    }
    reached
}
