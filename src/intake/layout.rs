//! Divides what a path holds into parcels, one for each student or author.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use itertools::Itertools;

use super::load::{Item, load, load_alone};
use super::numbers::Numbers;
use super::parcel::{Parcel, Student};
use super::platforms::{self, Handed};
use super::tree::{Capacity, Node};
use super::{Adapter, IntakeError, loose, neighbours, project};
use crate::language::source::{file_name, stem};
use crate::language::{self, Rejection};

/// A folder with more files than this side by side is taken for one author's.
const MOST_LOOSE: usize = 20_000;
const DEEPEST_WRAPPER: usize = 10;

/// What was found under one path.
#[derive(Default)]
pub(super) struct Division {
    pub parcels: Vec<Parcel>,
    /// Files that belong to nobody.
    pub ignored: Vec<String>,
    pub platform: Option<&'static str>,
}

pub(super) fn divide(path: &Path, adapter: &Adapter) -> Result<Division, IntakeError> {
    let (place, node) = locate(path, adapter)?;
    if !node.is_container() {
        return Ok(place.lone_file(&node).into());
    }
    let children = node.children(Capacity::DOWNLOAD, true);
    Ok(place
        .divide(children.map_err(|why| IntakeError::Refused(path.to_owned(), why.to_string()))?, 0))
}

/// Takes all that is under a path as one author's.
pub(super) fn whole(path: &Path, adapter: &Adapter) -> Result<Parcel, IntakeError> {
    let (place, node) = locate(path, adapter)?;
    Ok(match node.is_container() {
        true => place.container(&node, &Numbers::default()),
        false => place.lone_file(&node),
    })
}

fn locate<'a>(path: &Path, adapter: &'a Adapter) -> Result<(Place<'a>, Node), IntakeError> {
    let unreadable = |error| IntakeError::Unreadable(path.to_owned(), error);
    let is_folder = fs::metadata(path).map_err(unreadable)?.is_dir();
    let absolute = if is_folder { path.canonicalize() } else { std::path::absolute(path) };
    let absolute = absolute.map_err(unreadable)?.to_string_lossy().into_owned();
    let node = Node::at(path, file_name(&absolute).to_owned());
    let typed = path.to_string_lossy().trim_end_matches('/').to_owned();
    Ok((Place { typed, absolute, adapter }, node))
}

impl From<Parcel> for Division {
    fn from(parcel: Parcel) -> Self {
        Self { parcels: vec![parcel], ..Self::default() }
    }
}

/// A file, folder or zip, by the path that the user would type and by its full path.
struct Place<'a> {
    adapter: &'a Adapter,
    typed: String,
    absolute: String,
}

impl Place<'_> {
    fn join(&self, name: &str) -> Self {
        Self {
            adapter: self.adapter,
            typed: format!("{}/{name}", self.typed),
            absolute: format!("{}/{name}", self.absolute),
        }
    }

    fn divide(&self, children: Vec<Node>, wrappers: usize) -> Division {
        if let Some(download) = platforms::read(file_name(&self.absolute), &children, self.adapter)
        {
            let mut division = self.divide_class(download.rest);
            division.parcels.extend(download.students.into_iter().map(|it| self.student(it)));
            return Division { platform: Some(download.platform), ..division };
        }
        let as_one = || self.parcel(load(&children), false, &Numbers::default()).into();
        match &children[..] {
            [] => Division::default(),
            // A folder that wraps everything holds a class, or else is one author's.
            [only] if only.is_container() && wrappers < DEEPEST_WRAPPER => {
                let (place, inner) =
                    (self.join(&only.name), only.children(Capacity::DOWNLOAD, false));
                let inner =
                    inner.map(|inner| place.divide(inner, wrappers + 1)).unwrap_or_default();
                match inner.parcels.len() > 1 || inner.platform.is_some() {
                    true => inner,
                    false => place.container(only, &Numbers::default()).into(),
                }
            }
            _ if children.len() > MOST_LOOSE || project::is_one(&children, self.adapter) => {
                as_one()
            }
            _ => match self.divide_class(children.clone()) {
                class if class.parcels.len() == 1 && !children.iter().any(Node::is_container) => {
                    as_one()
                }
                class => class,
            },
        }
    }

    /// A parcel for each folder, each zip, and each group of loose files.
    fn divide_class(&self, children: Vec<Node>) -> Division {
        let numbers = &Numbers::among(children.iter().map(|child| stem(&child.name)));
        let (containers, files): (Vec<_>, Vec<_>) =
            children.iter().partition(|it| it.is_container());
        let of_students = containers.into_iter().filter(|node| !project::is_build_folder(node));
        let mut parcels =
            of_students.map(|it| self.join(&it.name).container(it, numbers)).collect_vec();

        let loose = files.into_iter().flat_map(load_alone).collect_vec();
        let groups = loose::groups(&loose, numbers, self.adapter);
        let grouped: HashSet<_> =
            groups.iter().flat_map(|it| &it.items).map(|it| &it.path).collect();
        let strays = loose.iter().filter(|item| !grouped.contains(&item.path));
        let ignored = strays.map(|item| self.join(&item.path).typed).collect();
        parcels.extend(groups.into_iter().map(|group| Parcel {
            doubt: group.doubt,
            ..self.join(&group.main).parcel(Ok(group.items), true, numbers)
        }));
        Division { parcels, ignored, platform: None }
    }

    fn student(&self, handed: Handed) -> Parcel {
        let Handed { label, student, place, files, replaced } = handed;
        Parcel {
            other_names: student
                .id
                .iter()
                .chain([&place])
                .map(|id| format!("{label} ({id})"))
                .collect(),
            name: label,
            student,
            origin: self.join(&place).typed,
            items: files.and_then(|files| load(&files)),
            replaced: replaced.iter().map(load_alone).collect(),
            doubt: None,
        }
    }

    fn lone_file(&self, node: &Node) -> Parcel {
        let (items, doubt) = neighbours::read(Path::new(&self.absolute), node, self.adapter);
        Parcel { doubt, ..self.parcel(Ok(items), true, &Numbers::default()) }
    }

    fn container(&self, node: &Node, numbers: &Numbers) -> Parcel {
        let items = match node.children(Capacity::SUBMISSION, false) {
            Ok(children) => load(&children),
            // That keeps a damaged zip as a file.
            Err(_) => load(std::slice::from_ref(node)),
        };
        self.parcel(items, !node.is_folder(), numbers)
    }

    /// One author's items, named after this place.
    fn parcel(
        &self,
        items: Result<Vec<Item>, Rejection>,
        is_file: bool,
        numbers: &Numbers,
    ) -> Parcel {
        let full = file_name(&self.absolute);
        // A dot in a folder's name, as in `J. Doe`, does not begin an extension.
        let is_file =
            is_file || language::of_path(full).is_some() || full.to_lowercase().ends_with(".zip");
        let plain = if is_file { stem(full) } else { full };
        let mut other_names = vec![full.to_owned()];
        let mut above = String::new();
        for folder in self.absolute.rsplit('/').skip(1).filter(|folder| !folder.is_empty()) {
            above = format!("{}/{above}", folder.strip_suffix(".zip").unwrap_or(folder));
            other_names.extend([format!("{above}{plain}"), format!("{above}{full}")]);
        }
        Parcel {
            name: plain.to_owned(),
            other_names,
            student: Student {
                id: numbers.in_name(plain).map(str::to_owned),
                ..Student::default()
            },
            origin: self.typed.clone(),
            items,
            replaced: Vec::new(),
            doubt: None,
        }
    }
}
