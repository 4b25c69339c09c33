//! Turns the players named on the command line, or in a run folder, into entrants.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Context;
use nim_arena::Rules;
use nim_arena::builtin::{self, Builtin};
use nim_arena::store::{Build, Entry, FileNames, RunFolder, Source};
use nim_arena::submission::{self, BuildNotes, Options, Prepared, Submission, Workshop};

use super::failure::wrong_call;
use super::progress;

/// A built-in player or a submission.
pub struct Entrant {
    pub entry: Entry,
    pub submission: Option<Submission>,
    /// The index of the argument that named it.
    pub argument: usize,
}

/// Entrants ordered by name, and the files that belong to none of them.
pub struct Roster {
    pub entrants: Vec<Entrant>,
    pub ignored: Vec<String>,
}

impl Roster {
    /// A built-in's name wins over a file's. A second copy of a built-in is `optimal#2`.
    pub fn of(arguments: &[String]) -> anyhow::Result<Self> {
        let (mut entrants, mut paths) = (Vec::new(), Vec::new());
        let mut copies = HashMap::<String, usize>::new();
        for (argument, text) in arguments.iter().enumerate() {
            if Builtin::of(text).is_none()
                && (Path::new(text).exists() || text.contains(['/', '.']))
            {
                paths.push((argument, text));
                continue;
            }
            let builtin = builtin::player(text).map_err(wrong_call)?.name().to_owned();
            let copy = *copies.entry(builtin.clone()).and_modify(|count| *count += 1).or_insert(1);
            let name = if copy == 1 { builtin.clone() } else { format!("{builtin}#{copy}") };
            entrants.push(Entrant {
                entry: Entry { name, builtin: Some(builtin), source: None },
                submission: None,
                argument,
            });
        }
        let taken: Vec<_> = entrants.iter().map(|entrant| entrant.entry.name.as_str()).collect();
        let found =
            submission::find(&paths.iter().map(|(_, path)| path).collect::<Vec<_>>(), &taken)
                .map_err(wrong_call)?;
        let mut folders = FileNames::default();
        entrants.extend(found.submissions.into_iter().zip(found.from_path).map(
            |(submission, path)| {
                let source = submission
                    .solution
                    .as_ref()
                    .ok()
                    .map(|solution| Source::new(solution, &folders.claim(&submission.name)));
                let entry = Entry { name: submission.name.clone(), builtin: None, source };
                Entrant { entry, submission: Some(submission), argument: paths[path].0 }
            },
        ));
        entrants.sort_by(|a, b| a.entry.name.cmp(&b.entry.name));
        Ok(Self { entrants, ignored: found.ignored })
    }

    /// Some of the players of a saved run, in the order given.
    pub fn saved(run: &Path, entries: &[&Entry]) -> anyhow::Result<Self> {
        let entrants = entries.iter().enumerate().map(|(argument, &entry)| {
            let solution = entry.source.as_ref().map(|source| source.load(run)).transpose()?;
            let submission = solution.map(|solution| Submission::of(&entry.name, solution));
            Ok(Entrant { entry: entry.clone(), submission, argument })
        });
        Ok(Self { entrants: entrants.collect::<anyhow::Result<_>>()?, ignored: Vec::new() })
    }

    pub fn has_submissions(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.submission.is_some())
    }

    /// Each entrant's player, or why it has none. Only submissions need a compiler or a sandbox.
    pub fn prepare(&self, options: Options, rules: Rules) -> anyhow::Result<Vec<Prepared>> {
        let submissions: Vec<_> =
            self.entrants.iter().filter_map(|entrant| entrant.submission.clone()).collect();
        let mut built = Vec::new();
        if !submissions.is_empty() {
            let bar = progress::bar(submissions.len() as u64, "builds");
            built = Workshop::open(options)?.prepare(&submissions, rules, || bar.inc(1))?;
        }
        let mut built = built.into_iter();
        let prepared = self.entrants.iter().map(|Entrant { entry, .. }| match &entry.builtin {
            Some(name) => Ok(Prepared {
                notes: BuildNotes::default(),
                player: Ok(builtin::player(name)?.renamed(&entry.name)),
            }),
            None => built.next().with_context(|| format!("{} had no strategy", entry.name)),
        });
        prepared.collect()
    }

    /// The paths that [`keep_sources`](Self::keep_sources) writes.
    pub fn source_paths(&self) -> impl Iterator<Item = String> {
        self.entrants.iter().flat_map(|entrant| &entrant.entry.source).flat_map(Source::paths)
    }

    pub fn keep_sources(&self, folder: &mut RunFolder) -> std::io::Result<()> {
        let solutions = self
            .entrants
            .iter()
            .flat_map(|entrant| &entrant.submission)
            .flat_map(|submission| &submission.solution);
        let files = solutions.flat_map(|solution| &solution.files);
        self.source_paths().zip(files).try_for_each(|(path, file)| {
            folder.write(&path, |out| std::io::Write::write_all(out, file.bytes()))
        })
    }

    /// What `run.json` records of each submission's build.
    pub fn builds(&self, prepared: &[Prepared]) -> BTreeMap<String, Build> {
        let submissions =
            self.entrants.iter().zip(prepared).filter(|(entrant, _)| entrant.submission.is_some());
        let builds = submissions.map(|(entrant, Prepared { notes, player })| {
            let notes = BuildNotes { warnings: String::new(), ..notes.clone() };
            (entrant.entry.name.clone(), Build { notes, rejection: player.clone().err() })
        });
        builds.collect()
    }
}
