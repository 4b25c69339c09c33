//! Just enough reading of source text to find a strategy and the files that it uses.
//!
//! These are guesses. They choose what to try, and the compiler or interpreter has the last word.

pub(super) mod cpp;

use super::source::{file_name, stem};
use super::{Language, SourceFile};

/// A regular expression that is compiled when first used.
macro_rules! pattern {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a valid pattern"));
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
    let text = || file.text();
    match file.language() {
        Some(Language::Cpp) => cpp::evidence(&cpp::bare(text())),
        Some(Language::Python)
            if pattern!(r"(?m)^(\s*class\s+myAI\b|myAI\s*=)").is_match(text()) =>
        {
            Evidence::Implements
        }
        Some(Language::Rust) if pattern!(r"\b(struct|enum|type)\s+MyAi\b").is_match(text()) => {
            Evidence::Implements
        }
        Some(Language::Python) if text().starts_with("#!") && text().contains("ready") => {
            Evidence::Executable
        }
        None if is_executable(file.bytes()) => Evidence::Executable,
        _ => Evidence::None,
    }
}

/// By its first bytes, since archives and Windows lose the permission to execute.
pub(super) fn is_executable(bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF")
}

/// The names, in lower case, of the files and packages that a file asks for.
pub(super) fn wanted_names(file: &SourceFile) -> Vec<String> {
    let mut names = Vec::new();
    if file.bytes().starts_with(b"\x7fELF") {
        return names;
    }
    // A quoted name with an extension: an include, a table that it reads, a script that it loads.
    let quoted = pattern!(r#"["']([^"'\n]{1,200}\.\w{1,8})["']|#\s*include\s*<([^>\n]+)>"#)
        .captures_iter(file.text());
    names.extend(quoted.map(|found| file_name(found.extract::<1>().1[0]).to_lowercase()));
    if file.language() == Some(Language::Python) {
        for import in
            pattern!(r"(?m)^[ \t]*(?:from|import)\b(?:\([^)]*\)|[^#\n(])*").find_iter(file.text())
        {
            let words = import.as_str().split(|c: char| !c.is_alphanumeric() && c != '_');
            names.extend(
                words
                    .filter(|word| !word.is_empty())
                    .map(|word| format!("{}.py", word.to_lowercase())),
            );
        }
    }
    if file.language() == Some(Language::Rust) {
        names.extend(
            pattern!(r"\bmod\s+(\w+)\s*;")
                .captures_iter(file.text())
                .map(|found| format!("{}.rs", found[1].to_lowercase())),
        );
    }
    names
}

/// The name, as [`wanted_names`] would give it, under which a file is asked for.
pub(super) fn known_as(path: &str) -> String {
    match path.strip_suffix("/__init__.py") {
        Some(package) => format!("{}.py", stem(package).to_lowercase()),
        None => file_name(path).to_lowercase(),
    }
}
