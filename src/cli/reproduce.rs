//! `reproduce`

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use itertools::Itertools;
use nim_arena::grade::Grading;
use nim_arena::report::text::{counted, lines, one_line};
use nim_arena::store::{Damage, Job, Manifest, open_within};

use super::console::say;
use super::failure::wrong_call;
use super::jobs::{Order, grading, matches};
use super::options::MeansOptions;
use super::roster::Roster;

/// A longer line is compared in parts.
const LONGEST_LINE: u64 = 1 << 20;

/// Run a tournament or a grading again from its folder alone, and say whether it is identical
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nim-arena reproduce results/reference

The folder is not changed. The exit status is 1 if anything differs.")]
pub struct Args {
    /// The run's folder
    dir: PathBuf,

    #[command(flatten)]
    means: MeansOptions,
}

/// The saved run, or the one made to compare it with.
struct Run<'a> {
    dir: &'a Path,
    manifest: Manifest,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let saved = Run { dir: &args.dir, manifest: Manifest::load(&args.dir).map_err(wrong_call)? };
    let damage = saved.manifest.damage(saved.dir).collect_vec();
    if let Some((file, _)) = damage.iter().find(|(file, _)| file.starts_with("sources/")) {
        let place = format!("{file} is missing or was changed.");
        return differs(&place, "the sources were edited after the run");
    }
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let again = run_again(&saved, scratch.path(), &args.means)?;

    if let Some(file) = first_other_result(&saved.manifest, &again.manifest) {
        let parting = Parting::find(file, [&saved, &again]);
        return differs(&parting.place, &likely_cause(&saved, &again, &parting.lines));
    }
    match damage.first() {
        None => {
            let files = counted(saved.manifest.files.len() as u64, "file");
            say(format_args!("identical: the run gave the same {files}"))
        }
        Some((file, Damage::Missing)) => differs(
            &format!("{file} is missing."),
            "it was deleted; the run itself gave the recorded results",
        ),
        Some((file, Damage::Changed)) => differs(
            &Parting::find(file, [&saved, &again]).place,
            "the file was edited after the run; the run itself gave the recorded results",
        ),
    }
}

fn run_again<'a>(saved: &Run, out: &'a Path, means: &MeansOptions) -> anyhow::Result<Run<'a>> {
    let settings = &saved.manifest.settings;
    let roster = &Roster::saved(saved.dir, &settings.players)?;
    let order = Order { settings, roster, out, force: false };
    let means = means.means(settings.limits.unwrap_or_default());
    match &settings.job {
        Job::Tournament(matches) => matches::play(&order, *matches, &means)?,
        Job::Grading(rubric) => {
            grading::grade(&order, &Grading::new(settings.setup()?, rubric.clone()), &means)?
        }
    };
    Ok(Run { dir: out, manifest: Manifest::load(out)? })
}

/// Of the files whose hashes differ, the one that says the most.
fn first_other_result<'a>(saved: &'a Manifest, again: &'a Manifest) -> Option<&'a str> {
    let is_result = |file: &str| file.ends_with(".csv") || file == matches::SHARD;
    let is_detailed = |file| [matches::GAMES, matches::MATCHES, grading::GRADES].contains(&file);
    let files = again.files.keys().chain(saved.files.keys()).map(String::as_str);
    files
        // Another release may draw its pages differently, but must give the same results.
        .filter(|file| saved.version == again.version || is_result(file))
        .filter(|&file| saved.files.get(file) != again.files.get(file))
        .min_by_key(|file| (!is_detailed(file), !is_result(file)))
}

fn differs(place: &str, cause: &str) -> anyhow::Result<()> {
    say(lines(&format!("different: {place}\nLikely cause: {cause}.")))?;
    bail!("the run was not reproduced")
}

/// Where two versions of a file part.
struct Parting {
    /// In words.
    place: String,
    /// Both versions of the line there, if the file has lines.
    lines: String,
}

impl Parting {
    fn find(file: &str, runs: [&Run; 2]) -> Self {
        match first_unequal_lines(file, runs) {
            Ok(Some((number, lines))) if !file.ends_with(".xlsx") => {
                let [was, is] = lines.each_ref().map(|line| one_line(line.trim_end_matches('\n')));
                let place =
                    format!("{file}, line {number}\n  saved: {was:.300}\n  now:   {is:.300}");
                Self { place, lines: lines.concat() }
            }
            _ => Self { place: format!("{file} is not as recorded."), lines: String::new() },
        }
    }
}

fn first_unequal_lines(file: &str, runs: [&Run; 2]) -> io::Result<Option<(u64, [String; 2])>> {
    let [saved, again] = runs.map(|run| open_within(run.dir, file).map(BufReader::new));
    let mut readers = [saved?, again?];
    for number in 1.. {
        let mut lines = [Vec::new(), Vec::new()];
        for (reader, line) in readers.iter_mut().zip(&mut lines) {
            reader.take(LONGEST_LINE).read_until(b'\n', line)?;
        }
        if lines[0] != lines[1] {
            return Ok(Some((
                number,
                lines.map(|line| String::from_utf8_lossy(&line).into_owned()),
            )));
        }
        if lines[0].is_empty() {
            break;
        }
    }
    Ok(None)
}

fn likely_cause(saved: &Run, again: &Run, lines: &str) -> String {
    let (was, is) = (&saved.manifest, &again.manifest);
    let submissions = was.builds.keys().map(String::as_str).collect_vec();
    let cells = lines.split([',', '\n', '"']).collect_vec();
    let named = submissions.iter().copied().filter(|name| cells.contains(name)).collect_vec();
    let suspects = if named.is_empty() { &submissions } else { &named };

    if was.has_edited_settings() {
        "the settings in run.json were edited after the run".to_owned()
    } else if let Some(name) = suspects.iter().find(|it| saved.toolchain(it) != again.toolchain(it))
    {
        let (old, new) = (saved.toolchain(name), again.toolchain(name));
        format!(
            "another compiler or interpreter: {name} was built with '{old}', and now with '{new}'"
        )
    } else if let Some(name) = named.iter().find(|it| saved.was_run(it) != again.was_run(it)) {
        format!("{name} could be run only one of the two times, as when a package is missing")
    } else if saved.hit_time_limit(suspects) || again.hit_time_limit(suspects) {
        "a time limit was hit, and that depends on the speed of the machine".to_owned()
    } else if (1..=2).contains(&named.len()) {
        format!("{} ignores its seed, or uses a package that has changed", named.join(" or "))
    } else if was.version != is.version {
        format!("the run was made by nim-arena {}, and this is {}", was.version, is.version)
    } else if suspects.is_empty() || lines.is_empty() {
        "the hashes in run.json were edited after the run".to_owned()
    } else {
        "a submission ignores its seed".to_owned()
    }
}

impl Run<'_> {
    fn toolchain(&self, submission: &str) -> &str {
        self.manifest.builds.get(submission).map_or("", |build| &build.notes.toolchain)
    }

    fn was_run(&self, submission: &str) -> bool {
        self.manifest.builds.get(submission).is_some_and(|build| build.rejection.is_none())
    }

    /// In a tournament, one player's time-outs can change any row.
    fn hit_time_limit(&self, suspects: &[&str]) -> bool {
        let forfeits = matches::read_forfeits(self.dir).unwrap_or_default();
        let grades = grading::read_grades(self.dir).unwrap_or_default();
        forfeits.iter().any(|row| row.is_by_the_clock())
            || grades
                .iter()
                .any(|row| row.hit_time_limit && suspects.contains(&row.submission.as_str()))
    }
}
