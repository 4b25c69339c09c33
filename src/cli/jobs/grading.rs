//! A grading, from its submissions to its files.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::ensure;
use itertools::Itertools;
use nim_arena::grade::Grading;
use nim_arena::report::text::counted;
use nim_arena::report::{self, Author, GradeRow, Graded, Outcome, Status};
use nim_arena::store::{FileNames, RunFolder, Settings, open_within};
use nim_arena::submission::Prepared;
use rayon::prelude::*;

use super::{Order, REPORT, note_time_limit};
use crate::cli::console::{say, tell};
use crate::cli::options::Means;
use crate::cli::progress;
use crate::cli::roster::{Entrant, Roster};

pub const GRADES: &str = "grades.csv";
const SPREADSHEET: &str = "grades.xlsx";
/// A submission that took this long is saved at once, whether or not a checkpoint is due.
const WORTH_SAVING: Duration = Duration::from_secs(1);

pub fn files(settings: &Settings) -> Vec<String> {
    let results = [GRADES, SPREADSHEET, REPORT].map(String::from);
    results.into_iter().chain(feedback_files(settings)).collect()
}

fn feedback_files(settings: &Settings) -> impl Iterator<Item = String> {
    let mut names = FileNames::default();
    settings.players.iter().map(move |entry| format!("feedback/{}.txt", names.claim(&entry.name)))
}

/// Grades into the folder, unless that run is there already.
pub fn grade(order: &Order, grading: &Grading, means: &Means) -> anyhow::Result<bool> {
    order.fill(|folder| {
        let prepared = order.roster.prepare(&means.options, grading.setup().rules())?;
        let class = grade_class(grading, order.roster, &prepared, means, folder)?;
        let rows = class.iter().map(|graded| graded.row.clone()).collect_vec();
        let spreadsheet = report::grades_spreadsheet(&rows)?;
        folder.write(GRADES, |file| report::write_csv(rows, file))?;
        folder.write(SPREADSHEET, |file| file.write_all(&spreadsheet))?;
        folder.write(REPORT, |file| report::write_grading_report(grading, &class, file))?;
        for (name, graded) in feedback_files(order.settings).zip(&class) {
            folder.write(&name, |file| file.write_all(graded.feedback.as_bytes()))?;
        }
        Ok(order.roster.builds(&prepared))
    })
}

/// Grades on all cores whoever is not in the folder's checkpoint.
fn grade_class(
    grading: &Grading,
    roster: &Roster,
    prepared: &[Prepared],
    means: &Means,
    folder: &mut RunFolder,
) -> anyhow::Result<Vec<Graded>> {
    let mut done: BTreeMap<usize, Graded> = folder.resume(None).unzip().0.unwrap_or_default();
    done.retain(|&index, graded| index < prepared.len() && graded.row.status != Status::Error);
    if !done.is_empty() {
        tell(format_args!("note: going on after {}", counted(done.len() as u64, "submission")));
    }
    // Identical files are graded once.
    let left = (0..prepared.len()).filter(|index| !done.contains_key(index));
    let alike = left.into_group_map_by(|&index| roster.entrants[index].hash().ok_or(index));
    let alike = alike.into_values().sorted().collect_vec();

    let bar = progress::bar(prepared.len() as u64, "submissions");
    let progress = Mutex::new((&mut done, folder));
    let grade_group = |group: Vec<usize>| {
        let began = Instant::now();
        let outcome = Outcome::of(grading, &prepared[group[0]]);
        let write_up = |index: usize| {
            let author = author(&roster.entrants[index], &prepared[index]);
            (index, Graded::new(grading, means.options.limits, author, &outcome))
        };
        let graded = group.into_iter().map(write_up).collect_vec();
        let (done, folder) = &mut *progress.lock().expect("no holder panics");
        done.extend(graded);
        bar.set_position(done.len() as u64);
        let is_due = folder.is_checkpoint_due() || began.elapsed() > WORTH_SAVING;
        if is_due { folder.checkpoint(done, None) } else { Ok(()) }
    };
    let pool = means.tuning.pool(prepared.iter().flat_map(|prepared| &prepared.player))?;
    pool.install(|| alike.into_par_iter().with_max_len(1).try_for_each(grade_group))?;
    Ok(done.into_values().collect())
}

/// Its `try` commands are for the folder in which the author keeps the files.
pub fn author<'a>(entrant: &'a Entrant, prepared: &'a Prepared) -> Author<'a> {
    let (entry, submission) = (&entrant.entry, entrant.submission.as_ref());
    let argument = match submission.map(|submission| &submission.solution) {
        Some(Ok(solution)) if solution.files.len() <= 2 => &solution.entry().path,
        Some(_) => ".",
        None => entry.builtin.as_deref().unwrap_or_default(),
    };
    Author { name: &entry.name, submission, notes: &prepared.notes, argument }
}

pub fn read_grades(run: &Path) -> anyhow::Result<Vec<GradeRow>> {
    Ok(report::read_csv(open_within(run, GRADES)?)?)
}

/// Prints the summary of a finished grading, from its files.
pub fn show(order: &Order, grading: &Grading) -> anyhow::Result<()> {
    let rows = read_grades(order.out)?;
    say(report::grades_summary(grading, &rows, &order.roster.ignored))?;
    if rows.iter().any(|row| row.hit_time_limit) {
        note_time_limit();
    }
    tell(format_args!("\nGrades and feedback are in {}", order.out.display()));
    let errors = rows.iter().filter(|row| row.status == Status::Error).count();
    ensure!(errors == 0, "{} could not be graded", counted(errors as u64, "submission"));
    Ok(())
}
