//! `reproduce`

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use nim_arena::report::{self, text};
use nim_arena::store::{Condition, Job, Manifest, open_within};

use super::console::say;
use super::failure::wrong_call;
use super::jobs::{self, grading, matches};
use super::options::MeansOptions;
use super::roster::Roster;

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

pub fn run(args: &Args) -> anyhow::Result<()> {
    let saved = Manifest::load(&args.dir).map_err(wrong_call)?;
    let damage: Vec<_> = saved.damage(&args.dir).collect();
    if let Some((file, _)) = damage.iter().find(|(file, _)| file.starts_with("sources/")) {
        return differs(
            &format!("{file} is missing or was changed."),
            "the sources were edited after the run",
        );
    }
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let roster = Roster::saved(&args.dir, &saved.settings.players)?;
    jobs::run(
        scratch.path(),
        false,
        &saved.settings,
        &roster,
        &args.means.means(saved.settings.limits.unwrap_or_default()),
    )?;
    let again = Manifest::load(scratch.path())?;

    // Another release may draw its pages differently, but must give the same results.
    let is_compared = |file: &&String| {
        saved.version == again.version || file.ends_with(".csv") || *file == matches::SHARD
    };
    let mut files: Vec<_> =
        again.files.keys().chain(saved.files.keys()).filter(is_compared).collect();
    files.sort_by_key(|&file| {
        (
            ![matches::GAMES, matches::MATCHES, grading::GRADES].contains(&file.as_str()),
            !file.ends_with(".csv"),
        )
    });
    let rerun_differs = files.iter().find(|&&file| saved.files.get(file) != again.files.get(file));
    match (rerun_differs, damage.first()) {
        (None, None) => say(format_args!(
            "identical: the run gave the same {}",
            text::counted(saved.files.len() as u64, "file")
        )),
        (None, Some((file, Condition::Missing))) => differs(
            &format!("{file} is missing."),
            "it was deleted; the run itself gave the recorded results",
        ),
        (None, Some((file, _))) => {
            let (place, _) = first_difference(&args.dir, scratch.path(), file);
            differs(
                &place,
                "the file was edited after the run; the run itself gave the recorded results",
            )
        }
        (Some(file), _) => {
            let (place, line) = first_difference(&args.dir, scratch.path(), file);
            differs(&place, &likely_cause(&saved, &again, [&args.dir, scratch.path()], &line))
        }
    }
}

fn differs(place: &str, cause: &str) -> anyhow::Result<()> {
    say(text::lines(&format!("different: {place}\nLikely cause: {cause}.")))?;
    Err(anyhow!("the run was not reproduced"))
}

/// Where two files part, in words, and the two lines there.
fn first_difference(saved: &Path, again: &Path, file: &str) -> (String, String) {
    let compare = || -> io::Result<_> {
        let mut readers =
            [BufReader::new(open_within(saved, file)?), BufReader::new(open_within(again, file)?)];
        for number in 1u64.. {
            let mut lines = [Vec::new(), Vec::new()];
            readers.iter_mut().zip(&mut lines).try_for_each(|(reader, line)| {
                reader.take(1 << 20).read_until(b'\n', line).map(drop)
            })?;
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
    };
    match compare() {
        Ok(Some((number, lines))) if !file.ends_with(".xlsx") => {
            let [was, is] = lines
                .each_ref()
                .map(|line| text::one_line(line.strip_suffix('\n').unwrap_or(line)));
            (
                format!("{file}, line {number}\n  saved: {was:.300}\n  now:   {is:.300}"),
                lines.concat(),
            )
        }
        _ => (format!("{file} is not as recorded."), String::new()),
    }
}

fn likely_cause(saved: &Manifest, again: &Manifest, folders: [&Path; 2], lines: &str) -> String {
    let mut named: Vec<_> = saved
        .builds
        .keys()
        .filter(|&name| lines.split([',', '\n', '"']).any(|cell| cell == name))
        .collect();
    if named.is_empty() {
        named.extend(saved.builds.keys());
    }
    let toolchain = |manifest: &Manifest, name: &String| {
        manifest.builds.get(name).map(|build| build.notes.toolchain.clone()).unwrap_or_default()
    };
    let hit_time_limit = |folder: &&Path| match saved.settings.job {
        Job::Tournament(_) => {
            let forfeits = open_within(folder, matches::FORFEITS)
                .ok()
                .and_then(|file| report::read_csv(file).ok());
            matches::hit_time_limit(&forfeits.unwrap_or_default())
        }
        Job::Grading(_) => {
            lines.contains("CPU time")
                || grading::feedback_files(&saved.settings).iter().zip(&saved.settings.players).any(
                    |(file, entry)| {
                        named.contains(&&entry.name)
                            && open_within(folder, file)
                                .and_then(|file| io::read_to_string(file.take(1 << 20)))
                                .is_ok_and(|text| text.contains("Ran out of time"))
                    },
                )
        }
    };
    if saved.has_edited_settings() {
        "the settings in run.json were edited after the run".to_owned()
    } else if let Some(name) =
        named.iter().find(|name| toolchain(saved, name) != toolchain(again, name))
    {
        format!(
            "another compiler or interpreter: {name} was built with '{}', and now with '{}'",
            toolchain(saved, name),
            toolchain(again, name)
        )
    } else if folders.iter().any(hit_time_limit) {
        "a time limit was hit, and that depends on the speed of the machine".to_owned()
    } else if (1..=2).contains(&named.len())
        && named.iter().any(|&name| lines.contains(name.as_str()))
    {
        let names: Vec<_> = named.iter().map(|name| name.as_str()).collect();
        format!("{} ignores its seed, and gets randomness from somewhere else", names.join(" or "))
    } else if saved.version != again.version {
        format!("the run was made by nim-arena {}, and this is {}", saved.version, again.version)
    } else if named.is_empty() || lines.is_empty() {
        "the hashes in run.json were edited after the run".to_owned()
    } else {
        "a submission ignores its seed".to_owned()
    }
}
