//! `run.json`: the settings of a run and the hash of each file that it wrote.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::builds::Builds;
use super::entry::Entry;
use super::folder::{open_within, read_within, stays_inside};
use super::settings::Settings;
use crate::VERSION;
use crate::digest::sha256_of;
use crate::submission::StartUp;

/// The version of the run folder's format.
const FORMAT: u32 = 2;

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
    pub builds: Builds,
    /// The SHA-256 of each file written, by its path in the folder.
    pub files: BTreeMap<String, String>,
}

/// Why a run folder cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ManifestError {
    /// There is no readable `run.json`.
    #[error(
        "cannot read {0} ({1}): give the folder of a finished run; the command that began an \
         unfinished one finishes it"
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
pub enum Damage {
    /// Something else is there.
    Changed,
    /// Nothing is.
    Missing,
}

impl Manifest {
    /// The file's name in a run folder.
    pub const FILE: &str = "run.json";

    pub fn new(
        version: String,
        settings: Settings,
        builds: Builds,
        files: BTreeMap<String, String>,
    ) -> Self {
        Self { format: FORMAT, version, settings_sha256: settings.hash(), settings, builds, files }
    }

    /// Reads and checks the manifest of a run folder.
    pub fn load(folder: &Path) -> Result<Self, ManifestError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = folder.join(Self::FILE);
        let invalid = |why: &dyn Display| ManifestError::Invalid(path.clone(), why.to_string());
        let json = read_within(folder, Self::FILE)
            .map_err(|cause| ManifestError::Unreadable(path.clone(), cause))?;
        let Versioned { format } = serde_json::from_slice(&json).map_err(|why| invalid(&why))?;
        if format > FORMAT {
            return Err(ManifestError::TooNew(path, format));
        }
        let mut manifest: Self = serde_json::from_slice(&json).map_err(|why| invalid(&why))?;
        let sources = manifest.settings.players.iter().flat_map(Entry::paths);
        let paths = manifest.files.keys().cloned().chain(sources);
        if !paths.into_iter().all(|path| stays_inside(&path)) {
            return Err(invalid(&"it lists a file outside its folder"));
        }
        manifest.settings.setup().map_err(|why| invalid(&why))?;
        if format == 1 {
            // Every start-up that used a random number or a clock ran in each game.
            manifest.builds.values_mut().for_each(|build| build.start_up = Some(StartUp::EachGame));
        }
        Ok(manifest)
    }

    /// Whether its builds list the packages that they imported.
    pub fn lists_packages(&self) -> bool {
        self.format > 1
    }

    /// Whether the settings are not those that this release recorded.
    pub fn has_edited_settings(&self) -> bool {
        self.version == VERSION && self.settings.hash() != self.settings_sha256
    }

    /// Each listed file that is no longer as the run left it.
    pub fn damage(&self, folder: &Path) -> impl Iterator<Item = (&str, Damage)> {
        self.files.iter().filter_map(move |(name, hash)| {
            let damage = match open_within(folder, name).and_then(sha256_of) {
                Ok(found) if found == *hash => return None,
                _ if folder.join(name).symlink_metadata().is_err() => Damage::Missing,
                _ => Damage::Changed,
            };
            Some((name.as_str(), damage))
        })
    }
}
