//! Turns the players named on the command line, or in a run folder, into entrants.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, anyhow};
use nim_arena::builtin::{self, Builtin};
use nim_arena::store::{Build, Entry, FileNames, RunFolder, Source};
use nim_arena::submission::{self, BuildNotes, Options, Prepared, Submission, Workshop};
use nim_arena::{Player, Rules};

use super::failure::wrong_call;
use super::progress;

/// How each submission was built, by its name.
pub type Builds = BTreeMap<String, Build>;

/// A built-in player or a submission.
pub struct Entrant {
    pub entry: Entry,
    pub submission: Option<Submission>,
}

impl Entrant {
    pub fn submitted(submission: Submission, folder: &str) -> Self {
        Self { entry: Entry::of_submission(&submission, folder), submission: Some(submission) }
    }
}

pub struct Roster {
    pub entrants: Vec<Entrant>,
    /// Files that belong to no submission.
    pub ignored: Vec<String>,
}

impl Roster {
    /// The players and a gauntlet's opponents, ordered by name.
    pub fn of(players: &[String], opponents: &[String]) -> anyhow::Result<Self> {
        let (found, ignored) = by_argument(&[players, opponents].concat())?;
        let found = found.into_iter().map(|(argument, mut entrant)| {
            entrant.entry.opponent = argument >= players.len();
            entrant
        });
        let mut entrants: Vec<_> = found.collect();
        entrants.sort_by(|a, b| a.entry.name.cmp(&b.entry.name));
        Ok(Self { entrants, ignored })
    }

    /// One entrant for each of `singles`, in their order, and then all that `others` hold.
    pub fn in_order(singles: &[String], others: &[String]) -> anyhow::Result<Self> {
        let (mut found, ignored) = by_argument(&[singles, others].concat())?;
        for (argument, text) in singles.iter().enumerate() {
            let count = found.iter().filter(|(from, _)| *from == argument).count();
            if count != 1 {
                return Err(wrong_call(format!(
                    "{text} holds {count} submissions: name one of them"
                )));
            }
        }
        found.sort_by(|(a, first), (b, second)| {
            (a.min(&singles.len()), &first.entry.name)
                .cmp(&(b.min(&singles.len()), &second.entry.name))
        });
        Ok(Self { entrants: found.into_iter().map(|(_, entrant)| entrant).collect(), ignored })
    }

    /// Players of a saved run, in the order given.
    pub fn saved<'a>(run: &Path, entries: impl IntoIterator<Item = &'a Entry>) -> io::Result<Self> {
        let entrants = entries
            .into_iter()
            .map(|entry| Ok(Entrant { entry: entry.clone(), submission: entry.submission(run)? }));
        Ok(Self { entrants: entrants.collect::<io::Result<_>>()?, ignored: Vec::new() })
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.entrants.iter().map(|entrant| entrant.entry.clone()).collect()
    }

    /// Each entrant's player, or why it has none. Only submissions need a compiler or a sandbox.
    pub fn prepare(&self, options: &Options, rules: Rules) -> anyhow::Result<Vec<Prepared>> {
        let submissions: Vec<_> =
            self.entrants.iter().filter_map(|entrant| entrant.submission.clone()).collect();
        let mut built = Vec::new();
        if !submissions.is_empty() {
            let bar = progress::bar(submissions.len() as u64, "builds");
            built = Workshop::open(options.clone())?.prepare(&submissions, rules, || bar.inc(1))?;
        }
        let mut built = built.into_iter();
        let prepared = self.entrants.iter().map(|Entrant { entry, .. }| match &entry.builtin {
            Some(name) => Ok(Prepared {
                notes: BuildNotes::default(),
                player: Ok(builtin::player(name)?.renamed(&entry.name)),
            }),
            None => built.next().context("a submission was not built"),
        });
        prepared.collect()
    }

    /// Every entrant's player, where none can be done without.
    pub fn players(&self, options: &Options, rules: Rules) -> anyhow::Result<Vec<Player>> {
        let players =
            self.entrants.iter().zip(self.prepare(options, rules)?).map(|(entrant, prepared)| {
                prepared.player.map_err(|rejection| {
                    anyhow!("{} cannot play: {}", entrant.entry.name, rejection.message)
                })
            });
        players.collect()
    }

    /// The paths that [`keep_sources`](Self::keep_sources) writes.
    pub fn source_paths(&self) -> impl Iterator<Item = String> {
        self.entrants
            .iter()
            .filter(|entrant| entrant.submission.is_some())
            .flat_map(|entrant| &entrant.entry.source)
            .flat_map(Source::paths)
    }

    pub fn keep_sources(&self, folder: &mut RunFolder) -> io::Result<()> {
        let solutions = self
            .entrants
            .iter()
            .flat_map(|entrant| &entrant.submission)
            .flat_map(|submission| &submission.solution);
        let files = solutions.flat_map(|solution| &solution.files);
        self.source_paths()
            .zip(files)
            .try_for_each(|(path, file)| folder.write(&path, |out| out.write_all(file.bytes())))
    }

    /// What `run.json` records of each submission's build.
    pub fn builds(&self, prepared: &[Prepared]) -> Builds {
        let submissions =
            self.entrants.iter().zip(prepared).filter(|(entrant, _)| entrant.submission.is_some());
        let builds = submissions.map(|(entrant, Prepared { notes, player })| {
            let notes = BuildNotes { warnings: String::new(), ..notes.clone() };
            (entrant.entry.name.clone(), Build { notes, rejection: player.clone().err() })
        });
        builds.collect()
    }
}

/// Each entrant with the index of the argument that named it.
type Named = Vec<(usize, Entrant)>;

/// The entrants and the ignored files. A built-in's name wins over a file's, and a second copy of one
/// is `optimal#2`.
fn by_argument(arguments: &[String]) -> anyhow::Result<(Named, Vec<String>)> {
    let (mut entrants, mut paths) = (Vec::new(), Vec::new());
    let mut copies = HashMap::<String, usize>::new();
    for (argument, text) in arguments.iter().enumerate() {
        if Builtin::of(text).is_none() && (Path::new(text).exists() || text.contains(['/', '.'])) {
            paths.push((argument, text));
            continue;
        }
        let builtin = builtin::player(text).map_err(wrong_call)?.name().to_owned();
        let copy = *copies.entry(builtin.clone()).and_modify(|count| *count += 1).or_insert(1);
        let name = if copy == 1 { builtin.clone() } else { format!("{builtin}#{copy}") };
        entrants.push((
            argument,
            Entrant { entry: Entry::of_builtin(name, builtin), submission: None },
        ));
    }
    let taken: Vec<_> = entrants.iter().map(|(_, entrant)| entrant.entry.name.as_str()).collect();
    let found = submission::find(&paths.iter().map(|(_, path)| path).collect::<Vec<_>>(), &taken)
        .map_err(wrong_call)?;
    let mut folders = FileNames::default();
    entrants.extend(found.submissions.into_iter().zip(found.from_path).map(
        |(submission, path)| {
            let folder = folders.claim(&submission.name);
            (paths[path].0, Entrant::submitted(submission, &folder))
        },
    ));
    Ok((entrants, found.ignored))
}
