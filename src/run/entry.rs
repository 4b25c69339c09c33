//! A player as a run folder records it.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::folder::{read_within, stays_inside};
use crate::language;
use crate::submission::{Rejection, RejectionKind, Solution, SourceFile, Submission};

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

    /// The hash of its files, if it is a submission with a strategy.
    pub fn hash(&self) -> Option<&str> {
        self.source.as_ref().map(|source| source.sha256.as_str())
    }

    /// The submission as it was handed in, read back from a run folder. `None` for a built-in.
    pub fn submission(&self, run: &Path) -> io::Result<Option<Submission>> {
        let Self { name, student_id, late, ignored, rejection, doubt, .. } = self.clone();
        let no_files = || RejectionKind::NoStrategy.because("it has no files");
        let solution = match (&self.builtin, &self.source) {
            (Some(_), _) => return Ok(None),
            (None, Some(source)) => Ok(source.load(run)?),
            (None, None) => Err(rejection.unwrap_or_else(no_files)),
        };
        let origin = String::new();
        Ok(Some(Submission {
            name,
            student_id,
            late,
            solution,
            doubt,
            ignored,
            origin,
            start_up: None,
        }))
    }
}

/// Where a submission's files are kept in a run folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    language: String,
    sha256: String,
    folder: String,
    /// The file with the strategy comes first.
    files: Vec<String>,
}

impl Source {
    fn new(solution: &Solution, folder: &str) -> Self {
        let files = solution.files.iter().map(|file| file.path.clone()).collect();
        Self {
            language: solution.language.name().to_owned(),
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
        let unknown = || io::Error::other(format!("there is no language '{}'", self.language));
        let language = language::named(&self.language).ok_or_else(unknown)?;
        let mut solution = Solution { language, files: Vec::new() };
        for (file, path) in self.files.iter().zip(self.paths()) {
            if !stays_inside(file) {
                return Err(io::Error::other(format!("{file} is outside its submission")));
            }
            let bytes = read_within(run, &path)
                .map_err(|error| io::Error::other(format!("cannot read {path}: {error}")))?;
            solution.files.push(SourceFile::new(file.clone(), bytes));
        }
        if solution.files.is_empty() || solution.hash() != self.sha256 {
            let folder = &self.folder;
            return Err(io::Error::other(format!(
                "the files in {folder} were changed after the run"
            )));
        }
        Ok(solution)
    }
}
