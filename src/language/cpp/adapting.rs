//! What `#include <submission>` means in a teacher's adapter.

use itertools::Itertools;

use super::outline;
use crate::language::SourceFile;
use crate::language::patterns::{captured, pattern};
use crate::language::source::{ADAPTER, extension};

/// The words in it that may name a student's function or class.
pub fn needs(adapter: &SourceFile) -> Vec<String> {
    if !outline::includes(adapter.text()).iter().any(|include| include.name == "submission") {
        return Vec::new();
    }
    let (code, own) = (outline::bare(adapter.text()), definitions(adapter));
    let used = pattern!(r"(?:^|[^.:\w>])(?:(\w+)\s*\(|([A-Z]\w*)\b)");
    let is_foreign = |name: &&str| {
        !own.iter().any(|it| it == name)
            && !["action", "chose_act_first", "sizeof"].contains(name)
            && !outline::KEYWORDS.contains(name)
    };
    captured(used, &code).filter(is_foreign).unique().map(str::to_owned).collect()
}

/// Its plain functions and its classes.
pub fn definitions(source: &SourceFile) -> Vec<String> {
    let code = outline::bare(source.text());
    let functions =
        outline::functions(&code).into_iter().filter(|it| !it.is_member).map(|it| it.name);
    functions.chain(outline::classes(&code).map(|(name, _)| name.to_owned())).collect()
}

/// The adapter, and a header that brings in the student's code. C++ is included as it is. C is
/// compiled as C, so only its headers and the wanted functions are declared.
pub fn adapt(adapter: &SourceFile, main: &[SourceFile], names: &[String]) -> Vec<SourceFile> {
    let bring_in = |file: &SourceFile| {
        if extension(&file.path) != "c" {
            return format!("#include \"{}\"\n", file.path);
        }
        let headers = outline::includes(file.text()).into_iter().map(|it| &file.text()[it.span]);
        let functions = outline::functions(&outline::bare(file.text()));
        let wanted = functions
            .iter()
            .filter(|it| names.contains(&it.name))
            .map(|it| format!("{};", it.head));
        let (own, standard): (Vec<_>, Vec<_>) = headers.partition(|line| line.ends_with('"'));
        format!(
            "{}\nextern \"C\" {{\n{}\n{}\n}}\n",
            standard.join("\n"),
            own.join("\n"),
            wanted.format("\n")
        )
    };
    let header = format!("{ADAPTER}_submission.h");
    vec![
        with_submission_in(adapter, &header),
        SourceFile::new(header, main.iter().map(bring_in).collect::<String>().into()),
    ]
}

pub fn with_submission_in(adapter: &SourceFile, file: &str) -> SourceFile {
    let include = format!("#include \"{file}\"");
    let text =
        pattern!(r"#\s*include\s*<submission>").replace(adapter.text(), regex::NoExpand(&include));
    SourceFile::new(adapter.path.clone(), text.into_owned().into())
}
