//! The build of one submission: its objects, and their link.

use std::ffi::OsStr;
use std::path::Path;
use std::{fs, io};

use super::Cpp;
use super::project::Project;
use super::unit::Unit;
use crate::submission::build::Site;
use crate::submission::build::native::LIBRARY;
use crate::submission::build::tool::{Said, Tool};

const ROOT: &str = "nim_arena_root.o";
const OTHERS: &str = "nim_arena_others.a";
/// Makes a name that nothing defines an error.
const COMPLETE: &str = "-Wl,-z,defs";

pub(super) struct Job<'a> {
    pub cpp: &'a Cpp,
    pub site: &'a Site,
    pub folder: &'a Path,
    pub project: Project,
}

impl Job<'_> {
    /// Builds the file with the strategy. Other sources come in only if it needs them.
    pub fn build(&mut self) -> io::Result<(Unit, Said)> {
        let mut root = Unit::root(&self.project);
        let compiled = root.compile(self, ROOT)?;
        if !compiled.succeeded || self.links_quickly()? {
            return Ok((root, compiled));
        }
        let mut linked = self.link(&[COMPLETE])?;
        let others = self.project.other_sources();
        if !linked.succeeded && !others.is_empty() {
            let failure = self.archive(others)?;
            linked = self.link(&[COMPLETE, OTHERS])?;
            // A source that does not compile says more than the names that are missing for it.
            linked = failure.filter(|_| !linked.succeeded).unwrap_or(linked);
        }
        Ok((root, if linked.succeeded { compiled } else { linked }))
    }

    fn links_quickly(&self) -> io::Result<bool> {
        let linked = self.link(&["-nodefaultlibs", "-lc", "-lgcc_s", "-lgcc"])?;
        Ok(linked.succeeded && self.cpp.runtime.completes(&fs::read(self.folder.join(LIBRARY))?))
    }

    /// Puts these sources in an archive, and returns the errors of the first that failed.
    fn archive(&mut self, sources: Vec<String>) -> io::Result<Option<Said>> {
        let mut args = vec!["rcs".to_owned(), OTHERS.to_owned()];
        let mut first_failure = None;
        for (index, source) in sources.into_iter().enumerate() {
            // A .c file may be meant as C, or be C++ under that name. The linker takes what fits.
            if source.ends_with(".c") {
                let (object, source) = (format!("nim_arena_{index}_c.o"), format!("./{source}"));
                let said = self.run(&["-xc", "-O2", "-fPIC", "-c", "-o", &object, &source])?;
                args.extend(said.succeeded.then_some(object));
            }
            let object = format!("nim_arena_{index}.o");
            match Unit::other(source).compile(self, &object)? {
                said if said.succeeded => args.push(object),
                said => first_failure = first_failure.or(Some(said)),
            }
        }
        let archiver = Tool::find("ar", "install binutils").map_err(io::Error::other)?;
        archiver.run(self.site, self.folder, &[], &args)?;
        Ok(first_failure)
    }

    fn link(&self, more: &[&str]) -> io::Result<Said> {
        let script = format!("-Wl,-T,{}/cpp.ld", self.cpp.support.display());
        let flags = ["-shared", "-Wl,--gc-sections,-z,now,-z,relro", &script, "-o", LIBRARY, ROOT];
        self.run(&[&flags[..], more].concat())
    }

    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> io::Result<Said> {
        self.cpp.compiler.run(self.site, self.folder, &[&self.cpp.support], args)
    }
}
