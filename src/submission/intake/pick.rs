//! Picks the strategy among one author's files, with the files that it needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::tree::{Body, Item, Reader, is_litter};
use crate::submission::source::{extension, stem};
use crate::submission::syntax::{self, Evidence};
use crate::submission::{Language, Rejection, RejectionKind, Solution, SourceFile, Submission};

/// Folders that divide one project, where any others would divide students.
const PROJECT_FOLDERS: &[&str] =
    &["", "headers", "inc", "include", "lib", "source", "sources", "src"];

/// Readable files by path, and which of them ask for which.
pub(super) struct Files {
    files: BTreeMap<String, (SourceFile, Evidence)>,
    wants: BTreeMap<String, Vec<String>>,
}

impl Files {
    pub fn of(items: &[Item]) -> Self {
        let files: BTreeMap<_, _> = (items.iter().filter_map(Item::file))
            .map(|file| (file.path.clone(), (file.clone(), syntax::evidence(&file))))
            .collect();
        let mut by_name = BTreeMap::<String, Vec<&String>>::new();
        files.keys().for_each(|path| by_name.entry(syntax::known_as(path)).or_default().push(path));
        let wants = files.iter().filter(|(_, (file, evidence))| {
            file.language().is_some() || *evidence > Evidence::None
        });
        let wants = wants.map(|(path, (file, _))| {
            let nearest = |name: &String| {
                by_name
                    .get(name)?
                    .iter()
                    .rev()
                    .max_by_key(|other| shared_folders(path, other))
                    .copied()
            };
            (
                path.clone(),
                syntax::wanted_names(file)
                    .iter()
                    .filter_map(nearest)
                    .filter(|&other| other != path)
                    .cloned()
                    .collect(),
            )
        });
        let wants = wants.collect();
        Self { files, wants }
    }

    pub fn evidence(&self, path: &str) -> Evidence {
        self.files.get(path).map_or(Evidence::None, |&(_, evidence)| evidence)
    }

    /// A file, what it asks for, and the source that goes with each header.
    pub fn used_by(&self, path: &str) -> BTreeSet<String> {
        let is_strategy = |path: &str| self.evidence(path) == Evidence::Implements;
        self.reach(path, |from| {
            let partners =
                self.files.range(without_extension(from).to_owned()..).map(|(other, _)| other);
            let partners = partners
                .take_while(|other| other.starts_with(without_extension(from)))
                .filter(|other| {
                    stem(other) == stem(from)
                        && self.wanted(other).any(|wanted| wanted == from)
                        && !(is_strategy(other) && (from != path || is_strategy(path)))
                });
            // A name in a comment or a string must not bring in another author's strategy.
            self.wanted(from)
                .filter(|other| !is_strategy(other) || !is_strategy(path))
                .chain(partners)
                .collect()
        })
    }

    /// A file, and all that ask for it or are asked for, however indirectly.
    pub fn linked_to(&self, path: &str) -> BTreeSet<String> {
        self.reach(path, |from| {
            let asking =
                self.wants.iter().filter(|(_, wanted)| wanted.iter().any(|wanted| wanted == from));
            self.wanted(from).chain(asking.map(|(other, _)| other)).collect()
        })
    }

    /// Whether there is one strategy, and it is spread over the usual folders of a project.
    pub fn is_one_project(&self) -> bool {
        let top = |path: &str| {
            path.split_once('/').map_or(String::new(), |(folder, _)| folder.to_lowercase())
        };
        let is_usual = |path: &String| PROJECT_FOLDERS.contains(&top(path).as_str());
        let strategies: Vec<_> =
            self.files.keys().filter(|path| self.evidence(path) == Evidence::Implements).collect();
        let [only] = strategies[..] else { return false };
        let is_package = |path: &String| top(only).is_empty() && self.used_by(only).contains(path);
        let linked = self.linked_to(only);
        linked.iter().any(|path| top(path) != top(only))
            && linked.iter().all(|path| is_usual(path) || is_package(path))
    }

    fn wanted(&self, path: &str) -> impl Iterator<Item = &String> {
        self.wants.get(path).into_iter().flatten()
    }

    fn reach<'a>(
        &'a self,
        start: &str,
        next: impl Fn(&str) -> Vec<&'a String>,
    ) -> BTreeSet<String> {
        let (mut reached, mut pending) =
            (BTreeSet::from([start.to_owned()]), vec![start.to_owned()]);
        while let Some(path) = pending.pop() {
            pending.extend(
                next(&path).into_iter().filter(|&other| reached.insert(other.clone())).cloned(),
            );
        }
        reached
    }
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(start, _)| start)
}

fn shared_folders(a: &str, b: &str) -> (usize, std::cmp::Reverse<usize>) {
    let shared = a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count();
    (shared, std::cmp::Reverse(b.matches('/').count()))
}

/// Reads a file that was named on its own, with the files and Python packages beside it that it uses.
pub(super) fn read_with_neighbours(reader: &mut Reader, file: &Path) -> Result<(), String> {
    let (folder, name) =
        (file.parent().unwrap_or(file), file.file_name().unwrap_or_default().to_string_lossy());
    reader.contain(&name, |reader| reader.disk_file(file, &name))?;
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut unread: BTreeSet<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !is_litter(name))
        .collect();
    unread.remove(&*name);
    for next in 0.. {
        let Some(item) = reader.items.get(next) else { break };
        let Some(file) = item.file() else { continue };
        let wanted = syntax::wanted_names(&file);
        let is_package = |name: &str| {
            wanted.contains(&format!("{}.py", name.to_lowercase())) && folder.join(name).is_dir()
        };
        let is_partner = |name: &str| {
            stem(name) == stem(&file.path) && Language::of(name) == Some(Language::Cpp)
        };
        let needed: Vec<_> = unread
            .extract_if(.., |name| {
                wanted.contains(&name.to_lowercase()) || is_package(name) || is_partner(name)
            })
            .collect();
        for name in needed {
            let place = folder.join(&name);
            reader.contain(&name, |reader| match is_package(&name) {
                true => reader.folder(&place, &format!("{name}/")),
                false => reader.disk_file(&place, &name),
            })?;
        }
    }
    let used = Files::of(&reader.items).used_by(&reader.items[0].path);
    reader.items.retain(|item| used.contains(&item.path));
    Ok(())
}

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
    ignored.extend(items.into_iter().map(|item| item.path).filter(|path| !used.contains(path)));
    solution.iter_mut().for_each(drop_common_folders);
    Submission {
        name: String::new(),
        student_id: None,
        late: false,
        solution,
        ignored,
        origin: String::new(),
    }
}

fn solution(items: &[Item]) -> Result<Solution, Rejection> {
    let files = Files::of(items);
    let strength = |item: &Item| (files.evidence(&item.path), item.version);
    let best = items.iter().map(strength).max().filter(|&(evidence, _)| evidence > Evidence::None);
    let unreadable = items.iter().find_map(|item| match &item.body {
        Body::Unreadable(why)
            if best.is_none_or(|(evidence, version)| {
                evidence < Evidence::Implements || item.version > version
            }) =>
        {
            Some((item, why))
        }
        _ => None,
    });
    if let Some((item, why)) = unreadable {
        return Err(
            RejectionKind::NeedsReview.because(format!("{} was not read: {why}", item.path))
        );
    }
    let has_source = items.iter().any(|item| {
        Language::of(&item.path).is_some() && files.evidence(&item.path) == Evidence::None
    });
    let mut candidates: Vec<_> =
        items.iter().filter(|item| Some(strength(item)) == best).filter_map(Item::file).collect();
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
            "there is more than one solution, in {} and {}: remove all but one",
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

fn no_strategy(items: &[Item]) -> Rejection {
    let files: Vec<_> = items.iter().filter_map(Item::file).collect();
    let misnamed = files.iter().find_map(|file| {
        let found =
            syntax::pattern!(r"(?i)\b(?:class|struct)\s+(my_?ai)\b").captures(file.text())?;
        Some((file, found[1].to_owned()))
    });
    match misnamed {
        Some((file, _)) if file.language().is_none() => {
            let extension = extension(&file.path);
            RejectionKind::NeedsReview.because(format!("{} seems to hold code, but '.{extension}' is not a source file's extension: rename it", file.path))
        }
        Some((file, name)) => {
            let wanted = if file.language() == Some(Language::Rust) { "MyAi" } else { "myAI" };
            RejectionKind::NoStrategy.because(format!(
                "{} has '{name}', but the name must be exactly '{wanted}'",
                file.path
            ))
        }
        None => RejectionKind::NoStrategy.because(
            "no file has a class myAI (C++, Python) or a struct MyAi (Rust), or is a program (a Linux executable, or a script that begins with #!)",
        ),
    }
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
