//! Sets up an executable that speaks the protocol itself.

use std::ffi::OsString;

use super::python::Python;
use super::tool::installation;
use super::{Built, Runnable, Site};
use crate::submission::source::file_name;
use crate::submission::{BuildNotes, Language, RejectionKind, Solution, WorkshopError, workspace};

pub(super) fn needs_python(solution: &Solution) -> bool {
    solution.language == Language::Program
        && interpreter_line(solution)
            .first()
            .is_some_and(|name| matches!(*name, "python" | "python3"))
}

/// The words of a script's first line, with the interpreter as a bare name.
///
/// A submission must not choose a path: the folders around an interpreter become readable to it.
fn interpreter_line(solution: &Solution) -> Vec<&str> {
    let entry = solution.entry();
    let line =
        if entry.bytes().starts_with(b"#!") { entry.text()[2..].lines().next() } else { None };
    let mut words = line
        .unwrap_or_default()
        .split_whitespace()
        .skip_while(|&word| matches!(file_name(word), "env" | "-S"));
    words.next().map(file_name).into_iter().chain(words).collect()
}

pub(super) fn prepare(
    site: &Site,
    solution: &Solution,
    python: Option<&Python>,
) -> Result<Built, WorkshopError> {
    let (folder, entry) = (site.lay_out(solution, str::to_owned)?, solution.entry());
    let mut notes = BuildNotes::default();
    let mut runnable = Runnable {
        folder,
        words: Vec::new(),
        readable: Vec::new(),
        env: Vec::new(),
        is_host: false,
        declared_memory: 0,
        may_share: true,
    };
    if let Some((&name, options)) = interpreter_line(solution).split_first() {
        let interpreter = match (python.filter(|_| needs_python(solution)), which::which(name)) {
            (Some(python), _) => {
                (runnable.readable, runnable.env) =
                    (python.interpreter.readable.clone(), python.env.clone());
                python.interpreter.program.clone()
            }
            (None, Ok(found)) => {
                runnable.readable = installation(&found);
                found
            }
            (None, Err(_)) => {
                let message = format!(
                    "{} is a script for '{name}', which was not found: install it",
                    entry.path
                );
                return Ok(Built {
                    notes,
                    runnable: Err(RejectionKind::NeedsReview.because(message)),
                });
            }
        };
        workspace::write(&runnable.folder, &entry.path, entry.text())?;
        notes.toolchain = name.to_owned();
        runnable
            .words
            .extend([interpreter.into()].into_iter().chain(options.iter().map(OsString::from)));
        runnable.words.push(format!("./{}", entry.path).into());
    } else {
        runnable
            .words
            .push(workspace::write_program(&runnable.folder, &entry.path, entry.bytes())?.into());
    }
    Ok(Built { notes, runnable: Ok(runnable) })
}
