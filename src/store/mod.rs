//! The run folder: what a run was asked to do, its checkpoints, and the files that it wrote.

mod claim;
mod entry;
mod folder;
mod manifest;
mod names;
mod settings;
mod staging;
mod within;

pub use claim::FolderError;
pub use entry::{Build, Entry, Source};
pub use folder::RunFolder;
pub use manifest::{Damage, Manifest, ManifestError};
pub use names::FileNames;
pub use settings::{Job, Matches, Settings};
pub use staging::StagedFile;
pub use within::open_within;
