//! Reads what the compiler says.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::language::patterns::{captured, pattern};
use crate::language::source::ADAPTER;

/// For each error, whether it is in the glue or a teacher's adapter, and not in the submission's
/// own code.
pub(super) fn are_in_glue(errors: &str) -> impl Iterator<Item = bool> {
    let files = captured(pattern!(r"(?m)^(\S.*?):\d+:\d+: error: "), errors);
    files.map(|file| {
        file.starts_with(ADAPTER)
            || file.starts_with("nim_arena_glue")
            || file.starts_with("nim_arena_adapter")
    })
}

/// The file, line and column of the end of each function that can reach it without a value, the
/// last first.
pub(super) fn missing_returns(warnings: &str) -> Vec<(&str, usize, usize)> {
    let warning = pattern!(r"(?m)^(\S.*?):(\d+):(\d+): warning: .*\[-Wreturn-type\]");
    let places = warning.captures_iter(warnings).filter_map(|found| {
        let (_, [file, line, column]) = found.extract();
        Some((
            file,
            line.parse().ok().filter(|&it| it > 0)?,
            column.parse().ok().filter(|&it| it > 0)?,
        ))
    });
    places.sorted().dedup().collect_vec().into_iter().rev().collect()
}

/// Puts errors in the terms of the student's own files.
pub(super) fn explain(errors: &str) -> String {
    let undefined: BTreeSet<_> =
        captured(pattern!(r"undefined reference to [`'](.+)'"), errors).collect();
    if !undefined.is_empty() {
        let error = |name| format!("error: {name} is declared and used, but no file defines it");
        return undefined.into_iter().map(error).join("\n");
    }
    let in_glue = pattern!(
        r"(?m)^(?:In file included from.*\n)?",
        r"nim_arena_(?:glue|adapter)\.cpp:(?: In .*\n|\d+:\d+: (.*\n)(?:^ .*\n)*)",
    );
    if !in_glue.is_match(errors) || errors.contains(ADAPTER) {
        return errors.trim_end().to_owned();
    }
    format!(
        "{}myAI needs a public constructor without arguments, and these public members:\n    \
         bool chose_act_first(const int arr[]);\n    \
         void action(const int arr[], int& mission_idx, int& step);",
        in_glue.replace_all(errors, "$1")
    )
}
