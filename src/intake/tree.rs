//! Folders and zips as one tree, which is opened only as far as it is looked into.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::archive::Archive;
use crate::decode;
use crate::language::source::extension;
use crate::submission::Rejection;

const LITTER: &[&str] = &[
    "__macosx",
    "__pycache__",
    "cmakefiles",
    "desktop.ini",
    "node_modules",
    "self_check",
    "thumbs.db",
    "venv",
];

/// A file, a folder or a zip.
#[derive(Clone)]
pub(super) struct Node {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone)]
pub(super) enum Kind {
    DiskFolder(PathBuf),
    DiskFile(PathBuf),
    ZipFolder(Rc<[Node]>),
    /// With its index, and the size that it claims to have.
    ZipEntry(Rc<Archive>, usize, u64),
    Link,
    /// A folder that a download lists, but does not have.
    Absent,
}

/// How large a folder or a zip may be to be opened at all.
#[derive(Clone, Copy)]
pub(super) struct Capacity {
    pub files: usize,
    pub bytes: u64,
}

impl Capacity {
    pub const DOWNLOAD: Self = Self { files: 1_000_000, bytes: 8 << 30 };
    pub const SUBMISSION: Self = Self { files: 2000, bytes: 256 << 20 };

    pub fn too_many_files(self) -> Rejection {
        Rejection::for_review(format!("it holds more than {} files", self.files), TRIM)
    }

    pub fn too_large(self) -> Rejection {
        Rejection::for_review(format!("it holds more than {} MiB", self.bytes >> 20), TRIM)
    }
}

pub(super) const TRIM: &str = "take out what the strategy does not need";

impl Node {
    /// What is at a path that the user chose, even through a link.
    pub fn at(path: &Path, name: String) -> Self {
        let kind = if path.is_dir() { Kind::DiskFolder } else { Kind::DiskFile };
        Self { name, kind: kind(path.to_owned()) }
    }

    pub fn absent(name: &str) -> Self {
        Self { name: name.to_owned(), kind: Kind::Absent }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.kind, Kind::DiskFolder(_) | Kind::ZipFolder(_) | Kind::Absent)
    }

    pub fn is_container(&self) -> bool {
        self.is_folder() || extension(&self.name) == "zip"
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.to_owned(), kind: self.kind.clone() }
    }

    /// What a container holds, by name. A student's link could lead to any file, so links are
    /// followed only in the folder of a whole download, which is the teacher's own.
    pub fn children(
        &self,
        capacity: Capacity,
        follows_links: bool,
    ) -> Result<Vec<Self>, Rejection> {
        let children = match &self.kind {
            Kind::Absent => {
                return Err(Rejection::for_review(
                    "the download lacks its files",
                    "download it again",
                ));
            }
            Kind::ZipFolder(children) => children.to_vec(),
            Kind::DiskFolder(folder) => {
                list(folder, capacity, follows_links).map_err(unreadable)?
            }
            Kind::DiskFile(path) => Archive::open(open(path).map_err(unreadable)?, capacity)?,
            Kind::ZipEntry(_, _, size) if *size > capacity.bytes => {
                return Err(capacity.too_large());
            }
            Kind::ZipEntry(..) | Kind::Link => Archive::open(
                self.read(|content, _| {
                    let mut copy = tempfile::tempfile()?;
                    io::copy(&mut content.take(capacity.bytes), &mut copy)?;
                    copy.rewind().map(|()| copy)
                })?,
                capacity,
            )?,
        };
        if children.len() > capacity.files {
            return Err(capacity.too_many_files());
        }
        let is_environment = children.iter().any(|child| child.name == "pyvenv.cfg");
        Ok(if is_environment { Vec::new() } else { children })
    }

    /// Gives `take` the content of a file, and the size that it claims to have.
    pub fn read<T>(
        &self,
        take: impl FnOnce(&mut dyn Read, u64) -> io::Result<T>,
    ) -> Result<T, Rejection> {
        match &self.kind {
            Kind::DiskFile(path) => open(path)
                .and_then(|file| take(&mut &file, file.metadata()?.len()))
                .map_err(unreadable),
            Kind::ZipEntry(archive, index, size) => {
                archive.read(*index, |content| take(content, *size))
            }
            Kind::Link => Err(Rejection::for_review("it is a link", "put the file itself there")),
            Kind::DiskFolder(_) | Kind::ZipFolder(_) | Kind::Absent => {
                Err(unreadable(io::ErrorKind::IsADirectory.into()))
            }
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    // Opening a pipe would wait for ever.
    if path.metadata()?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::other("it is not an ordinary file"))
    }
}

fn list(folder: &Path, capacity: Capacity, follows_links: bool) -> io::Result<Vec<Node>> {
    let is_kept = |entry: &fs::DirEntry| !is_litter(&entry.file_name().to_string_lossy());
    let entries = fs::read_dir(folder)?.filter(|entry| entry.as_ref().map_or(true, is_kept));
    let mut entries = entries.take(capacity.files + 1).collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let names = entries.iter().map(|entry| entry.file_name().into_encoded_bytes());
    let nodes = entries.iter().zip(decode::names(names.collect())).map(|(entry, name)| match entry
        .path()
    {
        path if path.is_symlink() && !follows_links => Node { name, kind: Kind::Link },
        path => Node::at(&path, name),
    });
    Ok(nodes.collect())
}

pub(super) fn unreadable(error: io::Error) -> Rejection {
    Rejection::for_review(format!("it cannot be read ({error})"), "mend that, or ask for it again")
}

/// What operating systems, editors and build tools leave behind, and a handout's self-check.
pub(super) fn is_litter(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with('.') || name.starts_with("cmake-build-") || LITTER.contains(&name.as_str())
}
