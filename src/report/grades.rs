//! All that is written about one graded submission.

use serde::{Deserialize, Serialize};

use super::standings::{percent, table};
use super::{Rate, Text, feedback};
use crate::grade::{Grading, Marks, Part};
use crate::submission::{BuildNotes, Limits, Rejection, RejectionKind, Submission};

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

/// The `status` column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It has a score.
    #[default]
    Graded,
    /// It does not build or start, and scores 0.
    CompileError,
    /// It has no strategy, and scores 0.
    NoStrategy,
    /// A person must look at it, so it has no score.
    NeedsReview,
    /// The harness failed, so it has no score.
    Error,
}

impl Status {
    /// As it is written in files.
    pub fn name(self) -> &'static str {
        ["graded", "compile_error", "no_strategy", "needs_review", "error"][self as usize]
    }
}

/// A row of `grades.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the file's columns")]
pub struct GradeRow {
    pub submission: Text,
    pub student_id: Text,
    pub late: bool,
    pub status: Status,
    /// With two decimals, or empty.
    pub score: String,
    pub choice: Option<Rate>,
    pub winning_moves: Option<Rate>,
    pub lost_moves: Option<Rate>,
    pub games_won: Option<Rate>,
    pub faults: Option<u64>,
    pub counterexample: String,
    pub repairs: Text,
    pub files: Text,
    pub ignored: Text,
    pub note: Text,
}

impl GradeRow {
    /// The score as a number, if there is one.
    pub fn points(&self) -> Option<f64> {
        self.score.parse().ok()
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
        let (status, score, note) = match outcome {
            Outcome::Marked(marks) if marks.score.is_some() => {
                (Status::Graded, marks.score, String::new())
            }
            Outcome::Marked(_) => {
                let seconds = grading.rubric().cpu_seconds();
                let remedy = "raise cpu_seconds in a rubric, or lower --stones";
                (
                    Status::NeedsReview,
                    None,
                    format!(
                        "it keeps to its limits, but needs more than {seconds} s of CPU time in all: {remedy}"
                    ),
                )
            }
            Outcome::Rejected(Rejection { kind, message }) => match kind {
                RejectionKind::CompileError => (Status::CompileError, Some(0.0), message.clone()),
                RejectionKind::NoStrategy => (Status::NoStrategy, Some(0.0), message.clone()),
                RejectionKind::NeedsReview => (Status::NeedsReview, None, message.clone()),
            },
            Outcome::Failed(why) => {
                (Status::Error, None, format!("{why}: grade it again with --force"))
            }
        };
        let doubt = author.submission.and_then(|submission| submission.doubt.as_ref());
        let (status, score, note) = match (doubt, score) {
            (Some(doubt), Some(score)) if score < grading.rubric().total() => (
                Status::NeedsReview,
                None,
                format!("what was found scores {score:.2}, but {doubt}\n{note}"),
            ),
            _ => (status, score, note),
        };
        let share = |part: Part| marks?.parts[part as usize].map(|marks| Rate(marks.share));
        let solution = author.submission.and_then(|submission| submission.solution.as_ref().ok());
        let first_error = note
            .lines()
            .find(|line| status == Status::CompileError && line.contains("error"))
            .or(note.lines().next());
        let findings = marks.map(feedback::findings).unwrap_or_default();
        let row = GradeRow {
            submission: author.name.into(),
            student_id: Text::list(
                author.submission.and_then(|submission| submission.student_id.as_ref()),
            ),
            late: author.submission.is_some_and(|submission| submission.late),
            status,
            score: score.map(|score| format!("{score:.2}")).unwrap_or_default(),
            choice: share(Part::Choice),
            winning_moves: share(Part::WinningMoves),
            lost_moves: share(Part::LostMoves),
            games_won: share(Part::GamesWon),
            faults: marks.map(|marks| marks.faults),
            counterexample: marks
                .and_then(Marks::counterexample)
                .map(ToString::to_string)
                .unwrap_or_default(),
            repairs: Text::list(&author.notes.repairs),
            files: Text::list(
                solution
                    .iter()
                    .flat_map(|solution| &solution.files)
                    .map(|file| &file.path)
                    .take(50),
            ),
            ignored: Text::list(
                author.submission.iter().flat_map(|submission| &submission.ignored).take(50),
            ),
            note: Text::list(
                first_error
                    .map(|line| format!("{line:.500}"))
                    .or_else(|| findings.first().cloned()),
            ),
        };
        Self {
            feedback: feedback::text(grading, limits, author, &row, marks, &note),
            row,
            findings,
        }
    }
}

/// The class as a table for the terminal.
pub fn grades_table(rows: &[GradeRow]) -> String {
    let header = ["Submission", "Score", "Choice", "Winning", "Lost", "Games", "Fails at", "Note"];
    let cells = rows.iter().map(|row| {
        let score =
            if row.score.is_empty() { row.status.name().to_owned() } else { row.score.clone() };
        let [choice, winning, lost, games] =
            [row.choice, row.winning_moves, row.lost_moves, row.games_won].map(percent);
        let note = match row.note.as_str() {
            note if note.chars().count() > 60 => format!("{note:.57}..."),
            note => note.to_owned(),
        };
        [
            row.submission.as_str().to_owned(),
            score,
            choice,
            winning,
            lost,
            games,
            row.counterexample.clone(),
            note,
        ]
    });
    table(header, cells, &[0, 6, 7])
}
