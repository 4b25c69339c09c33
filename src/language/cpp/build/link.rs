//! The build of one submission: its objects, and their link.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;

use super::project::Project;
use super::unit::Unit;
use super::{Compiler, MAIN};
use crate::language::build::native::PROGRAM;
use crate::language::build::{CompilerOutput, Context, Tool};

const ROOT: &str = "nim_arena_root.o";
const OTHERS: &str = "nim_arena_others.a";

pub(super) struct ProjectBuild<'a> {
    pub cpp: &'a Compiler,
    pub context: &'a Context,
    pub folder: &'a Path,
    pub project: Project,
}

impl ProjectBuild<'_> {
    /// Builds the file with the strategy. Other sources come in only if it needs them.
    pub fn build(&mut self) -> io::Result<(Unit, CompilerOutput)> {
        let mut root = Unit::root(&self.project);
        let compiled = root.compile(self, ROOT)?;
        if !compiled.succeeded() {
            return Ok((root, compiled));
        }
        let mut linked = self.link(None)?;
        let others = self.project.other_sources();
        if !linked.succeeded() && !others.is_empty() {
            let failure = self.archive(others)?;
            linked = self.link(Some(OTHERS))?;
            // A source that does not compile says more than the names that are missing for it.
            linked = failure.filter(|_| !linked.succeeded()).unwrap_or(linked);
        }
        Ok((root, if linked.succeeded() { compiled } else { linked }))
    }

    /// Puts these sources in an archive, and returns the errors of the first that failed.
    fn archive(&mut self, sources: Vec<String>) -> io::Result<Option<CompilerOutput>> {
        let mut args = vec!["rcs".to_owned(), OTHERS.to_owned()];
        let mut first_failure = None;
        for (index, source) in sources.into_iter().enumerate() {
            // A .c file may be meant as C, or be C++ under that name. The linker takes what fits.
            if source.ends_with(".c") {
                let (object, source) = (format!("nim_arena_{index}_c.o"), format!("./{source}"));
                let output =
                    self.run(&["-xc", "-O2", "-fvisibility=hidden", "-c", "-o", &object, &source])?;
                args.extend(output.succeeded().then_some(object));
            }
            let object = format!("nim_arena_{index}.o");
            match Unit::other(source).compile(self, &object)? {
                output if output.succeeded() => args.push(object),
                output => first_failure = first_failure.or(Some(output)),
            }
        }
        let archiver = Tool::find("ar", "install binutils").map_err(io::Error::other)?;
        let archived = archiver.run(self.context, self.folder, &[], &args)?;
        Ok(if archived.succeeded() { first_failure } else { Some(archived) })
    }

    /// The program begins at the glue's `main`, and the submission's own is dropped.
    fn link(&self, archive: Option<&str>) -> io::Result<CompilerOutput> {
        let flags = ["-no-pie", "-pthread", "-Wl,--wrap=main,--gc-sections", "-o", PROGRAM, ROOT];
        let mut args = Vec::from_iter(flags.into_iter().chain(archive).map(OsString::from));
        args.extend([self.cpp.support.join(MAIN).into(), self.context.host.clone().into()]);
        args.extend(self.cpp.runtime_flag.clone());
        self.run(&args)
    }

    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> io::Result<CompilerOutput> {
        self.cpp.tool.run(self.context, self.folder, &[&self.cpp.support], args)
    }
}
