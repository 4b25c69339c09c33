//! Groups the files that lie side by side in one folder.

use std::collections::BTreeSet;

use super::links::Files;
use super::tree::{Body, Item};
use super::{pick, platform};
use crate::submission::Language;
use crate::submission::source::stem;
use crate::submission::syntax::Evidence;

/// One author's files.
pub(super) struct Group {
    /// The file that it is named after.
    pub main: String,
    pub items: Vec<Item>,
    pub doubt: Option<String>,
}

pub(super) fn groups(items: &[Item]) -> Vec<Group> {
    let files = Files::of(items);
    let mut by_strength: Vec<_> =
        items.iter().map(|item| (files.evidence(&item.path), item)).collect();
    by_strength.sort_by_key(|&(evidence, _)| std::cmp::Reverse(evidence));
    let strategies = by_strength.iter().filter(|(evidence, _)| *evidence == Evidence::Implements);
    let strategies: Vec<_> = strategies.map(|(_, item)| item.path.as_str()).collect();
    let stems_of_strategies: BTreeSet<_> = strategies.iter().map(|path| stem(path)).collect();
    let stems_of_sources: BTreeSet<_> = items
        .iter()
        .filter(|item| Language::of(&item.path).is_some())
        .map(|item| stem(&item.path))
        .collect();
    let is_class = strategies.len() > 1;

    let (mut groups, mut claimed) = (Vec::new(), BTreeSet::<String>::new());
    for (evidence, item) in by_strength {
        let main = item.path.as_str();
        let stands_alone = match (evidence, &item.body) {
            (Evidence::Implements, _) => true,
            _ if claimed.contains(main) => false,
            // A binary beside source is what that was compiled to.
            (Evidence::Executable, Body::File(file)) if file.bytes().starts_with(b"\x7fELF") => {
                !stems_of_sources.contains(stem(main)) && main != "a.out"
            }
            (Evidence::Executable, _) | (_, Body::Unreadable(_)) => true,
            _ if Language::of(main).is_some() || (is_class && pick::unread(item).is_some()) => true,
            // A report named after a student may be all that they handed in.
            _ => platform::student_number(main)
                .is_some_and(|id| !claimed.iter().any(|path| path.contains(id))),
        };
        if !stands_alone {
            continue;
        }
        // With one strategy, whatever is linked to it is its project. In a class, that would merge students.
        let mut paths = if is_class { files.used_by(main) } else { files.linked_to(main) };
        let is_anothers = |path: &String| {
            is_class && stem(path) != stem(main) && stems_of_strategies.contains(stem(path))
        };
        let withheld = paths.extract_if(.., is_anothers).count();
        let doubt = (withheld > 0).then(|| {
            "it asks for a file that seems to be another student's, and was built without it"
                .to_owned()
        });
        let items = items.iter().filter(|item| paths.contains(&item.path)).cloned().collect();
        groups.push(Group { main: main.to_owned(), items, doubt });
        claimed.extend(paths);
    }
    groups
}
