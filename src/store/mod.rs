//! The run folder: what a run was asked to do, and the files that it wrote.

mod digest;
mod folder;
mod manifest;

pub use digest::sha256;
pub use folder::{FolderError, Opened, RunFolder, StagedFile};
pub use manifest::{Entry, Manifest, ManifestError, Settings};
