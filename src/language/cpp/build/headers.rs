//! Precompiled standard headers, which are most of the time that a student's file takes to build.
//!
//! One is used only where it is the first thing that the file includes, so it changes nothing.

use std::path::PathBuf;
use std::{fs, io};

use rayon::prelude::*;

use super::Compiler;
use super::unit::Unit;
use crate::language::build::{CacheKey, Context, workspace};

const HEADERS: [&str; 2] = ["bits/stdc++.h", "iostream"];
/// Precompiling a header costs about as much as it saves on this many files.
const WORTH_IT: usize = 4;

/// Each precompiled header, with the file that stands for it.
#[derive(Default)]
pub(super) struct Precompiled(Vec<(&'static str, PathBuf)>);

impl Precompiled {
    /// Precompiles, or takes from the cache, the headers that these files begin with.
    pub fn prepare(context: &Context, cpp: &Compiler, first_headers: &[String]) -> Self {
        // Clang refuses a precompiled header that has moved from where it was made.
        if cpp.version.contains("clang") {
            return Self::default();
        }
        let prepared = HEADERS.into_par_iter().enumerate().filter_map(|(index, header)| {
            let users = first_headers.iter().filter(|&first| first == header).count();
            let key = CacheKey::of(&[&cpp.identity, header]);
            if users < WORTH_IT && (users == 0 || !context.cache.has(&key)) {
                return None;
            }
            // A compiler that cannot precompile is only slower.
            let ((), bytes) =
                context.cache.get_or_make(&key, || precompile(context, cpp, header)).ok()?;
            let name = format!("nim_arena_first_{index}.h");
            workspace::write(&cpp.support, &format!("{name}.gch"), bytes).ok()?;
            let stand_in = workspace::write(&cpp.support, &name, format!("#include <{header}>\n"));
            Some((header, stand_in.ok()?))
        });
        Self(prepared.collect())
    }

    /// The flags for a file that begins with this header.
    pub fn flags(&self, first_header: Option<&str>) -> Vec<String> {
        match self.0.iter().find(|&&(header, _)| Some(header) == first_header) {
            Some((_, stand_in)) => vec!["-include".to_owned(), stand_in.display().to_string()],
            None => Vec::new(),
        }
    }
}

fn precompile(context: &Context, cpp: &Compiler, header: &str) -> io::Result<((), Vec<u8>)> {
    let folder = context.workspace.folder()?;
    workspace::write(&folder, "first.h", format!("#include <{header}>\n"))?;
    let mut args = Unit::other(String::new()).flags(cpp);
    args.extend(["-xc++-header", "first.h", "-o", "first.gch"].map(str::to_owned));
    cpp.tool.run(context, &folder, &[], &args)?;
    let precompiled = fs::read(folder.join("first.gch"));
    fs::remove_dir_all(folder)?;
    Ok(((), precompiled?))
}
