//! Gradescope's `results.json`.

use serde_json::json;

use super::WriteUp;

/// The score and the feedback, as plain text. Gradescope needs a score, so one that awaits review
/// is 0.
pub fn gradescope_json(write_up: &WriteUp, total: f64) -> String {
    let score = write_up.row.points().unwrap_or(0.0);
    let test = json!({
        "name": "Strategy",
        "score": score,
        "max_score": total,
        "status": if score == total { "passed" } else { "failed" },
        "output": write_up.feedback,
        "output_format": "text",
    });
    let headline = write_up.feedback.lines().next();
    format!(
        "{:#}\n",
        json!({ "score": score, "output": headline, "output_format": "text", "tests": [test] })
    )
}
