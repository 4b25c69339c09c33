//! Reads from a run folder. It may be a stranger's, so no path or link may lead out of it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path};

/// Where a run's files are written until all are complete.
pub(super) const PARTIAL: &str = ".partial";
/// Far above the largest manifest or source that a run can have.
const LARGEST_READ: u64 = 256 << 20;

/// Opens a file of a run folder, unless it is really somewhere else.
pub fn open_within(folder: &Path, name: &str) -> io::Result<File> {
    let place = folder.join(name).canonicalize()?;
    if !place.starts_with(folder.canonicalize()?) || !place.is_file() {
        return Err(io::Error::other(format!("{name} is not a file within the run's folder")));
    }
    File::open(place)
}

pub fn read_within(folder: &Path, name: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_within(folder, name)?.take(LARGEST_READ).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether a relative path leads only downwards, and to nothing hidden at the top.
pub fn stays_inside(path: &str) -> bool {
    !path.is_empty()
        && !path.starts_with(PARTIAL)
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}
