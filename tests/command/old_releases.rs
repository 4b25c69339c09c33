//! Run folders that released versions wrote still open, and give the same results.
//!
//! `tests/fixtures/format_1/` was written by the binary of commit 906f008. Never write it again.

use crate::{Folder, contents};

fn with_format_1() -> Folder {
    let folder = Folder::new();
    folder.copy("tests/fixtures/format_1", ".");
    folder
}

#[track_caller]
fn assert_reproduces(folder: &Folder, run: &str) {
    let shown = folder.succeed(&format!("reproduce {run}")).out;
    assert!(shown.starts_with("identical") && shown.contains("0.1.0"), "{shown}");
}

#[track_caller]
fn assert_same_results(folder: &Folder, runs: [&str; 2]) {
    for file in ["standings.csv", "matches.csv", "forfeits.csv", "games.csv"] {
        let [new, old] = runs.map(|run| folder.rows(&format!("{run}/{file}")));
        let has_old_cells = |(new, old): (&crate::Row, &crate::Row)| {
            old.iter().all(|(column, cell)| new[column] == *cell)
        };
        assert!(new.len() == old.len() && new.iter().zip(&old).all(has_old_cells), "{file}");
    }
}

#[test]
fn tournaments_are_reproduced_replayed_and_printed_again() {
    let folder = with_format_1();
    let before = contents(&folder.path(""));
    assert_reproduces(&folder, "tournament");
    assert_reproduces(&folder, "logged");
    assert!(folder.succeed("replay logged staller minimax:2 --start 3").out.contains("Game 2"));
    let args = "tournament random greedy optimal noisy:0.2 mcts:10 --starts 200 --seed 7";
    let again = folder.succeed(&format!("{args} --out tournament"));
    assert!(
        again.err.contains("already in its folder") && again.out.contains("1,509"),
        "{again:?}"
    );
    assert!(contents(&folder.path("")) == before);
}

#[test]
fn an_interrupted_tournament_goes_on() {
    let folder = with_format_1();
    let call =
        folder.succeed("tournament mcts:1500 random --starts 100 --log-games --out interrupted");
    assert!(call.err.contains("going on after"), "{call:?}");
    assert_same_results(&folder, ["interrupted", "uninterrupted"]);
}

#[test]
fn an_interrupted_grading_is_finished() {
    let folder = with_format_1();
    folder.succeed("grade greedy mcts:20 mcts:21 --out interrupted_grading");
    assert_eq!(folder.rows("interrupted_grading/grades.csv")[0]["score"], "29.37");
}

#[test]
fn another_result_is_put_down_to_the_release() {
    let folder = with_format_1();
    let manifest = folder.read("tournament/run.json");
    folder.write("tournament/run.json", manifest.replace("\"seed\": 7", "\"seed\": 8"));
    let call = folder.call("reproduce tournament");
    assert!(call.status == Some(1) && call.out.contains("made by nim-arena 0.1.0"), "{call:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn submissions_play_the_same_games_with_the_same_random_numbers() {
    let folder = with_format_1();
    for run in ["languages", "chance", "shard_1", "grading"] {
        assert_reproduces(&folder, run);
    }
    assert!(folder.succeed("replay chance at_import greedy").out.contains("Game 2"));
    folder.succeed("merge shard_1 shard_2 --out whole");
    assert_same_results(&folder, ["whole", "merged"]);
    assert_reproduces(&folder, "whole");
}
