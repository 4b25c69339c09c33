//! A C++ submission's text, with the repairs that can be seen to be needed before compiling.
//!
//! Each of these mends something that cannot compile as written, and none moves a line.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use itertools::Itertools;

use super::binding::Binding;
use crate::language::Solution;
use crate::language::cpp::{Cpp, outline};
use crate::language::interface::CLASS;
use crate::language::patterns::{captured, pattern, reach};
use crate::language::source::{extension, file_name, stem, without_resubmission_mark};

const STAND_INS: [&str; 5] = ["windows.h", "conio.h", "tchar.h", "stdafx.h", "pch.h"];

pub(super) struct Project {
    /// Each source and header, by path.
    pub texts: BTreeMap<String, String>,
    /// The file that is compiled with the glue.
    pub root: String,
    pub repairs: Vec<String>,
    pub slips: Vec<String>,
    /// Whether the root is a teacher's adapter.
    pub is_adapted: bool,
}

impl Project {
    pub fn of(solution: &Solution) -> Self {
        let sources = solution.files.iter().filter(|file| file.is_in(&Cpp));
        let texts = sources.map(|file| (file.path.clone(), file.text().to_owned())).collect();
        let mut project = Self {
            texts,
            root: solution.entry().path.clone(),
            repairs: Vec::new(),
            slips: Vec::new(),
            is_adapted: solution.is_adapted(),
        };
        project.mend_spaces();
        project.mend_loops();
        project.mend_includes();
        // A header's own source has the rest of the class.
        let root = &project.root;
        let is_own_source = |path: &&String| {
            is_source(path) && stem(path) == stem(root) && project.included_by(path).contains(root)
        };
        if !is_source(root)
            && let Some(source) = project.texts.keys().find(is_own_source)
        {
            project.root = source.clone();
        }
        project.rename_class();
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
        reach(path, |path| {
            let includes = outline::includes(&self.texts[path]);
            includes.iter().filter_map(|include| self.resolve(path, include.name)).collect()
        })
    }

    /// Whether a file, or one that it includes, defines `main`.
    pub fn has_main(&self, path: &str) -> bool {
        self.code_of(path).any(|code| outline::main_function(&code).is_some())
    }

    /// The bare code of a file and of all that it includes.
    fn code_of(&self, path: &str) -> impl Iterator<Item = String> {
        self.included_by(path).into_iter().map(|path| outline::bare(&self.texts[&path]))
    }

    pub fn other_sources(&self) -> Vec<String> {
        let in_root = self.included_by(&self.root);
        let sources = self.texts.keys().filter(|path| is_source(path));
        sources.filter(|&path| !in_root.contains(path)).cloned().collect()
    }

    /// The standard header that the root includes before any code or macro of its own.
    pub fn first_header(&self) -> Option<String> {
        let mut path = self.root.clone();
        for _ in 0..3 {
            let text = &self.texts[&path];
            let first = outline::includes(text).into_iter().next()?;
            let only_guards = pattern!(
                r"\A\s*(#\s*pragma\s+once\s*)?",
                r"(#\s*ifndef\s+\w+_\w*\s+#\s*define\s+\w+[ \t]*\n\s*)?\z"
            );
            if !only_guards.is_match(&outline::bare(&text[..first.span.start])) {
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
        let declaration = pattern!(
            r"(?:^|[{}:])\s*(?:explicit\s+|virtual\s+)?(~?)\s*myAI\s*\(\s*(?:void)?\s*\)\s*;"
        );
        let (mut declared, mut defined) = (BTreeSet::new(), BTreeSet::new());
        for code in self.texts.values().map(|text| outline::bare(text)) {
            let body = &code[outline::class_body(&code).unwrap_or_default()];
            let tildes = body.split_inclusive(';').flat_map(|part| captured(declaration, part));
            declared.extend(tildes.map(|tilde| if tilde.is_empty() { "myAI" } else { "~myAI" }));
            for member in outline::members_defined(&code) {
                if pattern!(r"\(\s*(void)?\s*\)").is_match(&member.declaration) {
                    defined.insert(member.name.to_owned());
                }
            }
        }
        declared.into_iter().filter(|&name| !defined.contains(name)).collect()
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
            let code = outline::bare(&text);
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

    /// Visual C++ once had `for each (int a in piles)`.
    fn mend_loops(&mut self) {
        let for_each = pattern!(r"\bfor[ \t]+each([ \t]*\([^;()\n]*?)\bin\b");
        for (path, text) in self.texts.clone() {
            if for_each.is_match(&outline::bare(&text)) {
                self.note(format!("took `for each` in {path} for a range loop"));
                self.texts.insert(path, for_each.replace_all(&text, "for$1:").into_owned());
            }
        }
    }

    /// Whether an unknown name may come from a library of its author's machine: it is called, or
    /// stands beside a header that is only imitated here, and is like none of its own functions.
    pub fn may_be_of_a_library(&self, name: &str) -> bool {
        let code = self.code_of(&self.root).join("\n");
        let is_called = captured(pattern!(r"(\w+)\s*\("), &code).contains(name);
        let is_for_windows = self.texts.values().any(|text| text.contains("<windows.h>"))
            && name.starts_with(char::is_uppercase);
        let is_near =
            |own: &outline::Function| strsim::levenshtein(&own.name, name) <= name.len() / 4;
        (is_called || is_for_windows) && !outline::functions(&code).iter().any(is_near)
    }

    /// The namespaces that `myAI` is declared in, as in `a::b`.
    pub fn namespace_of_class(&self) -> Option<String> {
        let namespace = |code: String| outline::namespaces_around_class(&code).join("::");
        self.code_of(&self.root).map(namespace).find(|namespace| !namespace.is_empty())
    }

    fn mend_includes(&mut self) {
        for (path, text) in self.texts.clone() {
            let mut mended = text.clone();
            for include in outline::includes(&text).into_iter().rev() {
                if let Some((directive, repair)) = self.replacement(&path, &include) {
                    mended.replace_range(include.span, &directive);
                    self.note(repair);
                }
            }
            self.texts.insert(path, mended);
        }
    }

    /// What to put for an include that would fail, and the repair in words. Windows ignores letter
    /// case, IDEs add include paths, and platforms flatten and rename files.
    fn replacement(&self, from: &str, include: &outline::Include) -> Option<(String, String)> {
        let wanted = include.name;
        if include.is_quoted && self.resolve(from, wanted).is_some() {
            return None;
        }
        let loosely = |path: &str| without_resubmission_mark(&file_name(path).to_lowercase());
        let name = loosely(wanted);
        let is_system = || !name.contains('.') || Path::new("/usr/include").join(wanted).exists();
        let own = self.texts.keys().find(|&other| loosely(other) == name && other != from);
        Some(if let Some(own) = own.filter(|_| include.is_quoted || !is_system()) {
            let up = "../".repeat(from.matches('/').count());
            (format!("#include \"{up}{own}\""), format!("took {own} for {wanted}"))
        } else if STAND_INS.contains(&name.as_str()) {
            (format!("#include <{name}>"), format!("supplied a stand-in for {name}"))
        } else if stem(&name) == "myai" {
            (String::new(), format!("did without {wanted}, which was not handed in"))
        } else if wanted == r"bits\stdc++.h" {
            ("#include <bits/stdc++.h>".to_owned(), format!("took bits/stdc++.h for {wanted}"))
        } else {
            return None;
        })
    }

    /// The functions that stand for the methods. Members may be defined in another source.
    pub fn binding(&self) -> Binding {
        if self.is_adapted {
            let code = outline::bare(&self.texts[&self.root]);
            return Binding::of(&code, &code);
        }
        let others = self.other_sources().into_iter().map(|path| outline::bare(&self.texts[&path]));
        let code = self.code_of(&self.root).join("\n");
        let with_members = others.filter(|other| !outline::members_defined(other).is_empty());
        Binding::of(&code, &[code.clone()].into_iter().chain(with_members).join("\n"))
    }

    /// Makes the function whose closing brace is here return zero, and tells whether it could.
    pub fn add_return(&mut self, path: &str, line: usize, column: usize) -> bool {
        let Some(text) = self.resolve("", path).and_then(|path| self.texts.get_mut(&path)) else {
            return false;
        };
        let at =
            text.split_inclusive('\n').take(line - 1).map(str::len).sum::<usize>() + column - 1;
        let is_brace = text.as_bytes().get(at) == Some(&b'}');
        if is_brace {
            text.insert_str(at, "return {};");
        }
        is_brace
    }

    /// Gives the class with the strategy its right name, so that all other repairs find it.
    fn rename_class(&mut self) {
        let Some(old) = outline::misnamed_class(&self.code_of(&self.root).join("\n")) else {
            return;
        };
        for text in self.texts.values_mut() {
            let code = outline::bare(text);
            let uses = pattern!(r"\w+").find_iter(&code).filter(|word| word.as_str() == old);
            for word in uses.collect_vec().into_iter().rev() {
                text.replace_range(word.range(), CLASS);
            }
        }
        self.slips.push(format!("took {old} for {CLASS}"));
    }

    /// Declares `myAI` from the definitions of its members, if the root sees no declaration.
    fn supply_class(&mut self) {
        if self.code_of(&self.root).any(|code| outline::declares_class(&code)) {
            return;
        }
        let code = outline::bare(&self.texts[&self.root]);
        let members = outline::members_defined(&code);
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
