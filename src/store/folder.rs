//! Claims a folder for a run, and makes its files appear whole or not at all.
//!
//! Files are written under `.partial/`, which also holds the lock, and moved up when all are
//! complete. `run.json` moves first, so every file that a run leaves is listed in it.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Build, Manifest, Settings};
use crate::digest::{Hashed, sha256_of};

const PARTIAL: &str = ".partial";
const LOCK: &str = "lock";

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

/// What a claimed folder turned out to hold.
pub enum Opened {
    /// This very run, complete and unchanged.
    Finished,
    /// Room for the run.
    Ready(Box<RunFolder>),
}

/// A locked folder with a run in progress. Dropping it removes whatever was not committed.
pub struct RunFolder {
    path: PathBuf,
    settings: Settings,
    /// The files of the run that this one replaces.
    replaced: Vec<String>,
    /// The hash of each complete file, by its name.
    staged: BTreeMap<String, String>,
    _lock: File,
}

impl RunFolder {
    /// Claims `path` for a run that will write `files`. With `force` it may hold another run, or
    /// unrelated files, which are left alone.
    pub fn open(
        path: &Path,
        settings: Settings,
        files: &[String],
        force: bool,
    ) -> Result<Opened, FolderError> {
        let unwritable = |cause| FolderError::Unwritable(path.to_owned(), cause);
        let is_finished = |old: &Manifest| {
            old.settings == settings
                && old.files.iter().all(|file| is_intact(path, file) == Some(true))
        };
        if !force && Manifest::load(path).is_ok_and(|old| is_finished(&old)) {
            return Ok(Opened::Finished);
        }
        fs::create_dir_all(path.join(PARTIAL)).map_err(unwritable)?;
        let lock = File::create(path.join(PARTIAL).join(LOCK)).map_err(unwritable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(FolderError::Busy(path.to_owned())),
            locked => locked.map_err(io::Error::from).map_err(unwritable)?,
        }
        let (replaced, staged) = Default::default();
        let mut folder = Self { path: path.to_owned(), settings, replaced, staged, _lock: lock };
        let old = Manifest::load(path).ok();
        if !force {
            folder.check_nothing_is_lost(old.as_ref())?;
        }
        folder.replaced.extend(
            old.into_iter().flat_map(|old| old.files.into_keys().chain([Manifest::FILE.into()])),
        );
        let needed = files.iter().map(String::as_str).chain([Manifest::FILE]);
        let new = needed.filter(|&file| !folder.replaced.iter().any(|old| old == file));
        match new.map(|file| path.join(file)).find(|file| file.symlink_metadata().is_ok()) {
            Some(file) => Err(FolderError::InTheWay(file)),
            None => Ok(Opened::Ready(Box::new(folder))),
        }
    }

    fn check_nothing_is_lost(&self, old: Option<&Manifest>) -> Result<(), FolderError> {
        let path = self.path.clone();
        match old {
            Some(old) if old.settings != self.settings => Err(FolderError::OtherRun(path)),
            Some(old) => match old.files.iter().find(|&file| is_intact(&path, file) == Some(false))
            {
                Some((name, _)) => Err(FolderError::Edited(path.join(name))),
                None => Ok(()),
            },
            None => match fs::read_dir(&path).map(|entries| entries.count()) {
                Ok(1) => Ok(()),
                Ok(_) => Err(FolderError::NotEmpty(path)),
                Err(cause) => Err(FolderError::Unwritable(path, cause)),
            },
        }
    }

    /// Begins a file. It becomes part of the run when it is given to [`keep`](Self::keep).
    pub fn create(&self, name: &str) -> io::Result<StagedFile> {
        let path = self.staging(name);
        make_room(&path)?;
        Ok(StagedFile {
            name: name.to_owned(),
            out: BufWriter::new(Hashed::new(File::create_new(path)?)),
        })
    }

    /// Completes a file.
    pub fn keep(&mut self, file: StagedFile) -> io::Result<()> {
        let (written, hash) = file.out.into_inner()?.finish();
        // Some file systems report a full disk only now.
        written.sync_data()?;
        self.staged.insert(file.name, hash);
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

    /// Reads a kept file. It stays readable while a new one of its name is written.
    pub fn read(&self, name: &str) -> io::Result<File> {
        File::open(self.staging(name))
    }

    /// Writes `run.json` and moves every kept file into place.
    pub fn commit(mut self, builds: BTreeMap<String, Build>) -> io::Result<()> {
        let manifest = Manifest::new(self.settings.clone(), builds, self.staged.clone());
        self.write(Manifest::FILE, |file| {
            serde_json::to_writer_pretty(&mut *file, &manifest)?;
            writeln!(file)
        })?;
        for name in self.replaced.iter().filter(|&name| name != Manifest::FILE) {
            let old = self.path.join(name);
            // A link in a stranger's folder must not lead the removal out of it.
            if old.parent().is_some_and(|parent| lies_within(parent, &self.path)) && old.is_file() {
                fs::remove_file(&old)?;
                remove_empty_folders(&old, &self.path);
            }
        }
        for name in std::iter::once(Manifest::FILE).chain(manifest.files.keys().map(String::as_str))
        {
            let target = self.path.join(name);
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(self.staging(name), target)?;
        }
        Ok(())
    }

    fn staging(&self, name: &str) -> PathBuf {
        self.path.join(PARTIAL).join(name)
    }
}

impl Drop for RunFolder {
    fn drop(&mut self) {
        // What cannot be removed now is hidden, and the next run writes over it.
        _ = fs::remove_dir_all(self.path.join(PARTIAL));
    }
}

/// A file being written.
pub struct StagedFile {
    name: String,
    out: BufWriter<Hashed<File>>,
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Whether a listed file still has its hash, or `None` if it is gone.
fn is_intact(folder: &Path, (name, hash): (&String, &String)) -> Option<bool> {
    let path = folder.join(name);
    let is_file = path.symlink_metadata().ok()?.is_file();
    Some(is_file && File::open(path).and_then(sha256_of).is_ok_and(|found| found == *hash))
}

fn make_room(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if path.symlink_metadata().is_ok() { fs::remove_file(path) } else { Ok(()) }
}

fn lies_within(path: &Path, folder: &Path) -> bool {
    matches!((path.canonicalize(), folder.canonicalize()), (Ok(path), Ok(folder)) if path.starts_with(&folder))
}

fn remove_empty_folders(removed: &Path, top: &Path) {
    let parents = removed.ancestors().skip(1).take_while(|&parent| parent != top);
    parents.map(fs::remove_dir).find(Result::is_err);
}
