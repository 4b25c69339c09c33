//! Claims a folder for a run, and makes its files appear whole or not at all.
//!
//! Files are written under `.partial/` and moved up when all are complete. `run.json` moves first,
//! so every file that a run leaves is listed in it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::claim::{self, FolderError};
use super::staging::{StagedFile, Staging};
use super::within::{PARTIAL, open_within, stays_inside};
use crate::run::builds::Builds;
use crate::run::manifest::Manifest;
use crate::run::settings::Settings;

/// Checkpoints begin this soon, and then come twice as far apart each time, up to the usual gap.
const FIRST_GAP: Duration = Duration::from_millis(100);
const USUAL_GAP: Duration = Duration::from_secs(2);
/// A run of very many matches has large checkpoints, so it plays this many times as long between.
const WORK_PER_CHECKPOINT: u32 = 30;

/// A locked folder with a run in progress. Dropping it leaves only its last checkpoint.
pub struct RunFolder {
    /// The release whose results these are.
    pub version: String,
    path: PathBuf,
    settings: Settings,
    staging: Staging,
    /// How the submissions were built before this run was interrupted, if it was.
    earlier_builds: Option<Builds>,
    /// The files of the run that this one replaces.
    replaced: BTreeSet<String>,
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
        let is_done =
            |old: Manifest| old.settings == *settings && old.damage(path).next().is_none();
        if !force && !path.join(PARTIAL).exists() && Manifest::load(path).is_ok_and(is_done) {
            return Ok(None);
        }
        let staging = Staging::lock(path).map_err(unwritable)?;
        let staging = staging.ok_or_else(|| FolderError::Busy(path.to_owned()))?;
        let (finished, unfinished) = (claim::finished_run(path)?, staging.unfinished());
        if !force {
            let other = unfinished.as_ref().filter(|saved| !saved.is_same_job(settings));
            let unfinished = other.map(|saved| &saved.settings);
            claim::check_holds_only(path, settings, finished.as_ref(), unfinished)?;
        }
        let files_of = |old: Manifest| old.files.into_keys().chain([Manifest::FILE.into()]);
        let replaced = finished.into_iter().flat_map(files_of).collect();
        claim::check_room(path, files, &replaced)?;
        let unfinished = unfinished.filter(|saved| saved.can_go_on_as(settings));
        if unfinished.is_none() {
            staging.forget_checkpoint();
        }
        staging.clear(files).map_err(unwritable)?;
        let began = Instant::now();
        Ok(Some(Self {
            version: crate::VERSION.to_owned(),
            path: path.to_owned(),
            earlier_builds: unfinished.map(|saved| saved.builds),
            settings: settings.clone(),
            staging,
            replaced,
            kept: BTreeMap::new(),
            began,
            next_checkpoint: began + FIRST_GAP,
        }))
    }

    /// How the submissions were built before this run was interrupted, if it was.
    pub fn earlier_builds(&self) -> Option<&Builds> {
        self.earlier_builds.as_ref()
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
    pub fn checkpoint(
        &mut self,
        state: &impl Serialize,
        builds: Builds,
        growing: Option<&str>,
    ) -> io::Result<()> {
        let length = growing.map_or(Ok(0), |name| self.staging.sync(name))?;
        let encoding = self.staging.save(&self.settings, builds, state, length)?;
        let gap = self.began.elapsed().min(USUAL_GAP).max(WORK_PER_CHECKPOINT * encoding);
        self.next_checkpoint = Instant::now() + gap;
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
    pub fn commit(mut self, builds: Builds) -> io::Result<Manifest> {
        let manifest =
            Manifest::new(self.version.clone(), self.settings.clone(), builds, self.kept.clone());
        self.write(Manifest::FILE, |file| {
            serde_json::to_writer_pretty(&mut *file, &manifest)?;
            writeln!(file)
        })?;
        for name in self.replaced.iter().filter(|&name| name != Manifest::FILE) {
            if open_within(&self.path, name).is_ok() {
                let old = self.path.join(name);
                fs::remove_file(&old)?;
                // This stops at the first folder that is not empty.
                _ = claim::parents_within(&self.path, &old).try_for_each(fs::remove_dir);
            }
        }
        for name in [Manifest::FILE].into_iter().chain(manifest.files.keys().map(String::as_str)) {
            let target = self.path.join(name);
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(self.staging.path(name), target)?;
        }
        self.staging.forget_checkpoint();
        Ok(manifest)
    }
}
