//! Random downloads in every layout, with awkward names.

use std::collections::BTreeSet;

use nim_arena::GameRng;
use nim_arena::submission::Submission;

use crate::intake::{HEADER, JUDGE, PYTHON, SOURCE, WHOLE, find, outline, zip};

const NAMES: [&str; 9] =
    ["doe", "doe", "3musketeers", "o'neil", "张三", "van_der_berg", "Jo Doe Jr.", "=x+y", "late"];

const HANDED_IN: [&[(&str, &[u8])]; 8] = [
    &[("myAI.h", WHOLE)],
    &[("myAI.h", HEADER), ("myAI.cpp", SOURCE), ("main.cpp", JUDGE)],
    &[("main.cpp", JUDGE)],
    &[("lab_11_2023_report.pdf", b"%PDF")],
    &[("bot - final (2).py", PYTHON), ("notes.md", b"")],
    &[("work.rar", b"Rar!")],
    &[("myAI.py", PYTHON), ("Makefile", b""), ("ckpt_20_30_a.bin", b"\0\x01")],
    &[("作业.cpp", WHOLE)],
];

/// The platform that each is read as.
const LAYOUTS: [Option<&str>; 11] = [
    Some("Canvas"),
    Some("Canvas, anonymous"),
    Some("Canvas quiz"),
    Some("Moodle"),
    Some("Moodle"),
    Some("Blackboard"),
    Some("Brightspace"),
    Some("Gradescope"),
    Some("GitHub Classroom"),
    None,
    None,
];

/// What stands before the name of a student's file with this number.
fn prefix(layout: usize, name: &str, id: u32, file: usize, is_late: bool) -> String {
    let (late, file) = (if is_late { "LATE_" } else { "" }, 10 * id as usize + file);
    match layout {
        0 => format!("{name}_{late}{id}_{file}_"),
        1 => format!("{late}anon_{id}_{file}_"),
        2 => format!("{name}{id}_question_678_{file}_"),
        3 => format!("{name}_{id}_assignsubmission_file_/"),
        4 => format!("{name}_{id}_assignsubmission_file_"),
        5 => format!("Lab_1 Nim_{id}_attempt_2024-09-24-21-26-00_"),
        6 => format!("{id}-2557369 - {name} - Sep 24, 2024 9{:02} PM - ", file % 10),
        7 => format!("export/submission_{id}/"),
        8 => format!("nim-1-submissions/nim-1-{id}/"),
        _ => format!("class230101_{id}_{name}/{}", if is_late { "src/" } else { "" }),
    }
}

/// The last part of the path of all that is kept of it, with the size.
fn kept(submission: &Submission) -> BTreeSet<(String, u64)> {
    let used = submission.solution.iter().flat_map(|solution| &solution.files);
    let files = used.chain(&submission.unused);
    files.map(|file| (file.path.rsplit('/').next().unwrap().to_owned(), file.size())).collect()
}

#[test]
fn every_student_is_found_exactly_once_with_the_right_files() {
    for seed in 0..660 {
        let (mut rng, layout) = (GameRng::new(seed), seed as usize % LAYOUTS.len());
        let (mut entries, mut expected, mut metadata) = (Vec::new(), Vec::new(), String::new());
        for id in 70_000..70_002 + rng.below(5) {
            let (name, files) = (NAMES[rng.below(9) as usize], HANDED_IN[rng.below(8) as usize]);
            let is_late = rng.below(4) == 0;
            if layout == 10 {
                entries.push((format!("Lab_11_{id}_{name}.zip"), zip(files)));
            } else {
                entries.extend(files.iter().enumerate().map(|(index, (file, bytes))| {
                    (prefix(layout, name, id, index, is_late) + file, bytes.to_vec())
                }));
            }
            metadata += &format!(
                "submission_{id}:\n  :submitters:\n  - :name: \"{name}\"\n    :sid: '{id}'\n"
            );
            let files = files.iter().map(|(file, bytes)| (file.to_string(), bytes.len() as u64));
            expected.push((
                id.to_string(),
                (layout < 2).then_some(is_late),
                BTreeSet::from_iter(files),
            ));
        }
        if layout == 7 {
            entries.push(("export/submission_metadata.yml".to_owned(), metadata.into()));
        }

        let entries: Vec<_> = entries.iter().map(|(name, bytes)| (name, &bytes[..])).collect();
        let found = find(&[("class.zip", &zip(&entries)[..])], &["class.zip"]).unwrap();
        let students = found.submissions.iter().map(|submission| {
            let id = submission.student_id.clone().unwrap_or(submission.name.clone());
            (id, submission.late, kept(submission))
        });
        let mut students: Vec<_> = students.collect();
        students.sort();
        assert_eq!(students, expected, "{seed}: {:?}", outline(&found));
        assert_eq!(found.platforms.first().copied(), LAYOUTS[layout], "{seed}");
    }
}
