//! Sets up an executable that speaks the protocol itself.

use std::ffi::OsString;
use std::io;

use super::python::Python;
use super::tool::installation;
use super::{Built, Runnable, Site};
use crate::submission::source::file_name;
use crate::submission::{BuildNotes, Language, RejectionKind, Solution, workspace};

pub(super) fn needs_python(solution: &Solution) -> bool {
    let is_python = matches!(interpreter_line(solution)[..], ["python" | "python3", ..]);
    solution.language == Language::Program && is_python
}

/// The words of a script's first line, with the interpreter as a bare name.
///
/// A submission must not choose a path: the folders around an interpreter become readable to it.
fn interpreter_line(solution: &Solution) -> Vec<&str> {
    if !solution.entry().bytes().starts_with(b"#!") {
        return Vec::new();
    }
    let line = solution.entry().text()[2..].lines().next().unwrap_or_default();
    let mut words =
        line.split_whitespace().skip_while(|&word| matches!(file_name(word), "env" | "-S"));
    words.next().map(file_name).into_iter().chain(words).collect()
}

pub(super) fn prepare(
    site: &Site,
    solution: &Solution,
    python: Option<&Python>,
) -> io::Result<Built> {
    let entry = solution.entry();
    let mut runnable =
        Runnable { folder: site.lay_out(solution, str::to_owned)?, ..Runnable::default() };
    let line = interpreter_line(solution);
    let [name, ref options @ ..] = line[..] else {
        let program = workspace::write_program(&runnable.folder, &entry.path, entry.bytes())?;
        runnable.words.push(program.into());
        return Ok(Built { notes: BuildNotes::default(), runnable: Ok(runnable) });
    };

    if let Some(python) = python.filter(|_| needs_python(solution)) {
        runnable.readable.clone_from(&python.interpreter.readable);
        runnable.env.clone_from(&python.env);
        runnable.words.push(python.interpreter.program.clone().into());
    } else if let Ok(interpreter) = which::which(name) {
        runnable.readable = installation(&interpreter);
        runnable.words.push(interpreter.into());
    } else {
        let message =
            format!("{} is a script for '{name}', which was not found: install it", entry.path);
        let rejection = RejectionKind::NeedsReview.because(message);
        return Ok(Built { notes: BuildNotes::default(), runnable: Err(rejection) });
    }
    // Decoded, since interpreters stumble over Windows's line ends.
    workspace::write(&runnable.folder, &entry.path, entry.text())?;
    runnable.words.extend(options.iter().map(OsString::from));
    runnable.words.push(format!("./{}", entry.path).into());
    let notes = BuildNotes { toolchain: name.to_owned(), ..BuildNotes::default() };
    Ok(Built { notes, runnable: Ok(runnable) })
}
