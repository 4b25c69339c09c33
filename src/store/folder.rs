//! Claims a folder for a run, and makes its files appear whole or not at all.
//!
//! Files are written under `.partial/` and moved up when all are complete. `run.json` moves first, so
//! every file that a run leaves is listed in it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::manifest::stays_inside;
use super::staging::{PARTIAL, StagedFile, Staging};
use super::{Build, Condition, Manifest, Settings};

/// Checkpoints begin this soon, and then come twice as far apart each time, up to the longest gap.
const FIRST_GAP: Duration = Duration::from_millis(100);
const LONGEST_GAP: Duration = Duration::from_secs(2);

/// Why a folder cannot take a run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FolderError {
    /// It cannot be made or written.
    #[error("cannot write to {0} ({1}): choose another folder with --out")]
    Unwritable(PathBuf, io::Error),
    /// Another process is writing it.
    #[error("another run is writing to {0}: wait for it, or choose another folder with --out")]
    Busy(PathBuf),
    /// It holds a run with other settings.
    #[error(
        "{0} holds another run: choose another folder with --out, or replace that run with --force"
    )]
    OtherRun(PathBuf),
    /// It holds something that is not a run.
    #[error(
        "{0} is not empty: choose another folder with --out, or write beside its files with --force"
    )]
    NotEmpty(PathBuf),
    /// A file of this run was changed since.
    #[error(
        "{0} was changed after its run: choose another folder with --out, or replace it with --force"
    )]
    Edited(PathBuf),
    /// A file that no run wrote has a name that this run needs.
    #[error(
        "{0} was not written by nim-arena and is in the way: move it, or choose another folder with --out"
    )]
    InTheWay(PathBuf),
}

/// A locked folder with a run in progress. Dropping it leaves only its last checkpoint.
pub struct RunFolder {
    path: PathBuf,
    settings: Settings,
    staging: Staging,
    /// The files of the run that this one replaces.
    replaced: Vec<String>,
    /// The hash of each complete file, by its name.
    kept: BTreeMap<String, String>,
    began: Instant,
    next_checkpoint: Instant,
}

impl RunFolder {
    /// Claims `path` for a run that will write `files`, or gives `None` if that very run is there,
    /// complete and unchanged. With `force` it may hold another run, or unrelated files, which are
    /// left alone.
    pub fn open(
        path: &Path,
        settings: &Settings,
        files: &[String],
        force: bool,
    ) -> Result<Option<Self>, FolderError> {
        let unwritable = |cause| FolderError::Unwritable(path.to_owned(), cause);
        let is_finished =
            |old: Manifest| old.settings == *settings && old.damage(path).next().is_none();
        if !force && !path.join(PARTIAL).exists() && Manifest::load(path).is_ok_and(is_finished) {
            return Ok(None);
        }
        let staging = Staging::lock(path)
            .map_err(unwritable)?
            .ok_or_else(|| FolderError::Busy(path.to_owned()))?;
        let (old, unfinished) = (Manifest::load(path).ok(), staging.unfinished());
        if !force {
            check_nothing_is_lost(path, settings, old.as_ref(), unfinished.as_ref())?;
        }
        let replaced: Vec<_> = old
            .into_iter()
            .flat_map(|old| old.files.into_keys().chain([Manifest::FILE.into()]))
            .collect();
        let new = files
            .iter()
            .map(String::as_str)
            .chain([Manifest::FILE])
            .filter(|&file| !replaced.iter().any(|old| old == file));
        let is_blocked = |file: &Path| {
            let mut parents = file.ancestors().skip(1).take_while(|&parent| parent != path);
            parents.any(|parent| parent.is_symlink() || parent.is_file())
        };
        let taken = new.map(|file| path.join(file)).find(|file| file.symlink_metadata().is_ok());
        if let Some(file) = taken.or_else(|| {
            files.iter().map(|file| path.join(file)).find(|file| is_blocked(file) || file.is_dir())
        }) {
            return Err(FolderError::InTheWay(file));
        }
        if unfinished.as_ref() != Some(settings) {
            staging.forget_checkpoint();
        }
        staging.clear(files).map_err(unwritable)?;
        let (path, settings, began) = (path.to_owned(), settings.clone(), Instant::now());
        Ok(Some(Self {
            path,
            settings,
            staging,
            replaced,
            kept: BTreeMap::new(),
            began,
            next_checkpoint: began + FIRST_GAP,
        }))
    }

    /// The state of this run's last checkpoint, with the `growing` file cut back to match it.
    pub fn resume<T: DeserializeOwned>(
        &self,
        growing: Option<&str>,
    ) -> Option<(T, Option<StagedFile>)> {
        self.staging.resume(growing)
    }

    /// Whether it is time for another checkpoint.
    pub fn is_checkpoint_due(&self) -> bool {
        Instant::now() >= self.next_checkpoint
    }

    /// Saves a state to resume from. The `growing` file must have been flushed.
    pub fn checkpoint(&mut self, state: &impl Serialize, growing: Option<&str>) -> io::Result<()> {
        self.staging.save(&self.settings, state, growing)?;
        self.next_checkpoint = Instant::now() + self.began.elapsed().min(LONGEST_GAP);
        Ok(())
    }

    /// Begins a file. It becomes part of the run when it is given to [`keep`](Self::keep).
    pub fn create(&self, name: &str) -> io::Result<StagedFile> {
        if !stays_inside(name) {
            return Err(io::Error::other(format!("{name} is outside the run's folder")));
        }
        self.staging.create(name)
    }

    /// Completes a file.
    pub fn keep(&mut self, file: StagedFile) -> io::Result<()> {
        self.kept.extend([file.finish()?]);
        Ok(())
    }

    /// Writes a whole file.
    pub fn write<E: From<io::Error>>(
        &mut self,
        name: &str,
        content: impl FnOnce(&mut StagedFile) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut file = self.create(name)?;
        content(&mut file)?;
        Ok(self.keep(file)?)
    }

    /// Replaces a kept file with one made from it. No checkpoint fits the new one.
    pub fn rewrite<E: From<io::Error>>(
        &mut self,
        name: &str,
        content: impl FnOnce(File, &mut StagedFile) -> Result<(), E>,
    ) -> Result<(), E> {
        const REWRITTEN: &str = ".rewritten";
        let mut new = self.staging.create(REWRITTEN)?;
        content(File::open(self.staging.path(name))?, &mut new)?;
        self.kept.insert(name.to_owned(), new.finish()?.1);
        self.staging.forget_checkpoint();
        Ok(fs::rename(self.staging.path(REWRITTEN), self.staging.path(name))?)
    }

    /// Writes `run.json` and moves every kept file into place.
    pub fn commit(mut self, builds: BTreeMap<String, Build>) -> io::Result<()> {
        let manifest = Manifest::new(self.settings.clone(), builds, self.kept.clone());
        self.write(Manifest::FILE, |file| {
            serde_json::to_writer_pretty(&mut *file, &manifest)?;
            writeln!(file)
        })?;
        for name in self.replaced.iter().filter(|&name| name != Manifest::FILE) {
            if super::open_within(&self.path, name).is_ok() {
                let old = self.path.join(name);
                fs::remove_file(&old)?;
                old.ancestors()
                    .skip(1)
                    .take_while(|&parent| parent != self.path)
                    .map(fs::remove_dir)
                    .find(Result::is_err);
            }
        }
        for name in std::iter::once(Manifest::FILE).chain(manifest.files.keys().map(String::as_str))
        {
            let target = self.path.join(name);
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(self.staging.path(name), target)?;
        }
        self.staging.forget_checkpoint();
        Ok(())
    }
}

fn check_nothing_is_lost(
    path: &Path,
    settings: &Settings,
    old: Option<&Manifest>,
    unfinished: Option<&Settings>,
) -> Result<(), FolderError> {
    if old.map(|old| &old.settings).into_iter().chain(unfinished).any(|other| other != settings) {
        return Err(FolderError::OtherRun(path.to_owned()));
    }
    match old {
        Some(old) => match old.damage(path).find(|&(_, condition)| condition == Condition::Changed)
        {
            Some((name, _)) => Err(FolderError::Edited(path.join(name))),
            None => Ok(()),
        },
        None => match fs::read_dir(path).map(Iterator::count) {
            Ok(1) => Ok(()),
            Ok(_) => Err(FolderError::NotEmpty(path.to_owned())),
            Err(cause) => Err(FolderError::Unwritable(path.to_owned(), cause)),
        },
    }
}
