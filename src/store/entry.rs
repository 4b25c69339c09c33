//! A player as a run folder records it.

use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::manifest::{open_within, stays_inside};
use crate::submission::{
    BuildNotes, Language, Rejection, RejectionKind, Solution, SourceFile, Submission,
};

/// Far above the largest file that a submission can have.
const LARGEST_FILE: u64 = 256 << 20;

/// A player in a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// Its name in the results.
    pub name: String,
    /// Whether it is one of a gauntlet's opponents.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub opponent: bool,
    /// The built-in player that it is, if it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub builtin: Option<String>,
    /// Its files, if it is a submission with a strategy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rejection: Option<Rejection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    student_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    late: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ignored: Vec<String>,
}

impl Entry {
    /// A built-in player under a name.
    pub fn of_builtin(name: String, builtin: String) -> Self {
        Self { name, builtin: Some(builtin), ..Self::default() }
    }

    /// A submission whose files are kept under `sources/`, in a folder of this name.
    pub fn of_submission(submission: &Submission, folder: &str) -> Self {
        let Submission { name, student_id, late, solution, doubt, ignored, .. } =
            submission.clone();
        let source = solution.as_ref().ok().map(|solution| Source::new(solution, folder));
        Self {
            name,
            source,
            rejection: solution.err(),
            student_id,
            doubt,
            late,
            ignored,
            ..Self::default()
        }
    }

    /// The submission as it was handed in, read back from a run folder. `None` for a built-in.
    pub fn submission(&self, run: &Path) -> io::Result<Option<Submission>> {
        let Self { name, student_id, late, ignored, rejection, doubt, .. } = self.clone();
        let solution =
            match (&self.builtin, &self.source) {
                (Some(_), _) => return Ok(None),
                (None, Some(source)) => Ok(source.load(run)?),
                (None, None) => Err(rejection
                    .unwrap_or_else(|| RejectionKind::NoStrategy.because("it has no files"))),
            };
        Ok(Some(Submission {
            name,
            student_id,
            late,
            solution,
            doubt,
            ignored,
            origin: String::new(),
        }))
    }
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
    fn new(solution: &Solution, folder: &str) -> Self {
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

    fn load(&self, run: &Path) -> io::Result<Solution> {
        let files = self.files.iter().zip(self.paths()).map(|(file, path)| {
            let mut bytes = Vec::new();
            let read = open_within(run, &path)
                .and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes));
            read.map_err(|error| io::Error::other(format!("cannot read {path}: {error}")))?;
            stays_inside(file)
                .then(|| SourceFile::new(file.clone(), bytes))
                .ok_or_else(|| io::Error::other(format!("{file} is outside its submission")))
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
