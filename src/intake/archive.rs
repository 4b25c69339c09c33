//! The entries of a zip.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::rc::Rc;

use itertools::Itertools;
use zip::ZipArchive;
use zip::result::ZipError;

use super::tree::{Capacity, Kind, Node, is_litter, unreadable};
use crate::decode;
use crate::submission::Rejection;

/// Opening a zip reads its whole list of entries, so that gets this many bytes for each file
/// allowed. It is enough for ten times as many of litter.
const LISTED_BYTES: u64 = 2000;
const MOST_LISTED_BYTES: u64 = 200 << 20;
/// Folders below this are taken as part of a name. They are past every limit anyway.
const DEEPEST: usize = 100;

pub(super) struct Archive(RefCell<ZipArchive<Metered>>);

/// A file that fails once it has given so many bytes.
struct Metered {
    file: BufReader<File>,
    left: Rc<Cell<u64>>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.left.update(|left| left.saturating_sub(count as u64));
        if self.left.get() == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(count) }
    }
}

impl Seek for Metered {
    fn seek(&mut self, place: io::SeekFrom) -> io::Result<u64> {
        self.file.seek(place)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file.stream_position()
    }
}

impl Archive {
    /// What is at its top.
    pub fn open(file: File, capacity: Capacity) -> Result<Vec<Node>, Rejection> {
        let left = Rc::new(Cell::new(MOST_LISTED_BYTES.min(capacity.files as u64 * LISTED_BYTES)));
        let opened =
            ZipArchive::new(Metered { file: BufReader::new(file), left: Rc::clone(&left) });
        if left.replace(u64::MAX) == 0 {
            let Rejection { message, remedy, .. } = capacity.too_many_files();
            return Err(Rejection::for_review(message + ", or is damaged", &remedy));
        }
        let mut zip = opened.map_err(damaged)?;
        let facts = (0..zip.len()).map(|index| {
            let entry = zip.by_index_raw(index)?;
            Ok((entry.name_raw().to_vec(), (entry.size(), entry.is_symlink())))
        });
        let (names, facts): (Vec<_>, Vec<_>) = facts.collect::<Result<_, _>>().map_err(damaged)?;
        let (names, archive) = (decode::names(names), Rc::new(Self(RefCell::new(zip))));

        let mut entries = Vec::new();
        for (index, (name, (size, is_link))) in names.iter().zip(facts).enumerate() {
            let parts =
                name.split(['/', '\\']).filter(|&part| !matches!(part, "" | ".")).collect_vec();
            if parts.contains(&"..") || (name.starts_with(['/', '\\']) && !parts.is_empty()) {
                let why = format!("its entry '{name}' points outside it");
                return Err(Rejection::for_review(why, "ask for it again"));
            }
            let kind = match is_link {
                _ if name.ends_with(['/', '\\']) => Kind::ZipFolder(Rc::default()),
                true => Kind::Link,
                false => Kind::ZipEntry(Rc::clone(&archive), index, size),
            };
            if !parts.is_empty() && !parts.iter().any(|part| is_litter(part)) {
                entries.push((parts, kind));
            }
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(nodes(&entries, 0))
    }

    pub fn read<T>(
        &self,
        index: usize,
        take: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<T, Rejection> {
        take(&mut self.0.borrow_mut().by_index(index).map_err(damaged)?).map_err(unreadable)
    }
}

/// From sorted entries that share their first `depth` folders. Of two with one name, a folder wins,
/// and else the later.
fn nodes(entries: &[(Vec<&str>, Kind)], depth: usize) -> Vec<Node> {
    let named_alike = entries.chunk_by(|a, b| a.0[depth] == b.0[depth]);
    let nodes = named_alike.map(|alike| {
        let inner = &alike[alike.partition_point(|(parts, _)| parts.len() == depth + 1)..];
        let kind = match inner.is_empty() || depth == DEEPEST {
            true => alike[alike.len() - 1].1.clone(),
            false => Kind::ZipFolder(nodes(inner, depth + 1).into()),
        };
        Node { name: alike[0].0[depth].to_owned(), kind }
    });
    nodes.collect()
}

fn damaged(error: ZipError) -> Rejection {
    let why = format!("it cannot be opened as a zip ({error})");
    Rejection::for_review(why, "unpack it, or ask for it again")
}
