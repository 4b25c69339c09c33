//! `grade`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use nim_arena::grade::{Grading, Rubric};
use nim_arena::report::{self, Graded, Outcome};
use nim_arena::store::{Job, Settings};
use nim_arena::submission;
use tempfile::NamedTempFile;

use super::console::say;
use super::failure::wrong_call;
use super::jobs::{Order, grading};
use super::options::{FolderOptions, LimitOptions, Means, MeansOptions, SetupOptions};
use super::roster::Roster;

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
    let grading = Grading::new(args.setup.setup()?, rubric(args.rubric.as_deref())?);
    let limits = args.limits.limits();
    let means = args.means.means(limits);
    if let Some(results) = &args.gradescope {
        return for_gradescope(&args.paths, results, &grading, &means);
    }
    let roster = &Roster::of(&args.paths, &[])?;
    if let ([only], None) = (&roster.entrants[..], &args.folder.out) {
        let typed = only.submission.as_ref().map(|submission| submission.origin.as_str());
        return say(grade_one(&grading, roster, &means, typed)?.feedback.trim_end());
    }
    let job = Job::Grading(grading.rubric().clone());
    let settings = &Settings::new(job, grading.setup(), roster.entries(), limits);
    let out = &args.folder.path(settings);
    let order = Order { settings, roster, out, force: args.folder.force };
    grading::grade(&order, &grading, &means)?;
    grading::show(&order, &grading)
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

/// `typed` is the path to use in `try` commands, if their reader is the one who typed it.
fn grade_one(
    grading: &Grading,
    roster: &Roster,
    means: &Means,
    typed: Option<&str>,
) -> anyhow::Result<Graded> {
    let prepared = roster.prepare(&means.options, grading.setup().rules())?.remove(0);
    let mut author = grading::author(&roster.entrants[0], &prepared);
    author.argument = typed.unwrap_or(author.argument);
    let pool = means.tuning.pool(&prepared.player)?;
    match pool.install(|| Outcome::of(grading, &prepared)) {
        Outcome::Failed(why) => bail!(why),
        outcome => Ok(Graded::new(grading, means.options.limits, author, &outcome)),
    }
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
    // Begun first, so that a path that cannot be written costs no grading.
    let mut file =
        begin_beside(results).map_err(|error| wrong_call(format!("{}: {error}", unwritable())))?;
    let roster = Roster::of_one(submission::find_one(Path::new(path)).map_err(wrong_call)?);
    let graded = grade_one(grading, &roster, means, None)?;
    let json = report::gradescope_json(&graded, grading.rubric().total());
    file.write_all(json.as_bytes()).with_context(unwritable)?;
    file.persist(results).with_context(unwritable)?;
    say(graded.feedback.trim_end())
}

/// A temporary file that can take the place of this one. It has the usual permissions.
fn begin_beside(file: &Path) -> io::Result<NamedTempFile> {
    let folder = std::path::absolute(file)?.with_file_name("");
    fs::create_dir_all(&folder)?;
    tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))
}
