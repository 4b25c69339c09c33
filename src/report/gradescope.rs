//! Gradescope's `results.json`.

use serde_json::json;

use super::WriteUp;

/// The score and the feedback as plain text, with each part as a test. Gradescope needs a score, so
/// one that awaits review is 0.
pub fn gradescope_json(write_up: &WriteUp, total: f64) -> String {
    let score = write_up.row.points();
    let mut parts = write_up.parts.clone();
    if parts.is_empty() || score.is_none() {
        parts = vec![("Strategy".to_owned(), 0.0, total)];
    }
    let tests = parts.into_iter().map(|(name, points, worth)| {
        let status = if points >= worth { "passed" } else { "failed" };
        json!({ "name": name, "score": points, "max_score": worth, "status": status })
    });
    let results = json!({
        "score": score.unwrap_or(0.0),
        "output": write_up.feedback,
        "output_format": "text",
        "tests": Vec::from_iter(tests),
    });
    format!("{results:#}\n")
}
