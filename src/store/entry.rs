//! A player as a run folder records it.

use std::io;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::submission::{BuildNotes, Language, Rejection, Solution, SourceFile};

/// A player in a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its name in the results.
    pub name: String,
    /// The built-in player that it is, if it is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub builtin: Option<String>,
    /// Its files, if it is a submission with a strategy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

/// Where a submission's files are kept in a run folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    language: Language,
    sha256: String,
    folder: String,
    /// The file with the strategy comes first.
    files: Vec<String>,
}

impl Source {
    /// A solution kept under `sources/`, in a folder of this name.
    pub fn new(solution: &Solution, folder: &str) -> Self {
        let files = solution.files.iter().map(|file| file.path.clone()).collect();
        Self {
            language: solution.language,
            sha256: solution.hash(),
            folder: format!("sources/{folder}"),
            files,
        }
    }

    /// The path of each of its files within the run folder.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.files.iter().map(|file| format!("{}/{file}", self.folder))
    }

    /// Reads the solution back. The folder may be a stranger's, so no path or link may leave it.
    pub fn load(&self, run: &Path) -> io::Result<Solution> {
        let run = run.canonicalize()?;
        let files = self.files.iter().zip(self.paths()).map(|(file, path)| {
            let place = run
                .join(&path)
                .canonicalize()
                .map_err(|error| io::Error::other(format!("{path}: {error}")))?;
            if !stays_inside(file) || !place.starts_with(&run) || !place.is_file() {
                return Err(io::Error::other(format!(
                    "{path} is not a file within the run's folder"
                )));
            }
            Ok(SourceFile::new(file.clone(), std::fs::read(place)?))
        });
        let solution =
            Solution { language: self.language, files: files.collect::<io::Result<_>>()? };
        if solution.files.is_empty() || solution.hash() != self.sha256 {
            return Err(io::Error::other(format!(
                "the files in {} were changed after the run",
                self.folder
            )));
        }
        Ok(solution)
    }
}

/// How a submission's build went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// The toolchain, flags and repairs.
    #[serde(flatten)]
    pub notes: BuildNotes,
    /// Why it did not play, if it did not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rejection: Option<Rejection>,
}

pub(super) fn stays_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Turns names into file names that are safe on every system, and distinct even where letter case
/// is ignored.
#[derive(Default)]
pub struct FileNames(std::collections::HashSet<String>);

impl FileNames {
    /// A file name like `name` that this has not given before.
    pub fn claim(&mut self, name: &str) -> String {
        let safe = |c: char| if c.is_alphanumeric() || " .-_#()".contains(c) { c } else { '_' };
        let stem: String = name.chars().take(56).map(safe).collect();
        let stem =
            Some(stem.trim_matches([' ', '.', '-'])).filter(|stem| !stem.is_empty()).unwrap_or("_");
        let mut names =
            std::iter::once(stem.to_owned()).chain((2..).map(|copy| format!("{stem}~{copy}")));
        names.find(|name| self.0.insert(name.to_lowercase())).unwrap_or_default()
    }
}
