//! A run that is killed goes on from its checkpoint, and ends in the same bytes.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use nim_arena::GameRng;

use crate::{Folder, contents};

/// Kills the run soon after each new checkpoint, up to `kills` times, and then lets it finish.
fn assert_resumes(folder: &Folder, args: &str, kills: u32) {
    folder.succeed(&format!("{args} --out plain"));
    let (mut rng, mut resumed) = (GameRng::new(1), false);
    let checkpoint = || fs::read(folder.path("killed/.partial/.checkpoint")).ok();
    for _ in 0..kills {
        let before = checkpoint();
        let mut run = folder
            .command(&format!("{args} --out killed --threads {}", 1 + rng.below(2)))
            .spawn()
            .unwrap();
        while checkpoint() == before && run.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(2));
        }
        sleep(Duration::from_millis(rng.below(40).into()));
        run.kill().unwrap();
        resumed |= String::from_utf8(run.wait_with_output().unwrap().stderr)
            .unwrap()
            .contains("going on after");
    }
    resumed |= folder.succeed(&format!("{args} --out killed")).err.contains("going on after");
    assert!(resumed, "the run was too short to be interrupted");
    assert!(contents(&folder.path("killed")) == contents(&folder.path("plain")));
}

#[test]
fn a_tournament_resumes() {
    assert_resumes(
        &Folder::new(),
        "tournament random greedy optimal noisy:0.1 mcts:3 --starts 40000",
        20,
    );
}

#[test]
fn a_log_of_games_resumes() {
    assert_resumes(
        &Folder::new(),
        "tournament random greedy mcts:10 --starts 20000 --log-games",
        20,
    );
}

#[test]
fn a_grading_resumes() {
    assert_resumes(
        &Folder::new(),
        "grade random mcts:20 mcts:21 mcts:22 mcts:23 mcts:24 mcts:25",
        4,
    );
}

#[cfg(target_os = "linux")]
#[test]
fn submissions_resume() {
    let folder = Folder::new();
    folder.succeed("new python");
    folder.write("faulty.cpp", crate::submissions::cpp("", "if (a[0] == 3) return;"));
    assert_resumes(&folder, "tournament myAI.py faulty.cpp random --starts 15000 --log-games", 8);
}

#[cfg(unix)]
#[test]
fn a_run_that_fills_the_disk_goes_on_when_there_is_room() {
    let folder = Folder::new();
    let args = "tournament random mcts:30 --starts 12000 --log-games";
    assert_eq!(
        folder.with_full_disk(3000, &format!("{args} --threads 1 --out full")).status,
        Some(1)
    );
    folder.refuse("tournament --out full", "holds another run");
    assert!(folder.succeed(&format!("{args} --out full")).err.contains("going on after"));
    folder.succeed(&format!("{args} --out plain"));
    assert!(contents(&folder.path("full")) == contents(&folder.path("plain")));
}
