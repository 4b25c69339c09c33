//! Reads one author's files, within limits of their own. Each zip with code in it is opened like a
//! folder.

use std::io::{self, Read};

use super::tree::{Capacity, Node, TRIM};
use crate::language::source::{extension, file_name, stem};
use crate::language::{self, Rejection, SourceFile};

const CAPACITY: Capacity = Capacity::SUBMISSION;
const LARGEST_SOURCE: u64 = 8 << 20;
/// Other files are kept on the disk if they are larger than this, or than what is left of that.
const LARGEST_IN_MEMORY: u64 = 256 << 10;
const MEMORY: u64 = 32 << 20;
const DEEPEST_FOLDER: usize = 40;
const DEEPEST_ZIP: usize = 4;
const LONGEST_NAME: usize = 250;
const LONGEST_PATH: usize = 1500;

/// What compilers and editors make from the source. Never read.
const BUILD_PRODUCTS: &[&str] =
    &["exe", "gch", "idb", "ilk", "iobj", "ipch", "ipdb", "o", "obj", "pch", "pdb", "pyc", "sdf"];

/// A file, by its path among its author's.
#[derive(Clone)]
pub(super) struct Item {
    /// With `/` between parts.
    pub path: String,
    pub body: Body,
}

#[derive(Clone)]
pub(super) enum Body {
    File(SourceFile),
    /// What a tool made, and not the author.
    Generated,
    /// It may hold a solution, but cannot be read.
    Unreadable(Rejection),
}

impl Item {
    pub fn file(&self) -> Option<SourceFile> {
        let Body::File(file) = &self.body else { return None };
        Some(file.moved(self.path.clone()))
    }
}

/// Fails if they are past a limit. A file that cannot be read is an item like any other.
pub(super) fn load(nodes: &[Node]) -> Result<Vec<Item>, Rejection> {
    let mut loader = Loader::default();
    nodes.iter().try_for_each(|node| loader.add(node, "", 0))?;
    Ok(loader.items)
}

/// One file or folder, with limits of its own.
pub(super) fn load_alone(node: &Node) -> Vec<Item> {
    let unreadable = |why| vec![Item { path: node.name.clone(), body: Body::Unreadable(why) }];
    load(std::slice::from_ref(node)).unwrap_or_else(unreadable)
}

#[derive(Default)]
struct Loader {
    items: Vec<Item>,
    files: usize,
    bytes: u64,
    in_memory: u64,
}

impl Loader {
    fn add(&mut self, node: &Node, prefix: &str, zips_open: usize) -> Result<(), Rejection> {
        let path = format!("{prefix}{}", node.name);
        self.files += 1;
        if self.files > CAPACITY.files {
            return Err(CAPACITY.too_many_files());
        }
        let refused = |why: String, remedy| Body::Unreadable(Rejection::for_review(why, remedy));
        let body = if node.name.len() > LONGEST_NAME || path.len() > LONGEST_PATH {
            refused("its name is too long".to_owned(), "rename it")
        } else if path.matches('/').count() > DEEPEST_FOLDER {
            refused(format!("folders are nested more than {DEEPEST_FOLDER} deep"), "move it up")
        } else if node.is_container() && !node.is_folder() && zips_open == DEEPEST_ZIP {
            refused(format!("zips are nested more than {DEEPEST_ZIP} deep"), "unpack them")
        } else if node.is_container() {
            return self.add_container(node, path, zips_open + usize::from(!node.is_folder()));
        } else if BUILD_PRODUCTS.contains(&extension(&path).as_str()) {
            Body::Generated
        } else {
            return self.add_file(node, path);
        };
        self.items.push(Item { path, body });
        Ok(())
    }

    fn add_container(
        &mut self,
        node: &Node,
        path: String,
        zips_open: usize,
    ) -> Result<(), Rejection> {
        let (first, before) = (self.items.len(), self.bytes);
        let children = match node.children(CAPACITY, false) {
            Ok(children) => children,
            Err(why) if why.remedy == TRIM => return Err(why),
            Err(why) => {
                if !node.is_folder() {
                    self.add_file(node, format!("{path}/{}", node.name))?;
                }
                self.items.push(Item { path, body: Body::Unreadable(why) });
                return Ok(());
            }
        };
        children.iter().try_for_each(|child| self.add(child, &format!("{path}/"), zips_open))?;
        let is_data = |item: &Item| {
            item.file().is_some_and(|it| it.language().is_none() && !it.is_executable())
        };
        if !node.is_folder() && !children.is_empty() && self.items[first..].iter().all(is_data) {
            self.items.truncate(first);
            self.bytes = before;
            return self.add_file(node, path);
        }
        Ok(())
    }

    fn add_file(&mut self, node: &Node, mut path: String) -> Result<(), Rejection> {
        // Notepad adds this to a name without being asked.
        if let Some((name, _)) = path.rsplit_once('.')
            && extension(&path) == "txt"
            && language::of_path(name).is_some()
        {
            path.truncate(name.len());
        }
        let (name, is_source) = (file_name(&path).to_owned(), language::of_path(&path).is_some());
        let read = node.read(|content, size| {
            self.bytes = self.bytes.saturating_add(size);
            if self.bytes > CAPACITY.bytes || (is_source && size > LARGEST_SOURCE) {
                return Ok(None);
            }
            let fits = size <= LARGEST_IN_MEMORY && self.in_memory < MEMORY / 2;
            self.in_memory += if is_source || fits { size } else { 0 };
            // A zip may lie about a size.
            let file = SourceFile::read(name, content.take(size + 1), is_source || fits)?;
            if file.size() > size { Err(io::ErrorKind::InvalidData.into()) } else { Ok(Some(file)) }
        });
        let too_much_source = |what, bytes: u64| {
            Rejection::for_review(format!("{what} more than {} MiB of source", bytes >> 20), TRIM)
        };
        let body = match read {
            _ if self.bytes > CAPACITY.bytes => return Err(CAPACITY.too_large()),
            _ if self.in_memory > MEMORY => return Err(too_much_source("it holds", MEMORY)),
            Ok(Some(file)) if is_self_check(&file) => Body::Generated,
            Ok(Some(file)) => Body::File(file),
            Ok(None) => Body::Unreadable(too_much_source("it is", LARGEST_SOURCE)),
            Err(why) => Body::Unreadable(why),
        };
        self.items.push(Item { path, body });
        Ok(())
    }
}

/// Whether it is the program of a handout's self-check.
fn is_self_check(file: &SourceFile) -> bool {
    stem(&file.path) == "check" && file.text().contains("self_check/table.txt")
}
