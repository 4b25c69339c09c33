//! A submission's files, as they were handed in.

use std::sync::{Arc, OnceLock};

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::Rejection;
use super::syntax::pattern;
use crate::decode;
use crate::digest::sha256_of_parts;

/// The kinds of submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    /// `class myAI` in C++.
    Cpp,
    /// `class myAI` in Python.
    Python,
    /// `struct MyAi` in Rust.
    Rust,
    /// An executable that speaks the line protocol.
    Program,
}

impl Language {
    /// The language that a file's name suggests.
    pub(super) fn of(path: &str) -> Option<Self> {
        match extension(path).as_str() {
            "c" | "c++" | "cc" | "cpp" | "cxx" | "h" | "h++" | "hh" | "hpp" | "hxx" => {
                Some(Self::Cpp)
            }
            "py" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// One file. Clones share its bytes.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its place within the submission, with `/` between folders.
    pub path: String,
    content: Arc<Content>,
}

#[derive(Debug)]
struct Content {
    bytes: Vec<u8>,
    decoded: OnceLock<(String, &'static Encoding)>,
}

impl SourceFile {
    pub(crate) fn new(path: String, bytes: Vec<u8>) -> Self {
        Self { path, content: Arc::new(Content { bytes, decoded: OnceLock::new() }) }
    }

    /// Its bytes, unchanged.
    pub fn bytes(&self) -> &[u8] {
        &self.content.bytes
    }

    pub(super) fn text(&self) -> &str {
        &self.decoded().0
    }

    pub(super) fn encoding(&self) -> &'static Encoding {
        self.decoded().1
    }

    pub(super) fn language(&self) -> Option<Language> {
        Language::of(&self.path)
    }

    fn decoded(&self) -> &(String, &'static Encoding) {
        self.content.decoded.get_or_init(|| decode::text(self.bytes()))
    }
}

/// What one student or author handed in.
#[derive(Clone, Debug)]
pub struct Submission {
    /// Its name in results, which no other submission of the same search has.
    pub name: String,
    /// The student's number, where the platform or the file's name gives one.
    pub student_id: Option<String>,
    /// Whether the platform marked it as late.
    pub late: bool,
    /// The strategy in it, or why there is none to run.
    pub solution: Result<Solution, Rejection>,
    /// Why the strategy found may not be what its author meant. If it loses any mark, a person
    /// must look.
    pub doubt: Option<String>,
    /// The files that the strategy does not use.
    pub ignored: Vec<String>,
    /// The file, folder or archive that holds it, as a path that the user could type.
    pub origin: String,
}

/// A strategy and the files that it may need.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Its language.
    pub language: Language,
    /// The file with the strategy first, then the others by path.
    pub files: Vec<SourceFile>,
}

impl Solution {
    /// The file with the strategy.
    pub fn entry(&self) -> &SourceFile {
        &self.files[0]
    }

    /// A SHA-256 over the paths and bytes of its files.
    pub fn hash(&self) -> String {
        sha256_of_parts(self.files.iter().flat_map(|file| [file.path.as_bytes(), file.bytes()]))
    }
}

/// The last part of a path.
pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The last part of a path, without its extension.
pub(super) fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| if stem.is_empty() { name } else { stem })
}

/// A file's name without the `-1` that Canvas adds to a resubmission.
pub(super) fn without_resubmission_mark(name: &str) -> String {
    pattern!(r"-[0-9]{1,2}(\.\w+)$").replace(name, "$1").into_owned()
}

/// In lower case, and empty if there is none.
pub(super) fn extension(path: &str) -> String {
    file_name(path)[stem(path).len()..].trim_start_matches('.').to_lowercase()
}
