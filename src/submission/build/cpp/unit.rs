//! Compiles one file, with the repairs that only the compiler's errors can call for.

use std::collections::BTreeSet;
use std::io;

use super::project::Project;
use super::{Cpp, Job, WARNINGS, standard_names};
use crate::submission::build::tool::Said;
use crate::submission::syntax::{cpp, pattern};
use crate::submission::workspace;

/// What errors in appended code are said to be in.
const GLUE: &str = "nim_arena_glue.cpp";
const DEFAULTED: &str = "nim_arena_defaulted";
const USUAL_STANDARD: &str = "-std=gnu++17";

#[derive(Clone)]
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
        let (defaulted, prelude) = Default::default();
        Self {
            path,
            is_root: false,
            standard: USUAL_STANDARD,
            is_optimised: true,
            is_permissive: false,
            drops_main: false,
            defaulted,
            prelude,
        }
    }

    pub fn flags(&self, cpp: &Cpp) -> Vec<String> {
        let own = [self.standard, if self.is_optimised { "-O2" } else { "-O0" }];
        own.into_iter()
            .chain(self.is_permissive.then_some("-fpermissive"))
            .map(str::to_owned)
            .chain(cpp.flags.iter().cloned())
            .collect()
    }

    pub fn compile(&mut self, job: &mut Job, object: &str) -> io::Result<Said> {
        let mut said = self.attempt(job, object)?;
        while !said.succeeded && !said.hit_limit && self.mend(&job.project, &said.text) {
            said = self.attempt(job, object)?;
        }
        let guesses =
            if said.succeeded || said.hit_limit { Vec::new() } else { self.guesses(&said.text) };
        for guess in guesses {
            let retried = guess.attempt(job, object)?;
            if retried.succeeded {
                (*self, said) = (guess, retried);
                break;
            }
        }
        if said.succeeded && said.text.contains("[-Wreturn-type]") {
            self.is_optimised = false;
            said = self.attempt(job, object)?;
        }
        if said.succeeded || self.is_root {
            self.report(&mut job.project);
        }
        Ok(said)
    }

    /// Makes a repair that these errors plainly call for, if there is one left to make.
    fn mend(&mut self, project: &Project, errors: &str) -> bool {
        let before = (self.prelude.len(), self.defaulted.len(), self.drops_main);
        self.prelude.extend(standard_names::missing(errors).flat_map(|name| name.known_lines()));
        self.prelude.extend(standard_names::clashing(errors));
        if errors.contains(DEFAULTED)
            && !errors.contains("incomplete")
            && self.prelude.len() == before.0
        {
            self.defaulted.clear();
        }
        let has_main =
            |path: &String| cpp::main_function(&cpp::bare(&project.texts[path])).is_some();
        self.drops_main |=
            errors.contains("main") && project.included_by(&self.path).iter().any(has_main);
        before != (self.prelude.len(), self.defaulted.len(), self.drops_main)
    }

    /// Repairs that might help. One counts only if it leaves no error at all.
    fn guesses(&self, errors: &str) -> Vec<Self> {
        let mut guesses = Vec::new();
        let unknown: Vec<_> =
            standard_names::missing(errors).flat_map(|name| name.guessed_lines()).collect();
        let older = errors.contains("ambiguous") || errors.contains("C++17");
        let newer = errors.contains("++20")
            || errors.contains("++2a")
            || errors.contains("no member named")
            || errors.contains("not a member of 'std'");
        for (standard, is_wanted) in [("-std=gnu++14", older), ("-std=gnu++20", newer)] {
            guesses.extend(is_wanted.then(|| Self { standard, ..self.clone() }));
        }
        // Visual C++ allows `myAI::` before a member inside the class.
        guesses.extend(
            errors
                .contains("extra qualification")
                .then(|| Self { is_permissive: true, ..self.clone() }),
        );
        if !unknown.is_empty() {
            guesses.push(Self {
                prelude: self.prelude.iter().cloned().chain(unknown).collect(),
                ..self.clone()
            });
        }
        guesses
    }

    fn attempt(&self, job: &Job, object: &str) -> io::Result<Said> {
        for path in job.project.included_by(&self.path) {
            let mut text = job.project.texts[&path].clone();
            if let Some(main) = cpp::main_function(&cpp::bare(&text)).filter(|_| self.drops_main) {
                text.replace_range(main.clone(), &cpp::blank(&text[main]));
            }
            if path == self.path && self.is_root {
                let defaulted: String = self
                    .defaulted
                    .iter()
                    .map(|name| format!("myAI::{name}() = default; "))
                    .collect();
                text.extend(
                    job.project
                        .namespace_of_class()
                        .map(|namespace| format!("\n\nusing namespace {namespace};")),
                );
                text += &format!("\n\n#line 1 \"{DEFAULTED}\"\n{defaulted}\n#include <{GLUE}>\n");
            }
            workspace::write(job.folder, &path, text)?;
        }
        let mut args = self.flags(job.cpp);
        args.extend(WARNINGS.iter().map(|&flag| flag.to_owned()));
        args.push(format!("-idirafter{}", job.cpp.support.display()));
        if !self.prelude.is_empty() {
            workspace::write(
                job.folder,
                "nim_arena_prelude.h",
                self.prelude.iter().map(|line| format!("{line}\n")).collect::<String>(),
            )?;
            args.extend(["-include".to_owned(), "nim_arena_prelude.h".to_owned()]);
        } else if self.is_root && self.is_optimised && self.standard == USUAL_STANDARD {
            args.extend(job.cpp.precompiled.flags(job.project.first_header().as_deref()));
        }
        let source =
            format!("{}{}", if self.path.starts_with(['-', '@']) { "./" } else { "" }, self.path);
        args.extend(["-pipe", "-c", "-o", object, "-xc++", &source].map(str::to_owned));
        let mut said = job.run(&args)?;
        // The root may be a header, compiled as if it were a source.
        said.text = pattern!(r"(?m)^.*warning: '?#pragma once'? in main file.*\n(^ .*\n)*")
            .replace_all(&said.text, "")
            .into_owned();
        Ok(said)
    }

    fn report(&self, project: &mut Project) {
        let has_main =
            |path: &String| cpp::main_function(&cpp::bare(&project.texts[path])).is_some();
        if self.is_root && project.included_by(&self.path).iter().any(has_main) {
            project.note("set its main aside".to_owned());
        }
        for name in &self.defaulted {
            project.note(format!("defined {name}(), which was only declared"));
        }
        for line in &self.prelude {
            project.note(format!("added {}", line.lines().last().unwrap_or(line)));
        }
        if self.is_permissive {
            project.note(format!("built {} with -fpermissive", self.path));
        }
        if self.standard != USUAL_STANDARD {
            project.note(format!("built {} with {}", self.path, self.standard));
        }
        if !self.is_optimised {
            project.note(format!("built {} without optimisation, because a function can end without returning its value", self.path));
        }
    }
}

/// Puts errors in the terms of the student's own files.
pub(super) fn explain(errors: &str) -> String {
    let undefined = pattern!(r"undefined reference to [`'](.+)'").captures_iter(errors);
    let undefined: BTreeSet<_> = undefined
        .map(|found| format!("error: {} is declared and used, but no file defines it", &found[1]))
        .collect();
    if !undefined.is_empty() {
        return Vec::from_iter(undefined).join("\n");
    }
    let in_glue = pattern!(
        r"(?m)^(?:In file included from.*\n)?nim_arena_glue\.cpp:(?: In .*\n|\d+:\d+: (.*\n)(?:^ .*\n)*)"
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
