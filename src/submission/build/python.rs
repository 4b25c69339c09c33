//! Sets up a Python submission with its host.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use super::tool::Tool;
use super::{Built, Runnable, Site};
use crate::submission::syntax::pattern;
use crate::submission::{BuildNotes, Solution, WorkshopError, workspace};

const HOST: [(&str, &str); 4] = [
    ("host.py", include_str!("../hosts/python/host.py")),
    ("chance.py", include_str!("../hosts/python/chance.py")),
    ("loading.py", include_str!("../hosts/python/loading.py")),
    ("sharing.py", include_str!("../hosts/python/sharing.py")),
];

const REMEDY: &str = "Python submissions need Python 3.10 or later (Debian: apt install python3)";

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

pub(super) struct Python {
    pub interpreter: Tool,
    version: String,
    /// The whole environment, so that nothing of the user's own decides a game.
    pub env: Vec<(&'static str, OsString)>,
    host: PathBuf,
}

impl Python {
    pub fn find(site: &Site) -> Result<Self, WorkshopError> {
        let mut interpreter = Tool::find("python3", REMEDY)?;
        let described = interpreter.ask(&["-c", DESCRIBE])?;
        let mut lines = described.lines();
        let (version, program) =
            lines.next().zip(lines.next()).ok_or_else(|| interpreter.broken(&described))?;
        let packages: Vec<_> = lines.collect();
        interpreter.relocate(program.into());
        interpreter.readable.extend(packages.iter().map(PathBuf::from));
        let env = [
            ("PYTHONPATH", &*packages.join(":")),
            ("PYTHONHASHSEED", "0"),
            ("PYTHONUTF8", "1"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("OPENBLAS_NUM_THREADS", "1"),
            ("OMP_NUM_THREADS", "1"),
            ("TZ", "UTC0"),
        ];
        let host = site.workspace.folder()?;
        workspace::write_all(&host, &HOST)?;
        Ok(Self {
            interpreter,
            version: version.to_owned(),
            env: env.map(|(name, value)| (name, value.into())).into(),
            host,
        })
    }

    pub fn prepare(&self, site: &Site, solution: &Solution) -> io::Result<Built> {
        // The text is UTF-8 by now, whatever it says of itself.
        let declared_encoding =
            pattern!(r"\A((?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*)[-\w.]+");
        let as_utf8 = |text: &str| declared_encoding.replace(text, "${1}utf-8").into_owned();
        let folder = site.lay_out(solution, as_utf8)?;
        let words = [
            self.interpreter.program.clone().into(),
            "-S".into(),
            self.host.join(HOST[0].0).into(),
            solution.entry().path.clone().into(),
        ];
        let runnable = Runnable {
            folder,
            words: words.into_iter().chain(site.host_limits()).collect(),
            readable: self.interpreter.readable.iter().chain([&self.host]).cloned().collect(),
            env: self.env.clone(),
            is_host: true,
            ..Runnable::default()
        };
        Ok(Built {
            notes: BuildNotes { toolchain: self.version.clone(), ..BuildNotes::default() },
            runnable: Ok(runnable),
        })
    }
}
