//! The Python on this machine.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::language::BuildError;
use crate::language::build::{Executable, ExecutableKind, Tool};

const REMEDY: &str = "Python submissions need Python 3.10 or later (Debian: apt install python3), \
                      or another interpreter named by $PYTHON";

/// Prints the version, the interpreter and then the folders of installed packages. It keeps clear
/// of the current folder, which may hold a student's `os.py`.
const DESCRIBE: &str = "\
import sys
del sys.path[0]
import os, site
assert sys.version_info >= (3, 10), 'it is older than 3.10'
print('Python', sys.version.split()[0])
print(os.path.realpath(sys.executable))
for folder in [site.getusersitepackages()] + site.getsitepackages():
    if folder in sys.path:
        print(folder)";

pub(crate) struct Interpreter {
    tool: Tool,
    pub version: String,
    /// The whole environment, so that nothing of the user's own decides a game.
    env: Vec<(&'static str, OsString)>,
}

impl Interpreter {
    pub fn find() -> Result<Self, BuildError> {
        let mut tool = Tool::chosen_by("PYTHON", "python3", REMEDY)?;
        let described = tool.ask(&["-c", DESCRIBE])?;
        let mut lines = described.lines();
        let (version, program) =
            lines.next().zip(lines.next()).ok_or_else(|| tool.broken(&described))?;
        let packages: Vec<_> = lines.collect();
        tool.relocate(program.into());
        tool.readable.extend(packages.iter().map(PathBuf::from));
        let env = [
            ("PYTHONPATH", &*packages.join(":")),
            ("PYTHONHASHSEED", "0"),
            ("PYTHONUTF8", "1"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("OPENBLAS_NUM_THREADS", "1"),
            ("OMP_NUM_THREADS", "1"),
            ("TZ", "UTC0"),
        ];
        let env = env.map(|(name, value)| (name, value.into())).into();
        Ok(Self { tool, version: version.to_owned(), env })
    }

    /// The interpreter in this folder, still without arguments.
    pub fn executable(&self, kind: ExecutableKind, folder: PathBuf) -> Executable {
        Executable {
            readable: self.tool.readable.clone(),
            env: self.env.clone(),
            ..Executable::new(kind, folder, vec![self.tool.program.clone().into()])
        }
    }
}
