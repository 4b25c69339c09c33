//! Compiles a C++ submission, as written if possible and else with repairs.

mod binding;
mod errors;
mod headers;
mod link;
mod project;
mod standard_names;
mod unit;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::digest::sha256_of_parts;
use crate::language::build::{Build, CacheKey, Context, Tool, Toolchain, native, workspace};
use crate::language::{BuildError, BuildNotes, Solution};
use headers::Precompiled;
use link::ProjectBuild;
use project::Project;

const REMEDY: &str =
    "C++ submissions need g++ (Debian: apt install g++), or another compiler named by $CXX";

/// Written to a folder that is searched after all others.
const SUPPORT: [(&str, &str); 10] = [
    ("nim_arena.h", include_str!("../stand_ins/nim_arena.h")),
    ("windows.h", include_str!("../stand_ins/windows.h")),
    ("conio.h", include_str!("../stand_ins/conio.h")),
    ("tchar.h", include_str!("../stand_ins/tchar.h")),
    ("microsoft.h", include_str!("../stand_ins/microsoft.h")),
    ("stdafx.h", ""),
    ("pch.h", ""),
    ("nim_arena_glue.cpp", include_str!("../glue/player.cpp")),
    ("nim_arena_adapter.cpp", include_str!("../glue/adapter.cpp")),
    ("nim_arena_main.cpp", include_str!("../glue/main.cpp")),
];
/// The object of `nim_arena_main.cpp`, in the same folder.
const MAIN: &str = "nim_arena_main.o";

/// A change to the repairs must not meet builds made by the old ones.
const REPAIR_CODE: [&str; 9] = [
    include_str!("binding.rs"),
    include_str!("errors.rs"),
    include_str!("../../interface.rs"),
    include_str!("mod.rs"),
    include_str!("link.rs"),
    include_str!("project.rs"),
    include_str!("standard_names.rs"),
    include_str!("unit.rs"),
    include_str!("../outline.rs"),
];

/// Hidden names keep a global such as `read` from standing in for the C library's function.
const FLAGS: &[&str] =
    &["-fno-pie", "-ffunction-sections", "-fdata-sections", "-fvisibility=hidden"];

/// Each is used if the compiler has it. They make memory start zeroed, and keep the optimiser from
/// breaking a program that works in its author's unoptimised build.
const WISHED_FLAGS: &[&str] = &[
    "-ftrivial-auto-var-init=zero",
    "-fno-tree-ccp",
    "-D_GLIBCXX_NO_ASSERTIONS",
    "-fno-lifetime-dse",
    "-fno-unreachable-traps",
    "-fno-strict-return",
    "-fno-finite-loops",
    "-fno-aggressive-loop-optimizations",
    "-fno-strict-aliasing",
    "-fwrapv",
    "-fsigned-char",
    // Warnings then point to bytes, as Clang's do.
    "-fdiagnostics-column-unit=byte",
];

const WARNINGS: &[&str] = &[
    "-Wreturn-type",
    "-Wparentheses",
    "-Wuninitialized",
    "-Warray-bounds",
    "-Wempty-body",
    "-Wmisleading-indentation",
];

pub(super) struct Compiler {
    tool: Tool,
    version: String,
    flags: Vec<String>,
    /// A compiler outside the system's folders needs its own, newer libraries at run time too.
    runtime_flag: Option<OsString>,
    /// A hash of all that decides a build, apart from the submission.
    identity: String,
    support: PathBuf,
    precompiled: Precompiled,
}

impl Compiler {
    pub fn find(context: &Context, solutions: &[&Solution]) -> Result<Self, BuildError> {
        let mut tool = Tool::chosen_by("CXX", "g++", REMEDY)?;
        for folder in ["CPATH", "CPLUS_INCLUDE_PATH"].into_iter().flat_map(Tool::search_path) {
            tool.leading.push(format!("-isystem{}", folder.display()));
            tool.readable.push(folder);
        }
        let version = tool.ask(&["--version"])?.lines().next().unwrap_or_default().to_owned();
        let target = tool.ask(&["-dumpmachine"])?;
        // A relocatable toolchain keeps the C library in a folder named after its target.
        tool.readable.extend(tool.readable.first().map(|bin| bin.with_file_name(&target)));
        let toolchain = format!("{version} {target} {} {:?}", tool.program.display(), tool.leading);
        let runtime = Path::new(&tool.ask(&["-print-file-name=libstdc++.so"])?).canonicalize();
        let inputs = [&*toolchain].into_iter().chain(REPAIR_CODE);

        let mut cpp = Self {
            version,
            flags: usable_flags(context, &tool, &toolchain)?,
            runtime_flag: runtime.ok().map(|runtime| {
                format!("-Wl,-rpath,{}", runtime.with_file_name("").display()).into()
            }),
            identity: sha256_of_parts(inputs.chain(SUPPORT.map(|(_, text)| text))),
            support: context.workspace.folder()?,
            precompiled: Precompiled::default(),
            tool,
        };
        cpp.write_support(context)?;
        let unbuilt = solutions.iter().filter(|solution| !context.cache.has(&cpp.key(solution)));
        let first_headers = unbuilt.filter_map(|solution| Project::of(solution).first_header());
        cpp.precompiled = Precompiled::prepare(context, &cpp, &first_headers.collect_vec());
        Ok(cpp)
    }

    fn write_support(&self, context: &Context) -> Result<(), BuildError> {
        workspace::write_all(&self.support, &SUPPORT)?;
        let ((), main) =
            context.cache.get_or_make(&CacheKey::of(&[&self.identity, MAIN]), || {
                let args = [FLAGS, &["-O2", "-c", "nim_arena_main.cpp"]].concat();
                self.tool.build_own(context, &self.support, &args, MAIN).map(|main| ((), main))
            })?;
        Ok(workspace::write(&self.support, MAIN, main).map(drop)?)
    }

    fn key(&self, solution: &Solution) -> CacheKey {
        CacheKey::of(&[&self.identity, solution.hash()])
    }
}

impl Toolchain for Compiler {
    fn build(&self, context: &Context, solution: &Solution) -> Result<Build, BuildError> {
        native::build(context, solution, &self.key(solution), &self.tool.readable, |folder| {
            let project = Project::of(solution);
            let mut build = ProjectBuild { cpp: self, context, folder, project };
            let (unit, mut output) = build.build()?;
            let mut notes = BuildNotes {
                toolchain: self.version.clone(),
                flags: unit.flags(self),
                repairs: build.project.repairs,
                slips: build.project.slips,
                ..BuildNotes::default()
            };
            if output.succeeded() {
                notes.warnings.clone_from(&output.text);
            } else {
                output.text = errors::explain(&output.text);
            }
            Ok((notes, output))
        })
    }
}

fn usable_flags(context: &Context, tool: &Tool, toolchain: &str) -> io::Result<Vec<String>> {
    let is_known =
        |flag| tool.ask(&["-Werror", flag, "-fsyntax-only", "-xc++", "/dev/null"]).is_ok();
    let key = CacheKey::of(&[toolchain, &FLAGS.concat(), &WISHED_FLAGS.concat()]);
    let kept = context.cache.get_or_make(&key, || {
        let flags = FLAGS.iter().chain(WISHED_FLAGS.iter().filter(|flag| is_known(flag)));
        Ok((flags.map(|&flag| flag.to_owned()).collect(), Vec::new()))
    });
    kept.map(|(flags, _)| flags)
}
