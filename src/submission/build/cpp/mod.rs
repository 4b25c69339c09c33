//! Compiles a C++ submission, as written if possible and else with repairs.

mod headers;
mod job;
mod project;
mod runtime;
mod standard_names;
mod unit;

use std::io;
use std::path::PathBuf;

use itertools::Itertools;

use super::Site;
use super::cache::Key;
use super::native::{Compiled, Host};
use super::tool::Tool;
use crate::digest::sha256_of_parts;
use crate::submission::{BuildNotes, Language, Solution, WorkshopError, workspace};
use headers::Precompiled;
use job::Job;
use project::Project;
use runtime::Runtime;

const REMEDY: &str = "C++ and Rust submissions need g++ (Debian: apt install g++), or another \
                      compiler named by $CXX";

/// Written to a folder that is searched after all others.
const SUPPORT: [(&str, &str); 8] = [
    ("nim_arena.h", include_str!("../../hosts/stand_ins/nim_arena.h")),
    ("windows.h", include_str!("../../hosts/stand_ins/windows.h")),
    ("conio.h", include_str!("../../hosts/stand_ins/conio.h")),
    ("tchar.h", include_str!("../../hosts/stand_ins/tchar.h")),
    ("stdafx.h", ""),
    ("pch.h", ""),
    ("nim_arena_glue.cpp", include_str!("../../hosts/glue.cpp")),
    ("cpp.ld", include_str!("../../hosts/cpp.ld")),
];

/// A change to the repairs must not meet builds made by the old ones.
const REPAIR_CODE: [&str; 5] = [
    include_str!("mod.rs"),
    include_str!("job.rs"),
    include_str!("project.rs"),
    include_str!("standard_names.rs"),
    include_str!("unit.rs"),
];

const FLAGS: &[&str] =
    &["-fPIC", "-ffunction-sections", "-fdata-sections", "-fno-semantic-interposition"];

/// Each is used if the compiler has it. They make memory start zeroed, and keep the optimiser from
/// breaking a program that works in its author's unoptimised build.
const WISHED_FLAGS: &[&str] = &[
    "-ftrivial-auto-var-init=zero",
    "-fno-lifetime-dse",
    "-fno-unreachable-traps",
    "-fno-strict-return",
    "-fno-finite-loops",
    "-fno-aggressive-loop-optimizations",
    "-fno-strict-aliasing",
    "-fwrapv",
    "-fsigned-char",
];

const WARNINGS: &[&str] = &[
    "-Wreturn-type",
    "-Wparentheses",
    "-Wuninitialized",
    "-Warray-bounds",
    "-Wempty-body",
    "-Wmisleading-indentation",
];

pub(super) struct Cpp {
    compiler: Tool,
    version: String,
    flags: Vec<String>,
    /// A hash of all that decides a build, apart from the submission.
    identity: String,
    support: PathBuf,
    precompiled: Precompiled,
    runtime: Runtime,
    pub host: Host,
}

impl Cpp {
    pub fn find(site: &Site, solutions: &[&Solution]) -> Result<Self, WorkshopError> {
        let command = std::env::var("CXX").ok().filter(|command| !command.trim().is_empty());
        let mut compiler = Tool::find(command.as_deref().unwrap_or("g++"), REMEDY)?;
        let version = compiler.ask(&["--version"])?.lines().next().unwrap_or_default().to_owned();
        let target = compiler.ask(&["-dumpmachine"])?;
        // A relocatable toolchain keeps the C library in a folder named after its target.
        compiler.readable.extend(compiler.readable.first().map(|bin| bin.with_file_name(&target)));
        let toolchain =
            format!("{version} {target} {} {:?}", compiler.program.display(), compiler.leading);
        let support = site.workspace.folder()?;
        workspace::write_all(&support, &SUPPORT)?;
        let runtime = compiler.ask(&["-print-file-name=libstdc++.so"])?;
        let inputs = [&*toolchain].into_iter().chain(REPAIR_CODE);

        let mut cpp = Self {
            version,
            flags: usable_flags(site, &compiler, &toolchain)?,
            identity: sha256_of_parts(inputs.chain(SUPPORT.map(|(_, text)| text))),
            support,
            precompiled: Precompiled::default(),
            runtime: Runtime::read(&runtime),
            host: Host::build(site, &compiler, &toolchain, &runtime)?,
            compiler,
        };
        let in_cpp = solutions.iter().filter(|solution| solution.language == Language::Cpp);
        let unbuilt = in_cpp.filter(|solution| !site.cache.has(&cpp.key(solution)));
        let first_headers = unbuilt.filter_map(|solution| Project::of(solution).first_header());
        cpp.precompiled = Precompiled::prepare(site, &cpp, &first_headers.collect_vec());
        Ok(cpp)
    }

    fn key(&self, solution: &Solution) -> Key {
        Key::of(&[&self.identity, &solution.hash()])
    }

    pub fn compile(&self, site: &Site, solution: &Solution) -> io::Result<Compiled> {
        Compiled::cached(site, &self.key(solution), || {
            let folder = site.lay_out(solution, str::to_owned)?;
            let mut job = Job { cpp: self, site, folder: &folder, project: Project::of(solution) };
            let (unit, mut said) = job.build()?;
            let mut notes = BuildNotes {
                toolchain: self.version.clone(),
                flags: unit.flags(self),
                repairs: job.project.repairs,
                warnings: String::new(),
            };
            if said.succeeded {
                notes.warnings.clone_from(&said.text);
            } else {
                said.text = unit::explain(&said.text);
            }
            Compiled::collect(&folder, notes, said)
        })
    }
}

fn usable_flags(site: &Site, compiler: &Tool, toolchain: &str) -> io::Result<Vec<String>> {
    let is_known =
        |flag| compiler.ask(&["-Werror", flag, "-fsyntax-only", "-xc++", "/dev/null"]).is_ok();
    let key = Key::of(&[toolchain, &FLAGS.concat(), &WISHED_FLAGS.concat()]);
    let kept = site.cache.get_or_make(&key, || {
        let flags = FLAGS.iter().chain(WISHED_FLAGS.iter().filter(|flag| is_known(flag)));
        Ok((flags.map(|&flag| flag.to_owned()).collect(), Vec::new()))
    });
    kept.map(|(flags, _)| flags)
}
