//! The C++ run-time library, which the host has loaded before any submission.
//!
//! Reading it is four fifths of a linker's time. So a submission is first linked without it, and
//! that is kept if the loader will find each missing name there, with no choice of versions.

use std::collections::HashMap;
use std::fs;

use object::{Object, ObjectSymbol};

/// How many versions of each name the library defines.
#[derive(Default)]
pub(super) struct Runtime(HashMap<Vec<u8>, usize>);

impl Runtime {
    /// Empty if the file is not a shared object, so that every link is then a full one.
    pub fn read(path: &str) -> Self {
        let (bytes, mut runtime) = (fs::read(path).unwrap_or_default(), Self::default());
        let Ok(library) = object::File::parse(&*bytes) else { return runtime };
        for symbol in library.dynamic_symbols().filter(|symbol| !symbol.is_undefined()) {
            *runtime.0.entry(symbol.name_bytes().unwrap_or_default().to_vec()).or_default() += 1;
        }
        runtime
    }

    /// Whether it has all that `library` needs and the linker did not find in the C library.
    pub fn completes(&self, library: &[u8]) -> bool {
        let Ok(library) = object::File::parse(library) else { return false };
        let Ok(mut imports) = library.imports() else { return false };
        let has_one_version = |name| self.0.get(name) == Some(&1);
        imports.all(|import| match import {
            Ok(import) if import.is_weak() || !import.library().is_empty() => true,
            Ok(import) => import.name().into_name().is_some_and(has_one_version),
            Err(_) => false,
        })
    }
}
