//! Finds the submissions in files, folders and archives, as people and platforms lay them out.
//!
//! `docs/submissions.md` states the rules. Nothing is written to disk here.

mod archive;
mod layout;
mod links;
mod loose;
mod names;
mod neighbours;
mod pick;
mod platform;
mod tree;

use std::io;
use std::path::{Path, PathBuf};

use crate::submission::Submission;

/// The outcome of a search.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// Ordered by name.
    pub submissions: Vec<Submission>,
    /// For each submission, the index of the path that held it.
    pub from_path: Vec<usize>,
    /// Files that belong to no submission.
    pub ignored: Vec<String>,
}

/// Why a path cannot be searched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IntakeError {
    /// The system cannot read it.
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    /// It is an archive or a folder that is damaged, unsafe or past a limit.
    #[error("cannot use {0}: {1}")]
    Refused(PathBuf, String),
    /// It holds nothing that could be a submission.
    #[error("{0} has no submission: expected source code, a program, a zip or a folder")]
    Empty(PathBuf),
}

/// Takes all that is in a folder as one author's, however much or little that is.
pub(crate) fn find_one(path: &Path) -> Result<Submission, IntakeError> {
    layout::whole(path)
}

/// Finds the submissions under these paths, and gives each a name that is not among `taken`.
pub fn find(paths: &[impl AsRef<Path>], taken: &[&str]) -> Result<Found, IntakeError> {
    let (mut unnamed, mut ignored) = (Vec::new(), Vec::new());
    for (index, path) in paths.iter().map(AsRef::as_ref).enumerate() {
        let parcels = layout::parcels(path, &mut ignored)?;
        if parcels.is_empty() {
            return Err(IntakeError::Empty(path.to_owned()));
        }
        unnamed.extend(parcels.into_iter().map(|parcel| (parcel, index)));
    }
    let (submissions, from_path) = names::assign(unnamed, taken).into_iter().unzip();
    Ok(Found { submissions, from_path, ignored })
}
