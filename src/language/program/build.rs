//! Sets up an executable that speaks the protocol itself.

use std::ffi::OsString;

use crate::language::build::{
    Build, Context, Executable, ExecutableKind, Toolchain, installation, workspace,
};
use crate::language::python::Interpreter;
use crate::language::source::file_name;
use crate::language::{BuildError, BuildNotes, Rejection, Solution};

/// Python scripts get the interpreter and the packages of Python submissions. Any other interpreter
/// is looked up when a script asks for it.
pub(super) struct Interpreters {
    python: Option<Interpreter>,
}

impl Interpreters {
    pub fn find(solutions: &[&Solution]) -> Result<Self, BuildError> {
        let needs_python = solutions.iter().any(|solution| is_python(solution));
        Ok(Self { python: needs_python.then(Interpreter::find).transpose()? })
    }
}

impl Toolchain for Interpreters {
    fn build(&self, context: &Context, solution: &Solution) -> Result<Build, BuildError> {
        let (entry, folder) = (solution.entry(), context.lay_out(solution, str::to_owned)?);
        let mut executable = Executable::new(ExecutableKind::Protocol, folder, Vec::new());
        let line = interpreter_line(solution);
        let [name, ref options @ ..] = line[..] else {
            let program = executable.folder.join(&entry.path);
            workspace::allow_running(&program)?;
            executable.words.push(program.into());
            return Ok(Build { notes: BuildNotes::default(), executable: Ok(executable) });
        };

        if let Some(python) = self.python.as_ref().filter(|_| is_python(solution)) {
            executable = python.executable(ExecutableKind::Protocol, executable.folder);
        } else if let Ok(interpreter) = which::which(name) {
            executable.readable = installation(&interpreter);
            executable.words.push(interpreter.into());
        } else {
            let message = format!("{} is a script for '{name}', which was not found", entry.path);
            let rejection = Rejection::for_review(message, "install it");
            return Ok(Build { notes: BuildNotes::default(), executable: Err(rejection) });
        }
        // Decoded, since interpreters stumble over Windows's line ends.
        workspace::write(&executable.folder, &entry.path, entry.text())?;
        executable.words.extend(options.iter().map(OsString::from));
        executable.words.push(format!("./{}", entry.path).into());
        let notes = BuildNotes { toolchain: name.to_owned(), ..BuildNotes::default() };
        Ok(Build { notes, executable: Ok(executable) })
    }
}

fn is_python(solution: &Solution) -> bool {
    matches!(interpreter_line(solution)[..], ["python" | "python3", ..])
}

/// The words of a script's first line, with the interpreter as a bare name.
///
/// A submission must not choose a path: the folders around an interpreter become readable to it.
fn interpreter_line(solution: &Solution) -> Vec<&str> {
    let entry = Some(solution.entry()).filter(|entry| !entry.is_binary());
    let line = entry.and_then(|entry| entry.text().strip_prefix("#!")?.lines().next());
    let words = line.unwrap_or_default().split_whitespace();
    let mut words = words.skip_while(|&word| matches!(file_name(word), "env" | "-S"));
    words.next().map(file_name).into_iter().chain(words).collect()
}
