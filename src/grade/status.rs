//! Decides a submission's status and score from all that is known of it.

use serde::{Deserialize, Serialize};

use super::{Grading, Marks, Mistake};
use crate::submission::{Prepared, RejectionKind};

/// The `status` column of the grades.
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

/// How grading a submission ended.
#[derive(Clone, Debug)]
pub(crate) struct Grade {
    pub status: Status,
    pub score: Option<f64>,
    /// What it answered, if it could be run.
    pub marks: Option<Marks>,
    /// Why it has no score, or a score of 0.
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug)]
pub(crate) enum Reason {
    /// What was found scores this much, but it may not be what its author meant.
    Doubt { score: f64, why: String },
    /// It could not be built or started, with this message.
    Rejected(String),
    /// The CPU budget ran out before its score was settled.
    OverBudget,
    /// The harness failed, with this message.
    Failed(String),
}

impl Grading {
    /// Grades a submission, if it could be built.
    pub(crate) fn grade(&self, prepared: &Prepared) -> Grade {
        let unmarked =
            |status, score, reason| Grade { status, score, marks: None, reasons: vec![reason] };
        let marks = match prepared.player.as_ref().map(|player| self.mark(player)) {
            Ok(Ok(marks)) => marks,
            Ok(Err(error)) => {
                return unmarked(Status::Error, None, Reason::Failed(error.to_string()));
            }
            Err(rejection) => {
                let (status, score) = match rejection.kind {
                    RejectionKind::CompileError => (Status::CompileError, Some(0.0)),
                    RejectionKind::NoStrategy => (Status::NoStrategy, Some(0.0)),
                    RejectionKind::NeedsReview => (Status::NeedsReview, None),
                };
                return unmarked(status, score, Reason::Rejected(rejection.message.clone()));
            }
        };
        let mut faults = marks.mistakes.iter().filter_map(Mistake::fault);
        let lack =
            faults.find_map(|fault| Some(format!("it met {fault}: {}", fault.missing?.remedy())));
        let (status, reasons) = match marks.score {
            Some(_) => (Status::Graded, Vec::new()),
            None => (Status::NeedsReview, vec![Reason::OverBudget]),
        };
        self.with_doubt(Grade { status, score: marks.score, marks: Some(marks), reasons }, lack)
    }

    /// Holds back any score but a full one, if there is a reason to doubt it.
    pub(crate) fn with_doubt(&self, mut grade: Grade, doubt: Option<String>) -> Grade {
        if let Some((score, why)) =
            grade.score.filter(|&score| score < self.rubric.total()).zip(doubt)
        {
            (grade.status, grade.score) = (Status::NeedsReview, None);
            grade.reasons.insert(0, Reason::Doubt { score, why });
        }
        grade
    }
}
