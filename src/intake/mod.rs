//! Finds the submissions in files, folders and archives, as people and platforms lay them out.
//!
//! `docs/submissions.md` states the rules. A download is first divided by its names, and only then
//! are each student's files read, within limits of their own.

mod adapter;
mod archive;
mod doubts;
mod layout;
mod links;
mod load;
mod loose;
mod names;
mod neighbours;
mod numbers;
mod parcel;
mod pick;
mod platforms;
mod project;
mod tree;

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::digest::sha256;
use crate::submission::{SourceFile, Submission};
pub use adapter::Adapter;
use layout::Division;

/// The outcome of a search.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// Ordered by name.
    pub submissions: Vec<Submission>,
    /// For each submission, the index of the path that held it.
    pub from_path: Vec<usize>,
    /// Files that belong to no submission.
    pub ignored: Vec<String>,
    /// The course platforms whose downloads the paths were read as.
    pub platforms: Vec<&'static str>,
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
pub(crate) fn find_one(path: &Path, adapter: &Adapter) -> Result<Submission, IntakeError> {
    layout::whole(path, adapter).map(|parcel| parcel.open(adapter, |_| false).submission)
}

/// Finds the submissions under these paths, and gives each a name that is not among `taken`.
pub fn find(paths: &[impl AsRef<Path>], taken: &[&str]) -> Result<Found, IntakeError> {
    find_adapted(paths, taken, &Adapter::default())
}

/// The same for students' files that this adapter makes players of.
pub fn find_adapted(
    paths: &[impl AsRef<Path>],
    taken: &[&str],
    adapter: &Adapter,
) -> Result<Found, IntakeError> {
    let (mut found, mut unnamed) = (Found::default(), Vec::new());
    for (index, path) in paths.iter().map(AsRef::as_ref).enumerate() {
        let Division { parcels, ignored, platform } = layout::divide(path, adapter)?;
        if parcels.is_empty() {
            return Err(IntakeError::Empty(path.to_owned()));
        }
        found.ignored.extend(ignored);
        found.platforms.extend(platform.filter(|platform| !found.platforms.contains(platform)));
        let items = parcels.iter().flat_map(|parcel| parcel.items.iter().flatten());
        let copies = items.filter_map(|item| Some(sha256(item.file()?.in_memory()?))).counts();
        let is_handout = |file: &SourceFile| {
            file.in_memory().is_some_and(|it| copies.get(&sha256(it)) > Some(&1))
        };
        unnamed.extend(parcels.into_iter().map(|parcel| (parcel.open(adapter, is_handout), index)));
    }
    (found.submissions, found.from_path) = names::assign(unnamed, taken).into_iter().unzip();
    Ok(found)
}
