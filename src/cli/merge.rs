//! `merge`

use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::Context;
use nim_arena::report;
use nim_arena::store::{Job, Manifest, Matches, open_within};
use nim_arena::tournament::{Checkpoint, Lineup, Shard};

use super::failure::wrong_call;
use super::jobs::{self, matches};
use super::options::FolderOptions;
use super::roster::Roster;

/// Join the shards of a tournament into the files of an unsharded run
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nim-arena tournament --shard 1/2 --out shards/1
  nim-arena tournament --shard 2/2 --out shards/2
  nim-arena merge shards/* --out results/whole")]
pub struct Args {
    /// The folder of each shard, in any order
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,

    #[command(flatten)]
    folder: FolderOptions,
}

struct Part<'a> {
    dir: &'a Path,
    shard: Shard,
    matches: Matches,
    manifest: Manifest,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut parts =
        args.dirs.iter().map(|dir| Part::load(dir)).collect::<anyhow::Result<Vec<_>>>()?;
    parts.sort_by_key(|part| part.shard.index());
    let problems = problems(&parts);
    if !problems.is_empty() {
        return Err(wrong_call(format!(
            "these shards do not make a run:\n  {}",
            problems.join("\n  ")
        )));
    }
    let Part { dir, matches, manifest, .. } = &parts[0];
    let (settings, matches) = (manifest.settings.unsharded(), Matches { shard: None, ..*matches });
    let out = args.folder.path(&settings);
    if parts.iter().any(|part| part.dir.canonicalize().ok() == out.canonicalize().ok()) {
        return Err(wrong_call("--out is one of the shards: choose a new folder"));
    }
    let played = settings.players.iter().filter(|entry| {
        manifest.builds.get(&entry.name).is_none_or(|build| build.rejection.is_none())
    });
    let names = |opponent| {
        played
            .clone()
            .filter(move |entry| entry.opponent == opponent)
            .map(|entry| entry.name.as_str())
    };
    let lineup = Lineup::new(settings.setup()?, matches.starts, names(false), names(true))?;

    jobs::fill(
        &out,
        args.folder.force,
        &settings,
        &Roster::saved(dir, &settings.players)?,
        |folder| {
            let results = lineup
                .results(parts.iter().map(Part::counts).collect::<anyhow::Result<Vec<_>>>()?)?;
            if matches.log_games {
                let logs = parts.iter().map(|part| {
                    let starts = part.shard.of(matches.starts);
                    Ok((
                        BufReader::new(open_within(part.dir, matches::GAMES)?),
                        starts.end - starts.start,
                    ))
                });
                let mut logs = logs.collect::<std::io::Result<Vec<_>>>()?;
                folder.write(matches::GAMES, |file| {
                    report::merge_game_logs(&mut logs, lineup.matches(), file)
                })?;
            }
            matches::write_results(folder, matches, &results)?;
            Ok(manifest.builds.clone())
        },
    )?;
    matches::report_builds(&manifest.builds);
    matches::show(&out, &settings, matches)
}

impl<'a> Part<'a> {
    fn load(dir: &'a Path) -> anyhow::Result<Self> {
        let manifest = Manifest::load(dir).map_err(wrong_call)?;
        match manifest.settings.job {
            Job::Tournament(matches @ Matches { shard: Some(shard), .. }) => {
                Ok(Self { dir, shard, matches, manifest })
            }
            _ => Err(wrong_call(format!("{} holds a whole run, not a shard", dir.display()))),
        }
    }

    fn counts(&self) -> anyhow::Result<Checkpoint> {
        let file = BufReader::new(open_within(self.dir, matches::SHARD)?);
        serde_json::from_reader(file)
            .with_context(|| format!("cannot read the counts in {}", self.dir.display()))
    }
}

/// Every shard that is missing, repeated, damaged or of another run.
fn problems(parts: &[Part]) -> Vec<String> {
    let (first, mut problems) = (&parts[0], Vec::new());
    for part in parts {
        let (dir, other) = (part.dir.display(), first.dir.display());
        if let Some(setting) = first_difference(&part.manifest, &first.manifest) {
            problems.push(format!("{dir} does not match {other}: they differ in {setting}"));
        } else if part.shard.count() != first.shard.count() {
            problems.push(format!(
                "{dir} does not match {other}: it is shard {}, and that is {}",
                part.shard, first.shard
            ));
        }
        problems.extend(
            part.manifest
                .damage(part.dir)
                .map(|(file, _)| format!("{file} in {dir} is missing or was changed")),
        );
    }
    for index in 1..=first.shard.count() {
        let holders = parts.iter().filter(|part| {
            part.shard.index() == index && part.shard.count() == first.shard.count()
        });
        let holders: Vec<_> = holders.map(|part| part.dir.display().to_string()).collect();
        match holders.len() {
            0 => problems.push(format!("shard {index}/{} is missing", first.shard.count())),
            1 => {}
            _ => problems.push(format!(
                "shard {index}/{} is repeated, in {}",
                first.shard.count(),
                holders.join(" and ")
            )),
        }
    }
    problems
}

fn first_difference(a: &Manifest, b: &Manifest) -> Option<String> {
    let fields = |manifest: &Manifest| {
        let mut fields = serde_json::json!(manifest.settings.unsharded())
            .as_object()
            .cloned()
            .unwrap_or_default();
        let tournament =
            fields.remove("tournament").and_then(|matches| matches.as_object().cloned());
        fields.extend(tournament.unwrap_or_default());
        fields.insert("the version of nim-arena".into(), manifest.version.clone().into());
        fields.insert(
            "the toolchains or builds of their submissions".into(),
            serde_json::json!(manifest.builds),
        );
        fields
    };
    let (a, b) = (fields(a), fields(b));
    a.keys().chain(b.keys()).find(|&name| a.get(name) != b.get(name)).cloned()
}
