//! Turns a solution's files into something that can be started.

mod cache;
mod cpp;
mod native;
mod program;
mod python;
mod rust;
mod symbols;
mod tool;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::UTF_8;

use super::workspace::{self, Workspace};
use super::{BuildNotes, Language, Options, Rejection, Solution, WorkshopError};
use cache::Cache;
use cpp::Cpp;
use program::needs_python;
use python::Python;
use rust::Rust;

/// What every build needs.
pub(super) struct Site {
    pub options: Options,
    pub workspace: Arc<Workspace>,
    cache: Cache,
}

impl Site {
    pub fn open(options: Options) -> io::Result<Self> {
        let workspace = Arc::new(Workspace::create(options.cache.as_deref())?);
        Ok(Self { cache: Cache::new(options.cache.as_deref()), workspace, options })
    }

    /// A new folder with a solution's files: its source decoded and edited, the rest as it is.
    fn lay_out(&self, solution: &Solution, edit: impl Fn(&str) -> String) -> io::Result<PathBuf> {
        let folder = self.workspace.folder()?;
        for file in &solution.files {
            match file.language() {
                Some(_) => workspace::write(&folder, &file.path, edit(file.text()))?,
                None => workspace::write(&folder, &file.path, file.bytes())?,
            };
        }
        Ok(folder)
    }

    /// The arguments that follow a host's first. Sleeping is free, so its limit can be generous.
    fn host_limits(&self) -> [OsString; 2] {
        let limits = self.options.limits;
        [limits.memory, (1e7 * limits.time) as u64].map(|limit| limit.to_string().into())
    }
}

/// A submission that is ready to start.
#[derive(Default)]
pub(super) struct Runnable {
    pub folder: PathBuf,
    /// The program and its arguments.
    pub words: Vec<OsString>,
    pub readable: Vec<PathBuf>,
    pub env: Vec<(&'static str, OsString)>,
    /// Whether that program is one of our hosts, which fork.
    pub is_host: bool,
    /// Whether the harness can see that its games must not share a process.
    pub must_play_alone: bool,
    /// The MiB of global tables that it declares.
    pub declared_memory: u64,
}

/// The outcome of a build.
pub(super) struct Built {
    pub notes: BuildNotes,
    pub runnable: Result<Runnable, Rejection>,
}

/// The compilers and interpreters that some solutions need, found and checked before any build.
pub(super) struct Toolchains {
    cpp: Option<Cpp>,
    rust: Option<Rust>,
    python: Option<Python>,
}

impl Toolchains {
    pub fn find(site: &Site, solutions: &[&Solution]) -> Result<Self, WorkshopError> {
        let uses = |language| solutions.iter().any(|solution| solution.language == language);
        let needs_python = uses(Language::Python) || solutions.iter().copied().any(needs_python);
        let needs_cpp = uses(Language::Cpp) || uses(Language::Rust);
        Ok(Self {
            python: needs_python.then(|| Python::find(site)).transpose()?,
            rust: uses(Language::Rust).then(|| Rust::find(site)).transpose()?,
            cpp: needs_cpp.then(|| Cpp::find(site, solutions)).transpose()?,
        })
    }

    pub fn build(&self, site: &Site, solution: &Solution) -> io::Result<Built> {
        let mut built = match (solution.language, &self.cpp, &self.rust, &self.python) {
            (Language::Cpp, Some(cpp), ..) => {
                cpp.host.runnable(site, solution, cpp.compile(site, solution)?)
            }
            (Language::Rust, Some(cpp), Some(rust), _) => {
                cpp.host.runnable(site, solution, rust.compile(site, solution)?)
            }
            (Language::Python, .., Some(python)) => python.prepare(site, solution),
            (Language::Program, .., python) => program::prepare(site, solution, python.as_ref()),
            _ => unreachable!("a toolchain was found for each solution"),
        }?;
        let sources = solution.files.iter().filter(|file| file.language().is_some());
        let recoded = sources.filter(|file| file.encoding() != UTF_8);
        let repairs =
            recoded.map(|file| format!("read {} as {}", file.path, file.encoding().name()));
        built.notes.repairs.splice(..0, repairs);
        Ok(built)
    }
}
