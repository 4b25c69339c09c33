//! The entries of a zip.

use std::io::{Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use super::tree::{Body, IS_A_LINK, Reader, check_depth, is_litter};
use crate::decode;

/// Gives each entry to the reader, with `prefix` before its name.
pub(super) fn read(
    reader: &mut Reader,
    archive: impl Read + Seek,
    prefix: &str,
) -> Result<(), String> {
    let unreadable = |error: ZipError| {
        format!("it cannot be opened as a zip ({error}): unpack it, or ask for it again")
    };
    let mut zip = ZipArchive::new(archive).map_err(unreadable)?;
    let raw_names = (0..zip.len()).map(|index| Ok(zip.by_index_raw(index)?.name_raw().to_vec()));
    let names = decode::names(raw_names.collect::<Result<_, _>>().map_err(unreadable)?);
    for (index, name) in names.iter().enumerate() {
        let parts: Vec<_> =
            name.split(['/', '\\']).filter(|&part| !matches!(part, "" | ".")).collect();
        if parts.contains(&"..") || (name.starts_with(['/', '\\']) && !parts.is_empty()) {
            return Err(format!("its entry '{name}' points outside it"));
        }
        if parts.is_empty() || parts.iter().any(|part| is_litter(part)) {
            continue;
        }
        let path = format!("{prefix}{}", parts.join("/"));
        check_depth(&path)?;
        if name.ends_with(['/', '\\']) {
            reader.push(format!("{path}/"), Body::Skipped);
            continue;
        }
        reader.contain(&path, |reader| {
            let mut entry = zip.by_index(index).map_err(unreadable)?;
            if entry.is_symlink() {
                return Err(IS_A_LINK.to_owned());
            }
            reader.file(&path, entry.size(), &mut entry as &mut dyn Read)
        })?;
    }
    if names.is_empty() && !prefix.is_empty() {
        reader.push(prefix.to_owned(), Body::Skipped);
    }
    Ok(())
}
