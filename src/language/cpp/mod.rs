//! C++: a class `myAI`, as in the university exam that the interface comes from.

mod adapting;
#[cfg(runs_submissions)]
mod build;
#[cfg_attr(not(runs_submissions), allow(dead_code, reason = "only the build reads all of it"))]
mod outline;

use super::{Evidence, Language, SelfCheck, SourceFile};
use crate::game::Rules;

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

    fn adapter_needs(&self, adapter: &SourceFile) -> Vec<String> {
        adapting::needs(adapter)
    }

    fn has_choice(&self, adapter: &SourceFile) -> bool {
        outline::bare(adapter.text()).contains("chose_act_first")
    }

    fn definitions(&self, source: &SourceFile) -> Vec<String> {
        adapting::definitions(source)
    }

    fn adapt(&self, adapter: SourceFile, main: &[SourceFile], names: &[String]) -> Vec<SourceFile> {
        adapting::adapt(&adapter, main, names)
    }

    fn self_check(
        &self,
        starter: &str,
        adapter: Option<&SourceFile>,
        rules: Rules,
    ) -> Option<SelfCheck> {
        let starter = format!("../{starter}");
        let player = match adapter {
            Some(adapter) => {
                let text = adapting::with_submission_in(adapter, &starter).text().to_owned();
                text.replace("<nim_arena.h>", "\"nim_arena.h\"")
            }
            None => format!("#include \"{starter}\"\n"),
        };
        let game =
            format!("nim_arena::{}, 0, 0, {}\n", rules.game().name(), u8::from(rules.is_misere()));
        Some(SelfCheck::new(
            "g++ check.cpp -o check && ./check",
            [
                ("check.cpp", include_str!("self_check/check.cpp")),
                ("self_check/nim_arena.h", include_str!("stand_ins/nim_arena.h")),
                ("self_check/player.h", &player),
                ("self_check/game.txt", &game),
            ],
        ))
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
