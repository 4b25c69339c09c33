//! `tournament` and `players`.

use std::fs;

use crate::{Folder, contents, project};

#[test]
fn the_default_run_is_the_reference_run_and_prints_what_the_readme_shows() {
    let folder = Folder::new();
    let call = folder.succeed("");
    let run = fs::read_dir(folder.path("results")).unwrap().next().unwrap().unwrap().path();
    assert!(contents(&run) == contents(&project("results/reference")));
    assert!(fs::read_to_string(project("README.md")).unwrap().contains(&call.out), "{}", call.out);
    assert!(!call.err.contains('\x1b'), "no progress bar without a terminal");
}

#[test]
fn threads_and_the_order_of_players_change_no_file() {
    let folder = Folder::new();
    folder.succeed("tournament random greedy noisy:0.5 --log-games --threads 1 --out a");
    folder.succeed("tournament NOISY:.50 greedy random --log-games --threads 5 --out b");
    assert!(contents(&folder.path("a")) == contents(&folder.path("b")));
    assert_eq!(folder.rows("a/games.csv").len(), 60_000);
}

#[test]
fn a_gauntlet_ranks_only_its_players() {
    let folder = Folder::new();
    folder.succeed("tournament random optimal --against optimal greedy --starts 50 --out run");
    let column = |file, name: &str| {
        folder.rows(file).iter().map(|row| row[name].clone()).collect::<Vec<_>>()
    };
    assert_eq!(column("run/standings.csv", "player"), ["optimal", "random"]);
    assert_eq!(column("run/standings.csv", "games"), ["200", "200"]);
    assert_eq!(column("run/matches.csv", "opponent")[2..4], ["greedy", "optimal#2"]);
}

#[test]
fn each_game_has_its_own_defaults() {
    let folder = Folder::new();
    for (args, heading) in [
        ("--game bash", "Bash, 1 pile, takes of at most 3, 1..100 stones"),
        ("--game Wythoff --misere", "misère Wythoff, 2 piles, 1..100 stones"),
        ("--piles 16 --max-take 2", "Nim, 16 piles, takes of at most 2, 1..10 stones"),
        ("--position 3,4,5 --position 0,0,1", "Nim, 3 piles, 2 fixed starts"),
    ] {
        assert!(
            folder.succeed(&format!("tournament --starts 9 {args}")).out.starts_with(heading),
            "{args}"
        );
    }
}

#[test]
fn a_wrong_call_is_refused_before_anything_is_written() {
    let folder = Folder::new();
    for (args, words) in [
        ("--stones 9..3", "as in 3..9"),
        ("--stones 0..3", "at least 1 stone"),
        ("--stones 1..1000001", "the most is 1000000"),
        ("--stones 7", "LO..HI"),
        ("optimal optimul", "greedy, optimal"),
        ("optimal", "at least two players"),
        ("optimal noisy", "as in noisy:0.1"),
        ("optimal noisy:NaN", "from 0 to 1"),
        ("optimal minimax:0", "from 1 to 1000"),
        ("optimal greedy:2", "takes no parameter"),
        ("--starts 0", "from 1 to"),
        ("--threads 0", "1..=1024"),
        ("--piles 17", "1 to 16 piles"),
        ("--game wythoff --piles 3", "exactly 2 piles"),
        ("--game wythoff --max-take 3", "no largest take"),
        ("--max-take 0", "at least 1"),
        ("--position 0,0", "at least one stone"),
        ("--position 1,2 --position 1,2,3", "the position has 3"),
        ("--position 1,2 --piles 4", "the position has 2"),
        ("--position 1,2 --stones 1..3", "cannot be used with"),
    ] {
        folder.refuse(&format!("tournament {args}"), words);
    }
    assert!(!folder.path("results").exists());
}

#[test]
fn players_lists_every_builtin_that_the_docs_define() {
    let listing = Folder::new().succeed("players").out;
    let docs = fs::read_to_string(project("docs/players.md")).unwrap();
    assert_eq!(listing.lines().count(), 11);
    for usage in listing.lines().map(|line| line.split(' ').next().unwrap()) {
        assert!(docs.contains(&format!("`{usage}`")), "{usage}");
    }
}

#[test]
fn a_run_in_which_nothing_finishes_says_so() {
    use std::io::{BufRead, BufReader};
    let folder = Folder::new();
    let mut run = folder.command("tournament minimax:1000 random --piles 16").spawn().unwrap();
    let first = BufReader::new(run.stderr.take().unwrap()).lines().next();
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(first.unwrap().unwrap().contains("still working"));
}
