//! Reads a folder into a flat list of items, with each zip in it opened like a folder.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::archive;
use crate::decode;
use crate::language::source::{extension, file_name};
use crate::language::{self, SourceFile};

const MIB: u64 = 1 << 20;
const LARGEST_SOURCE: u64 = 8 * MIB;
const LARGEST_PROGRAM: u64 = 128 * MIB;
const LARGEST_INNER_ZIP: u64 = 512 * MIB;
const MOST_BYTES: u64 = 2048 * MIB;
const MOST_FILES: u64 = 200_000;
const DEEPEST_FOLDER: usize = 40;
const DEEPEST_ZIP: usize = 4;

/// Never read: no strategy needs them.
const BULK: &[&str] = &[
    "a", "bmp", "db", "dll", "doc", "docx", "exe", "gch", "gif", "idb", "ilk", "ipch", "jpeg",
    "jpg", "lib", "mov", "mp4", "o", "obj", "pch", "pdb", "pdf", "png", "ppt", "pptx", "pyc",
    "sdf", "so", "xls", "xlsx",
];
const OTHER_ARCHIVES: &[&str] = &["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zst"];

const LITTER: &[&str] =
    &["__macosx", "__pycache__", "cmakefiles", "desktop.ini", "node_modules", "thumbs.db", "venv"];

pub(super) const IS_A_LINK: &str = "it is a link: put the file itself there";

/// A file, or an empty folder.
#[derive(Clone)]
pub(super) struct Item {
    /// Below the folder being read, with `/` between parts. A zip is a part like any folder.
    pub path: String,
    pub body: Body,
    /// Of two versions of a solution, the one with the higher number is the later.
    pub version: u64,
}

#[derive(Clone)]
pub(super) enum Body {
    File(SourceFile),
    Skipped,
    /// It may hold a solution, but cannot be read. With the cause and the remedy.
    Unreadable(String),
}

impl Item {
    /// The first part of its path.
    pub fn top(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }

    pub fn file(&self) -> Option<SourceFile> {
        let Body::File(file) = &self.body else { return None };
        let mut file = file.clone();
        file.path.clone_from(&self.path);
        Some(file)
    }
}

/// What operating systems, editors and build tools leave behind.
pub(super) fn is_litter(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with('.') || name.starts_with("cmake-build-") || LITTER.contains(&name.as_str())
}

/// Collects items within the limits. Its errors are causes to show to a person.
#[derive(Default)]
pub(super) struct Reader {
    pub items: Vec<Item>,
    bytes: u64,
    files: u64,
    zips_open: usize,
}

impl Reader {
    /// Reads a folder's entries, and puts `prefix` before their names.
    pub fn folder(&mut self, folder: &Path, prefix: &str) -> Result<(), String> {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.map_err(|error| error.to_string())?;
        entries.retain(|entry| !is_litter(&entry.file_name().to_string_lossy()));
        entries.sort_by_key(fs::DirEntry::file_name);
        if entries.is_empty() && !prefix.is_empty() {
            self.push(prefix.to_owned(), Body::Skipped);
        }
        let names = entries.iter().map(|entry| entry.file_name().into_encoded_bytes());
        for (entry, name) in entries.iter().zip(decode::names(names.collect())) {
            let (place, path) = (entry.path(), format!("{prefix}{name}"));
            // A student's link could lead to any file. One at the top is the teacher's own.
            if place.is_symlink() && !prefix.is_empty() {
                self.push(path, Body::Unreadable(IS_A_LINK.to_owned()));
            } else if place.is_dir() {
                self.contain(&path, |reader| {
                    check_depth(&path)?;
                    reader.folder(&place, &format!("{path}/"))
                })?;
            } else {
                self.contain(&path, |reader| reader.disk_file(&place, &path))?;
            }
        }
        Ok(())
    }

    pub fn disk_file(&mut self, place: &Path, path: &str) -> Result<(), String> {
        if !place.is_file() {
            return Err("it is not an ordinary file".to_owned());
        }
        let file = File::open(place).map_err(|error| error.to_string())?;
        self.file(path, file.metadata().map_or(0, |metadata| metadata.len()), file)
    }

    /// Takes one file that claims to have this size.
    pub fn file(&mut self, path: &str, size: u64, mut content: impl Read) -> Result<(), String> {
        self.files += 1;
        let extension = extension(path);
        // Notepad adds this to a name without being asked.
        let path = match path.rsplit_once('.') {
            Some((name, _)) if extension == "txt" && language::of_path(name).is_some() => name,
            _ => path,
        };
        let body = if extension == "zip" {
            let bytes = self.read(content, LARGEST_INNER_ZIP)?;
            return self.zip(Cursor::new(bytes), &format!("{path}/"));
        } else if OTHER_ARCHIVES.contains(&extension.as_str()) {
            return Err(format!(
                "only zip archives are opened: unpack this .{extension} into a folder in its place"
            ));
        } else if BULK.contains(&extension.as_str()) {
            Body::Skipped
        } else {
            let head = self.read_up_to(content.by_ref(), 4)?;
            let limit = if SourceFile::new(String::new(), head.clone()).is_executable() {
                LARGEST_PROGRAM
            } else {
                LARGEST_SOURCE
            };
            if size > limit && language::of_path(path).is_none() {
                Body::Skipped
            } else {
                let bytes = self.read(head.chain(content), limit)?;
                Body::File(SourceFile::new(file_name(path).to_owned(), bytes))
            }
        };
        self.push(path.to_owned(), body);
        Ok(())
    }

    pub fn zip(&mut self, archive: impl Read + io::Seek, prefix: &str) -> Result<(), String> {
        if self.zips_open == DEEPEST_ZIP {
            return Err(format!("zips are nested more than {DEEPEST_ZIP} deep: unpack them"));
        }
        self.zips_open += 1;
        let outcome = archive::read(self, archive, prefix);
        self.zips_open -= 1;
        outcome
    }

    /// Keeps a failure to the item at `path`, unless the whole input has grown too large.
    pub fn contain(
        &mut self,
        path: &str,
        read: impl FnOnce(&mut Self) -> Result<(), String>,
    ) -> Result<(), String> {
        let kept = self.items.len();
        if let Err(why) = read(self) {
            self.check_totals()?;
            self.items.truncate(kept);
            self.push(path.to_owned(), Body::Unreadable(why));
        }
        self.check_totals()
    }

    pub fn push(&mut self, path: String, body: Body) {
        self.items.push(Item { path, body, version: 0 });
    }

    fn check_totals(&self) -> Result<(), String> {
        if self.bytes > MOST_BYTES || self.files > MOST_FILES {
            let mib = MOST_BYTES / MIB;
            return Err(format!("it holds more than {mib} MiB or {MOST_FILES} files: split it up"));
        }
        Ok(())
    }

    fn read(&mut self, content: impl Read, limit: u64) -> Result<Vec<u8>, String> {
        let bytes = self.read_up_to(content, limit + 1)?;
        if bytes.len() as u64 > limit {
            return Err(format!("it is larger than {} MiB", limit / MIB));
        }
        Ok(bytes)
    }

    fn read_up_to(&mut self, content: impl Read, count: u64) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        content
            .take(count)
            .read_to_end(&mut bytes)
            .map_err(|error| format!("it is damaged ({error})"))?;
        self.bytes += bytes.len() as u64;
        Ok(bytes)
    }
}

pub(super) fn check_depth(path: &str) -> Result<(), String> {
    if path.matches('/').count() > DEEPEST_FOLDER {
        return Err(format!("folders are nested more than {DEEPEST_FOLDER} deep"));
    }
    Ok(())
}
