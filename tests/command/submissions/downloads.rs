//! Each platform's download, and folders that must travel whole.

use std::fs::{self, File};
use std::io::{self, Read};

use zip::write::SimpleFileOptions;

use super::python;
use crate::{Folder, contents};

#[test]
fn each_platform_gives_its_students_their_rows() {
    // Each row is `student_id/late/score`, or its status where it has no score.
    let downloads = [
        (
            "canvas_odd_names",
            "from Canvas.",
            "12345/false/100.00 12346/false/100.00 12347/true/100.00 4321/false/100.00",
        ),
        (
            "canvas_anonymous",
            "Canvas, anonymous",
            "Kk2Pp/false/0.00 Qw7Rt/true/100.00 Zz9Yy/false/100.00 aB3xZ/false/100.00",
        ),
        ("canvas_quiz", "Canvas quiz", "12345//100.00 12347//100.00 2346//28.67"),
        (
            "moodle",
            "Moodle",
            "//100.00 101//100.00 102//100.00 103//100.00 104//100.00 105//100.00 106//100.00 7//100.00",
        ),
        (
            "blackboard",
            "1 earlier file of rroe",
            "jdoe//100.00 pdfonly//needs_review rroe//100.00 s123456//100.00",
        ),
        ("brightspace", "Brightspace", "397063//100.00 397064//100.00 397065//100.00"),
        ("gradescope", "Gradescope", "//28.67 20230001//100.00"),
        ("github_classroom", "GitHub Classroom", "//100.00 //100.00 //28.67"),
        ("chaoxing", "no course platform", "20230001//100.00 20230002//100.00 20230003//100.00"),
        (
            "plain_numbered",
            "no course platform",
            "20230001//100.00 20230002//100.00 20230003//28.67",
        ),
        (
            "plain_numbered_zips",
            "no course platform",
            "20230001//100.00 20230002//28.67 20230003//28.67 20230004//100.00",
        ),
    ];
    let folder = Folder::new();
    folder.copy("tests/fixtures/downloads", ".");
    for (name, words, expected) in downloads {
        let summary = folder.succeed(&format!("grade {name}.zip --out {name}")).out;
        let rows = folder.rows(&format!("{name}/grades.csv"));
        let outline = rows.iter().map(|row| {
            assert!(
                folder.read(&format!("{name}/{}", row["feedback"])).starts_with(&row["submission"])
            );
            let mark = if row["score"].is_empty() { &row["status"] } else { &row["score"] };
            format!("{}/{}/{mark}", row["student_id"], row["late"])
        });
        let mut outline: Vec<_> = outline.collect();
        outline.sort();
        assert!(outline.join(" ") == expected && summary.contains(words), "{outline:?}\n{summary}");
    }
    assert_eq!(folder.rows("gradescope/grades.csv")[0]["name"], "Jane Doe");
    assert_eq!(folder.rows("blackboard/grades.csv")[0]["name"], "Jane Doe");
    let kept = contents(&folder.path("blackboard/sources"));
    assert!(kept.contains_key("pdfonly/a.pdf") && kept.contains_key("rroe/.replaced/1/myAI.py"));
    assert!(folder.succeed("reproduce blackboard").out.starts_with("identical"));
}

#[test]
fn a_folder_is_one_submission_with_all_its_files() {
    let folder = Folder::new();
    folder.copy("tests/fixtures/faults/folders", ".");
    for name in ["helper_without_header", "class_in_docstring", "menu_in_module"] {
        let rows = folder.grades(name);
        assert!(rows.len() == 1 && rows[name]["score"] == "100.00", "{rows:?}");
    }
    assert!(folder.grades("menu_in_module")["menu_in_module"]["repairs"].contains("game.py"));
    fs::rename(
        folder.path("helper_without_header/myAI.cpp"),
        folder.path("helper_without_header/bot.cpp"),
    )
    .unwrap();
    assert_eq!(folder.grades("helper_without_header").len(), 1);
    assert!(
        folder
            .grades("script_with_bom --stones 1..2")
            .values()
            .map(|row| &row["status"])
            .eq(["graded"; 2])
    );

    for (name, column, value) in [
        ("computed_file_name", "move_accuracy", "1.000000"),
        ("program_with_neighbour", "forfeits", "0"),
    ] {
        folder.succeed(&format!(
            "tournament {name} --against random --starts 20 --out games --force"
        ));
        assert_eq!(folder.rows("games/standings.csv")[0][column], value);
    }
    let alone = folder.succeed("tournament computed_file_name/agent.py random --starts 5");
    assert!(alone.err.contains("ckpt_20.json, which was left behind"), "{alone:?}");
    assert_eq!(folder.grades("computed_file_name/agent.py")["agent"]["status"], "needs_review");
}

#[test]
fn large_data_travels_byte_for_byte() {
    let folder = Folder::new();
    let weights: Vec<u8> = (0..12_000_000u32).map(|index| (index % 251) as u8).collect();
    let reads = "with open('%s/w%d.db' % ('data', 1), 'rb') as file: assert file.read()[-1] == 11_999_999 % 251";
    folder.write("ann/src/agent.py", python(reads, ""));
    folder.write("ann/data/w1.db", &weights);
    assert_eq!(folder.grades("ann --stones 1..2")["ann"]["score"], "100.00");
    assert!(fs::read(folder.path("run/sources/ann/data/w1.db")).unwrap() == weights);
    assert!(folder.succeed("reproduce run").out.starts_with("identical"));
}

#[test]
fn one_student_past_a_limit_costs_only_that_student() {
    let folder = Folder::new();
    folder.write("class/ann.py", python("", ""));
    let zip = |name: &str, files: usize, size: u64| {
        let mut zip = zip::ZipWriter::new(File::create(folder.path(name)).unwrap());
        for file in 0..files {
            zip.start_file(
                format!("{file}.bin"),
                SimpleFileOptions::default().compression_level(Some(1)),
            )
            .unwrap();
            io::copy(&mut io::repeat(0).take(size), &mut zip).unwrap();
        }
        zip.finish().unwrap();
    };
    zip("class/large.zip", 1, 257 << 20);
    zip("class/many.zip", 2001, 0);
    (0..2001).for_each(|file| folder.write(&format!("class/spread/{}/{file}.py", file % 7), ""));
    let rows = folder.grades("class --stones 1..2");
    assert_eq!(rows["ann"]["score"], "100.00");
    for (name, limit) in [("large", "256 MiB"), ("many", "2000 files"), ("spread", "2000 files")] {
        assert!(
            rows[name]["status"] == "needs_review" && rows[name]["note"].contains(limit),
            "{rows:?}"
        );
    }
}

#[test]
fn only_what_cannot_hold_a_strategy_is_a_final_zero() {
    let folder = Folder::new();
    folder.write("class/blank/myAI.py", "\n");
    folder.write("class/hello/main.cpp", "int main() { return 0; }");
    folder.write("class/java/Nim.java", "class Nim { int f(int a, int b) { return a ^ b; } }");
    folder.write("class/own_game/nim.py", "a, b = map(int, input().split())\nprint(a ^ b)");
    folder.write("class/word/answer.docx", "PK\0\0");
    let rows = folder.grades("class");
    let statuses = ["no_strategy", "no_strategy", "needs_review", "needs_review", "needs_review"];
    assert!(rows.values().map(|row| &row["status"]).eq(statuses), "{rows:?}");
    assert_eq!(rows["blank"]["note"], "myAI.py is empty");
    assert_eq!(contents(&folder.path("run/sources")), contents(&folder.path("class")));
}

#[test]
fn a_student_whose_platform_has_no_file_for_them_is_not_lost() {
    let folder = Folder::new();
    let attempt = |user, day| format!("board/Nim_{user}_attempt_2024-09-2{day}-10-00-00");
    folder.write(&(attempt("comments", 1) + "_myAI.py"), python("", ""));
    folder.write(&(attempt("comments", 2) + ".txt"), "Comments:\nSorry that it is late.");
    folder.write(&(attempt("pastes", 1) + ".txt"), python("Submission Field:", ""));
    let rows = folder.grades("board --stones 1..2");
    assert_eq!([&rows["comments"]["score"], &rows["pastes"]["status"]], ["100.00", "needs_review"]);

    let author = |number| format!("submission_{number}:\n  :submitters:\n  - :name: Same Name\n");
    folder.write("scope/submission_metadata.yml", author(1) + &author(2));
    folder.write("scope/submission_1/myAI.py", python("", ""));
    let rows = folder.grades("scope --stones 1..2");
    assert_eq!(rows["Same Name (submission_1)"]["score"], "100.00");
    assert_eq!(rows["Same Name (submission_2)"]["status"], "needs_review");
}
