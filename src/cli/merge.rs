//! `merge`

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;
use nim_arena::report;
use nim_arena::store::{Entry, Job, Manifest, Matches, open_within};
use nim_arena::tournament::{Checkpoint, Shard};
use serde_json::{Map, json};

use super::failure::wrong_call;
use super::jobs::Order;
use super::jobs::matches::{self, GAMES, SHARD};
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
    let mut parts: Vec<_> = args.dirs.iter().map(|dir| Part::load(dir)).try_collect()?;
    parts.sort_by_key(|part| part.shard.index());
    let problems = problems(&parts).join("\n  ");
    if !problems.is_empty() {
        return Err(wrong_call(format!("these shards do not make a run:\n  {problems}")));
    }
    let Part { dir, matches, manifest, .. } = &parts[0];
    let (settings, matches) = (&manifest.settings.unsharded(), Matches { shard: None, ..*matches });
    let out = &args.folder.path(settings);
    if parts.iter().any(|part| part.dir.canonicalize().ok() == out.canonicalize().ok()) {
        return Err(wrong_call("--out is one of the shards: choose a new folder"));
    }
    let played =
        |entry: &Entry| manifest.builds.get(&entry.name).is_none_or(|it| it.rejection.is_none());
    let lineup = settings.lineup(settings.setup()?, matches.starts, played)?;
    let roster = &Roster::saved(dir, &settings.players)?;

    let order = Order { settings, roster, out, force: args.folder.force };
    order.fill(|folder| {
        let counts = parts.iter().map(Part::counts);
        let results = counts.process_results(|counts| lineup.results(counts))??;
        if matches.log_games {
            let mut logs: Vec<_> = parts.iter().map(Part::log).try_collect()?;
            folder
                .write(GAMES, |file| report::merge_game_logs(&mut logs, lineup.matches(), file))?;
        }
        matches::write_results(folder, matches, &results)?;
        Ok(manifest.builds.clone())
    })?;
    matches::report_builds(&manifest.builds);
    matches::show(&order, matches)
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
        let file = BufReader::new(open_within(self.dir, SHARD)?);
        serde_json::from_reader(file)
            .with_context(|| format!("cannot read the counts in {}", self.dir.display()))
    }

    /// Its log of games, and how many starts of each match that has.
    fn log(&self) -> io::Result<(impl BufRead, u64)> {
        let starts = self.shard.of(self.matches.starts);
        Ok((BufReader::new(open_within(self.dir, GAMES)?), starts.end - starts.start))
    }
}

/// Every shard that is missing, repeated, damaged or of another run.
fn problems(parts: &[Part]) -> Vec<String> {
    let (first, mut problems) = (&parts[0], Vec::new());
    let (other, count) = (first.dir.display(), first.shard.count());
    for part in parts {
        let (dir, shard) = (part.dir.display(), part.shard);
        if let Some(setting) = first_difference(&part.manifest, &first.manifest) {
            problems.push(format!("{dir} does not match {other}: they differ in {setting}"));
        } else if shard.count() != count {
            let that = first.shard;
            problems.push(format!(
                "{dir} does not match {other}: it is shard {shard}, and that is {that}"
            ));
        }
        for (file, _) in part.manifest.damage(part.dir) {
            problems.push(format!("{file} in {dir} is missing or was changed"));
        }
    }
    for index in 1..=count {
        let holders =
            parts.iter().filter(|it| (it.shard.index(), it.shard.count()) == (index, count));
        let dirs = holders.clone().map(|part| part.dir.display()).join(" and ");
        match holders.count() {
            0 => problems.push(format!("shard {index}/{count} is missing")),
            1 => {}
            _ => problems.push(format!("shard {index}/{count} is repeated, in {dirs}")),
        }
    }
    problems
}

/// The first thing that shards must agree on and these do not.
fn first_difference(a: &Manifest, b: &Manifest) -> Option<String> {
    let fields = |manifest: &Manifest| {
        let mut settings = json!(manifest.settings.unsharded());
        let matches = settings["tournament"].take();
        let builds = json!({
            "the version of nim-arena": manifest.version,
            "the toolchains or builds of their submissions": manifest.builds,
        });
        let objects = [settings, matches, builds].map(|it| it.as_object().cloned());
        objects.into_iter().flatten().flatten().collect::<Map<_, _>>()
    };
    let (a, b) = (fields(a), fields(b));
    a.keys().chain(b.keys()).find(|&name| a.get(name) != b.get(name)).cloned()
}
