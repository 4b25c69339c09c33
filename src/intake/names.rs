//! Gives each submission a name of its own, whatever the order in which they were found.

use std::collections::HashSet;

use itertools::Itertools;

use super::parcel::Unnamed;
use crate::submission::Submission;

/// Names that clash all take the first of their other names that tells them apart. The same path
/// given twice is numbered instead.
pub(super) fn assign<T>(parcels: Vec<(Unnamed, T)>, taken: &[&str]) -> Vec<(Submission, T)> {
    let counts = parcels.iter().counts_by(|(parcel, _)| parcel.name_at(0).to_owned());
    let (plain, clashing): (Vec<_>, Vec<_>) = parcels.into_iter().partition(|(parcel, _)| {
        counts[parcel.name_at(0)] == 1 && !taken.contains(&parcel.name_at(0))
    });
    let mut named = plain.into_iter().map(|(parcel, tag)| (parcel.submission, tag)).collect_vec();
    let mut used: HashSet<_> = taken.iter().map(|&name| name.to_owned()).collect();
    used.extend(named.iter().map(|(submission, _)| submission.name.clone()));

    let groups = clashing.into_iter().into_group_map_by(|(parcel, _)| parcel.name_at(0).to_owned());
    for (_, mut group) in groups.into_iter().sorted_by(|(a, _), (b, _)| a.cmp(b)) {
        group.sort_by_cached_key(|(parcel, _)| {
            let hash = parcel.submission.solution.as_ref().ok().map(|it| it.hash().to_owned());
            (parcel.other_names.last().cloned(), hash)
        });
        let free_names = |level| {
            let names = group.iter().map(|(parcel, _)| parcel.name_at(level));
            names.filter(|&name| !used.contains(name)).unique().count()
        };
        let deepest = group.iter().map(|(parcel, _)| parcel.other_names.len()).fold(0, usize::max);
        let level = (0..=deepest).rev().max_by_key(|&level| free_names(level)).unwrap_or(0);
        for (parcel, tag) in group {
            let mut name = parcel.name_at(level).to_owned();
            for copy in 2.. {
                if used.insert(name.clone()) {
                    break;
                }
                name = format!("{}#{copy}", parcel.name_at(level));
            }
            named.push((Submission { name, ..parcel.submission }, tag));
        }
    }
    named.sort_by(|a, b| a.0.name.cmp(&b.0.name));
    named
}

impl Unnamed {
    /// Its own name at level 0, and then ever longer ones, as far as it has any.
    fn name_at(&self, level: usize) -> &str {
        self.other_names.iter().take(level).next_back().unwrap_or(&self.submission.name)
    }
}
