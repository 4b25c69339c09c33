//! File names for players, whose own names can be any text.

use std::collections::HashSet;

const LONGEST: usize = 56;

/// Gives file names that are safe on every system, and distinct even where letter case is ignored.
#[derive(Default)]
pub struct FileNames(HashSet<String>);

impl FileNames {
    /// A file name like `name` that this has not given before.
    pub fn claim(&mut self, name: &str) -> String {
        let safe = |c: char| if c.is_alphanumeric() || " .-_#()".contains(c) { c } else { '_' };
        let stem: String = name.chars().take(LONGEST).map(safe).collect();
        let stem = match stem.trim_matches([' ', '.', '-']) {
            stem if stem.is_empty() || is_device(stem) => &format!("_{stem}"),
            stem => stem,
        };
        let mut names =
            [stem.to_owned()].into_iter().chain((2..).map(|copy| format!("{stem}~{copy}")));
        names.find(|name| self.0.insert(name.to_lowercase())).unwrap_or_default()
    }
}

/// Windows takes these for devices, whatever their extension.
fn is_device(name: &str) -> bool {
    let name = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    match name.strip_suffix(|c: char| c.is_ascii_digit()) {
        Some(port) => ["com", "lpt"].contains(&port),
        None => ["con", "prn", "aux", "nul"].contains(&name.as_str()),
    }
}
