//! `run.json`: the settings of a run and the hash of each file that it wrote.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::entry::stays_inside;
use super::{Build, Entry};
use crate::digest::sha256;
use crate::game::{Game, Rules};
use crate::referee::{Setup, SetupError, Starts};
use crate::submission::Limits;

/// The version of the run folder's format.
const FORMAT: u32 = 1;

/// The content of `run.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// The release that wrote the folder.
    pub version: String,
    /// What was asked for.
    pub settings: Settings,
    /// How each submission was built, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub builds: BTreeMap<String, Build>,
    /// The SHA-256 of each file written, by its path in the folder.
    pub files: BTreeMap<String, String>,
}

/// All that decides a run's files. Two runs with equal settings are the same run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    game: String,
    piles: usize,
    max_take: Option<u32>,
    misere: bool,
    stones: Option<[u32; 2]>,
    positions: Vec<Vec<u32>>,
    seed: u64,
    /// The starts in each match.
    pub starts: u64,
    /// Whether `games.csv` is written.
    pub log_games: bool,
    /// What a submission may use, if any is entered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<Limits>,
    /// Ordered by name.
    pub players: Vec<Entry>,
    /// A gauntlet's opponents, ordered by name.
    pub against: Vec<Entry>,
}

/// Why a run folder cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ManifestError {
    /// There is no readable `run.json`.
    #[error("cannot read {0}: give the folder of a finished run")]
    Unreadable(PathBuf, #[source] io::Error),
    /// The file is not what a run writes.
    #[error("{0} does not describe a run: {1}")]
    Invalid(PathBuf, String),
    /// A later release wrote it.
    #[error("{0} has format {1}, and this release reads up to {FORMAT}: upgrade nim-arena")]
    TooNew(PathBuf, u32),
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
        let path = folder.join(Self::FILE);
        let invalid =
            |why: &dyn std::fmt::Display| ManifestError::Invalid(path.clone(), why.to_string());
        let json =
            fs::read(&path).map_err(|cause| ManifestError::Unreadable(path.clone(), cause))?;
        let Versioned { format } = serde_json::from_slice(&json).map_err(|why| invalid(&why))?;
        if format > FORMAT {
            return Err(ManifestError::TooNew(path, format));
        }
        let manifest: Self = serde_json::from_slice(&json).map_err(|why| invalid(&why))?;
        if !manifest.files.keys().all(|file| stays_inside(file)) {
            return Err(invalid(&"it lists a file outside its folder"));
        }
        Ok(manifest)
    }
}

impl Settings {
    /// The settings of a run with no players yet.
    pub fn new(setup: &Setup, starts: u64) -> Self {
        let rules = setup.rules();
        let (stones, positions) = match setup.starts() {
            Starts::Drawn(stones) => (Some([*stones.start(), *stones.end()]), Vec::new()),
            Starts::Fixed(positions) => (None, positions.clone()),
        };
        Self {
            game: rules.game().name().to_owned(),
            piles: rules.piles(),
            max_take: rules.max_take(),
            misere: rules.is_misere(),
            stones,
            positions,
            seed: setup.seed(),
            starts,
            log_games: false,
            limits: None,
            players: Vec::new(),
            against: Vec::new(),
        }
    }

    /// The rules, starts and seed, checked as if they had been typed.
    pub fn setup(&self) -> Result<Setup, SetupError> {
        let game =
            Game::named(&self.game).ok_or_else(|| SetupError::UnknownGame(self.game.clone()))?;
        let rules = Rules::new(game, self.piles, self.max_take)?.with_misere(self.misere);
        let starts = match self.stones {
            Some([low, high]) => Starts::Drawn(low..=high),
            None => Starts::Fixed(self.positions.clone()),
        };
        Setup::new(rules, starts, self.seed)
    }

    /// A name for the run's folder that differs whenever the settings do.
    pub fn folder_name(&self) -> String {
        let json = serde_json::to_vec(self).expect("settings have only string keys");
        format!("{}-{}", self.game, &sha256(json)[..10])
    }
}
