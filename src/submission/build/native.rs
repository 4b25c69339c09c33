//! The host that runs compiled submissions.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::cache::Key;
use super::tool::{Said, Tool};
use super::{Built, Runnable, Site, symbols};
use crate::submission::{BuildNotes, RejectionKind, Solution, WorkshopError, workspace};

const SOURCES: [(&str, &str); 6] = [
    ("native.cpp", include_str!("../hosts/native.cpp")),
    ("chance.h", include_str!("../hosts/chance.h")),
    ("heap.h", include_str!("../hosts/heap.h")),
    ("pages.h", include_str!("../hosts/pages.h")),
    ("shelf.h", include_str!("../hosts/shelf.h")),
    ("wire.h", include_str!("../hosts/wire.h")),
];

const FLAGS: &str =
    "-std=gnu++17 -O2 -rdynamic -Wl,-z,now native.cpp -o built -Wl,--no-as-needed -lm -ldl";

/// The name of a compiled submission, which no file of its own is likely to have.
pub(super) const LIBRARY: &str = "./nim_arena_submission.so";

/// What a compiler made of a solution.
#[derive(Serialize, Deserialize)]
pub(super) struct Compiled {
    pub notes: BuildNotes,
    /// Why there is no library, if there is none.
    pub errors: Option<String>,
    #[serde(skip)]
    pub library: Vec<u8>,
    #[serde(skip)]
    pub hit_limit: bool,
}

impl Compiled {
    /// Takes the library from a build's folder, or else the errors, and removes the folder.
    pub fn collect(folder: &Path, notes: BuildNotes, said: Said) -> io::Result<Self> {
        let Said { succeeded, text, hit_limit } = said;
        let library = if succeeded { fs::read(folder.join(LIBRARY))? } else { Vec::new() };
        fs::remove_dir_all(folder)?;
        Ok(Self { notes, errors: (!succeeded).then_some(text), library, hit_limit })
    }

    /// The build kept under this key, or else a new one.
    pub fn cached(
        site: &Site,
        key: &Key,
        compile: impl FnOnce() -> io::Result<Self>,
    ) -> io::Result<Self> {
        if let Some((compiled, library)) = site.cache.get(key) {
            return Ok(Self { library, ..compiled });
        }
        let compiled = compile()?;
        if !compiled.hit_limit {
            site.cache.put(key, &compiled, &compiled.library);
        }
        Ok(compiled)
    }
}

pub(super) struct Host {
    program: PathBuf,
    /// The compiler's own libraries.
    readable: Vec<PathBuf>,
}

impl Host {
    pub fn build(
        site: &Site,
        compiler: &Tool,
        identity: &str,
        runtime: &str,
    ) -> Result<Self, WorkshopError> {
        let folder = site.workspace.folder()?;
        let key = Key::of(&[&[identity, FLAGS][..], &SOURCES.map(|(_, text)| text)].concat());
        let ((), program) = site.cache.get_or_make(&key, || {
            workspace::write_all(&folder, &SOURCES)?;
            let mut args = Vec::from_iter(FLAGS.split(' ').map(str::to_owned));
            // A compiler outside the system's folders needs its own, newer libraries to run too.
            if let Ok(runtime) = fs::canonicalize(runtime) {
                args.push(format!("-Wl,-rpath,{}", runtime.with_file_name("").display()));
            }
            compiler.build_own(site, &folder, &args, "built").map(|program| ((), program))
        })?;
        let program = workspace::write_program(&folder, "host", &program)?;
        let readable = compiler.readable.iter().chain([&program]).cloned().collect();
        Ok(Self { program, readable })
    }

    pub fn runnable(
        &self,
        site: &Site,
        solution: &Solution,
        compiled: Compiled,
    ) -> io::Result<Built> {
        let Compiled { notes, errors, library, .. } = compiled;
        if let Some(errors) = errors {
            return Ok(Built { notes, runnable: Err(RejectionKind::CompileError.because(errors)) });
        }
        let folder = site.lay_out(solution, str::to_owned)?;
        workspace::write(&folder, LIBRARY, &library)?;
        let words = [self.program.clone().into(), LIBRARY.into()];
        let runnable = Runnable {
            folder,
            words: [words, site.host_limits()].concat(),
            readable: self.readable.clone(),
            env: Vec::new(),
            is_host: true,
            must_play_alone: !symbols::keep_no_state_outside(&library, solution.language),
            declared_memory: symbols::declared_memory(&library),
        };
        Ok(Built { notes, runnable: Ok(runnable) })
    }
}
