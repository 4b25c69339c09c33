//! How files, folders and archives become named submissions.

use std::fs;
use std::io::{Cursor, Write};

use nim_arena::intake::{self, Found, IntakeError};
use nim_arena::submission::{self, Submission};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const WHOLE: &[u8] = b"class myAI { public: void action(const int a[], int& p, int& t) {} };";
pub const OTHER: &[u8] =
    b"class myAI { public: void action(const int a[], int& p, int& t) { p = 1; } };";
pub const HEADER: &[u8] = b"class myAI { public: void action(const int a[], int& p, int& t); };";
pub const SOURCE: &[u8] =
    b"#include \"myAI.h\"\nvoid myAI::action(const int a[], int& p, int& t) {}";
pub const JUDGE: &[u8] = b"#include \"myAI.h\"\nint main() {}";
pub const PYTHON: &[u8] = b"class myAI: pass";

pub fn zip(files: &[(impl AsRef<str>, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn find(files: &[(impl AsRef<str>, &[u8])], paths: &[&str]) -> Result<Found, IntakeError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    intake::find(
        &paths.iter().map(|path| folder.path().join(path)).collect::<Vec<_>>(),
        &["greedy"],
    )
}

/// `name: files`, or `name: Rejection`.
pub fn outline(found: &Found) -> Vec<String> {
    let describe = |submission: &Submission| match &submission.solution {
        Ok(solution) => {
            solution.files.iter().map(|file| file.path.as_str()).collect::<Vec<_>>().join(" ")
        }
        Err(rejection) => format!("{:?}", rejection.kind),
    };
    found
        .submissions
        .iter()
        .map(|submission| format!("{}: {}", submission.name, describe(submission)))
        .collect()
}

/// Checks a layout as a folder, as a zip, and as a zip of the folder.
#[track_caller]
fn assert_layout(files: &[(&str, &[u8])], expected: &[&str]) -> Found {
    let wrapped: Vec<_> =
        files.iter().map(|&(name, bytes)| (format!("class/{name}"), bytes)).collect();
    assert_eq!(outline(&find(&wrapped, &["class"]).unwrap()), expected);
    assert_eq!(
        outline(&find(&[("class.zip", &zip(&wrapped)[..])], &["class.zip"]).unwrap()),
        expected
    );
    let found = find(&[("class.zip", &zip(files)[..])], &["class.zip"]).unwrap();
    assert_eq!(outline(&found), expected);
    found
}

#[test]
fn a_folder_holds_a_submission_for_each_file_folder_and_zip() {
    let inner = zip(&[
        ("deep/er/myAI.h", HEADER),
        ("deep/er/myAI.cpp", SOURCE),
        ("deep/._myAI.h", b"junk"),
    ]);
    let found = assert_layout(
        &[
            ("a.cpp", WHOLE),
            ("b.PY", PYTHON),
            ("c/myAI.h", WHOLE),
            ("c/main.cpp", JUDGE),
            ("c/report.pdf", b""),
            ("d.zip", &inner),
            ("e.cpp.txt", WHOLE),
            ("f.cpp", b""),
            ("J. Doe/x.py", PYTHON),
            ("notes.txt", b"to do"),
            ("__MACOSX/._a.cpp", b"junk"),
            (".DS_Store", b"junk"),
        ],
        &[
            "J. Doe: x.py",
            "a: a.cpp",
            "b: b.PY",
            "c: myAI.h main.cpp",
            "d: myAI.cpp myAI.h",
            "e: e.cpp",
            "f: NoStrategy",
        ],
    );
    assert!(matches!(&found.ignored[..], [notes] if notes.ends_with("notes.txt")));
    assert_eq!(found.submissions[3].ignored, ["report.pdf"]);
}

#[test]
fn files_that_belong_together_are_one_submission_named_after_their_folder() {
    assert_layout(
        &[("myAI.h", HEADER), ("myAI.cpp", SOURCE), ("main.cpp", JUDGE), ("Debug/a.exe", b"")],
        &["class: myAI.cpp main.cpp myAI.h"],
    );
    assert_layout(
        &[("bot.py", b"import util\nclass myAI: pass"), ("util.py", b"")],
        &["class: bot.py util.py"],
    );
    assert_layout(
        &[("myAI.h", HEADER), ("a.cpp", SOURCE), ("b.cpp", SOURCE)],
        &["a: a.cpp myAI.h", "b: b.cpp myAI.h"],
    );
    assert_layout(
        &[("a/myAI.h", HEADER), ("a/main.cpp", JUDGE), ("b/myAI.h", WHOLE)],
        &["a: myAI.h main.cpp", "b: myAI.h"],
    );
    assert_layout(
        &[
            ("myAI.h", HEADER),
            ("myAI.cpp", SOURCE),
            ("bob.cpp", SOURCE),
            ("copy.cpp", b"#include \"bob.cpp\""),
            ("eve.txt", WHOLE),
        ],
        &["bob: bob.cpp", "copy: NoStrategy", "eve: NeedsReview", "myAI: myAI.cpp myAI.h"],
    );
    assert_layout(&[("a/main.cpp", JUDGE), ("b/myAI.h", WHOLE)], &["a: NoStrategy", "b: myAI.h"]);
}

#[test]
fn names_that_clash_gain_their_extension_or_folder_in_any_order() {
    let files = [
        ("x/bot.cpp", WHOLE),
        ("x/bot.py", PYTHON),
        ("x/myAI.h", WHOLE),
        ("y/myAI.h", OTHER),
        ("greedy.py", PYTHON),
    ];
    let mut paths = files.map(|(path, _)| path).to_vec();
    paths.push("y/myAI.h");
    for _ in 0..paths.len() {
        paths.rotate_left(1);
        let names: Vec<_> = find(&files, &paths)
            .unwrap()
            .submissions
            .into_iter()
            .map(|submission| submission.name)
            .collect();
        assert_eq!(names, ["bot.cpp", "bot.py", "greedy.py", "x/myAI", "y/myAI", "y/myAI#2"]);
    }
}

#[test]
fn a_canvas_download_is_grouped_by_student_and_the_latest_upload_wins() {
    let project = zip(&[("myAI.h", WHOLE)]);
    let found = assert_layout(
        &[
            ("doej_101_5001_myAI.h", HEADER),
            ("doej_101_5002_myAI.cpp", b"old"),
            ("doej_LATE_101_5009_myAI-1.cpp", SOURCE),
            ("doej_202_5003_final.cpp", WHOLE),
            ("doej_202_5004_final-2.cpp", OTHER),
            ("roer_303_5005_report.pdf", b""),
            ("poe_e_404_5006_work.zip", &project),
            ("xu_505_5007_myAI.h", WHOLE),
            ("xu_505_5008_opponent.cpp", OTHER),
            ("yi_606_text.html", WHOLE),
        ],
        &[
            "doej (101): myAI.cpp myAI.h",
            "doej (202): final.cpp",
            "poe_e: myAI.h",
            "roer: NoStrategy",
            "xu: NeedsReview",
            "yi: NeedsReview",
        ],
    );
    let facts: Vec<_> = found
        .submissions
        .iter()
        .map(|submission| (submission.student_id.as_deref().unwrap(), submission.late.unwrap()))
        .collect();
    assert_eq!(
        facts,
        [
            ("101", true),
            ("202", false),
            ("404", false),
            ("303", false),
            ("505", false),
            ("606", false)
        ]
    );
}

#[test]
fn a_moodle_download_keeps_two_students_of_one_name_apart() {
    assert_layout(
        &[
            ("Jo Doe_11_assignsubmission_file/myAI.h", WHOLE),
            ("Jo Doe_11_assignsubmission_onlinetext/onlinetext.html", b"<p>"),
            ("Jo Doe_22_assignsubmission_file_/myAI.h", OTHER),
            ("R Roe_33_assignsubmission_file_bot.py", PYTHON),
        ],
        &["Jo Doe (11): myAI.h onlinetext.html", "Jo Doe (22): myAI.h", "R Roe: bot.py"],
    );
    assert_layout(&[("Jo Doe_11_assignsubmission_file/myAI.h", WHOLE)], &["Jo Doe: myAI.h"]);
}

#[test]
fn gbk_names_are_decoded_and_student_numbers_keep_their_zeros() {
    let mut archive = zip(&[
        ("0023001_AAAA.zip", &zip(&[("myAI.h", WHOLE)])[..]),
        ("0023002-BBBB.docx", b""),
        ("0023003_20270101120000.7z", b""),
    ]);
    for (stand_in, gbk) in [(b"AAAA", b"\xd5\xc5\xc8\xfd"), (b"BBBB", b"\xc0\xee\xcb\xc4")] {
        while let Some(at) = archive.windows(4).position(|window| window == stand_in) {
            archive[at..at + 4].copy_from_slice(gbk);
        }
    }
    let found = find(&[("class.zip", &archive[..])], &["class.zip"]).unwrap();
    assert_eq!(
        outline(&found),
        ["0023001_张三: myAI.h", "0023002-李四: NoStrategy", "0023003_20270101120000: NeedsReview"]
    );
    assert_eq!(found.submissions[2].student_id.as_deref(), Some("0023003"));
    assert_eq!(found.submissions[0].student_id.as_deref(), Some("0023001"));
}

#[test]
fn what_cannot_be_told_or_read_needs_review() {
    let nested =
        (0..5).fold(zip(&[("myAI.h", WHOLE)]), |inner, _| zip(&[("more.zip", &inner[..])]));
    let bomb = zip(&[("myAI.cpp", &vec![b' '; 9 << 20][..])]);
    let escaping = zip(&[("../../myAI.h", WHOLE)]);
    assert_layout(
        &[
            ("bomb.zip", &bomb),
            ("copies/myAI.h", WHOLE),
            ("copies/myAI - Copy.h", WHOLE),
            ("cut.zip", &escaping[..40]),
            ("escaping.zip", &escaping),
            ("nested.zip", &nested),
            ("pasted/answer.txt", WHOLE),
            ("two/v1.cpp", WHOLE),
            ("two/v2.cpp", OTHER),
        ],
        &[
            "bomb: NeedsReview",
            "copies: myAI - Copy.h",
            "cut: NeedsReview",
            "escaping: NeedsReview",
            "nested: NeedsReview",
            "pasted: NeedsReview",
            "two: NeedsReview",
        ],
    );
    let refusal = find(&[("class.zip", &escaping[..])], &["class.zip"]).unwrap_err();
    assert!(refusal.to_string().contains("points outside"), "{refusal}");
}

#[cfg(unix)]
#[test]
fn a_students_link_is_not_followed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("answer.h"), WHOLE).unwrap();
    fs::create_dir_all(folder.path().join("class/a")).unwrap();
    std::os::unix::fs::symlink("../../answer.h", folder.path().join("class/a/myAI.h")).unwrap();
    let found = intake::find(&[folder.path().join("class")], &[]).unwrap();
    assert_eq!(
        found.submissions[0].solution.as_ref().unwrap_err().kind,
        submission::RejectionKind::NeedsReview
    );
}
