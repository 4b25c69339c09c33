//! Puts the outcome of grading one submission into a row and a page of feedback.

use serde::{Deserialize, Serialize};

use super::{GradeRow, Rate, Status, Text, advice, feedback};
use crate::grade::{Grading, Marks, Mistake, Part};
use crate::submission::{
    BuildNotes, Limits, Prepared, Rejection, RejectionKind, Submission, remedy_here,
};

/// The most files that one cell lists.
const MOST_LISTED: usize = 50;

/// Who is being graded.
#[derive(Clone, Copy)]
pub struct Author<'a> {
    /// The name in the results.
    pub name: &'a str,
    /// What was handed in. `None` for a built-in player.
    pub submission: Option<&'a Submission>,
    /// How it was built.
    pub notes: &'a BuildNotes,
    /// What to call it in a `try` command.
    pub argument: &'a str,
}

/// How grading a submission ended.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// It was put to the test.
    Marked(Box<Marks>),
    /// It could not be.
    Rejected(Rejection),
    /// The harness failed, for this reason.
    Failed(String),
}

impl Outcome {
    /// Grades a submission, if it could be built.
    pub fn of(grading: &Grading, prepared: &Prepared) -> Self {
        match prepared.player.as_ref().map(|player| grading.mark(player)) {
            Ok(Ok(marks)) => Self::Marked(Box::new(marks)),
            Ok(Err(error)) => Self::Failed(error.to_string()),
            Err(rejection) => Self::Rejected(rejection.clone()),
        }
    }
}

/// A submission's row and feedback.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Graded {
    /// Its row.
    pub row: GradeRow,
    /// Its feedback, as plain text.
    pub feedback: String,
    /// A short title for each kind of mistake and each likely cause, to count over a class.
    pub findings: Vec<String>,
}

impl Graded {
    /// Puts an outcome into words.
    pub fn new(grading: &Grading, limits: Limits, author: Author, outcome: &Outcome) -> Self {
        let marks = if let Outcome::Marked(marks) = outcome { Some(&**marks) } else { None };
        let doubt = author.submission.and_then(|submission| doubt(submission, marks));
        let (status, score, reason) = match (ruling(grading, outcome), doubt) {
            ((_, Some(score), reason), Some(doubt)) if score < grading.rubric().total() => {
                let reason = format!("what was found scores {score:.2}, but {doubt}\n{reason}");
                (Status::NeedsReview, None, reason)
            }
            (ruling, _) => ruling,
        };
        let findings = marks.map(advice::findings).unwrap_or_default();
        let is_error = |line: &&str| status == Status::CompileError && line.contains("error");
        let headline = reason.lines().find(is_error).or(reason.lines().next());
        let note = headline.or(findings.first().map(String::as_str)).unwrap_or_default();

        let mut row = GradeRow {
            submission: author.name.into(),
            status,
            score: score.map(|score| format!("{score:.2}")).unwrap_or_default(),
            repairs: Text::list(&author.notes.repairs),
            note: format!("{note:.500}").as_str().into(),
            ..GradeRow::default()
        };
        if let Some(submission) = author.submission {
            add_submission(&mut row, submission);
        }
        if let Some(marks) = marks {
            add_marks(&mut row, marks);
        }
        let feedback = feedback::text(grading, limits, author, &row, marks, &reason);
        Self { row, feedback, findings }
    }
}

/// The status and the score, and unless it was graded, the reason.
fn ruling(grading: &Grading, outcome: &Outcome) -> (Status, Option<f64>, String) {
    match outcome {
        Outcome::Marked(marks) if marks.score.is_some() => {
            (Status::Graded, marks.score, String::new())
        }
        Outcome::Marked(_) => {
            let seconds = grading.rubric().cpu_seconds();
            let reason = format!(
                "it keeps to its limits, but needs more than {seconds} s of CPU time in all: \
                 raise cpu_seconds in a rubric, or lower --stones"
            );
            (Status::NeedsReview, None, reason)
        }
        Outcome::Rejected(Rejection { kind, message }) => match kind {
            RejectionKind::CompileError => (Status::CompileError, Some(0.0), message.clone()),
            RejectionKind::NoStrategy => (Status::NoStrategy, Some(0.0), message.clone()),
            RejectionKind::NeedsReview => (Status::NeedsReview, None, message.clone()),
        },
        Outcome::Failed(why) => {
            (Status::Error, None, format!("{why}: grade it again with --force"))
        }
    }
}

/// Why its marks may not be what its author deserves.
fn doubt(submission: &Submission, marks: Option<&Marks>) -> Option<String> {
    submission.doubt.clone().or_else(|| {
        let mut faults = marks?.mistakes.iter().filter_map(Mistake::fault);
        faults.find_map(|fault| Some(format!("it met {fault}: {}", remedy_here(fault)?)))
    })
}

fn add_submission(row: &mut GradeRow, submission: &Submission) {
    let files = submission.solution.iter().flat_map(|solution| &solution.files);
    row.student_id = Text::list(&submission.student_id);
    row.late = submission.late;
    row.files = Text::list(files.map(|file| &file.path).take(MOST_LISTED));
    row.ignored = Text::list(submission.ignored.iter().take(MOST_LISTED));
}

fn add_marks(row: &mut GradeRow, marks: &Marks) {
    let shares = Part::ALL.map(|part| marks.parts[part as usize].map(|marks| Rate(marks.share)));
    [row.choice, row.winning_moves, row.lost_moves, row.games_won] = shares;
    row.faults = Some(marks.faults);
    row.counterexample = marks.counterexample().map(ToString::to_string).unwrap_or_default();
    row.hit_time_limit = marks.hit_time_limit;
}
