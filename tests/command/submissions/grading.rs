//! `grade`

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;

use super::{cpp, python};
use crate::{Desk, Row, contents, project};

fn row<'a>(rows: &'a [Row], name: &str) -> &'a Row {
    rows.iter()
        .find(|row| row["submission"] == name)
        .unwrap_or_else(|| panic!("no {name} in {rows:?}"))
}

#[test]
fn every_right_answer_scores_100() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/correct", "correct");
    let call = desk.succeed("grade correct optimal --out run");
    let rows = desk.rows("run/grades.csv");
    assert!(
        rows.len() == 12 && rows.iter().all(|row| row["score"] == "100.00" && row["faults"] == "0"),
        "{}",
        call.out
    );
    assert!(
        call.out.contains("12 with full marks")
            && call.out.contains("playing at random would score 28."),
        "{}",
        call.out
    );
}

#[test]
fn known_mistakes_get_their_exact_figures_and_feedback_that_names_them() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/mistaken", "mistaken");
    desk.succeed("grade mistaken --out run");
    let rows = desk.rows("run/grades.csv");
    for expected in csv::Reader::from_path(project("tests/fixtures/mistaken.csv"))
        .unwrap()
        .deserialize::<Row>()
        .map(Result::unwrap)
    {
        let found = row(&rows, &expected["submission"]);
        assert!(expected.iter().all(|(column, value)| found[column] == *value), "{found:?}");
    }
    let rare = row(&rows, "one_bad_position");
    assert!(rare["counterexample"] == "9 4 0 7" && rare["score"].parse::<f64>().unwrap() < 100.0);
    for (name, words) in [
        ("always_first", "Always goes first"),
        ("article_prose_rule", "first pile larger than the xor"),
        ("no_move_when_lost", "must still make a legal one"),
        ("one_bad_position", "MISTAKE: to win, take 6 from pile 0"),
        ("piles_from_one", "Counts piles from 1"),
        ("precedence", "precedence.cpp:3:"),
    ] {
        let feedback = desk.read(&format!("run/feedback/{name}.txt"));
        assert!(feedback.contains(words), "{feedback}");
        // The command that it gives shows the same failure.
        let command =
            feedback.split_once("To see it again: nim-arena ").unwrap().1.lines().next().unwrap();
        let shown = desk.succeed(&command.replace("try ", "try mistaken/")).out;
        assert!(shown.contains("WRONG") || shown.contains("FAULT"), "{shown}");
    }
    desk.succeed("grade mistaken --out plain --fork-per-game --threads 1 --stones 1..4");
    desk.succeed("grade mistaken --out shared --stones 1..4");
    assert!(contents(&desk.path("plain")) == contents(&desk.path("shared")));
}

#[test]
fn one_submission_only_prints_its_feedback() {
    let desk = Desk::new();
    desk.succeed("new python");
    let shown = desk.succeed("grade myAI.py --game bash --misere --seed 7").out;
    assert!(
        shown.contains("All 100 positions")
            && shown.contains("--game bash --max-take 3 --misere --seed 7"),
        "{shown}"
    );
    assert!(!desk.path("results").exists());
}

#[test]
fn a_download_gives_one_safe_row_for_each_student() {
    let desk = Desk::new();
    let lucky = python(
        "import random",
        "if random.random() < 0.1: raise ValueError('=cmd|\\x1b[2J<script>')",
    );
    let files = [
        ("0012345_张三/myAI.py", lucky.clone()),
        ("=HYPERLINK(1)/other_name.py", lucky),
        ("<script>alert(1)/myAI.cpp", cpp("", "oops \x1b[2J")),
        ("empty/report.pdf", String::new()),
        ("packed.rar", String::new()),
    ];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    desk.write("class.zip", zip.finish().unwrap().into_inner());
    let call = desk.succeed("grade class.zip --stones 1..4 --out run");

    let rows = desk.rows("run/grades.csv");
    let outline: Vec<_> =
        rows.iter().map(|row| format!("{} {}", row["submission"], row["status"])).collect();
    assert_eq!(
        outline,
        [
            "0012345_张三 graded",
            "<script>alert(1) compile_error",
            "'=HYPERLINK(1) graded",
            "empty no_strategy",
            "packed needs_review"
        ]
    );
    assert!(
        ["score", "winning_moves", "games_won", "faults", "counterexample"]
            .iter()
            .all(|&column| rows[0][column] == rows[2][column])
    );
    assert!(
        rows[3]["score"] == "0.00"
            && rows[4]["score"].is_empty()
            && rows[4]["note"].contains("unpack")
    );
    assert!(desk.read("run/feedback/_script_alert(1).txt").contains("myAI.cpp:7:"));

    let written = contents(&desk.path("run"));
    let texts = written
        .iter()
        .filter(|(name, _)| !name.starts_with("sources/") && !name.ends_with(".xlsx"));
    assert!(
        !call.out.contains('\x1b') && texts.into_iter().all(|(_, bytes)| !bytes.contains(&0x1b))
    );
    assert!(!desk.read("run/report.html").contains("<script"));
    let mut workbook = zip::ZipArchive::new(Cursor::new(&written["grades.xlsx"])).unwrap();
    let mut part = |name: &str| {
        let mut xml = String::new();
        workbook.by_name(name).unwrap().read_to_string(&mut xml).unwrap();
        xml
    };
    let strings = part("xl/sharedStrings.xml");
    assert!(
        ["<t>0012345</t>", "张三", "<t>=HYPERLINK(1)</t>"]
            .iter()
            .all(|text| strings.contains(text))
    );
    assert!(!part("xl/worksheets/sheet1.xml").contains("<f>"));

    std::fs::remove_file(desk.path("class.zip")).unwrap();
    assert!(desk.succeed("reproduce run").out.starts_with("identical"));
}

#[test]
fn a_wrong_answer_beside_an_unread_file_is_not_final() {
    let desk = Desk::new();
    for (student, extra) in [("10001_right", ""), ("10001_wrong", "return 0, 1")] {
        desk.write(&format!("class/{student}/myAI.py"), python("", extra));
        desk.write(&format!("class/{student}/final.rar"), "");
    }
    desk.write("class/erin.pdf", "");
    let summary = desk.succeed("grade class --stones 1..3 --out run").out;
    let rows = desk.rows("run/grades.csv");
    assert_eq!([&rows[0]["score"], &rows[1]["status"]], ["100.00", "needs_review"]);
    assert!(
        ["final.rar was not read", "class/erin.pdf", "10001 has more than one row"]
            .iter()
            .all(|words| summary.contains(words)),
        "{summary}"
    );
}

#[test]
fn a_right_answer_may_insist_on_a_possible_start() {
    let desk = Desk::new();
    let insisting = |check: &str, extra| {
        let checked = format!("{{ for (int i = 0; i < 4; i++) {check} return (a[0] ^");
        cpp("#include <cassert>", extra).replace("{ return (a[0] ^", &checked)
    };
    desk.write("class/asserts.cpp", insisting("assert(a[i] >= 1);", ""));
    desk.write("class/hangs.cpp", insisting("while (!a[i]) {}", ""));
    desk.write("class/wrong.cpp", insisting("assert(a[i]);", "if (!a[0] && a[1] == 2) return;"));
    desk.succeed("grade class --stones 1..3 --time-limit 0.05 --out run");
    let rows = desk.rows("run/grades.csv");
    assert!(rows[0]["score"] == "100.00" && rows[1]["score"] == "100.00", "{rows:?}");
    assert_eq!(rows[2]["counterexample"], "0 2 0 0");
    let shown = desk.succeed("try class/wrong.cpp 0 2 0 0").out;
    let verdict = shown.lines().skip_while(|line| !line.starts_with("Choice:")).take(2);
    let feedback = desk.read("run/feedback/wrong.txt");
    assert_eq!(verdict.filter(|line| feedback.contains(line)).count(), 2, "{shown}{feedback}");
}

#[test]
fn what_this_machine_may_lack_needs_review() {
    let desk = Desk::new();
    let rereads = "open('table.txt', 'w').write('1')\nTABLE = open('table.txt').read()";
    desk.write("class/early.py", python(rereads, ""));
    desk.write("class/after.py", python("", "TABLE") + rereads);
    desk.write("class/late.py", python("", "import not_installed"));
    let summary = desk.succeed("grade class --stones 1..2 --out run").out;
    assert!(desk.rows("run/grades.csv").iter().all(|row| row["status"] == "needs_review"));
    assert!(summary.contains("is thrown away") && summary.contains("with --force"), "{summary}");
}

#[test]
fn time_outs_end_only_their_part_and_endless_slowness_is_set_aside() {
    let desk = Desk::new();
    desk.write("class/hangs_when_lost.cpp", cpp("", "while (!sum) {}"));
    desk.write("class/slow.py", python("", "sum(range(500000))"));
    desk.write("class/sound.cpp", cpp("", ""));
    desk.write("rubric.toml", "cpu_seconds = 5");
    let call = desk.succeed("grade class --time-limit 0.2 --rubric rubric.toml --out run");
    let rows = desk.rows("run/grades.csv");
    assert!(call.err.contains("a time limit was hit"));
    assert!(rows.iter().map(|row| &row["hit_time_limit"]).eq(["true", "true", "false"]));
    let outline: Vec<_> =
        rows.iter().map(|row| [&*row["status"], &*row["score"], &*row["faults"]]).collect();
    assert_eq!(
        outline,
        [["graded", "90.00", "5"], ["needs_review", "", "0"], ["graded", "100.00", "0"]]
    );
}

#[test]
fn a_mistake_that_only_sharing_causes_is_not_counted() {
    let desk = Desk::new();
    // It offers to take many games, but is right only in its first.
    let script = "#!/usr/bin/env python3
import sys
input(); print('ready 4', flush=True); games = 0
for line in sys.stdin:
    word, *numbers = line.split()
    games += word == 'choose'
    if word == 'flush': continue
    stones = int(numbers[-1])
    if word == 'choose': print('first' if stones % 4 else 'second', flush=True)
    else: print(0, stones % 4 or 1 if games == 1 else 0, flush=True)
";
    desk.write("leaky", script);
    desk.write("rubric.toml", "[samples]\ngames = 5");
    assert!(
        desk.succeed("grade leaky --game bash --stones 1..9 --rubric rubric.toml")
            .out
            .starts_with("leaky: 100.00")
    );
}

#[test]
fn gradescope_always_gets_a_score_and_plain_text() {
    let desk = Desk::new();
    let results = |files: &[(&str, String)]| {
        _ = std::fs::remove_dir_all(desk.path("submission"));
        std::fs::create_dir(desk.path("submission")).unwrap();
        files.iter().for_each(|(name, text)| desk.write(&format!("submission/{name}"), text));
        desk.succeed("grade submission --gradescope results/results.json");
        let json: serde_json::Value =
            serde_json::from_str(&desk.read("results/results.json")).unwrap();
        assert!(
            json["output_format"] == "text"
                && json["tests"][0]["output_format"] == "text"
                && json["tests"][0]["max_score"] == 100.0
        );
        (json["score"].as_f64().unwrap(), json["tests"][0]["output"].as_str().unwrap().to_owned())
    };
    assert_eq!(results(&[("myAI.h", cpp("", "")), ("scratch.cpp", String::new())]).0, 100.0);
    for (files, words) in [
        (vec![("myAI.h", cpp("", "oops"))], "'oops' was not declared"),
        (vec![("a.cpp", cpp("", "")), ("b.cpp", cpp("", ";"))], "more than one solution"),
        (vec![], "no file has a class myAI"),
    ] {
        let (score, output) = results(&files);
        assert!(score == 0.0 && output.contains(words), "{output}");
    }
    desk.refuse("grade submission --rubric missing.toml", "cannot read the rubric");
}
