//! Every game follows from the seed.

use nim_arena::report::{MatchRow, write_csv};
use nim_arena::{Player, Setup, Tournament, builtin};

use super::{cpp, python, rust};
use crate::{Folder, contents};

#[path = "../../../strategies/examples/starter.rs"]
mod starter;

/// Plays `bots/` three ways, and checks that all give the same bytes.
pub(super) fn assert_repeatable(folder: &Folder, starts: u32) {
    let run = |out: &str, options: &str| {
        let args = format!("bots --against noisy:0.3 --starts {starts} --log-games {options}");
        let notes = folder.succeed(&format!("tournament {args} --out {out}")).err;
        assert!(!notes.contains("other games in a shared process"), "{notes}");
        contents(&folder.path(out))
    };
    let plain = run("plain", "--fork-per-game");
    assert!(run("one", "--threads 1") == plain, "{}", folder.read("one/forfeits.csv"));
    assert!(run("three", "--threads 3") == plain);
}

#[test]
fn right_answers_win_every_game_in_which_they_choose() {
    let folder = Folder::new();
    folder.copy("tests/fixtures/correct", "bots");
    folder.assert_perfect(11);
    assert_repeatable(&folder, 150);
}

#[test]
fn wrong_answers_go_wrong_in_the_same_way_on_both_paths() {
    let folder = Folder::new();
    folder.copy("tests/fixtures/mistaken", "bots");
    assert_repeatable(&folder, 150);
}

#[test]
fn every_source_of_chance_follows_from_the_seed() {
    let folder = Folder::new();
    let headers = "#include <sys/time.h>\n#include <unistd.h>\n#include <chrono>
#include <cstdlib>\n#include <ctime>\n#include <random>";
    let in_cpp = [
        ("rand", "rand()"),
        ("srand", "(srand(time(0)), rand())"),
        ("device", "std::random_device{}()"),
        ("clock", "clock()"),
        ("chrono", "std::chrono::system_clock::now().time_since_epoch().count()"),
        ("timeofday", "[] { timeval now; gettimeofday(&now, 0); return now.tv_usec; }()"),
        ("pid", "getpid()"),
    ];
    for (name, number) in in_cpp {
        let extra = format!(
            "if (a[0]) {{ pile = 0, take = 1 + (unsigned long)({number}) % a[0]; return; }}"
        );
        folder.write(&format!("bots/{name}.cpp"), cpp(headers, &extra));
    }
    let in_python = [
        ("import random", "random.getrandbits(30)"),
        ("from random import Random", "Random().getrandbits(30)"),
        ("import random\nFIXED = random.getrandbits(30)", "FIXED"),
        ("import random, time\nrandom.seed(time.time())", "random.getrandbits(30)"),
        ("import os, secrets", "os.urandom(1)[0] + secrets.randbits(9) + os.getpid()"),
        ("import time", "time.localtime().tm_sec + int(time.strftime('%M'))"),
        ("from datetime import datetime", "datetime.now().microsecond"),
    ];
    for (index, (top, number)) in in_python.into_iter().enumerate() {
        folder.write(
            &format!("bots/python{index}.py"),
            python(top, &format!("if a[0]: return 0, 1 + ({number}) % a[0]")),
        );
    }
    let by_address =
        "class Take:\n    def __init__(self, n): self.n = n\nEARLY = {Take(1), Take(2)}";
    let extra = "if a[0]: return 0, 1 + ({Take(n) for n in range(a[0])}.pop().n \
        + id(self) + random.getrandbits(9)) % a[0]";
    folder.write("bots/addresses.py", python(&format!("import random\n{by_address}"), extra));
    folder.write(
        "bots/shared_addresses.py",
        python(&format!("import random\n{by_address}"), &extra.replace("id(self)", "0")),
    );
    let at_import = "from . import memo\nimport random\nFIXED = random.getrandbits(30)";
    folder.write(
        "bots/helped/main.py",
        python(at_import, "if a[0]: return 0, 1 + (FIXED + memo.ID) % a[0]"),
    );
    folder.write("bots/helped/memo.py", "ID = id(object())");
    let hashed = "std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 1) as u32";
    folder.write(
        "bots/hasher.rs",
        rust(
            "",
            &format!("if a[0] > 0 {{ return Move {{ pile: 0, take: 1 + {hashed} % a[0] }}; }}"),
        ),
    );
    assert_repeatable(&folder, 40);
    assert_varied(&folder);
}

/// From one start, against a player that draws no random number, the games of each of `bots/` must
/// still differ.
pub(super) fn assert_varied(folder: &Folder) {
    folder.succeed(
        "tournament bots --against greedy --position 9,1,1,1 --starts 20 --log-games --out varied",
    );
    let games = folder.rows("varied/games.csv");
    for row in folder.matches_against("varied", "greedy") {
        let own = games.iter().filter(|game| game["chooser"] == row["player"]);
        let distinct: std::collections::HashSet<_> = own.map(|game| &game["moves"]).collect();
        assert!(distinct.len() > 3 && row["forfeits"] == "0", "{row:?}");
    }
}

#[test]
fn a_rust_submission_plays_the_games_that_it_plays_in_the_library() {
    let folder = Folder::new();
    folder.succeed("new rust");
    folder.succeed("tournament myAI.rs random --out run");
    let players = [Player::new("myAI", || starter::MyAi), builtin::player("random").unwrap()];
    let results =
        Tournament::round_robin(Setup::default(), 10_000, players).unwrap().run().unwrap();
    let mut linked = Vec::new();
    write_csv(MatchRow::all(&results), &mut linked).unwrap();
    assert_eq!(folder.read("run/matches.csv").as_bytes(), linked);
}

#[test]
fn a_replay_needs_only_the_run_folder() {
    let folder = Folder::new();
    folder.succeed("new python");
    folder.succeed("tournament myAI.py greedy --starts 5 --log-games --out run");
    std::fs::remove_file(folder.path("myAI.py")).unwrap();
    let shown = folder.succeed("replay run greedy myAI --start 4").out;
    let logged: usize =
        folder.rows("run/games.csv")[8..].iter().map(|game| game["moves"].split(' ').count()).sum();
    assert_eq!(shown.lines().filter(|line| line.contains(" from pile ")).count(), logged);

    folder.write("run/sources/myAI/myAI.py", "changed");
    assert!(folder.call("replay run greedy myAI").err.contains("changed after the run"));
}
