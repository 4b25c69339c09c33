//! Divides what a path holds into parcels, one for each student or author.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::Path;

use super::links::{self, Files};
use super::tree::{Item, Reader};
use super::{IntakeError, loose, pick, platform};
use crate::submission::source::{extension, file_name, stem};
use crate::submission::{Language, Submission};

/// Folders that hold a project's build, not another submission.
const BUILD_FOLDERS: &[&str] =
    &["bin", "build", "debug", "obj", "out", "release", "target", "x64", "x86"];

/// A submission that still needs a name of its own.
pub(super) struct Parcel {
    pub submission: Submission,
    /// What it can be called instead if its name is taken, the plainest first.
    pub other_names: Vec<String>,
}

pub(super) fn parcels(path: &Path, ignored: &mut Vec<String>) -> Result<Vec<Parcel>, IntakeError> {
    let (place, items) = read(path)?;
    Ok(if is_container(path) { place.divide(items, ignored) } else { vec![place.parcel(items)] })
}

pub(super) fn whole(path: &Path) -> Result<Submission, IntakeError> {
    read(path).map(|(place, items)| place.parcel(items).submission)
}

fn is_container(path: &Path) -> bool {
    path.is_dir() || extension(&path.to_string_lossy()) == "zip"
}

fn read(path: &Path) -> Result<(Place, Vec<Item>), IntakeError> {
    let unreadable = |error| IntakeError::Unreadable(path.to_owned(), error);
    let is_folder = fs::metadata(path).map_err(unreadable)?.is_dir();
    let absolute = if is_folder { path.canonicalize() } else { std::path::absolute(path) }
        .map_err(unreadable)?;
    let mut reader = Reader::default();
    match (is_folder, is_container(path)) {
        (true, _) => reader.folder(path, ""),
        (false, true) => reader.zip(File::open(path).map_err(unreadable)?, ""),
        (false, false) => links::read_with_neighbours(&mut reader, &absolute),
    }
    .map_err(|why| IntakeError::Refused(path.to_owned(), why))?;
    let typed = path.to_string_lossy().trim_end_matches('/').to_owned();
    Ok((Place { typed, absolute: absolute.to_string_lossy().into_owned() }, reader.items))
}

/// A file, folder or zip, by the path that the user would type and by its full path.
#[derive(Clone)]
struct Place {
    typed: String,
    absolute: String,
}

impl Place {
    fn join(&self, name: &str) -> Self {
        Self {
            typed: format!("{}/{name}", self.typed),
            absolute: format!("{}/{name}", self.absolute),
        }
    }

    fn divide(&self, items: Vec<Item>, ignored: &mut Vec<String>) -> Vec<Parcel> {
        let mut children = BTreeMap::<String, Vec<Item>>::new();
        for item in &items {
            children
                .entry(item.path.split('/').next().unwrap_or_default().to_owned())
                .or_default()
                .push(item.clone());
        }
        let is_folder = |items: &[Item]| items[0].path.contains('/');
        let has_source =
            |items: &[Item]| items.iter().any(|item| Language::of(&item.path).is_some());
        children.retain(|name, items| {
            !BUILD_FOLDERS.contains(&name.to_lowercase().as_str())
                || has_source(items)
                || !is_folder(items)
        });

        let only_child = children.first_key_value().filter(|_| children.len() == 1);
        if let Some((name, items)) =
            only_child.filter(|(name, items)| is_folder(items) && platform::upload(name).is_none())
        {
            let (wrapper, mut inner_ignored) = (self.join(name), Vec::new());
            let inner = wrapper.divide(inside(items), &mut inner_ignored);
            if inner.len() > 1
                || items
                    .iter()
                    .any(|item| item.path.split('/').any(|part| platform::upload(part).is_some()))
            {
                ignored.append(&mut inner_ignored);
                return inner;
            }
            return vec![wrapper.parcel(inside(items))];
        }
        if children.keys().all(|name| platform::upload(name).is_none())
            && Files::of(&items).is_one_project()
        {
            return vec![self.parcel(items)];
        }

        let (mut parcels, mut loose) = (Vec::new(), Vec::new());
        let mut students = BTreeMap::<_, Vec<_>>::new();
        for (name, items) in &children {
            match platform::upload(name) {
                Some(upload) => students
                    .entry((upload.student, upload.id))
                    .or_default()
                    .push((upload, name, items)),
                None if is_folder(items) => parcels.push(self.join(name).parcel(inside(items))),
                None => loose.extend(items.iter().cloned()),
            }
        }
        for ((student, id), uploads) in students {
            let restored = uploads.iter().flat_map(|(upload, name, items)| {
                items.iter().map(|item| {
                    let path = format!("{}{}", upload.original, &item.path[name.len()..]);
                    Item {
                        path: path.trim_start_matches('/').to_owned(),
                        version: upload.version,
                        ..item.clone()
                    }
                })
            });
            let mut submission = pick::submission(restored.collect());
            let latest = uploads.iter().max_by_key(|(upload, ..)| upload.version);
            submission.late = latest.is_some_and(|(upload, ..)| upload.late);
            submission.origin = self.join(latest.map_or("", |(_, name, _)| name)).typed;
            (submission.name, submission.student_id) = (student.to_owned(), Some(id.to_owned()));
            parcels.push(Parcel { submission, other_names: vec![format!("{student} ({id})")] });
        }
        let groups = loose::groups(&loose);
        let grouped: BTreeSet<_> =
            groups.iter().flat_map(|group| &group.items).map(|item| &item.path).collect();
        ignored.extend(
            loose
                .iter()
                .filter(|item| !grouped.contains(&item.path))
                .map(|item| self.join(&item.path).typed),
        );
        let is_alone = parcels.is_empty() && groups.len() == 1;
        for group in groups {
            let mut parcel =
                if is_alone { self.clone() } else { self.join(&group.main) }.parcel(group.items);
            parcel.submission.doubt = parcel.submission.doubt.or(group.doubt);
            parcels.push(parcel);
        }
        parcels
    }

    /// One author's items, named after this place.
    fn parcel(&self, items: Vec<Item>) -> Parcel {
        let mut submission = pick::submission(items);
        let full = file_name(&self.absolute);
        // A dot in a folder's name, as in `J. Doe`, does not begin an extension.
        let has_extension = Language::of(full).is_some()
            || extension(full) == "zip"
            || submission
                .ignored
                .iter()
                .chain(submission.solution.iter().map(|solution| &solution.entry().path))
                .any(|path| path == full);
        let plain = if has_extension { stem(full) } else { full };
        let folders: Vec<_> =
            self.absolute.split('/').rev().skip(1).filter(|folder| !folder.is_empty()).collect();
        let mut other_names = vec![full.to_owned()];
        let mut above = String::new();
        for folder in folders {
            above = format!("{}/{above}", folder.strip_suffix(".zip").unwrap_or(folder));
            other_names.extend([format!("{above}{plain}"), format!("{above}{full}")]);
        }
        submission.student_id = platform::student_number(plain).map(str::to_owned);
        (submission.name, submission.origin) = (plain.to_owned(), self.typed.clone());
        Parcel { submission, other_names }
    }
}

/// The items of one folder, with that folder's name taken off.
fn inside(items: &[Item]) -> Vec<Item> {
    let inner = items.iter().filter_map(|item| Some((item.path.split_once('/')?.1, item)));
    inner
        .filter(|(path, _)| !path.is_empty())
        .map(|(path, item)| Item { path: path.to_owned(), ..item.clone() })
        .collect()
}
