//! Python: a class `myAI`.
//!
//! `glue/` loads it and makes the player. `bridge/` is a small library, compiled with the crate,
//! through which that glue reaches the host and the host calls the player.

#[cfg(runs_submissions)]
mod build;
#[cfg(runs_submissions)]
mod interpreter;

#[cfg(runs_submissions)]
pub(super) use interpreter::Interpreter;

use super::patterns::{captured, pattern, without};
use super::source::stem;
use super::{Evidence, Language, SourceFile};

pub(super) struct Python;

impl Language for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["py"]
    }

    fn strategy(&self) -> &'static str {
        "a Python class myAI"
    }

    fn starter(&self) -> (&'static str, &'static str) {
        ("myAI.py", include_str!("../../../strategies/examples/starter.py"))
    }

    fn evidence(&self, file: &SourceFile) -> Evidence {
        let has_class =
            || pattern!(r"(?m)^(\s*class\s+myAI\b|myAI\s*=)").is_match(&bare(file.text()));
        if file.is_in(&Self) && has_class() { Evidence::Implements } else { Evidence::None }
    }

    fn dependencies(&self, source: &SourceFile) -> Vec<String> {
        let imports = pattern!(r"(?m)^[ \t]*(?:from|import)\b((?:\([^)]*\)|[^#\n(])*)");
        let words =
            captured(imports, source.text()).flat_map(|it| captured(pattern!(r"(\w+)"), it));
        words.map(|word| format!("{word}.py")).collect()
    }

    fn has_unnamed_dependencies(&self) -> bool {
        true
    }

    #[cfg(runs_submissions)]
    fn toolchain(
        &self,
        context: &super::build::Context,
        _: &[&super::Solution],
    ) -> Result<Box<dyn super::build::Toolchain>, super::BuildError> {
        Ok(Box::new(build::Loader::find(context)?))
    }
}

/// For the `__init__.py` of a package, the name of the module that it stands for, as a file.
pub(super) fn package_of(path: &str) -> Option<String> {
    path.strip_suffix("/__init__.py").map(|package| format!("{}.py", stem(package)))
}

/// The text with its comments and strings blanked.
fn bare(text: &str) -> String {
    let hidden = pattern!(
        r#"#[^\n]*|"""(?s:\\.|.)*?"""|'''(?s:\\.|.)*?'''"#,
        r#"|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\(?s:.)|[^'\\\n])*'"#,
    );
    without(hidden, text)
}
