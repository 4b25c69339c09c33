//! `replay`

use crate::Folder;

#[test]
fn a_replay_shows_the_moves_that_were_logged() {
    let folder = Folder::new();
    for rules in ["", "--game bash --misere", "--game wythoff"] {
        folder.succeed(&format!(
            "tournament random noisy:0.3 --starts 20 --seed 5 --log-games --force --out run {rules}"
        ));
        let shown = folder.succeed("replay run noisy:.3 random --start 17").out;
        let moves = shown
            .lines()
            .filter(|line| line.trim_start().starts_with(char::is_numeric))
            .map(|line| {
                let words: Vec<_> =
                    line.split_once("take ").unwrap().1.split_whitespace().collect();
                format!("{}:{}", if words[2] == "both" { "2" } else { words[3] }, words[0])
            });
        let logged = &folder.rows("run/games.csv")[34..36];
        assert!(moves.eq(logged.iter().flat_map(|game| game["moves"].split(' '))), "{shown}");
    }
}

#[test]
fn mistakes_are_marked_beside_a_winning_move() {
    let folder = Folder::new();
    folder.succeed("tournament greedy staller --position 1,2 --starts 1 --out run");
    let shown = folder.succeed("replay run greedy staller").out;
    let mistake =
        "1  o|oo    1 2    greedy   take 2 from pile 1  MISTAKE: to win, take 1 from pile 1";
    assert!(shown.contains(mistake) && shown.matches("MISTAKE").count() == 1, "{shown}");
}

#[test]
fn what_the_run_did_not_play_is_refused() {
    let folder = Folder::new();
    folder.succeed("tournament random greedy --against optimal --starts 10 --out run");
    folder.refuse("replay run random optimal --start 10", "starts 0 to 9");
    folder.refuse("replay run random staller", "choose from greedy, optimal, random");
    folder.refuse("replay run random greedy", "did not meet");
    folder.refuse("replay nowhere random greedy", "run.json");
    folder.write("run/run.json", r#"{"format": 99}"#);
    folder.refuse("replay run random optimal", "upgrade nim-arena");
}
