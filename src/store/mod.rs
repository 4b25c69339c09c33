//! The run folder: what a run was asked to do, and the files that it wrote.

mod entry;
mod folder;
mod manifest;

pub use entry::{Build, Entry, FileNames, Source};
pub use folder::{FolderError, Opened, RunFolder, StagedFile};
pub use manifest::{Manifest, ManifestError, Settings};
