//! Compiles one file, with the repairs that only the compiler's errors can call for.

use std::collections::BTreeSet;
use std::io;

use itertools::Itertools;

use super::link::ProjectBuild;
use super::project::Project;
use super::{Compiler, WARNINGS, standard_names};
use crate::language::build::{CompilerOutput, workspace};
use crate::language::cpp::outline;
use crate::language::patterns::{blank, captured, pattern};

/// What errors in appended code are said to be in.
const GLUE: &str = "nim_arena_glue.cpp";
const DEFAULTED: &str = "nim_arena_defaulted";
const PRELUDE: &str = "nim_arena_prelude.h";
const USUAL_STANDARD: &str = "-std=gnu++17";

#[derive(Clone, PartialEq)]
pub(super) struct Unit {
    path: String,
    is_root: bool,
    standard: &'static str,
    is_optimised: bool,
    is_permissive: bool,
    drops_main: bool,
    /// Constructors and destructors that are declared but not defined.
    defaulted: Vec<&'static str>,
    /// Lines to put first: includes, and then `using` declarations.
    prelude: BTreeSet<String>,
}

impl Unit {
    pub fn root(project: &Project) -> Self {
        Self {
            is_root: true,
            defaulted: project.undefined_special_members(),
            ..Self::other(project.root.clone())
        }
    }

    pub fn other(path: String) -> Self {
        Self {
            path,
            is_root: false,
            standard: USUAL_STANDARD,
            is_optimised: true,
            is_permissive: false,
            drops_main: false,
            defaulted: Vec::new(),
            prelude: BTreeSet::new(),
        }
    }

    pub fn flags(&self, cpp: &Compiler) -> Vec<String> {
        let mut own = vec![self.standard, if self.is_optimised { "-O2" } else { "-O0" }];
        own.extend(self.is_permissive.then_some("-fpermissive"));
        own.into_iter().map(str::to_owned).chain(cpp.flags.clone()).collect()
    }

    pub fn compile(
        &mut self,
        build: &mut ProjectBuild,
        object: &str,
    ) -> io::Result<CompilerOutput> {
        let mut output = self.attempt(build, object)?;
        while !output.succeeded && !output.hit_limit && self.mend(&build.project, &output.text) {
            output = self.attempt(build, object)?;
        }
        if !output.succeeded && !output.hit_limit {
            for guess in self.guesses(&output.text) {
                let retried = guess.attempt(build, object)?;
                if retried.succeeded {
                    (*self, output) = (guess, retried);
                    break;
                }
            }
        }
        if output.succeeded && output.text.contains("[-Wreturn-type]") {
            self.is_optimised = false;
            output = self.attempt(build, object)?;
        }
        if output.succeeded || self.is_root {
            self.report(&mut build.project);
        }
        Ok(output)
    }

    /// Makes a repair that these errors plainly call for, if there is one left to make.
    fn mend(&mut self, project: &Project, errors: &str) -> bool {
        let before = self.clone();
        self.prelude.extend(standard_names::missing(errors).flat_map(|name| name.known_lines()));
        self.prelude.extend(standard_names::clashing(errors));
        let defaults_fail = errors.contains(DEFAULTED) && !errors.contains("incomplete");
        if defaults_fail && self.prelude == before.prelude {
            self.defaulted.clear();
        }
        self.drops_main |= errors.contains("main") && project.has_main(&self.path);
        *self != before
    }

    /// Repairs that might help. One counts only if it leaves no error at all.
    fn guesses(&self, errors: &str) -> Vec<Self> {
        let mention = |words: &[&str]| words.iter().any(|word| errors.contains(word));
        let mut guesses = Vec::new();
        if mention(&["ambiguous", "C++17"]) {
            guesses.push(Self { standard: "-std=gnu++14", ..self.clone() });
        }
        if mention(&["++20", "++2a", "no member named", "not a member of 'std'"]) {
            guesses.push(Self { standard: "-std=gnu++20", ..self.clone() });
        }
        // Visual C++ allows `myAI::` before a member inside the class.
        if mention(&["extra qualification"]) {
            guesses.push(Self { is_permissive: true, ..self.clone() });
        }
        let mut supplied = self.clone();
        supplied
            .prelude
            .extend(standard_names::missing(errors).flat_map(|name| name.guessed_lines()));
        guesses.extend((supplied != *self).then_some(supplied));
        guesses
    }

    fn attempt(&self, build: &ProjectBuild, object: &str) -> io::Result<CompilerOutput> {
        for path in build.project.included_by(&self.path) {
            workspace::write(build.folder, &path, self.text_of(&build.project, &path))?;
        }
        let mut args = self.flags(build.cpp);
        args.extend(WARNINGS.iter().map(|&flag| flag.to_owned()));
        args.push(format!("-idirafter{}", build.cpp.support.display()));
        if !self.prelude.is_empty() {
            workspace::write(build.folder, PRELUDE, self.prelude.iter().join("\n") + "\n")?;
            args.extend(["-include", PRELUDE].map(str::to_owned));
        } else if self.is_root && self.is_optimised && self.standard == USUAL_STANDARD {
            args.extend(build.cpp.precompiled.flags(build.project.first_header().as_deref()));
        }
        // A file's name must not pass for an option.
        let source =
            format!("{}{}", if self.path.starts_with(['-', '@']) { "./" } else { "" }, self.path);
        args.extend(["-pipe", "-c", "-o", object, "-xc++", &source].map(str::to_owned));
        let output = build.run(&args)?;
        // The root may be a header, compiled as if it were a source.
        let needless = pattern!(r"(?m)^.*warning: '?#pragma once'? in main file.*\n(^ .*\n)*");
        Ok(CompilerOutput { text: needless.replace_all(&output.text, "").into_owned(), ..output })
    }

    /// One of its files as the compiler gets it.
    fn text_of(&self, project: &Project, path: &str) -> String {
        let mut text = project.texts[path].clone();
        if self.drops_main
            && let Some(main) = outline::main_function(&outline::bare(&text))
        {
            text.replace_range(main.clone(), &blank(&text[main]));
        }
        if self.is_root && path == self.path {
            if let Some(namespace) = project.namespace_of_class() {
                text += &format!("\n\nusing namespace {namespace};");
            }
            let defaults =
                self.defaulted.iter().map(|it| format!("myAI::{it}() = default;")).join(" ");
            text += &format!("\n\n#line 1 \"{DEFAULTED}\"\n{defaults}\n#include <{GLUE}>\n");
        }
        text
    }

    fn report(&self, project: &mut Project) {
        let path = &self.path;
        if self.is_root && project.has_main(path) {
            project.note("set its main aside".to_owned());
        }
        for name in &self.defaulted {
            project.note(format!("defined {name}(), which was only declared"));
        }
        for line in &self.prelude {
            project.note(format!("added {}", line.lines().last().unwrap_or(line)));
        }
        if self.is_permissive {
            project.note(format!("built {path} with -fpermissive"));
        }
        if self.standard != USUAL_STANDARD {
            project.note(format!("built {path} with {}", self.standard));
        }
        if !self.is_optimised {
            let why = "a function can end without returning its value";
            project.note(format!("built {path} without optimisation, because {why}"));
        }
    }
}

/// Puts errors in the terms of the student's own files.
pub(super) fn explain(errors: &str) -> String {
    let undefined: BTreeSet<_> =
        captured(pattern!(r"undefined reference to [`'](.+)'"), errors).collect();
    if !undefined.is_empty() {
        let error = |name| format!("error: {name} is declared and used, but no file defines it");
        return undefined.into_iter().map(error).join("\n");
    }
    let in_glue = pattern!(
        r"(?m)^(?:In file included from.*\n)?",
        r"nim_arena_glue\.cpp:(?: In .*\n|\d+:\d+: (.*\n)(?:^ .*\n)*)",
    );
    if !in_glue.is_match(errors) {
        return errors.trim_end().to_owned();
    }
    format!(
        "{}myAI needs a public constructor without arguments, and these public members:\n    \
         bool chose_act_first(const int arr[]);\n    \
         void action(const int arr[], int& mission_idx, int& step);",
        in_glue.replace_all(errors, "$1")
    )
}
