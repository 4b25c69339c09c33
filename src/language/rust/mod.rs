//! Rust: a type `MyAi` that implements the library's own `Strategy`.

#[cfg(runs_submissions)]
mod build;

use super::patterns::{captured, pattern};
use super::{Evidence, Language, SourceFile};

pub(super) struct Rust;

impl Language for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["rs"]
    }

    fn strategy(&self) -> &'static str {
        "a Rust struct MyAi"
    }

    fn starter(&self) -> (&'static str, &'static str) {
        ("myAI.rs", include_str!("../../../strategies/examples/starter.rs"))
    }

    fn evidence(&self, file: &SourceFile) -> Evidence {
        let has_type = || pattern!(r"\b(struct|enum|type)\s+MyAi\b").is_match(file.text());
        if file.is_in(&Self) && has_type() { Evidence::Implements } else { Evidence::None }
    }

    fn dependencies(&self, source: &SourceFile) -> Vec<String> {
        let modules = captured(pattern!(r"\bmod\s+(\w+)\s*;"), source.text());
        modules.map(|module| format!("{module}.rs")).collect()
    }

    #[cfg(runs_submissions)]
    fn toolchain(
        &self,
        context: &super::build::Context,
        _: &[&super::Solution],
    ) -> Result<Box<dyn super::build::Toolchain>, super::BuildError> {
        Ok(Box::new(build::Compiler::find(context)?))
    }
}
