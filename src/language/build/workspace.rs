//! One run's private folder for building and running submissions.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tempfile::TempDir;

use crate::digest::sha256;

const LOCK: &str = "lock";
/// On some shared disks a lock is seen only on its own machine, so another's must also be this old.
const LONGEST_RUN: Duration = Duration::from_secs(30 * 24 * 3600);

/// Removed when dropped, or else by a later run.
pub(crate) struct Workspace {
    root: TempDir,
    folders: AtomicU64,
    _lock: File,
}

impl Workspace {
    /// Under the cache if that can be written, since the temporary folder often forbids programs.
    pub fn create(cache: Option<&Path>, is_for_another_user: bool) -> io::Result<Self> {
        let in_cache = cache.map(|cache| {
            let parent = cache.join("work");
            fs::create_dir_all(&parent)?;
            let machine = format!("{:.8}", sha256(rustix::system::uname().nodename().to_bytes()));
            remove_abandoned(&parent, &machine);
            TempDir::with_prefix_in(machine, parent.canonicalize()?)
        });
        let root = in_cache.and_then(Result::ok).map_or_else(TempDir::new, Ok)?;
        fs::set_permissions(
            &root,
            fs::Permissions::from_mode(if is_for_another_user { 0o711 } else { 0o700 }),
        )?;
        // Locked before it has its name, so that no other run can take it for abandoned.
        let lock = File::create(root.path().join("new"))?;
        lock.lock()?;
        fs::rename(root.path().join("new"), root.path().join(LOCK))?;
        Ok(Self { root, folders: AtomicU64::new(0), _lock: lock })
    }

    /// A new, empty folder. Its path is padded to a fixed length, so that the place of the cache
    /// does not move the addresses in a process, by which Python orders some sets.
    pub fn folder(&self) -> io::Result<PathBuf> {
        let used = self.root.path().as_os_str().len();
        let width = (used + 6).next_multiple_of(128) - used;
        let folder =
            self.root.path().join(format!("{:0width$}", self.folders.fetch_add(1, Relaxed)));
        fs::create_dir(&folder).map(|()| folder)
    }

    /// The relative path from any of its folders to a file in one of them. It has a fixed length
    /// too, and no character but those of the file's own name.
    pub fn as_seen_from_a_folder(&self, file: &Path) -> String {
        let inner = file.strip_prefix(&self.root).expect("a file in the workspace").display();
        format!("..{:/>192}", inner.to_string())
    }
}

fn remove_abandoned(parent: &Path, machine: &str) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
        if (entry.file_name().to_string_lossy().starts_with(machine) || age > Some(LONGEST_RUN))
            && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Writes a file at a relative path, making the folders above it.
pub fn write(folder: &Path, path: &str, content: impl AsRef<[u8]>) -> io::Result<PathBuf> {
    let path = folder.join(path);
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&path, content).map(|()| path)
}

/// Writes files given by path and text.
pub fn write_all(folder: &Path, files: &[(&str, &str)]) -> io::Result<()> {
    files.iter().try_for_each(|(path, text)| write(folder, path, text).map(drop))
}

/// Like [`write`], for a file that will be run.
pub fn write_program(folder: &Path, path: &str, content: &[u8]) -> io::Result<PathBuf> {
    let path = write(folder, path, content)?;
    allow_running(&path).map(|()| path)
}

pub fn allow_running(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, fs::Permissions::from_mode(0o755))
}
