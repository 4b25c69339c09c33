//! Compiles a C++ submission, as written if possible and else with repairs.

mod headers;
mod project;
mod runtime;
mod standard_names;
mod unit;

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Site;
use super::cache::Key;
use super::native::{Compiled, Host, LIBRARY};
use super::tool::{Said, Tool};
use crate::digest::sha256_of_parts;
use crate::submission::{BuildNotes, Language, Solution, WorkshopError, workspace};
use headers::Precompiled;
use project::Project;
use runtime::Runtime;
use unit::Unit;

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
const REPAIR_CODE: [&str; 4] = [
    include_str!("mod.rs"),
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
        let remedy = "C++ and Rust submissions need g++ (Debian: apt install g++), or another compiler named by $CXX";
        let mut compiler = Tool::find(command.as_deref().unwrap_or("g++"), remedy)?;
        let version = compiler.ask(&["--version"])?.lines().next().unwrap_or_default().to_owned();
        let target = compiler.ask(&["-dumpmachine"])?;
        // A relocatable toolchain keeps the C library in a folder named after its target.
        compiler.readable.extend(compiler.readable.first().map(|bin| bin.with_file_name(&target)));
        let toolchain =
            format!("{version} {target} {} {:?}", compiler.program.display(), compiler.leading);

        let (flags, _) = site.cache.get_or_make(
            &Key::of(&[&toolchain, &FLAGS.concat(), &WISHED_FLAGS.concat()]),
            || {
                let has = |flag: &&&str| {
                    compiler.ask(&["-Werror", flag, "-fsyntax-only", "-xc++", "/dev/null"]).is_ok()
                };
                let flags = FLAGS.iter().chain(WISHED_FLAGS.iter().filter(has));
                Ok::<(Vec<String>, _), WorkshopError>((
                    flags.map(|&flag| flag.to_owned()).collect(),
                    Vec::new(),
                ))
            },
        )?;
        let support = site.workspace.folder()?;
        for (name, text) in SUPPORT {
            workspace::write(&support, name, text)?;
        }
        let identity = sha256_of_parts(
            [&[&*toolchain][..], &REPAIR_CODE, &SUPPORT.map(|(_, text)| text)].concat(),
        );
        let runtime = compiler.ask(&["-print-file-name=libstdc++.so"])?;
        let host = Host::build(site, &compiler, &toolchain, &runtime)?;
        let mut cpp = Self {
            compiler,
            version,
            flags,
            identity,
            support,
            precompiled: Precompiled::default(),
            runtime: Runtime::read(&runtime),
            host,
        };
        let unbuilt = solutions.iter().filter(|solution| {
            solution.language == Language::Cpp && !site.cache.has(&cpp.key(solution))
        });
        cpp.precompiled = Precompiled::prepare(
            site,
            &cpp,
            unbuilt.map(|solution| Project::of(solution).first_header()).collect(),
        )?;
        Ok(cpp)
    }

    fn key(&self, solution: &Solution) -> Key {
        Key::of(&[&self.identity, &solution.hash()])
    }

    pub fn compile(&self, site: &Site, solution: &Solution) -> io::Result<Compiled> {
        Compiled::cached(site, &self.key(solution), || {
            let folder = site.lay_out(solution, str::to_owned)?;
            let mut job = Job { cpp: self, site, folder: &folder, project: Project::of(solution) };
            let (unit, said) = job.build()?;
            let library = if said.succeeded { fs::read(folder.join(LIBRARY))? } else { Vec::new() };
            let (warnings, errors) = if said.succeeded {
                (said.text, None)
            } else {
                (String::new(), Some(unit::explain(&said.text)))
            };
            let notes = BuildNotes {
                toolchain: self.version.clone(),
                flags: unit.flags(self),
                repairs: job.project.repairs,
                warnings,
            };
            fs::remove_dir_all(&folder)?;
            Ok(Compiled { notes, errors, library, hit_limit: said.hit_limit })
        })
    }
}

/// The build of one submission.
struct Job<'a> {
    cpp: &'a Cpp,
    site: &'a Site,
    folder: &'a Path,
    project: Project,
}

impl Job<'_> {
    /// Builds the file with the strategy. The project's other sources come in only if it needs them.
    fn build(&mut self) -> io::Result<(Unit, Said)> {
        let mut root = Unit::root(&self.project);
        let compiled = root.compile(self, "nim_arena_root.o")?;
        if !compiled.succeeded {
            return Ok((root, compiled));
        }
        let quick = self.link(&["-nodefaultlibs", "-lc", "-lgcc_s", "-lgcc"])?;
        if quick.succeeded && self.cpp.runtime.completes(&fs::read(self.folder.join(LIBRARY))?) {
            return Ok((root, compiled));
        }
        let mut linked = self.link(&["-Wl,-z,defs"])?;
        let others = if linked.succeeded { Vec::new() } else { self.project.other_sources() };
        if !others.is_empty() {
            let (mut archive, mut first_failure) =
                (vec!["rcs".to_owned(), "nim_arena_others.a".to_owned()], None);
            for (index, source) in others.into_iter().enumerate() {
                let object = format!("nim_arena_{index}.o");
                // A .c file may be meant as C, or be C++ under that name. The linker takes what fits.
                let as_c = format!("nim_arena_{index}_c.o");
                if source.ends_with(".c")
                    && self
                        .run(&["-xc", "-O2", "-fPIC", "-c", "-o", &as_c, &format!("./{source}")])?
                        .succeeded
                {
                    archive.push(as_c);
                }
                match Unit::other(source).compile(self, &object)? {
                    said if said.succeeded => archive.push(object),
                    said => first_failure = first_failure.or(Some(said)),
                }
            }
            let archiver = Tool::find("ar", "install binutils").map_err(io::Error::other)?;
            archiver.run(self.site, self.folder, &[], &archive)?;
            linked = self.link(&["-Wl,-z,defs", "nim_arena_others.a"])?;
            linked = first_failure.filter(|_| !linked.succeeded).unwrap_or(linked);
        }
        Ok((root, if linked.succeeded { compiled } else { linked }))
    }

    fn link(&self, more: &[&str]) -> io::Result<Said> {
        let script = format!("-Wl,-T,{}/cpp.ld", self.cpp.support.display());
        let flags = [
            "-shared",
            "-Wl,--gc-sections,-z,now,-z,relro",
            &script,
            "-o",
            LIBRARY,
            "nim_arena_root.o",
        ];
        self.run(&[&flags[..], more].concat())
    }

    fn run(&self, args: &[impl AsRef<std::ffi::OsStr>]) -> io::Result<Said> {
        self.cpp.compiler.run(self.site, self.folder, &[&self.cpp.support], args)
    }
}
