//! Divides what a path holds into parcels, one for each student or author.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::Path;

use itertools::Itertools;

use super::links::Files;
use super::platform::Upload;
use super::tree::{Item, Reader};
use super::{IntakeError, loose, neighbours, pick, platform};
use crate::language;
use crate::language::source::{extension, file_name, stem};
use crate::submission::Submission;

/// Folders that hold a project's build, not another submission.
const BUILD_FOLDERS: &[&str] =
    &["bin", "build", "debug", "obj", "out", "release", "target", "x64", "x86"];

/// A submission that still needs a name of its own.
pub(super) struct Unnamed {
    pub submission: Submission,
    /// What it can be called instead if its name is taken, the plainest first.
    pub other_names: Vec<String>,
}

pub(super) fn parcels(path: &Path, ignored: &mut Vec<String>) -> Result<Vec<Unnamed>, IntakeError> {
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
    let absolute = if is_folder { path.canonicalize() } else { std::path::absolute(path) };
    let absolute = absolute.map_err(unreadable)?;
    let mut reader = Reader::default();
    match (is_folder, is_container(path)) {
        (true, _) => reader.folder(path, ""),
        (false, true) => reader.zip(File::open(path).map_err(unreadable)?, ""),
        (false, false) => neighbours::read(&mut reader, &absolute),
    }
    .map_err(|why| IntakeError::Refused(path.to_owned(), why))?;
    let typed = path.to_string_lossy().trim_end_matches('/').to_owned();
    Ok((Place { typed, absolute: absolute.to_string_lossy().into_owned() }, reader.items))
}

/// A file, folder or zip, by the path that the user would type and by its full path.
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

    fn divide(&self, items: Vec<Item>, ignored: &mut Vec<String>) -> Vec<Unnamed> {
        let mut children = by_top_name(&items);
        children.retain(|name, items| !is_build_folder(name, items));
        let has_uploads = children.keys().any(|name| platform::upload(name).is_some());
        if let Ok((name, inner)) = children.iter().exactly_one()
            && is_folder(inner)
            && !has_uploads
        {
            return self.join(name).look_through(inside(inner), ignored);
        }
        if !has_uploads && Files::of(&items).is_one_project() {
            return vec![self.parcel(items)];
        }

        let (mut parcels, mut loose) = (Vec::new(), Vec::new());
        let mut students = BTreeMap::<_, Vec<_>>::new();
        for (name, items) in &children {
            if let Some(upload) = platform::upload(name) {
                students.entry((upload.student, upload.id)).or_default().push((upload, &items[..]));
            } else if is_folder(items) {
                parcels.push(self.join(name).parcel(inside(items)));
            } else {
                loose.extend_from_slice(items);
            }
        }
        parcels.extend(students.values().map(|uploads| self.student(uploads)));

        let groups = loose::groups(&loose);
        let grouped: BTreeSet<_> =
            groups.iter().flat_map(|it| &it.items).map(|it| &it.path).collect();
        let strays = loose.iter().filter(|item| !grouped.contains(&item.path));
        ignored.extend(strays.map(|item| self.join(&item.path).typed));
        let is_alone = parcels.is_empty() && groups.len() == 1;
        for group in groups {
            let place = if is_alone { self } else { &self.join(&group.main) };
            let mut parcel = place.parcel(group.items);
            parcel.submission.doubt = parcel.submission.doubt.or(group.doubt);
            parcels.push(parcel);
        }
        parcels
    }

    /// A folder that wraps everything holds a class, or else is one author's.
    fn look_through(&self, items: Vec<Item>, ignored: &mut Vec<String>) -> Vec<Unnamed> {
        let mut inner_ignored = Vec::new();
        let inner = self.divide(items.clone(), &mut inner_ignored);
        let mut names = items.iter().flat_map(|item| item.path.split('/'));
        if inner.len() > 1 || names.any(|name| platform::upload(name).is_some()) {
            ignored.append(&mut inner_ignored);
            return inner;
        }
        vec![self.parcel(items.clone())]
    }

    /// All that one student uploaded to a course platform, under the names that they gave it.
    fn student(&self, uploads: &[(Upload, &[Item])]) -> Unnamed {
        let mut restored = Vec::new();
        for (upload, items) in uploads {
            restored.extend(items.iter().map(|item| {
                let path = format!("{}{}", upload.original, &item.path[item.top().len()..]);
                let path = path.trim_start_matches('/').to_owned();
                Item { path, version: upload.version, body: item.body.clone() }
            }));
        }
        let latest = uploads.iter().max_by_key(|(upload, _)| upload.version);
        let (Upload { student, id, late, .. }, items) = latest.expect("a student has an upload");
        let submission = Submission {
            name: (*student).to_owned(),
            student_id: Some((*id).to_owned()),
            late: *late,
            origin: self.join(items[0].top()).typed,
            ..pick::submission(restored)
        };
        Unnamed { submission, other_names: vec![format!("{student} ({id})")] }
    }

    /// One author's items, named after this place.
    fn parcel(&self, items: Vec<Item>) -> Unnamed {
        let full = file_name(&self.absolute);
        // A dot in a folder's name, as in `J. Doe`, does not begin an extension.
        let is_file = language::of_path(full).is_some()
            || extension(full) == "zip"
            || items.iter().any(|item| item.path == full);
        let plain = if is_file { stem(full) } else { full };
        let mut other_names = vec![full.to_owned()];
        let mut above = String::new();
        for folder in self.absolute.rsplit('/').skip(1).filter(|folder| !folder.is_empty()) {
            above = format!("{}/{above}", folder.strip_suffix(".zip").unwrap_or(folder));
            other_names.extend([format!("{above}{plain}"), format!("{above}{full}")]);
        }
        let submission = Submission {
            name: plain.to_owned(),
            student_id: platform::student_number(plain).map(str::to_owned),
            origin: self.typed.clone(),
            ..pick::submission(items)
        };
        Unnamed { submission, other_names }
    }
}

fn by_top_name(items: &[Item]) -> BTreeMap<String, Vec<Item>> {
    items.iter().cloned().into_group_map_by(|item| item.top().to_owned()).into_iter().collect()
}

fn is_folder(items: &[Item]) -> bool {
    items[0].path.contains('/')
}

fn is_build_folder(name: &str, items: &[Item]) -> bool {
    BUILD_FOLDERS.contains(&name.to_lowercase().as_str())
        && is_folder(items)
        && items.iter().all(|item| language::of_path(&item.path).is_none())
}

/// The items of one folder, with that folder's name taken off.
fn inside(items: &[Item]) -> Vec<Item> {
    let inner = items.iter().filter_map(|item| Some((item.path.split_once('/')?.1, item)));
    inner
        .filter(|(path, _)| !path.is_empty())
        .map(|(path, item)| Item { path: path.to_owned(), ..item.clone() })
        .collect()
}
