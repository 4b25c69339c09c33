//! Puts one submission's grade into a row and a page of feedback.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{GradeRow, Rate, Text, advice, feedback};
use crate::grade::{Grade, Grading, Marks, Part, Reason, Status};
use crate::submission::{BuildNotes, Limits, Submission};

/// The most files that one cell lists.
const MOST_LISTED: usize = 50;

/// All that a write-up tells of.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    /// The name in the results.
    pub name: &'a str,
    /// What was handed in. `None` for a built-in player.
    pub submission: Option<&'a Submission>,
    pub notes: &'a BuildNotes,
    pub grade: &'a Grade,
    /// What to call it in a `try` command, and the limits for that.
    pub argument: &'a str,
    pub limits: Limits,
}

/// A submission's row and feedback.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WriteUp {
    /// Its row.
    pub row: GradeRow,
    /// Its feedback, as plain text.
    pub feedback: String,
    /// A short title for each kind of mistake and each likely cause, to count over a class.
    pub(crate) findings: Vec<String>,
}

impl WriteUp {
    pub(crate) fn new(grading: &Grading, subject: Subject) -> Self {
        let Grade { status, score, marks, reasons } = subject.grade;
        let reason = reasons.iter().map(|reason| describe(reason, grading)).join("\n");
        let findings = marks.as_ref().map(advice::findings).unwrap_or_default();
        let is_error = |line: &&str| *status == Status::CompileError && line.contains("error");
        let headline = reason.lines().find(is_error).or(reason.lines().next());
        let note = headline.or(findings.first().map(String::as_str)).unwrap_or_default();

        let mut row = GradeRow {
            submission: subject.name.into(),
            status: *status,
            score: score.map(|score| format!("{score:.2}")).unwrap_or_default(),
            repairs: Text::list(&subject.notes.repairs),
            note: format!("{note:.500}").as_str().into(),
            ..GradeRow::default()
        };
        if let Some(submission) = subject.submission {
            add_submission(&mut row, submission);
        }
        if let Some(marks) = marks {
            add_marks(&mut row, marks);
        }
        let feedback = feedback::text(grading, subject, &reason);
        Self { row, feedback, findings }
    }
}

fn describe(reason: &Reason, grading: &Grading) -> String {
    match reason {
        Reason::Doubt { score, why } => format!("what was found scores {score:.2}, but {why}"),
        Reason::Rejected(message) => message.clone(),
        Reason::OverBudget => format!(
            "it keeps to its limits, but needs more than {} s of CPU time in all: raise \
             cpu_seconds in a rubric, or lower --stones",
            grading.rubric().cpu_seconds(),
        ),
        Reason::Failed(why) => format!("{why}: grade it again with --force"),
    }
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
