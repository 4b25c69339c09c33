//! Gives each submission a name of its own, whatever the order in which they were found.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::Parcel;
use crate::submission::{Solution, Submission};

/// Names that clash all take the first of their other names that tells them apart. The same path
/// given twice is numbered instead.
pub(super) fn assign<T>(parcels: Vec<(Parcel, T)>, taken: &[&str]) -> Vec<(Submission, T)> {
    let mut by_name = BTreeMap::<String, Vec<_>>::new();
    for (parcel, tag) in parcels {
        by_name.entry(parcel.submission.name.clone()).or_default().push((parcel, tag));
    }
    let mut used: BTreeSet<String> = taken.iter().map(|&name| name.to_owned()).collect();
    let (plain, clashing): (Vec<_>, Vec<_>) =
        by_name.into_iter().partition(|(name, group)| group.len() == 1 && !used.contains(name));
    used.extend(plain.iter().map(|(name, _)| name.clone()));
    let mut named: Vec<_> = plain
        .into_iter()
        .flat_map(|(_, group)| group)
        .map(|(parcel, tag)| (parcel.submission, tag))
        .collect();

    for (_, mut group) in clashing {
        group.sort_by_cached_key(|(parcel, _)| {
            (
                parcel.other_names.last().cloned(),
                parcel.submission.solution.as_ref().ok().map(Solution::hash),
            )
        });
        let name_at = |parcel: &Parcel, level: Option<usize>| match level {
            Some(level) => parcel.other_names[level.min(parcel.other_names.len() - 1)].clone(),
            None => parcel.submission.name.clone(),
        };
        let free_names = |level| {
            group
                .iter()
                .map(|(parcel, _)| name_at(parcel, level))
                .filter(|name| !used.contains(name))
                .collect::<BTreeSet<_>>()
                .len()
        };
        let deepest = group.iter().map(|(parcel, _)| parcel.other_names.len()).max().unwrap_or(0);
        let levels = std::iter::once(None).chain((0..deepest).map(Some));
        let level = levels.rev().max_by_key(|&level| free_names(level)).flatten();
        for (parcel, tag) in group {
            let name = name_at(&parcel, level);
            let numbered =
                std::iter::once(name.clone()).chain((2..).map(|copy| format!("{name}#{copy}")));
            let name =
                numbered.into_iter().find(|name| used.insert(name.clone())).unwrap_or_default();
            named.push((Submission { name, ..parcel.submission }, tag));
        }
    }
    named.sort_by(|a, b| a.0.name.cmp(&b.0.name));
    named
}
