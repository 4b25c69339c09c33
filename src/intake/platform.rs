//! The names that course platforms give to what students upload.

use crate::language::patterns::pattern;
use crate::language::source::without_resubmission_mark;

/// What a platform's name for a file or folder says.
pub(super) struct Upload<'a> {
    pub student: &'a str,
    pub id: &'a str,
    pub late: bool,
    /// Rises with each upload.
    pub version: u64,
    /// The name that the student gave it. Empty for a folder of the platform's own.
    pub original: String,
}

pub(super) fn upload(name: &str) -> Option<Upload<'_>> {
    moodle(name).or_else(|| canvas(name)).or_else(|| canvas_entry(name))
}

/// `Full Name_id_assignsubmission_file`, as a folder or before a file's name.
fn moodle(name: &str) -> Option<Upload<'_>> {
    let (_, [student, id, original]) =
        pattern!(r"^(.+)_([0-9]+)_assignsubmission_[a-z]+_?(.*)$").captures(name)?.extract();
    Some(Upload { student, id, late: false, version: 0, original: original.to_owned() })
}

/// `name_[LATE_]userid_fileid_original`, with `-1` before the extension of a resubmission.
fn canvas(name: &str) -> Option<Upload<'_>> {
    let shape = pattern!(
        r"^([^_0-9][^_]*(?:_[^_0-9]+)*?)_((?:LATE_|late_)?)([0-9]{2,})_([0-9]{2,})_(.+\.\w+)$"
    );
    let (_, [student, late, id, version, original]) = shape.captures(name)?.extract();
    let original = without_resubmission_mark(original);
    Some(Upload { student, id, late: !late.is_empty(), version: version.parse().ok()?, original })
}

/// `name_[LATE_]userid_text.html` or `_link.html`, for what was typed into Canvas.
fn canvas_entry(name: &str) -> Option<Upload<'_>> {
    let shape = pattern!(r"^(.+?)_((?:LATE_|late_)?)([0-9]{2,})_((?:text|link)\.html)$");
    let (_, [student, late, id, original]) = shape.captures(name)?.extract();
    Some(Upload { student, id, late: !late.is_empty(), version: 0, original: original.to_owned() })
}

/// The student's number in a name such as `20230001_张三`: its first run of 5 to 13 digits. Longer
/// ones are times of upload.
pub(super) fn student_number(name: &str) -> Option<&str> {
    pattern!("[0-9]+")
        .find_iter(name)
        .map(|digits| digits.as_str())
        .find(|digits| (5..=13).contains(&digits.len()))
}
