//! Picks the strategy among one author's files, with the files that it needs.

use std::collections::BTreeSet;

use super::links::Files;
use super::tree::{Body, Item};
use crate::submission::source::extension;
use crate::submission::syntax::{self, Evidence};
use crate::submission::{Language, Rejection, RejectionKind, Solution, Submission};

/// The submission made of one author's items, still without a name.
pub(super) fn submission(mut items: Vec<Item>) -> Submission {
    items.retain(|item| !item.path.is_empty() && !item.path.ends_with('/'));
    items.sort_by(|a, b| a.path.cmp(&b.path).then(b.version.cmp(&a.version)));
    let newest = |top: &str| {
        items
            .iter()
            .filter(|item| item.path.split('/').next() == Some(top))
            .map(|item| item.version)
            .max()
    };
    let (items, replaced): (Vec<_>, Vec<_>) = items.iter().cloned().partition(|item| {
        newest(item.path.split('/').next().unwrap_or_default()) == Some(item.version)
    });
    let mut ignored: Vec<_> =
        replaced.iter().map(|item| format!("{} (replaced by a later upload)", item.path)).collect();

    let mut solution = solution(&items);
    let used: BTreeSet<_> = solution
        .iter()
        .flat_map(|solution| &solution.files)
        .map(|file| file.path.clone())
        .collect();
    let doubt = items.iter().filter(|item| !used.contains(&item.path)).find_map(unread);
    ignored.extend(items.into_iter().map(|item| item.path).filter(|path| !used.contains(path)));
    solution.iter_mut().for_each(drop_common_folders);
    Submission {
        name: String::new(),
        student_id: None,
        late: false,
        solution,
        doubt,
        ignored,
        origin: String::new(),
    }
}

fn solution(items: &[Item]) -> Result<Solution, Rejection> {
    let files = Files::of(items);
    let best = items
        .iter()
        .map(|item| files.evidence(&item.path))
        .max()
        .filter(|&evidence| evidence > Evidence::None);
    if let Some(unread) =
        items.iter().find_map(unread).filter(|_| best < Some(Evidence::Implements))
    {
        return Err(RejectionKind::NeedsReview.because(unread));
    }
    let has_source = items.iter().any(|item| {
        Language::of(&item.path).is_some() && files.evidence(&item.path) == Evidence::None
    });
    let mut candidates: Vec<_> = items
        .iter()
        .filter(|item| Some(files.evidence(&item.path)) == best)
        .filter_map(Item::file)
        .collect();
    // A binary beside source is what that source was compiled to.
    candidates.retain(|file| !(has_source && file.bytes().starts_with(b"\x7fELF")));
    let entry = candidates.first().cloned().ok_or_else(|| no_strategy(items))?;
    let evidence = files.evidence(&entry.path);
    let rivals: Vec<_> = candidates
        .iter()
        .filter(|other| other.text() != entry.text())
        .map(|other| other.path.as_str())
        .collect();
    if !rivals.is_empty() && matches!(evidence, Evidence::Implements | Evidence::Executable) {
        let message = format!(
            "there is more than one solution, in {} and {}: remove all but one, or if they are different students', give their folder as a path of its own",
            entry.path,
            rivals.join(" and ")
        );
        return Err(RejectionKind::NeedsReview.because(message));
    }

    let language =
        entry.language().filter(|_| evidence != Evidence::Executable).unwrap_or(Language::Program);
    let mut needed = files.used_by(&entry.path);
    if matches!(language, Language::Cpp | Language::Python) {
        // The linker or the interpreter will take from these only what is called for.
        let helpers = files.files.iter().filter(|(_, (file, evidence))| {
            file.language() == Some(language) && *evidence < Evidence::Implements
        });
        needed.extend(
            helpers
                .flat_map(|(path, _)| files.used_by(path))
                .filter(|path| files.evidence(path) < Evidence::Implements),
        );
    }
    let others =
        needed.iter().filter(|&path| *path != entry.path).map(|path| files.files[path].0.clone());
    Ok(Solution { language, files: std::iter::once(entry.clone()).chain(others).collect() })
}

/// Why an item that may hold a solution was not taken for one.
pub(super) fn unread(item: &Item) -> Option<String> {
    let path = &item.path;
    match &item.body {
        Body::Unreadable(why) => Some(format!("{path} was not read: {why}")),
        _ if path == "link.html" => Some("a link was handed in: fetch what it leads to".to_owned()),
        Body::File(file)
            if Language::of(path).is_none() && !syntax::is_executable(file.bytes()) =>
        {
            let extension = extension(path);
            class_name(file.text()).map(|_| format!("{path} seems to hold code, but '.{extension}' is not a source file's extension: save the code as one"))
        }
        _ => None,
    }
}

/// `myAI`, or what was meant for it.
fn class_name(text: &str) -> Option<&str> {
    syntax::pattern!(r"(?i)\b(?:class|struct)\s+(my_?ai)\b")
        .captures(text)
        .map(|found| found.extract::<1>().1[0])
}

fn no_strategy(items: &[Item]) -> Rejection {
    let mut sources = items.iter().filter_map(Item::file).filter(|file| file.language().is_some());
    let misnamed = sources.find_map(|file| {
        let wanted = if file.language() == Some(Language::Rust) { "MyAi" } else { "myAI" };
        let name = class_name(file.text()).filter(|&name| name != wanted)?;
        Some(format!("{} has '{name}', but the name must be exactly '{wanted}'", file.path))
    });
    let nothing = "no file has a class myAI (C++, Python) or a struct MyAi (Rust), or is a program (a Linux executable, or a script that begins with #!)";
    RejectionKind::NoStrategy.because(misnamed.as_deref().unwrap_or(nothing))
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
