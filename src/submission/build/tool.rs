//! A compiler or an interpreter on this machine.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::Site;
use crate::submission::sandbox::{Cell, Duty, SYSTEM_PATH};
use crate::submission::syntax::pattern;
use crate::submission::{Prints, WorkshopError};

pub(super) struct Tool {
    pub program: PathBuf,
    /// Words that go before all others.
    pub leading: Vec<String>,
    /// Where it is installed.
    pub readable: Vec<PathBuf>,
    remedy: &'static str,
}

/// What a compiler said.
pub(super) struct Said {
    pub succeeded: bool,
    pub text: String,
    /// Whether it was stopped by a limit, which another machine or setting might not reach.
    pub hit_limit: bool,
}

impl Tool {
    /// Looks for a command, which may have arguments, as the shell would.
    pub fn find(command: &str, remedy: &'static str) -> Result<Self, WorkshopError> {
        let mut words = command.split_whitespace().map(str::to_owned);
        let name = words.next().unwrap_or_default();
        let missing = |_| WorkshopError::Tool {
            tool: name.clone(),
            problem: "was not found".to_owned(),
            remedy,
        };
        let mut tool = Self {
            program: PathBuf::new(),
            leading: words.collect(),
            readable: Vec::new(),
            remedy,
        };
        tool.relocate(which::which(&name).map_err(missing)?);
        Ok(tool)
    }

    /// Moves on from a version manager's stand-in to the program itself.
    pub fn relocate(&mut self, program: PathBuf) {
        self.readable = installation(&program);
        self.program = program;
    }

    /// What the tool prints about itself. No submission is involved, so it runs as the user would run it.
    pub fn ask(&self, args: &[&str]) -> Result<String, WorkshopError> {
        let output = Command::new(&self.program)
            .args(&self.leading)
            .args(args)
            .stdin(Stdio::null())
            .output();
        match output {
            Ok(output) if output.status.success() => {
                Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
            }
            Ok(output) => Err(self.broken(&String::from_utf8_lossy(&output.stderr))),
            Err(error) => Err(self.broken(&error.to_string())),
        }
    }

    pub fn broken(&self, why: &str) -> WorkshopError {
        let problem = format!("does not work ({:.1000})", why.trim());
        WorkshopError::Tool {
            tool: self.program.display().to_string(),
            problem,
            remedy: self.remedy,
        }
    }

    /// Runs it confined to `folder`, with `shared` to read besides.
    pub fn run(
        &self,
        site: &Site,
        folder: &Path,
        shared: &[&Path],
        args: &[impl AsRef<OsStr>],
    ) -> io::Result<Said> {
        let seconds = (20.0 * site.options.limits.time).max(10.0) as u64;
        let mut search_path = OsString::from(self.program.parent().unwrap_or(folder));
        search_path.push(format!(":{SYSTEM_PATH}"));
        let cell = Cell {
            duty: Duty::Compile(Duration::from_secs(seconds)),
            confined: site.options.confined,
            folder: folder.to_owned(),
            readable: self
                .readable
                .iter()
                .cloned()
                .chain(shared.iter().map(|&path| path.to_owned()))
                .collect(),
            env: vec![
                ("PATH", search_path),
                ("TMPDIR", folder.into()),
                ("LC_ALL", "C".into()),
                ("CCACHE_DISABLE", "1".into()),
                // `__TIME__` is a popular seed.
                ("SOURCE_DATE_EPOCH", "0".into()),
            ],
        };
        let prints = Prints::default();
        let mut command = Command::new(&self.program);
        command
            .args(&self.leading)
            .args(args)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(prints.pipe()?);
        let status = cell.spawn(command)?.wait()?;
        let mut text = prints.take_last();
        for path in shared.iter().chain([&folder]) {
            text = text.replace(&format!("{}/", path.display()), "");
        }
        if !status.success()
            && pattern!("(?m): (No space left on device|Disk quota exceeded)$").is_match(&text)
        {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let limits = pattern!(
            r"(?m)^\S*(: (fatal|internal compiler) error: .*signal terminated|: out of memory|virtual memory exhausted|memory allocation of)"
        );
        let hit_limit = status.signal().is_some() || (!status.success() && limits.is_match(&text));
        if hit_limit {
            text =
                format!("the compiler needed more than {seconds} s of CPU time or 2 GiB of memory");
        }
        Ok(Said { succeeded: status.success(), text, hit_limit })
    }
}

/// A program, and the folders beside its `bin` that it may need.
pub(super) fn installation(program: &Path) -> Vec<PathBuf> {
    let real = program.canonicalize().unwrap_or_else(|_| program.to_owned());
    let home = dirs::home_dir();
    let prefix = real
        .parent()
        .filter(|bin| bin.ends_with("bin"))
        .and_then(Path::parent)
        .filter(|&prefix| Some(prefix) != home.as_deref());
    let folders = prefix.into_iter().flat_map(|prefix| {
        ["bin", "include", "lib", "lib64", "libexec"].map(|name| prefix.join(name))
    });
    folders.chain([real.clone()]).collect()
}
