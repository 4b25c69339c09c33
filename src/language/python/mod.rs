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

use itertools::Itertools;

use super::interface::{Method, is_like_class};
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
        let code = if file.is_in(&Self) { bare(file.text()) } else { String::new() };
        let [class, _, action] = likely_names(&code);
        match pattern!(r"(?m)^(\s*class\s+myAI\b|myAI\s*=)").is_match(&code) {
            true => Evidence::Implements,
            false if class.or(action).is_some() => Evidence::Resembles,
            false => Evidence::None,
        }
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

/// What seems to stand for the class and for each method, in bare code.
fn likely_names(code: &str) -> [Option<&str>; 3] {
    let definitions = pattern!(r"(?m)^([ \t]*)(class|def)\s+(\w+)").captures_iter(code);
    let (mut classes, mut functions, mut owner) = (Vec::new(), Vec::new(), None);
    for (_, [indent, kind, name]) in definitions.map(|found| found.extract()) {
        if indent.is_empty() {
            owner = (kind == "class").then_some(name);
        }
        if kind == "class" { classes.push(name) } else { functions.push((name, owner)) }
    }
    let [choice, action] =
        Method::ALL.map(|it| it.closest(functions.iter().map(|&(name, _)| name)));
    let owners = functions.iter().filter(|it| Some(it.0) == action).filter_map(|it| it.1);
    let by_name = classes.into_iter().find(|name| is_like_class(name));
    [by_name.or(owners.exactly_one().ok()), choice, action]
}

/// The text with its comments and strings blanked.
fn bare(text: &str) -> String {
    let hidden = pattern!(
        r#"#[^\n]*|"""(?s:\\.|.)*?"""|'''(?s:\\.|.)*?'''"#,
        r#"|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\(?s:.)|[^'\\\n])*'"#,
    );
    without(hidden, text)
}
