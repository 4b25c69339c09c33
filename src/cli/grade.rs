//! `grade`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use nim_arena::grade::{Grading, Rubric};
use nim_arena::report::{self, Graded, Status};
use nim_arena::store::{Job, Settings};
use nim_arena::submission;

use super::console::say;
use super::failure::wrong_call;
use super::jobs::{self, Means, grading};
use super::options::{FolderOptions, LimitOptions, MeansOptions, SetupOptions};
use super::roster::{Entrant, Roster};

/// Grade a class or one submission against the exact solution, with feedback for each
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nim-arena grade submissions.zip
  nim-arena grade myAI.cpp
  nim-arena grade class/ --game wythoff --rubric rubric.toml --out results/midterm

One submission without --out only prints its feedback. If a run is interrupted, the same command
goes on from its last checkpoint.")]
pub struct Args {
    /// Files, folders or zips as they were handed in or downloaded, or built-in players
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<String>,

    /// `exam` to count only the games won, or a TOML file of weights and sizes
    #[arg(long, value_name = "exam|FILE")]
    rubric: Option<String>,

    /// Take PATH as one student's files, and write Gradescope's results.json here
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    gradescope: Option<PathBuf>,

    #[command(flatten)]
    folder: FolderOptions,

    #[command(flatten)]
    setup: SetupOptions,

    #[command(flatten)]
    limits: LimitOptions,

    #[command(flatten)]
    means: MeansOptions,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (setup, rubric, means) = (
        args.setup.setup()?,
        rubric(args.rubric.as_deref())?,
        args.means.means(args.limits.limits()),
    );
    if let Some(results) = &args.gradescope {
        return for_gradescope(&args.paths, results, &Grading::new(setup, rubric), &means);
    }
    let roster = Roster::of(&args.paths, &[])?;
    if roster.entrants.len() == 1 && args.folder.out.is_none() {
        return say(grade_one(&Grading::new(setup, rubric), &roster, &means, true)?
            .feedback
            .trim_end());
    }
    let settings =
        Settings::new(Job::Grading(rubric.clone()), &setup, roster.entries(), args.limits.limits());
    let out = args.folder.path(&settings);
    jobs::run(&out, args.folder.force, &settings, &roster, &means)?;
    grading::show(&out, &settings, &rubric, &roster.ignored)
}

fn rubric(argument: Option<&str>) -> anyhow::Result<Rubric> {
    match argument {
        None => Ok(Rubric::default()),
        Some(name) if name.eq_ignore_ascii_case("exam") => Ok(Rubric::exam()),
        Some(path) => {
            let bytes = fs::read(path)
                .map_err(|error| wrong_call(format!("cannot read the rubric {path}: {error}")))?;
            Rubric::from_toml(&bytes)
                .map_err(|error| wrong_call(format!("in the rubric {path}: {error}")))
        }
    }
}

fn grade_one(
    grading: &Grading,
    roster: &Roster,
    means: &Means,
    is_here: bool,
) -> anyhow::Result<Graded> {
    let prepared = roster.prepare(&means.options, grading.setup().rules())?.remove(0);
    let outcome = grading::mark(grading, &prepared);
    let graded = grading::describe(
        grading,
        means.options.limits,
        &roster.entrants[0],
        &prepared,
        &outcome,
        is_here,
    );
    if graded.row.status == Status::Error {
        bail!("{}", graded.row.note.as_str());
    }
    Ok(graded)
}

fn for_gradescope(
    paths: &[String],
    results: &Path,
    grading: &Grading,
    means: &Means,
) -> anyhow::Result<()> {
    let [path] = paths else {
        return Err(wrong_call("--gradescope takes one student's files: give one PATH"));
    };
    let unwritable = || format!("cannot write {}", results.display());
    let folder =
        results.parent().filter(|folder| folder.file_name().is_some()).unwrap_or(Path::new("."));
    let file = fs::create_dir_all(folder)
        .and_then(|()| tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path)));
    let mut file = file.map_err(|error| wrong_call(format!("{}: {error}", unwritable())))?;

    let submission = submission::find_one(Path::new(path)).map_err(wrong_call)?;
    let graded = grade_one(
        grading,
        &Roster { entrants: vec![Entrant::submitted(submission, "")], ignored: Vec::new() },
        means,
        false,
    )?;
    file.write_all(report::gradescope_json(&graded, grading.rubric().total()).as_bytes())
        .with_context(unwritable)?;
    file.persist(results).with_context(unwritable)?;
    say(graded.feedback.trim_end())
}
