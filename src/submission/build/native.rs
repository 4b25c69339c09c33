//! The host that runs compiled submissions.

use std::fs;
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::cache::Key;
use super::tool::Tool;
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
        let key = Key::of(&[&[identity][..], &SOURCES.map(|(_, text)| text)].concat());
        let ((), program) = site.cache.get_or_make(&key, || {
            for (name, text) in SOURCES {
                workspace::write(&folder, name, text)?;
            }
            // A compiler outside the system's folders needs its own, newer libraries at run time too.
            let libraries = fs::canonicalize(runtime)
                .ok()
                .and_then(|file| Some(format!("-Wl,-rpath,{}", file.parent()?.display())));
            let flags = [
                "-std=gnu++17",
                "-O2",
                "-rdynamic",
                "-Wl,-z,now",
                "native.cpp",
                "-o",
                "built",
                "-Wl,--no-as-needed",
                "-lm",
                "-ldl",
            ];
            let said = compiler.run(
                site,
                &folder,
                &[],
                &[&flags[..], libraries.as_deref().as_slice()].concat(),
            )?;
            if !said.succeeded {
                return Err(compiler.broken(&said.text));
            }
            Ok(((), fs::read(folder.join("built"))?))
        })?;
        let program = workspace::write_program(&folder, "host", &program)?;
        Ok(Self {
            readable: compiler.readable.iter().chain([&program]).cloned().collect(),
            program,
        })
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
        let words = [self.program.clone().into(), LIBRARY.into()]
            .into_iter()
            .chain(site.host_limits())
            .collect();
        let may_share = symbols::keep_no_state_outside(&library, solution.language);
        let runnable = Runnable {
            folder,
            words,
            readable: self.readable.clone(),
            env: Vec::new(),
            is_host: true,
            may_share,
            declared_memory: symbols::declared_memory(&library),
        };
        Ok(Built { notes, runnable: Ok(runnable) })
    }
}
