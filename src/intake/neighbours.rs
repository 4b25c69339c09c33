//! Reads a file that was named on its own, with the files and packages beside it that it uses.

use std::collections::BTreeSet;
use std::path::Path;

use super::links::Files;
use super::tree::{Reader, is_litter};
use crate::language;
use crate::language::source::stem;

pub(super) fn read(reader: &mut Reader, file: &Path) -> Result<(), String> {
    let folder = file.parent().unwrap_or(file);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    reader.contain(&name, |reader| reader.disk_file(file, &name))?;
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let mut unread: BTreeSet<_> =
        names.filter(|other| !is_litter(other) && *other != name).collect();
    // Each file that is read may ask for more.
    for next in 0.. {
        let Some(item) = reader.items.get(next) else { break };
        let Some(file) = item.file() else { continue };
        let wanted = language::wanted_names(&file);
        let is_package = |name: &str| {
            wanted.contains(&format!("{}.py", name.to_lowercase())) && folder.join(name).is_dir()
        };
        let is_partner = |name: &str| {
            stem(name) == stem(&file.path)
                && language::of_path(name).is_some_and(|it| file.is_in(it))
        };
        let is_needed = |name: &String| {
            wanted.contains(&name.to_lowercase()) || is_package(name) || is_partner(name)
        };
        for name in unread.extract_if(.., is_needed) {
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
