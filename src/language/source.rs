//! A submission's files, as they were handed in.

use std::sync::{Arc, OnceLock};

use encoding_rs::Encoding;

use super::Language;
use super::patterns::pattern;
use crate::decode;
use crate::digest::sha256_of_parts;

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

    pub(crate) fn text(&self) -> &str {
        &self.decoded().0
    }

    pub(crate) fn encoding(&self) -> &'static Encoding {
        self.decoded().1
    }

    /// The language that its name suggests.
    pub(crate) fn language(&self) -> Option<&'static dyn Language> {
        super::of_path(&self.path)
    }

    pub(crate) fn is_in(&self, language: &'static dyn Language) -> bool {
        self.language() == Some(language)
    }

    /// Whether it is a compiled Linux program.
    pub(crate) fn is_binary(&self) -> bool {
        self.bytes().starts_with(b"\x7fELF")
    }

    /// By its first bytes, since archives and Windows lose the permission to execute.
    pub(crate) fn is_executable(&self) -> bool {
        self.bytes().starts_with(b"#!") || self.is_binary()
    }

    fn decoded(&self) -> &(String, &'static Encoding) {
        self.content.decoded.get_or_init(|| decode::text(self.bytes()))
    }
}

/// A strategy and the files that it may need.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(crate) language: &'static dyn Language,
    /// The file with the strategy first, then the others by path.
    pub files: Vec<SourceFile>,
}

impl Solution {
    /// The file with the strategy.
    pub(crate) fn entry(&self) -> &SourceFile {
        &self.files[0]
    }

    /// A SHA-256 over the paths and bytes of its files.
    pub(crate) fn hash(&self) -> String {
        sha256_of_parts(self.files.iter().flat_map(|file| [file.path.as_bytes(), file.bytes()]))
    }
}

/// The last part of a path.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The last part of a path, without its extension.
pub(crate) fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| if stem.is_empty() { name } else { stem })
}

/// A file's name without the `-1` that Canvas adds to a resubmission.
pub(crate) fn without_resubmission_mark(name: &str) -> String {
    pattern!(r"-[0-9]{1,2}(\.\w+)$").replace(name, "$1").into_owned()
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &str) -> String {
    file_name(path)[stem(path).len()..].trim_start_matches('.').to_lowercase()
}
