//! Picks the strategy among one author's files, with the files that it needs.

use std::collections::HashSet;

use itertools::Itertools;

use super::links::Files;
use super::tree::{Body, Item};
use crate::language::patterns::{captured, pattern};
use crate::language::source::extension;
use crate::language::{self, Evidence};
use crate::submission::{Rejection, RejectionKind, Solution, SourceFile, Submission};

/// The submission made of one author's items, still without a name.
pub(super) fn submission(mut items: Vec<Item>) -> Submission {
    items.retain(|item| !item.path.is_empty() && !item.path.ends_with('/'));
    items.sort_by(|a, b| a.path.cmp(&b.path).then(b.version.cmp(&a.version)));
    let versions = items.iter().map(|item| (item.top().to_owned(), item.version));
    let newest = versions.into_grouping_map().max();
    let replaced = items.extract_if(.., |item| item.version < newest[item.top()]);
    let mut ignored =
        replaced.map(|it| format!("{} (replaced by a later upload)", it.path)).collect_vec();

    let mut solution = solution(&items);
    let used: HashSet<_> =
        solution.iter().flat_map(|it| &it.files).map(|file| &file.path).collect();
    items.retain(|item| !used.contains(&item.path));
    let doubt = items.iter().find_map(unread);
    ignored.extend(items.into_iter().map(|item| item.path));
    solution.iter_mut().for_each(drop_common_folders);
    Submission {
        name: String::new(),
        student_id: None,
        late: false,
        solution,
        doubt,
        ignored,
        origin: String::new(),
        start_up: None,
    }
}

fn solution(items: &[Item]) -> Result<Solution, Rejection> {
    let files = Files::of(items);
    let entry = entry(items, &files)?;
    let (language, _) = language::recognise(&entry);
    let mut needed = files.used_by(&entry.path);
    if language.has_unnamed_dependencies() {
        // The linker or the interpreter will take from these only what is called for.
        let is_helper = |path: &String| files.evidence(path) < Evidence::Implements;
        let helpers = files
            .files
            .keys()
            .filter(|it| language::of_path(it) == Some(language) && is_helper(it));
        needed.extend(helpers.flat_map(|path| files.used_by(path)).filter(is_helper));
    }
    needed.remove(&entry.path);
    let others = needed.iter().map(|path| files.files[path].0.clone());
    Ok(Solution { language, files: [entry].into_iter().chain(others).collect() })
}

/// The file that has the most of a strategy.
fn entry(items: &[Item], files: &Files) -> Result<SourceFile, Rejection> {
    let evidence = |item: &Item| files.evidence(&item.path);
    let best = items.iter().map(evidence).fold(Evidence::None, Evidence::max);
    if best < Evidence::Implements
        && let Some(unread) = items.iter().find_map(unread)
    {
        return Err(RejectionKind::NeedsReview.because(unread));
    }
    let has_source = items
        .iter()
        .any(|it| language::of_path(&it.path).is_some() && evidence(it) == Evidence::None);
    let candidates = items.iter().filter(|item| best > Evidence::None && evidence(item) == best);
    // A binary beside source is what that source was compiled to.
    let mut candidates =
        candidates.filter_map(Item::file).filter(|it| !(has_source && it.is_binary()));
    let entry = candidates.next().ok_or_else(|| no_strategy(items))?;
    let rivals =
        candidates.filter(|other| other.text() != entry.text()).map(|it| it.path).join(" and ");
    if !rivals.is_empty() && matches!(best, Evidence::Implements | Evidence::Executable) {
        return Err(RejectionKind::NeedsReview.because(format!(
            "there is more than one solution, in {} and {rivals}: remove all but one, or if they \
             are different students', give their folder as a path of its own",
            entry.path,
        )));
    }
    Ok(entry)
}

/// Why an item that may hold a solution was not taken for one.
pub(super) fn unread(item: &Item) -> Option<String> {
    let path = &item.path;
    match &item.body {
        Body::Unreadable(why) => Some(format!("{path} was not read: {why}")),
        _ if path == "link.html" => Some("a link was handed in: fetch what it leads to".to_owned()),
        Body::File(file) if language::of_path(path).is_none() && !file.is_executable() => {
            class_name(file.text())?;
            Some(format!(
                "{path} seems to hold code, but '.{}' is not a source file's extension: save the \
                 code as one",
                extension(path),
            ))
        }
        _ => None,
    }
}

/// `myAI`, or what was meant for it.
fn class_name(text: &str) -> Option<&str> {
    captured(pattern!(r"(?i)\b(?:class|struct)\s+(my_?ai)\b"), text).next()
}

fn no_strategy(items: &[Item]) -> Rejection {
    let mut sources = items.iter().filter_map(Item::file).filter(|file| file.language().is_some());
    let misnamed = sources.find_map(|file| {
        let wanted = file.language()?.strategy().rsplit(' ').next()?;
        let name = class_name(file.text()).filter(|&name| name != wanted)?;
        Some(format!("{} has '{name}', but the name must be exactly '{wanted}'", file.path))
    });
    let nothing =
        || format!("no file has {}", language::ALL.iter().map(|it| it.strategy()).join(", or "));
    RejectionKind::NoStrategy.because(misnamed.unwrap_or_else(nothing))
}

/// Makes paths begin where the files part ways, so that wrapping folders change nothing.
fn drop_common_folders(solution: &mut Solution) {
    while let Some((folder, _)) = solution.entry().path.split_once('/') {
        let prefix = format!("{folder}/");
        if !solution.files.iter().all(|file| file.path.starts_with(&prefix)) {
            break;
        }
        solution.files.iter_mut().for_each(|file| file.path.replace_range(..prefix.len(), ""));
    }
}
