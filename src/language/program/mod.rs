//! Any program that speaks the line protocol itself: a Linux executable, or a script.

#[cfg(runs_submissions)]
mod build;

use super::{Evidence, Language, SourceFile};

pub(super) struct Program;

impl Language for Program {
    fn name(&self) -> &'static str {
        "program"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn strategy(&self) -> &'static str {
        "a program (a Linux executable, or a script that begins with #!)"
    }

    fn starter(&self) -> (&'static str, &'static str) {
        ("myAI.sh", include_str!("../../../strategies/examples/starter.sh"))
    }

    fn evidence(&self, file: &SourceFile) -> Evidence {
        // Many a source file begins with #! out of habit.
        let may_speak = || file.language().is_none() || file.text().contains("ready");
        if file.is_executable() && may_speak() { Evidence::Executable } else { Evidence::None }
    }

    #[cfg(runs_submissions)]
    fn toolchain(
        &self,
        _: &super::build::Context,
        solutions: &[&super::Solution],
    ) -> Result<Box<dyn super::build::Toolchain>, super::BuildError> {
        Ok(Box::new(build::Interpreters::find(solutions)?))
    }
}
