//! The jobs that write no folder: one position, one start, and one comparison.

use itertools::Itertools;

use super::builds::{self, Builds};
use super::entry::Entry;
use super::roster::all_players;
use super::settings::{Job, Settings};
use super::{JobError, Roster, Runner, SavedRun};
use crate::builtin;
use crate::compare::{Comparison, Outcome};
use crate::game::Position;
use crate::referee::{self, FaultKind, PlayerKeys, Setup, Starts};
use crate::report::{self, text};
use crate::submission::{Options, StartUp};

impl Runner<'_> {
    /// Puts a position to the first player of a roster. Gives a page with its repairs, its prints,
    /// the way that it runs, and the verdict. `keys` take the place of the seed's.
    pub fn try_position(
        &self,
        roster: &Roster,
        position: &Position,
        seed: u64,
        keys: Option<PlayerKeys>,
    ) -> Result<String, JobError> {
        // A position is held to the limits of a start.
        let setup_with = |starts| {
            let mut setup =
                Setup::new(position.rules(), starts, seed).map_err(JobError::refused)?;
            setup.typed_keys = keys;
            Ok::<_, JobError>(setup)
        };
        let setup = setup_with(Starts::Fixed(vec![position.piles().to_vec()]))?;
        let once = keys.and_then(|keys| keys.start_up).map(|_| StartUp::Once);
        let start_up = self.options.start_up.or(once);
        let runner = Self {
            options: Options { keeps_prints: true, start_up, ..self.options.clone() },
            ..*self
        };
        self.note_doubts(roster);
        let prepared = runner.prepare(roster, &setup, &Builds::new())?.remove(0);
        let verdict = match &prepared.player {
            Ok(player) => report::verdict(
                position,
                &player.examine_in(&setup_with(Starts::Drawn(1..=1))?, position)?,
            ),
            Err(rejection) => {
                format!("It cannot play:\n{}", text::indented(&rejection.to_string()))
            }
        };
        let sections = [
            ("Repairs", prepared.notes.all_repairs().join("\n")),
            ("Warnings", prepared.notes.warnings.clone()),
            ("How it runs", report::how_it_runs(&prepared)),
            ("It printed", prepared.prints()),
        ];
        let sections = sections.into_iter().filter(|(_, body)| !body.is_empty());
        let sections = sections.map(|(title, body)| format!("{title}:\n{}", text::indented(&body)));
        Ok([format!("{}: {position}", position.rules())]
            .into_iter()
            .chain(sections)
            .chain([verdict])
            .join("\n\n"))
    }

    /// Both games of one start between two players of a saved tournament, move by move.
    pub fn replay(&self, run: &SavedRun, names: [&str; 2], start: u64) -> Result<String, JobError> {
        let (settings, place) = (&run.manifest.settings, run.path.display());
        let Job::Tournament(matches) = settings.job else {
            return Err(JobError::Refused(format!(
                "{place} holds a grading: its feedback has the games"
            )));
        };
        if start >= matches.starts {
            let last = matches.starts.saturating_sub(1);
            return Err(JobError::Refused(format!("this run has starts 0 to {last}, not {start}")));
        }
        let (a, b) = (find(settings, names[0])?, find(settings, names[1])?);
        if a == b || (settings.is_gauntlet() && a.opponent == b.opponent) {
            return Err(JobError::Refused(format!(
                "{} and {} did not meet in this run",
                a.name, b.name
            )));
        }
        let (setup, roster) = (settings.setup()?, Roster::saved(&run.path, [a, b])?);
        let prepared =
            self.for_settings(settings).prepare(&roster, &setup, &run.manifest.builds)?;
        let players = all_players(&roster, &prepared)?;
        let [first, second] = referee::replay(&setup, [&players[0], &players[1]], start)?;

        let (a, b) = (a.name.as_str(), b.name.as_str());
        for row in run.forfeits().iter().filter(|row| row.is(FaultKind::Disqualified)) {
            if [a, b].contains(&row.player.as_str()) {
                let fact = "was disqualified, so the run counted these games as forfeits";
                self.observer.note(&format!("note: {} {fact}", row.player));
            }
        }
        Ok(format!(
            "{}, seed {}, start {start}\n\nGame 1: {}\n\nGame 2: {}",
            setup.rules(),
            setup.seed(),
            report::transcript(&first, [a, b], usize::MAX),
            report::transcript(&second, [b, a], usize::MAX),
        ))
    }

    /// Compares the first two players of a roster, against the rest if there are any. `adjust`
    /// can set the margin and the most starts.
    pub fn compare(
        &self,
        roster: &Roster,
        setup: &Setup,
        adjust: impl FnOnce(&mut Comparison),
    ) -> Result<(Comparison, Outcome), JobError> {
        self.note_doubts(roster);
        let prepared = self.prepare(roster, setup, &Builds::new())?;
        let mut players = all_players(roster, &prepared)?.into_iter();
        let (a, b) = players
            .next_tuple()
            .ok_or_else(|| JobError::refused("a comparison needs two players"))?;
        let mut comparison = Comparison::new(setup.clone(), a, b);
        comparison.opponents = players.collect();
        adjust(&mut comparison);
        let on_progress = |starts| self.observer.progress("starts", starts, comparison.most_starts);
        let outcome = comparison.run(self.tuning, on_progress)?;
        self.note_sharing(roster, &prepared);
        builds::notes_on_playing(&roster.builds(&prepared))
            .for_each(|note| self.observer.note(&note));
        Ok((comparison, outcome))
    }
}

/// Finds a player by its name in the results, or by any spelling of a built-in's.
fn find<'a>(settings: &'a Settings, name: &str) -> Result<&'a Entry, JobError> {
    let named = |name: &str| settings.players.iter().find(|entry| entry.name == name);
    named(name).or_else(|| named(builtin::player(name).ok()?.name())).ok_or_else(|| {
        let names = settings.players.iter().map(|entry| &entry.name).join(", ");
        JobError::Refused(format!("'{name}' did not play in this run: choose from {names}"))
    })
}
