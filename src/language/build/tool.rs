//! A compiler or an interpreter on this machine.

use std::ffi::{OsStr, OsString};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{fs, io};

use regex::Regex;

use super::Context;
use crate::language::BuildError;
use crate::language::patterns::pattern;
use crate::prints::Prints;
use crate::sandbox::{Profile, SYSTEM_PATH, Sandbox};

pub(crate) struct Tool {
    pub program: PathBuf,
    /// Words that go before all others.
    pub leading: Vec<String>,
    /// Where it is installed.
    pub readable: Vec<PathBuf>,
    remedy: &'static str,
}

/// How a run of a compiler ended.
pub(crate) struct CompilerOutput {
    pub succeeded: bool,
    pub text: String,
    /// Whether it was stopped by a limit, which another machine or setting might not reach.
    pub hit_limit: bool,
}

impl Tool {
    /// Looks for a command, which may have arguments, as the shell would.
    pub fn find(command: &str, remedy: &'static str) -> Result<Self, BuildError> {
        let mut words = command.split_whitespace().map(str::to_owned);
        let name = words.next().unwrap_or_default();
        let Ok(program) = which::which(&name) else {
            return Err(BuildError::Tool { tool: name, problem: "was not found".into(), remedy });
        };
        Ok(Self { readable: installation(&program), program, leading: words.collect(), remedy })
    }

    /// The command that a variable of the environment names, or else the usual one.
    pub fn chosen_by(
        variable: &str,
        usual: &str,
        remedy: &'static str,
    ) -> Result<Self, BuildError> {
        let chosen = std::env::var(variable).ok().filter(|command| !command.trim().is_empty());
        Self::find(chosen.as_deref().unwrap_or(usual), remedy)
    }

    /// Moves on from a version manager's stand-in to the program itself.
    pub fn relocate(&mut self, program: PathBuf) {
        self.readable = installation(&program);
        self.program = program;
    }

    /// What the tool prints about itself. No submission is involved, so it is not confined.
    pub fn ask(&self, args: &[&str]) -> Result<String, BuildError> {
        let output =
            self.command(args).output().map_err(|error| self.broken(&error.to_string()))?;
        if !output.status.success() {
            return Err(self.broken(&String::from_utf8_lossy(&output.stderr)));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    pub fn broken(&self, why: &str) -> BuildError {
        let tool = self.program.display().to_string();
        let problem = format!("does not work ({:.1000})", why.trim());
        BuildError::Tool { tool, problem, remedy: self.remedy }
    }

    /// Compiles code of the harness's own, and returns the file made. Any error is the tool's.
    pub fn build_own(
        &self,
        context: &Context,
        folder: &Path,
        args: &[impl AsRef<OsStr>],
        made: &str,
    ) -> Result<Vec<u8>, BuildError> {
        let output = self.run(context, folder, &[], args)?;
        if output.succeeded {
            Ok(fs::read(folder.join(made))?)
        } else {
            Err(self.broken(&output.text))
        }
    }

    /// Runs it confined to `folder`, with `shared` to read besides.
    pub fn run(
        &self,
        context: &Context,
        folder: &Path,
        shared: &[&Path],
        args: &[impl AsRef<OsStr>],
    ) -> io::Result<CompilerOutput> {
        let own = self.readable.iter().chain([&context.host]);
        let readable = own.map(PathBuf::as_path).chain(shared.iter().copied());
        let sandbox = Sandbox {
            profile: Profile::Compiler { cpu_time: context.compile_time },
            confined: context.confined,
            folder: folder.to_owned(),
            readable: readable.map(Path::to_owned).collect(),
            env: self.environment(folder),
        };
        let (prints, mut command) = (Prints::default(), self.command(args));
        command.stdout(Stdio::null()).stderr(prints.pipe()?);
        let status = sandbox.spawn(command)?.wait()?;
        let mut text = prints.take_last();
        for path in shared.iter().chain([&folder]) {
            text = text.replace(&format!("{}/", path.display()), "");
        }
        CompilerOutput::new(status, text, context.compile_time.as_secs())
    }

    fn command(&self, args: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.leading).args(args).stdin(Stdio::null());
        command
    }

    fn environment(&self, folder: &Path) -> Vec<(&'static str, OsString)> {
        let mut search_path = OsString::from(self.program.parent().unwrap_or(folder));
        search_path.push(format!(":{SYSTEM_PATH}"));
        vec![
            ("PATH", search_path),
            ("TMPDIR", folder.into()),
            ("LC_ALL", "C".into()),
            ("CCACHE_DISABLE", "1".into()),
            // `__TIME__` is a popular seed.
            ("SOURCE_DATE_EPOCH", "0".into()),
        ]
    }
}

impl CompilerOutput {
    /// A full disk is an error, and never the submission's result.
    fn new(status: ExitStatus, mut text: String, seconds: u64) -> io::Result<Self> {
        let says = |pattern: &Regex| !status.success() && pattern.is_match(&text);
        if says(pattern!("(?m): (No space left on device|Disk quota exceeded)$")) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let limits = pattern!(
            r"(?m)^\S*(: (fatal|internal compiler) error: .*signal terminated",
            r"|: out of memory|virtual memory exhausted|memory allocation of)",
        );
        let hit_limit = status.signal().is_some() || says(limits);
        if hit_limit {
            text =
                format!("the compiler needed more than {seconds} s of CPU time or 2 GiB of memory");
        }
        Ok(Self { succeeded: status.success(), text, hit_limit })
    }
}

/// A program, and the folders beside its `bin` that it may need.
pub(crate) fn installation(program: &Path) -> Vec<PathBuf> {
    let real = program.canonicalize().unwrap_or_else(|_| program.to_owned());
    let mut readable = Vec::new();
    if let Some(bin) = real.parent().filter(|folder| folder.ends_with("bin"))
        && bin.parent() != dirs::home_dir().as_deref()
    {
        let names = ["bin", "include", "lib", "lib64", "libexec"];
        readable.extend(names.map(|name| bin.with_file_name(name)));
    }
    readable.push(real);
    readable
}
