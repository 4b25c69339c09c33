//! Every game follows from the seed.

use nim_arena::report::{MatchRow, write_csv};
use nim_arena::{Player, Setup, Tournament, builtin};

use super::{cpp, python, rust};
use crate::{Desk, contents};

#[path = "../../../strategies/examples/starter.rs"]
mod starter;

/// Plays `bots/` three ways, and checks that all give the same bytes.
pub(super) fn assert_repeatable(desk: &Desk, starts: u32) {
    let run = |out: &str, options: &str| {
        let args = format!("bots --against noisy:0.3 --starts {starts} --log-games {options}");
        desk.succeed(&format!("tournament {args} --out {out}"));
        contents(&desk.path(out))
    };
    let plain = run("plain", "--fork-per-game");
    assert!(run("one", "--threads 1") == plain, "{}", desk.read("one/forfeits.csv"));
    assert!(run("three", "--threads 3") == plain);
}

#[test]
fn right_answers_win_every_game_in_which_they_choose() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/correct", "bots");
    desk.assert_perfect(11);
    assert_repeatable(&desk, 150);
}

#[test]
fn wrong_answers_go_wrong_in_the_same_way_on_both_paths() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/mistaken", "bots");
    assert_repeatable(&desk, 150);
}

#[test]
fn every_source_of_chance_follows_from_the_seed() {
    let desk = Desk::new();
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
        desk.write(&format!("bots/{name}.cpp"), cpp(headers, &extra));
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
        desk.write(
            &format!("bots/python{index}.py"),
            python(top, &format!("if a[0]: return 0, 1 + ({number}) % a[0]")),
        );
    }
    let by_address =
        "class Take:\n    def __init__(self, n): self.n = n\nEARLY = {Take(1), Take(2)}";
    let extra = "if a[0]: return 0, 1 + ({Take(n) for n in range(a[0])}.pop().n \
        + id(self) + random.getrandbits(9)) % a[0]";
    desk.write("bots/addresses.py", python(&format!("import random\n{by_address}"), extra));
    desk.write(
        "bots/shared_addresses.py",
        python(&format!("import random\n{by_address}"), &extra.replace("id(self)", "0")),
    );
    let at_import = "from . import memo\nimport random\nFIXED = random.getrandbits(30)";
    desk.write(
        "bots/helped/main.py",
        python(at_import, "if a[0]: return 0, 1 + (FIXED + memo.ID) % a[0]"),
    );
    desk.write("bots/helped/memo.py", "ID = id(object())");
    let hashed = "std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 1) as u32";
    desk.write(
        "bots/hasher.rs",
        rust(
            "",
            &format!("if a[0] > 0 {{ return Move {{ pile: 0, take: 1 + {hashed} % a[0] }}; }}"),
        ),
    );
    assert_repeatable(&desk, 40);

    // From one start, against a player with no chance of its own, the games must still differ.
    desk.succeed(
        "tournament bots --against greedy --position 9,1,1,1 --starts 20 --log-games --out varied",
    );
    let games = desk.rows("varied/games.csv");
    for row in desk.matches_against("varied", "greedy") {
        let own = games.iter().filter(|game| game["chooser"] == row["player"]);
        let distinct: std::collections::HashSet<_> = own.map(|game| &game["moves"]).collect();
        assert!(distinct.len() > 3 && row["forfeits"] == "0", "{row:?}");
    }
}

#[test]
fn start_up_has_time_of_its_own_unless_it_needs_chance() {
    let desk = Desk::new();
    let slow = "int table() {
        volatile int x = 0;
        for (int i = 0; i < 100000000; i++) x = x * 3 + 1; return 1; }";
    desk.write(
        "bots/once.cpp",
        cpp(&format!("{slow}\nint ready = table();"), "if (!ready) return;"),
    );
    desk.write("bots/once.py", python("READY = sum(range(10**7))", "assert READY"));
    desk.write(
        "bots/each.cpp",
        cpp(&format!("#include <cstdlib>\n{slow}\nint ready = rand() + table();"), ""),
    );
    desk.succeed("tournament bots --against optimal --starts 20 --time-limit 0.03 --out run");
    let forfeits: Vec<_> = desk
        .rows("run/forfeits.csv")
        .iter()
        .map(|row| format!("{} {}", row["player"], row["reason"]))
        .collect();
    assert_eq!(forfeits, ["each disqualified"]);
}

#[test]
fn the_starters_play_every_game_legally() {
    let desk = Desk::new();
    for language in ["cpp", "python", "rust", "program"] {
        desk.succeed(&format!("new {language}"));
    }
    desk.refuse("new cpp", "exists already");
    for rules in ["", "--game bash --misere", "--game wythoff", "--piles 16 --max-take 2"] {
        desk.succeed(&format!(
            "tournament myAI.cpp myAI.py myAI.rs myAI.sh --starts 20 --out run --force {rules}"
        ));
        assert_eq!(desk.rows("run/standings.csv").len(), 4);
        assert_eq!(desk.rows("run/forfeits.csv"), [], "{rules}");
    }
}

#[test]
fn a_rust_submission_plays_the_games_that_it_plays_in_the_library() {
    let desk = Desk::new();
    desk.succeed("new rust");
    desk.succeed("tournament myAI.rs random --out run");
    let players = [Player::new("myAI", || starter::MyAi), builtin::player("random").unwrap()];
    let results =
        Tournament::round_robin(Setup::default(), 10_000, players).unwrap().run().unwrap();
    let mut linked = Vec::new();
    write_csv(MatchRow::all(&results), &mut linked).unwrap();
    assert_eq!(desk.read("run/matches.csv").as_bytes(), linked);
}

#[test]
fn a_replay_needs_only_the_run_folder() {
    let desk = Desk::new();
    desk.succeed("new python");
    desk.succeed("tournament myAI.py greedy --starts 5 --log-games --out run");
    std::fs::remove_file(desk.path("myAI.py")).unwrap();
    let shown = desk.succeed("replay run greedy myAI --start 4").out;
    let logged: usize =
        desk.rows("run/games.csv")[8..].iter().map(|game| game["moves"].split(' ').count()).sum();
    assert_eq!(shown.lines().filter(|line| line.contains(" from pile ")).count(), logged);

    desk.write("run/sources/myAI/myAI.py", "changed");
    assert!(desk.call("replay run greedy myAI").err.contains("changed after the run"));
}
