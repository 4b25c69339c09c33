//! Just enough reading of source text to find a strategy and the files that it uses.
//!
//! These are guesses. They choose what to try, and the compiler or interpreter has the last word.

pub(super) mod cpp;

use std::collections::BTreeSet;

use regex::Regex;

use super::source::{file_name, stem};
use super::{Language, SourceFile};

/// A regular expression, in one or more parts, that is compiled when first used.
macro_rules! pattern {
    ($($part:literal),+ $(,)?) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(concat!($($part),+)).expect("a valid pattern")
        });
        &*COMPILED
    }};
}
pub(super) use pattern;

/// How much of a strategy a file has, from the least up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    None,
    /// A script or a binary, which might speak the protocol.
    Executable,
    DeclaresClass,
    DefinesMembers,
    /// `action` itself.
    Implements,
}

pub(super) fn evidence(file: &SourceFile) -> Evidence {
    let text = match file.language() {
        Some(_) => file.text(),
        None if is_executable(file.bytes()) => return Evidence::Executable,
        None => return Evidence::None,
    };
    let python_class = pattern!(r"(?m)^(\s*class\s+myAI\b|myAI\s*=)");
    let rust_type = pattern!(r"\b(struct|enum|type)\s+MyAi\b");
    match file.language() {
        Some(Language::Cpp) => cpp::evidence(&cpp::bare(text)),
        Some(Language::Rust) if rust_type.is_match(text) => Evidence::Implements,
        Some(Language::Python) if python_class.is_match(text) => Evidence::Implements,
        Some(Language::Python) if text.starts_with("#!") && text.contains("ready") => {
            Evidence::Executable
        }
        _ => Evidence::None,
    }
}

/// By its first bytes, since archives and Windows lose the permission to execute.
pub(super) fn is_executable(bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!") || is_binary(bytes)
}

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
}

/// The names, in lower case, of the files and packages that a file asks for.
pub(super) fn wanted_names(file: &SourceFile) -> Vec<String> {
    if is_binary(file.bytes()) {
        return Vec::new();
    }
    // A quoted name with an extension: an include, a table that it reads, a script that it loads.
    let quoted = pattern!(r#"["']([^"'\n]{1,200}\.\w{1,8})["']|#\s*include\s*<([^>\n]+)>"#);
    let mut names =
        Vec::from_iter(captured(quoted, file.text()).map(|it| file_name(it).to_owned()));
    match file.language() {
        Some(Language::Python) => {
            let imports = pattern!(r"(?m)^[ \t]*(?:from|import)\b((?:\([^)]*\)|[^#\n(])*)");
            let words =
                captured(imports, file.text()).flat_map(|it| captured(pattern!(r"(\w+)"), it));
            names.extend(words.map(|word| format!("{word}.py")));
        }
        Some(Language::Rust) => {
            let modules = captured(pattern!(r"\bmod\s+(\w+)\s*;"), file.text());
            names.extend(modules.map(|module| format!("{module}.rs")));
        }
        _ => {}
    }
    names.iter().map(|name| name.to_lowercase()).collect()
}

/// A file, and all that `next` leads to from it, however indirectly.
pub(super) fn reach(start: &str, next: impl Fn(&str) -> Vec<String>) -> BTreeSet<String> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start.to_owned()]);
    while let Some(path) = pending.pop() {
        if reached.insert(path.clone()) {
            pending.extend(next(&path));
        }
    }
    reached
}

/// For each match, the one group that took part in it.
pub(super) fn captured<'a>(pattern: &Regex, text: &'a str) -> impl Iterator<Item = &'a str> {
    pattern.captures_iter(text).map(|found| found.extract::<1>().1[0])
}

/// The name, as [`wanted_names`] would give it, under which a file is asked for.
pub(super) fn known_as(path: &str) -> String {
    match path.strip_suffix("/__init__.py") {
        Some(package) => format!("{}.py", stem(package).to_lowercase()),
        None => file_name(path).to_lowercase(),
    }
}
