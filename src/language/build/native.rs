//! Builds that end in a program of machine code, which is kept in the cache.

use std::fs;
use std::path::{Path, PathBuf};

use object::{Object, ObjectSegment};

use super::{Build, CacheKey, CompilerOutput, Context, Executable, ExecutableKind, workspace};
use crate::language::{BuildError, BuildNotes, Solution};

/// The name of a compiled submission, which no file of its own is likely to have.
pub const PROGRAM: &str = "nim_arena_player";

/// The build that is kept under this key, or else a new one. `compile` gets a folder with the
/// solution's files and must leave [`PROGRAM`] there. That can read the `libraries` as it runs.
pub fn build(
    context: &Context,
    solution: &Solution,
    key: &CacheKey,
    libraries: &[PathBuf],
    compile: impl FnOnce(&Path) -> Result<(BuildNotes, CompilerOutput), BuildError>,
) -> Result<Build, BuildError> {
    let (notes, program) = match context.cache.get(key) {
        Some(kept) => kept,
        None => {
            let folder = context.lay_out(solution, str::to_owned)?;
            let (notes, output) = compile(&folder)?;
            let program = fs::read(folder.join(PROGRAM));
            fs::remove_dir_all(folder)?;
            // A failure is never kept: installing a header or raising a limit may mend it.
            if let Some(rejection) = output.rejection() {
                return Ok(Build { notes, executable: Err(rejection) });
            }
            let program = program?;
            context.cache.put(key, &notes, &program);
            (notes, program)
        }
    };
    let folder = context.lay_out(solution, str::to_owned)?;
    let words = vec![workspace::write_program(&folder, PROGRAM, &program)?.into()];
    let mut executable = Executable {
        readable: libraries.to_vec(),
        declared_memory: declared_memory(&program),
        ..Executable::new(ExecutableKind::Compiled, folder, words)
    };
    executable.preload(context, &[]);
    Ok(Build { notes, executable: Ok(executable) })
}

fn declared_memory(program: &[u8]) -> u64 {
    let Ok(program) = object::File::parse(program) else { return 0 };
    program.segments().map(|segment| segment.size()).fold(0, u64::saturating_add)
}
