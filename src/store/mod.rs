//! The run folder: what a run was asked to do, its checkpoints, and the files that it wrote.

mod entry;
mod folder;
mod manifest;
mod settings;
mod staging;

pub use entry::{Build, Entry, FileNames, Source};
pub use folder::{FolderError, RunFolder};
pub use manifest::{Condition, Manifest, ManifestError, open_within};
pub use settings::{Job, Matches, Settings};
pub use staging::StagedFile;
