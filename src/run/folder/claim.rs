//! Whether a folder can take a run without anything in it being lost.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::run::manifest::{Damage, Manifest, ManifestError};
use crate::run::settings::Settings;

const ELSEWHERE: &str = "choose another folder with --out";

/// Why a folder cannot take a run.
#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    /// It cannot be made or written.
    #[error("cannot write to {0} ({1}): {ELSEWHERE}")]
    Unwritable(PathBuf, io::Error),
    /// Another process is writing it.
    #[error("another run is writing to {0}: wait for it, or {ELSEWHERE}")]
    Busy(PathBuf),
    /// It holds a run with other settings.
    #[error("{0} holds another run: {ELSEWHERE}, or replace that run with --force")]
    OtherRun(PathBuf),
    /// It holds a run whose list of files cannot be read.
    #[error("{0}\nNothing in that folder is replaced: delete it, or {ELSEWHERE}")]
    UnknownRun(ManifestError),
    /// It holds something that is not a run.
    #[error("{0} is not empty: {ELSEWHERE}, or write beside its files with --force")]
    NotEmpty(PathBuf),
    /// A file of this run was changed since.
    #[error("{0} was changed after its run: {ELSEWHERE}, or replace it with --force")]
    Edited(PathBuf),
    /// A file that no run wrote has a name that this run needs.
    #[error("{0} was not written by nim-arena and is in the way: move it, or {ELSEWHERE}")]
    InTheWay(PathBuf),
}

/// The finished run that is in a folder, if one is.
pub(super) fn finished_run(folder: &Path) -> Result<Option<Manifest>, FolderError> {
    match Manifest::load(folder) {
        Ok(manifest) => Ok(Some(manifest)),
        Err(ManifestError::Unreadable(..)) => Ok(None),
        Err(error) => Err(FolderError::UnknownRun(error)),
    }
}

/// Fails unless all that is in a locked folder belongs to this very run, unedited.
pub(super) fn check_holds_only(
    folder: &Path,
    settings: &Settings,
    finished: Option<&Manifest>,
    unfinished: Option<&Settings>,
) -> Result<(), FolderError> {
    let mut runs = finished.map(|run| &run.settings).into_iter().chain(unfinished);
    if runs.any(|other| other != settings) {
        return Err(FolderError::OtherRun(folder.to_owned()));
    }
    if let Some(run) = finished {
        let edited = run.damage(folder).find(|&(_, damage)| damage == Damage::Changed);
        return edited.map_or(Ok(()), |(name, _)| Err(FolderError::Edited(folder.join(name))));
    }
    match fs::read_dir(folder).map(Iterator::count) {
        // That is the staging folder, with the lock.
        Ok(1) => Ok(()),
        Ok(_) => Err(FolderError::NotEmpty(folder.to_owned())),
        Err(cause) => Err(FolderError::Unwritable(folder.to_owned(), cause)),
    }
}

/// Fails if writing these files would overwrite any but the `replaced` ones, or follow a link.
pub(super) fn check_room(
    folder: &Path,
    files: &[String],
    replaced: &BTreeSet<String>,
) -> Result<(), FolderError> {
    for name in files.iter().map(String::as_str).chain([Manifest::FILE]) {
        let file = folder.join(name);
        let is_taken =
            file.symlink_metadata().is_ok() && (file.is_dir() || !replaced.contains(name));
        if is_taken || parents_within(folder, &file).any(|it| it.is_symlink() || it.is_file()) {
            return Err(FolderError::InTheWay(file));
        }
    }
    Ok(())
}

/// The folders between `folder` and a file in it, the innermost first.
pub(super) fn parents_within<'a>(folder: &Path, file: &'a Path) -> impl Iterator<Item = &'a Path> {
    file.ancestors().skip(1).take_while(move |&parent| parent != folder)
}
