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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GameRng;

    #[test]
    fn any_names_give_distinct_files_that_every_system_can_hold() {
        let long = "𠀀".repeat(70);
        let parts = [
            "a", "A", "..", "/", "\\", " ", "-", "~2", ":", "\0", "\n", "张", "Con", "lpt1", &long,
        ];
        let (mut rng, mut names, mut seen) =
            (GameRng::new(1), FileNames::default(), HashSet::new());
        for _ in 0..3000 {
            let name: String =
                (0..rng.below(5)).map(|_| parts[rng.below(parts.len() as u32) as usize]).collect();
            let file = names.claim(&name);
            let before_dot = file.split('.').next().unwrap().trim_end().to_lowercase();
            assert!(seen.insert(file.to_lowercase()), "{file} was given twice");
            assert!((1..=240).contains(&file.len()), "{file}");
            assert!(
                !file.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c)),
                "{file}"
            );
            assert!(!file.starts_with(['.', '-', ' ']) && !file.ends_with(['.', ' ']), "{file}");
            assert!(
                !["con", "lpt1"].contains(&before_dot.as_str()),
                "{file} is a device on Windows"
            );
        }
    }
}
