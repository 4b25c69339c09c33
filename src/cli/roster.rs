//! Turns the players named on the command line, or in a run folder, into entrants.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use anyhow::{Context, anyhow};
use itertools::Itertools;
use nim_arena::builtin::{self, Builtin};
use nim_arena::store::{Build, Entry, FileNames, Source};
use nim_arena::submission::{
    self, BuildNotes, Options, Prepared, Solution, SourceFile, Submission, Workshop,
};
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
    fn submitted(submission: Submission, folder: &str) -> Self {
        Self { entry: Entry::of_submission(&submission, folder), submission: Some(submission) }
    }

    /// The hash of its files, if it is a submission with a strategy.
    pub fn hash(&self) -> Option<String> {
        self.solution().map(Solution::hash)
    }

    fn solution(&self) -> Option<&Solution> {
        self.submission.as_ref()?.solution.as_ref().ok()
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
        let entrants = found.into_iter().map(|(argument, mut entrant)| {
            entrant.entry.opponent = argument >= players.len();
            entrant
        });
        Ok(Self { entrants: entrants.collect(), ignored })
    }

    /// One entrant for each of `singles`, in their order, and then by name all that `others` hold.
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
        found.sort_by_key(|&(argument, _)| argument.min(singles.len()));
        Ok(Self { entrants: found.into_iter().map(|(_, entrant)| entrant).collect(), ignored })
    }

    pub fn of_one(submission: Submission) -> Self {
        Self { entrants: vec![Entrant::submitted(submission, "")], ignored: Vec::new() }
    }

    /// Players of a saved run, in the order given.
    pub fn saved<'a>(run: &Path, entries: impl IntoIterator<Item = &'a Entry>) -> io::Result<Self> {
        let load = |entry: &Entry| -> io::Result<_> {
            Ok(Entrant { entry: entry.clone(), submission: entry.submission(run)? })
        };
        Ok(Self { entrants: entries.into_iter().map(load).try_collect()?, ignored: Vec::new() })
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
        let prepared = self.entrants.iter().zip(self.prepare(options, rules)?);
        let players = prepared.map(|(Entrant { entry, .. }, prepared)| {
            prepared.player.map_err(|why| anyhow!("{} cannot play: {}", entry.name, why.message))
        });
        players.collect()
    }

    /// Each file of each submission, with its path in a run folder.
    pub fn sources(&self) -> impl Iterator<Item = (String, &SourceFile)> {
        self.entrants.iter().flat_map(|entrant| {
            let paths = entrant.entry.source.iter().flat_map(Source::paths);
            paths.zip(entrant.solution().into_iter().flat_map(|solution| &solution.files))
        })
    }

    /// What `run.json` records of each submission's build.
    pub fn builds(&self, prepared: &[Prepared]) -> Builds {
        let mut builds = Builds::new();
        for (entrant, Prepared { notes, player }) in self.entrants.iter().zip(prepared) {
            if entrant.submission.is_some() {
                let notes = BuildNotes { warnings: String::new(), ..notes.clone() };
                let rejection = player.clone().err();
                builds.insert(entrant.entry.name.clone(), Build { notes, rejection });
            }
        }
        builds
    }
}

/// Entrants in the order of their names, each with the index of the argument that gave it.
type Named = Vec<(usize, Entrant)>;

/// The entrants and the ignored files. A built-in's name wins over a file's, and a second copy of
/// one is `optimal#2`.
fn by_argument(arguments: &[String]) -> anyhow::Result<(Named, Vec<String>)> {
    let is_path = |text: &str| {
        Builtin::of(text).is_none() && (Path::new(text).exists() || text.contains(['/', '.']))
    };
    let (paths, builtins): (Vec<_>, Vec<_>) =
        (0..arguments.len()).partition(|&index| is_path(&arguments[index]));

    let mut entrants = Named::new();
    let mut copies = HashMap::<String, usize>::new();
    for index in builtins {
        let builtin = builtin::player(&arguments[index]).map_err(wrong_call)?.name().to_owned();
        let name = match copies.entry(builtin.clone()).and_modify(|count| *count += 1).or_insert(1)
        {
            1 => builtin.clone(),
            copy => format!("{builtin}#{copy}"),
        };
        entrants
            .push((index, Entrant { entry: Entry::of_builtin(name, builtin), submission: None }));
    }

    let taken = entrants.iter().map(|(_, entrant)| entrant.entry.name.as_str()).collect_vec();
    let typed = paths.iter().map(|&index| &arguments[index]).collect_vec();
    let found = submission::find(&typed, &taken).map_err(wrong_call)?;
    let mut folders = FileNames::default();
    for (submission, path) in found.submissions.into_iter().zip(found.from_path) {
        let folder = folders.claim(&submission.name);
        entrants.push((paths[path], Entrant::submitted(submission, &folder)));
    }
    entrants.sort_by(|(_, a), (_, b)| a.entry.name.cmp(&b.entry.name));
    Ok((entrants, found.ignored))
}
