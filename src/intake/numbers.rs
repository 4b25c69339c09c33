//! Students' numbers in the names of files and folders, such as `20230001_张三`.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;

use crate::language::patterns::pattern;

/// The numbers in all the names of one folder.
#[derive(Default)]
pub(super) struct Numbers {
    /// How many names have each number, and how many numbers of each length only one name has.
    counts: HashMap<String, usize>,
    lengths: HashMap<usize, usize>,
}

impl Numbers {
    pub fn among<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let counts =
            names.unique().flat_map(|name| candidates(name).unique()).map(str::to_owned).counts();
        let lengths = counts.iter().filter(|&(_, &count)| count == 1).counts_by(|it| it.0.len());
        Self { counts, lengths }
    }

    /// The number that tells this student from the others, and not that of a class or a date.
    pub fn in_name<'a>(&self, name: &'a str) -> Option<&'a str> {
        candidates(name).min_by_key(|&number| {
            (self.counts.get(number), Reverse(self.lengths.get(&number.len())))
        })
    }
}

/// Runs of 5 to 13 digits. Longer ones are times of upload.
pub(super) fn candidates(name: &str) -> impl Iterator<Item = &str> {
    let runs = pattern!("[0-9]+").find_iter(name).map(|digits| digits.as_str());
    runs.filter(|digits| (5..=13).contains(&digits.len()))
}
