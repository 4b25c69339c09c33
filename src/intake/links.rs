//! Which files ask for which.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::tree::Item;
use crate::language::patterns::reach;
use crate::language::source::stem;
use crate::language::{self, Evidence};
use crate::submission::SourceFile;

/// Folders that divide one project, where any others would divide students.
const PROJECT_FOLDERS: &[&str] =
    &["", "headers", "inc", "include", "lib", "source", "sources", "src"];

/// Readable files by path, and which of them ask for which.
pub(super) struct Files {
    pub files: BTreeMap<String, (SourceFile, Evidence)>,
    wants: HashMap<String, Vec<String>>,
    wanted_by: HashMap<String, Vec<String>>,
}

impl Files {
    pub fn of(items: &[Item]) -> Self {
        let with_evidence =
            |file: SourceFile| (file.path.clone(), (file.clone(), language::recognise(&file).1));
        let files: BTreeMap<_, _> =
            items.iter().filter_map(Item::file).map(with_evidence).collect();
        let by_name = files.keys().into_group_map_by(|path| language::known_as(path));
        let mut links = Vec::new();
        for (path, (file, evidence)) in &files {
            if file.language().is_some() || *evidence > Evidence::None {
                let names = language::wanted_names(file);
                let wanted = names.iter().filter_map(|name| nearest(path, by_name.get(name)?));
                links.extend(wanted.filter(|&it| it != path).map(|it| (path.clone(), it.clone())));
            }
        }
        let wanted_by = links.iter().cloned().map(|(from, to)| (to, from)).into_group_map();
        Self { files, wants: links.into_iter().into_group_map(), wanted_by }
    }

    pub fn evidence(&self, path: &str) -> Evidence {
        self.files.get(path).map_or(Evidence::None, |&(_, evidence)| evidence)
    }

    /// A file, what it asks for, and the source that goes with each header.
    pub fn used_by(&self, path: &str) -> BTreeSet<String> {
        let is_strategy = |path: &str| self.evidence(path) == Evidence::Implements;
        reach(path, |from| {
            // A name in a comment or a string must not bring in another author's strategy.
            let wanted = self.wants(from).filter(|other| !is_strategy(other) || !is_strategy(path));
            let partners = self.wanted_by(from).filter(|other| {
                other.starts_with(without_extension(from))
                    && stem(other) == stem(from)
                    && (!is_strategy(other) || (from == path && !is_strategy(path)))
            });
            wanted.chain(partners).cloned().collect()
        })
    }

    /// A file, and all that ask for it or are asked for, however indirectly.
    pub fn linked_to(&self, path: &str) -> BTreeSet<String> {
        reach(path, |from| self.wants(from).chain(self.wanted_by(from)).cloned().collect())
    }

    /// Whether there is one strategy, and it is spread over the usual folders of a project.
    pub fn is_one_project(&self) -> bool {
        let strategies =
            self.files.keys().filter(|path| self.evidence(path) == Evidence::Implements);
        let Ok(only) = strategies.exactly_one() else { return false };
        let top = |path: &str| path.split_once('/').unwrap_or_default().0.to_lowercase();
        let (used, linked) = (self.used_by(only), self.linked_to(only));
        let is_usual = |path: &String| PROJECT_FOLDERS.contains(&top(path).as_str());
        let is_package = |path: &String| top(only).is_empty() && used.contains(path);
        linked.iter().any(|path| top(path) != top(only))
            && linked.iter().all(|path| is_usual(path) || is_package(path))
    }

    fn wants(&self, path: &str) -> impl Iterator<Item = &String> {
        self.wants.get(path).into_iter().flatten()
    }

    fn wanted_by(&self, path: &str) -> impl Iterator<Item = &String> {
        self.wanted_by.get(path).into_iter().flatten()
    }
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(start, _)| start)
}

/// The path that shares the most folders with `from`, and among those the shallowest.
fn nearest<'a>(from: &str, paths: &[&'a String]) -> Option<&'a String> {
    paths.iter().copied().min_by_key(|path| {
        let shared = from.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count();
        (Reverse(shared), path.matches('/').count())
    })
}
