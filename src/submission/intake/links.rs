//! Which files ask for which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::tree::{Item, Reader, is_litter};
use crate::submission::source::stem;
use crate::submission::syntax::{self, Evidence};
use crate::submission::{Language, SourceFile};

/// Folders that divide one project, where any others would divide students.
const PROJECT_FOLDERS: &[&str] =
    &["", "headers", "inc", "include", "lib", "source", "sources", "src"];

/// Readable files by path, and which of them ask for which.
pub(super) struct Files {
    pub files: BTreeMap<String, (SourceFile, Evidence)>,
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
