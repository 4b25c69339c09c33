//! A C++ submission's text, with the repairs that can be seen to be needed before compiling.
//!
//! Each of these mends something that cannot compile as written, and none moves a line.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::submission::source::{extension, file_name, stem, without_resubmission_mark};
use crate::submission::syntax::{cpp, pattern};
use crate::submission::{Language, Solution};

const STAND_INS: [&str; 5] = ["windows.h", "conio.h", "tchar.h", "stdafx.h", "pch.h"];

pub(super) struct Project {
    /// Each source and header, by path.
    pub texts: BTreeMap<String, String>,
    /// The file that is compiled with the glue.
    pub root: String,
    pub repairs: Vec<String>,
}

impl Project {
    pub fn of(solution: &Solution) -> Self {
        let sources = solution.files.iter().filter(|file| file.language() == Some(Language::Cpp));
        let texts = sources.map(|file| (file.path.clone(), file.text().to_owned())).collect();
        let mut project = Self { texts, root: solution.entry().path.clone(), repairs: Vec::new() };
        project.mend_spaces();
        project.mend_includes();
        // A header's own source has the rest of the class.
        let is_own_source = |path: &&String| {
            is_source(path)
                && stem(path) == stem(&project.root)
                && project.included_by(path).contains(&project.root)
        };
        if let Some(source) =
            project.texts.keys().find(is_own_source).filter(|_| !is_source(&project.root))
        {
            project.root = source.clone();
        }
        project.supply_class();
        project
    }

    pub fn note(&mut self, repair: String) {
        if !self.repairs.contains(&repair) {
            self.repairs.push(repair);
        }
    }

    /// A file and all of the project that it includes.
    pub fn included_by(&self, path: &str) -> BTreeSet<String> {
        let (mut reached, mut pending) = (BTreeSet::from([path.to_owned()]), vec![path.to_owned()]);
        while let Some(path) = pending.pop() {
            let included = cpp::includes(&self.texts[&path])
                .into_iter()
                .filter_map(|include| self.resolve(&path, include.name));
            pending.extend(included.filter(|other| reached.insert(other.clone())));
        }
        reached
    }

    pub fn other_sources(&self) -> Vec<String> {
        let in_root = self.included_by(&self.root);
        self.texts
            .keys()
            .filter(|path| is_source(path) && !in_root.contains(*path))
            .cloned()
            .collect()
    }

    /// The standard header that the root includes before any code or macro of its own.
    pub fn first_header(&self) -> Option<String> {
        let mut path = self.root.clone();
        for _ in 0..3 {
            let text = &self.texts[&path];
            let first = cpp::includes(text).into_iter().next()?;
            let only_guards = pattern!(
                r"\A\s*(#\s*pragma\s+once\s*)?(#\s*ifndef\s+\w+_\w*\s+#\s*define\s+\w+[ \t]*\n\s*)?\z"
            );
            if !only_guards.is_match(&cpp::bare(&text[..first.span.start])) {
                return None;
            }
            match self.resolve(&path, first.name) {
                Some(own) => path = own,
                None => return Some(first.name.to_owned()),
            }
        }
        None
    }

    /// `myAI` and `~myAI`, where the class declares them and no file defines them.
    pub fn undefined_special_members(&self) -> Vec<&'static str> {
        let code: Vec<_> = self.texts.values().map(|text| cpp::bare(text)).collect();
        let bodies = code.iter().filter_map(|code| Some(&code[cpp::class_body(code)?]));
        let declaration =
            pattern!(r"[{};:]\s*(?:explicit\s+|virtual\s+)?(~?)\s*myAI\s*\(\s*(?:void)?\s*\)\s*;");
        let declared = bodies.flat_map(|body| body.split_inclusive(';')).filter_map(|statement| {
            Some(if declaration.captures(&format!(";{statement}"))?[1].is_empty() {
                "myAI"
            } else {
                "~myAI"
            })
        });
        let is_defined = |name: &str| {
            let takes_nothing =
                |member: &cpp::Member| pattern!(r"\(\s*(void)?\s*\)").is_match(&member.declaration);
            code.iter()
                .flat_map(|code| cpp::members_defined(code))
                .any(|member| member.name == name && takes_nothing(&member))
        };
        declared.filter(|name| !is_defined(name)).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The file of the project that an include names, exactly as a compiler would find it.
    fn resolve(&self, from: &str, name: &str) -> Option<String> {
        let mut parts: Vec<_> = from.split('/').collect();
        parts.pop();
        for part in name.split('/') {
            match part {
                "." => {}
                ".." => drop(parts.pop()?),
                part => parts.push(part),
            }
        }
        Some(parts.join("/")).filter(|path| self.texts.contains_key(path))
    }

    /// Text pasted from a page or typed with a Chinese keyboard has spaces that no compiler takes.
    fn mend_spaces(&mut self) {
        for (path, mut text) in self.texts.clone() {
            let code = cpp::bare(&text);
            let spaces: Vec<_> =
                pattern!(r"[\u{A0}\u{2002}-\u{200B}\u{3000}]").find_iter(&code).collect();
            for space in spaces.iter().rev() {
                text.replace_range(space.range(), " ");
            }
            if !spaces.is_empty() {
                self.note(format!("replaced wide or non-breaking spaces in {path}"));
                self.texts.insert(path, text);
            }
        }
    }

    /// The namespaces that `myAI` is declared in, as in `a::b`.
    pub fn namespace_of_class(&self) -> Option<String> {
        let code =
            self.included_by(&self.root).into_iter().map(|path| cpp::bare(&self.texts[&path]));
        code.map(|code| cpp::namespaces_around_class(&code).join("::"))
            .find(|namespace| !namespace.is_empty())
    }

    /// Windows ignores letter case, IDEs add include paths, and platforms flatten and rename files.
    fn mend_includes(&mut self) {
        let loosely = |path: &str| without_resubmission_mark(&file_name(path).to_lowercase());
        for (path, text) in self.texts.clone() {
            let mut mended = text.clone();
            for include in cpp::includes(&text).into_iter().rev() {
                if include.is_quoted && self.resolve(&path, include.name).is_some() {
                    continue;
                }
                let name = loosely(include.name);
                let may_be_own = include.is_quoted
                    || (name.contains('.')
                        && !Path::new("/usr/include").join(include.name).exists());
                let (directive, repair) = match self
                    .texts
                    .keys()
                    .find(|&other| may_be_own && loosely(other) == name && *other != path)
                {
                    Some(own) => {
                        let relative = "../".repeat(path.matches('/').count()) + own;
                        (
                            format!("#include \"{relative}\""),
                            format!("took {own} for {}", include.name),
                        )
                    }
                    None if STAND_INS.contains(&name.as_str()) => {
                        (format!("#include <{name}>"), format!("supplied a stand-in for {name}"))
                    }
                    None if stem(&name) == "myai" => (
                        String::new(),
                        format!("did without {}, which was not handed in", include.name),
                    ),
                    None if include.name == r"bits\stdc++.h" => (
                        "#include <bits/stdc++.h>".to_owned(),
                        r"took bits/stdc++.h for bits\stdc++.h".to_owned(),
                    ),
                    None => continue,
                };
                mended.replace_range(include.span, &directive);
                self.note(repair);
            }
            self.texts.insert(path, mended);
        }
    }

    /// Declares `myAI` from the definitions of its members, if the root sees no declaration.
    fn supply_class(&mut self) {
        let declares = |path: &String| cpp::declares_class(&cpp::bare(&self.texts[path]));
        if self.included_by(&self.root).iter().any(declares) {
            return;
        }
        let code = cpp::bare(&self.texts[&self.root]);
        let members = cpp::members_defined(&code);
        let Some(first) = members.first() else { return };
        let declarations: String =
            members.iter().map(|member| member.declaration.as_str()).collect();
        let text = self.texts.entry(self.root.clone()).or_default();
        text.insert_str(first.at, &format!("class myAI {{ public: {declarations} }}; "));
        self.note("declared class myAI from the definitions of its members".to_owned());
    }
}

fn is_source(path: &str) -> bool {
    extension(path).starts_with('c')
}
