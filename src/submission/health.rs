//! Proves that this machine can build and run a language, so that no student pays for its faults.

use super::{BuildError, Prepared, Solution, SourceFile};
use crate::game::Position;
use crate::language::Language;
use crate::referee::Setup;

/// A solution that is known to be good.
pub(super) fn starter(language: &'static dyn Language) -> std::io::Result<Solution> {
    let (name, text) = language.starter();
    Solution::new(language, vec![SourceFile::new(name.to_owned(), text.into())])
}

/// Fails, with the cause, unless the prepared starter makes a legal move.
pub(super) fn check(
    language: &dyn Language,
    starter: Prepared,
    setup: &Setup,
) -> Result<(), BuildError> {
    let piles = vec![1; setup.rules().piles()];
    let played = starter.player.map_err(|rejection| rejection.message).and_then(|player| {
        let answer = player.examine_in(setup, &Position::leading(setup.rules(), &piles));
        let answer = answer.map_err(|error| error.to_string())?;
        answer.first.and(answer.action.transpose()).map_err(|fault| fault.detail)
    });
    played.map(drop).map_err(|why| BuildError::Machine {
        language: language.name(),
        problem: format!("{:.1000}", why.trim()),
    })
}
