//! `run.json`: the settings of a run and the hash of each file that it wrote.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Build, Settings};
use crate::digest::sha256_of;

/// The version of the run folder's format.
const FORMAT: u32 = 1;
const LARGEST_MANIFEST: u64 = 256 << 20;

/// The content of `run.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// The release that wrote the folder.
    pub version: String,
    /// What was asked for.
    pub settings: Settings,
    settings_sha256: String,
    /// How each submission was built, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub builds: BTreeMap<String, Build>,
    /// The SHA-256 of each file written, by its path in the folder.
    pub files: BTreeMap<String, String>,
}

/// Why a run folder cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ManifestError {
    /// There is no readable `run.json`.
    #[error(
        "cannot read {0} ({1}): give the folder of a finished run; the command that began an unfinished one finishes it"
    )]
    Unreadable(PathBuf, io::Error),
    /// The file is not what a run writes.
    #[error("{0} does not describe a run: {1}")]
    Invalid(PathBuf, String),
    /// A later release wrote it.
    #[error("{0} has format {1}, and this release reads up to {FORMAT}: upgrade nim-arena")]
    TooNew(PathBuf, u32),
}

/// What has become of a file since its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// It still has its hash.
    Intact,
    /// Something else is there.
    Changed,
    /// Nothing is.
    Missing,
}

impl Manifest {
    /// The file's name in a run folder.
    pub const FILE: &str = "run.json";

    pub(super) fn new(
        settings: Settings,
        builds: BTreeMap<String, Build>,
        files: BTreeMap<String, String>,
    ) -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            settings_sha256: settings.hash(),
            settings,
            builds,
            files,
        }
    }

    /// Reads and checks the manifest of a run folder.
    pub fn load(folder: &Path) -> Result<Self, ManifestError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let (path, mut json) = (folder.join(Self::FILE), Vec::new());
        let invalid =
            |why: &dyn std::fmt::Display| ManifestError::Invalid(path.clone(), why.to_string());
        let read = open_within(folder, Self::FILE)
            .and_then(|file| file.take(LARGEST_MANIFEST).read_to_end(&mut json));
        read.map_err(|cause| ManifestError::Unreadable(path.clone(), cause))?;
        let Versioned { format } = serde_json::from_slice(&json).map_err(|why| invalid(&why))?;
        if format > FORMAT {
            return Err(ManifestError::TooNew(path, format));
        }
        let manifest: Self = serde_json::from_slice(&json).map_err(|why| invalid(&why))?;
        let sources = manifest
            .settings
            .players
            .iter()
            .flat_map(|entry| &entry.source)
            .flat_map(|source| source.paths());
        if !manifest.files.keys().cloned().chain(sources).all(|file| stays_inside(&file)) {
            return Err(invalid(&"it lists a file outside its folder"));
        }
        manifest.settings.setup().map_err(|why| invalid(&why))?;
        Ok(manifest)
    }

    /// Whether the settings are not those that this release recorded.
    pub fn has_edited_settings(&self) -> bool {
        self.version == env!("CARGO_PKG_VERSION") && self.settings.hash() != self.settings_sha256
    }

    /// Each listed file that is no longer as the run left it.
    pub fn damage(&self, folder: &Path) -> impl Iterator<Item = (&str, Condition)> {
        let conditions = self.files.iter().map(move |(name, hash)| {
            match open_within(folder, name).and_then(sha256_of) {
                Ok(found) if found == *hash => (name.as_str(), Condition::Intact),
                _ if folder.join(name).symlink_metadata().is_err() => {
                    (name.as_str(), Condition::Missing)
                }
                _ => (name.as_str(), Condition::Changed),
            }
        });
        conditions.filter(|&(_, condition)| condition != Condition::Intact)
    }
}

/// Opens a file of a run folder. The folder may be a stranger's, so no path or link may lead out of it.
pub fn open_within(folder: &Path, name: &str) -> io::Result<File> {
    let place = folder.join(name).canonicalize()?;
    if !place.starts_with(folder.canonicalize()?) || !place.is_file() {
        return Err(io::Error::other(format!("{name} is not a file within the run's folder")));
    }
    File::open(place)
}

/// Whether a relative path leads only downwards, and to nothing hidden at the top.
pub(super) fn stays_inside(path: &str) -> bool {
    !path.is_empty()
        && !path.starts_with(".partial")
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}
