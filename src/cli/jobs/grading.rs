//! A grading, from its submissions to its files.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::ensure;
use nim_arena::builtin;
use nim_arena::grade::{Grading, Rubric};
use nim_arena::report::text::{counted, one_line};
use nim_arena::report::{self, Author, GradeRow, Graded, Outcome, Status};
use nim_arena::store::{FileNames, RunFolder, Settings, open_within};
use nim_arena::submission::{Limits, Prepared};
use rayon::prelude::*;

use super::{Means, REPORT};
use crate::cli::console::{say, tell};
use crate::cli::progress;
use crate::cli::roster::{Builds, Entrant, Roster};

pub const GRADES: &str = "grades.csv";
const SPREADSHEET: &str = "grades.xlsx";

pub fn files(settings: &Settings) -> Vec<String> {
    [GRADES, SPREADSHEET, REPORT]
        .map(String::from)
        .into_iter()
        .chain(feedback_files(settings))
        .collect()
}

pub fn feedback_files(settings: &Settings) -> Vec<String> {
    let mut names = FileNames::default();
    settings
        .players
        .iter()
        .map(|entry| format!("feedback/{}.txt", names.claim(&entry.name)))
        .collect()
}

pub fn grade(
    settings: &Settings,
    rubric: &Rubric,
    roster: &Roster,
    means: &Means,
    folder: &mut RunFolder,
) -> anyhow::Result<Builds> {
    let grading = Grading::new(settings.setup()?, rubric.clone());
    let prepared = roster.prepare(&means.options, grading.setup().rules())?;
    let mut done: BTreeMap<usize, Graded> =
        folder.resume(None).map(|(done, _)| done).unwrap_or_default();
    done.retain(|&index, graded| index < prepared.len() && graded.row.status != Status::Error);
    if !done.is_empty() {
        tell(format_args!("note: going on after {}", counted(done.len() as u64, "submission")));
    }
    // Identical files are graded once.
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for (index, Entrant { submission, .. }) in
        roster.entrants.iter().enumerate().filter(|(index, _)| !done.contains_key(index))
    {
        let hash = submission
            .as_ref()
            .and_then(|submission| Some(submission.solution.as_ref().ok()?.hash()));
        alike.entry(hash.ok_or(index)).or_default().push(index);
    }

    let bar = progress::bar(prepared.len() as u64, "submissions");
    let (finished, results) = mpsc::channel();
    let pool = means.tuning.pool(prepared.iter().flat_map(|prepared| &prepared.player))?;
    pool.in_place_scope(|scope| {
        let (grading, prepared) = (&grading, &prepared);
        scope.spawn(move |_| {
            // A failed send means that the run is ending with an error of its own.
            _ = Vec::from_iter(alike.into_values()).into_par_iter().with_max_len(1).try_for_each(
                |group| {
                    let outcome = mark(grading, &prepared[group[0]]);
                    let words = |index: usize| {
                        describe(
                            grading,
                            means.options.limits,
                            &roster.entrants[index],
                            &prepared[index],
                            &outcome,
                            false,
                        )
                    };
                    group
                        .into_iter()
                        .try_for_each(|index| finished.send((index, words(index))).map_err(drop))
                },
            );
        });
        let (results, mut saved) = (results, done.len());
        loop {
            match results.recv_timeout(Duration::from_millis(200)) {
                Ok((index, graded)) => drop(done.insert(index, graded)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return anyhow::Ok(()),
            }
            bar.set_position(done.len() as u64);
            if done.len() > saved && folder.is_checkpoint_due() {
                folder.checkpoint(&done, None)?;
                saved = done.len();
            }
        }
    })?;

    let class = Vec::from_iter(done.into_values());
    let rows: Vec<_> = class.iter().map(|graded| graded.row.clone()).collect();
    let (spreadsheet, floor) = (report::grades_spreadsheet(&rows)?, floor(&grading)?);
    folder.write(GRADES, |file| report::write_csv(&rows, file))?;
    folder.write(SPREADSHEET, |file| file.write_all(&spreadsheet))?;
    folder.write(REPORT, |file| report::write_grading_report(&grading, &class, floor, file))?;
    for (name, graded) in feedback_files(settings).iter().zip(&class) {
        folder.write(name, |file| file.write_all(graded.feedback.as_bytes()))?;
    }
    Ok(roster.builds(&prepared))
}

pub fn mark(grading: &Grading, prepared: &Prepared) -> Outcome {
    match prepared.player.as_ref().map(|player| grading.mark(player)) {
        Ok(Ok(marks)) => Outcome::Marked(Box::new(marks)),
        Ok(Err(error)) => Outcome::Failed(format!("{:#}", anyhow::Error::from(error))),
        Err(rejection) => Outcome::Rejected(rejection.clone()),
    }
}

/// With `is_here`, the `try` command has the path that was typed. Else it has the author's own file.
pub fn describe(
    grading: &Grading,
    limits: Limits,
    entrant: &Entrant,
    prepared: &Prepared,
    outcome: &Outcome,
    is_here: bool,
) -> Graded {
    let Entrant { entry, submission } = entrant;
    let argument = match submission.as_ref().map(|submission| (submission, &submission.solution)) {
        Some((submission, _)) if is_here => &submission.origin,
        Some((_, Ok(solution))) if solution.files.len() <= 2 => &solution.entry().path,
        Some(_) => ".",
        None => entry.builtin.as_deref().unwrap_or_default(),
    };
    Graded::new(
        grading,
        limits,
        Author {
            name: &entry.name,
            submission: submission.as_ref(),
            notes: &prepared.notes,
            argument,
        },
        outcome,
    )
}

/// What `random` scores.
fn floor(grading: &Grading) -> anyhow::Result<f64> {
    Ok(grading.mark(&builtin::player("random")?)?.score.unwrap_or(0.0))
}

/// Prints the summary of a finished grading, from its files.
pub fn show(
    out: &Path,
    settings: &Settings,
    rubric: &Rubric,
    ignored: &[String],
) -> anyhow::Result<()> {
    let rows: Vec<GradeRow> = report::read_csv(open_within(out, GRADES)?)?;
    let grading = Grading::new(settings.setup()?, rubric.clone());
    let scores: Vec<_> = rows.iter().filter_map(GradeRow::points).collect();
    let perfect = scores
        .iter()
        .filter(|&&score| format!("{score:.2}") == format!("{:.2}", rubric.total()))
        .count();
    say(format_args!(
        "{}\n\n{}\n",
        report::describe_setup(grading.setup()),
        report::grades_table(&rows)
    ))?;
    say(format_args!(
        "{}, {perfect} with full marks. The mean score is {:.2} out of {}; playing at random would score {:.2}.",
        counted(rows.len() as u64, "submission"),
        scores.iter().sum::<f64>() / scores.len().max(1) as f64 + 0.0,
        rubric.total(),
        floor(&grading)?,
    ))?;
    for row in rows.iter().filter(|row| row.score.is_empty()) {
        say(format_args!(
            "No score for {}: {}",
            one_line(row.submission.as_str()),
            row.note.as_str()
        ))?;
    }
    for path in ignored {
        say(format_args!("Ignored, as nobody's code: {}", one_line(path)))?;
    }
    let mut by_id = BTreeMap::<_, Vec<_>>::new();
    rows.iter().for_each(|row| {
        by_id.entry(row.student_id.as_str()).or_default().push(row.submission.as_str())
    });
    for (id, names) in by_id.iter().filter(|(id, names)| !id.is_empty() && names.len() > 1) {
        say(format_args!("The student id {id} has more than one row: {}", names.join(", ")))?;
    }
    tell(format_args!("\nGrades and feedback are in {}", out.display()));
    let errors = rows.iter().filter(|row| row.status == Status::Error).count();
    ensure!(errors == 0, "{} could not be graded", counted(errors as u64, "submission"));
    Ok(())
}
