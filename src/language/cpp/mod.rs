//! C++: a class `myAI`, as in the university exam that the interface comes from.

#[cfg(runs_submissions)]
mod build;
#[cfg_attr(not(runs_submissions), allow(dead_code, reason = "only the build reads all of it"))]
mod outline;

use super::{Evidence, Language, SourceFile};

pub(super) struct Cpp;

impl Language for Cpp {
    fn name(&self) -> &'static str {
        "cpp"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["c", "c++", "cc", "cpp", "cxx", "h", "h++", "hh", "hpp", "hxx"]
    }

    fn strategy(&self) -> &'static str {
        "a C++ class myAI"
    }

    fn starter(&self) -> (&'static str, &'static str) {
        ("myAI.cpp", include_str!("../../../strategies/examples/starter.cpp"))
    }

    fn evidence(&self, file: &SourceFile) -> Evidence {
        if file.is_in(&Self) {
            outline::evidence(&outline::bare(file.text()))
        } else {
            Evidence::None
        }
    }

    fn dependencies(&self, source: &SourceFile) -> Vec<String> {
        outline::includes(source.text()).iter().map(|include| include.name.to_owned()).collect()
    }

    fn has_unnamed_dependencies(&self) -> bool {
        true
    }

    fn completes(&self, source: &SourceFile, other: &SourceFile) -> bool {
        let [source, other] = [source, other].map(|file| outline::bare(file.text()));
        let [supplied, own] = [&source, &other].map(|code| outline::functions(code));
        let mut lacking =
            outline::prototypes(&other).filter(|&name| own.iter().all(|it| it.name != name));
        lacking.any(|name| supplied.iter().any(|it| it.name == name && !it.is_member))
    }

    #[cfg(runs_submissions)]
    fn toolchain(
        &self,
        context: &super::build::Context,
        solutions: &[&super::Solution],
    ) -> Result<Box<dyn super::build::Toolchain>, super::BuildError> {
        Ok(Box::new(build::Compiler::find(context, solutions)?))
    }
}
