//! Imports, globals and the constructor: when they run, and with which random numbers.

use std::collections::HashSet;

use super::repeatability::assert_repeatable;
use super::{cpp, python};
use crate::{Folder, contents};

const ONCE: &str = "runs once for all games";
/// Far over the time for which a start-up may run in each game.
const SLOW_CPP: &str = "int table() { volatile int x = 0;
    for (int i = 0; i < 100000000; i++) x = x * 3 + 1; return 1; }";

/// No time limit here would leave room to start up in a game.
#[test]
fn a_slow_start_up_or_constructor_runs_once() {
    let folder = Folder::new();
    folder.copy("tests/fixtures/faults/start_up", "class");
    std::fs::remove_file(folder.path("class/imports_pandas.py")).unwrap();
    folder.write(
        "class/long_import.py",
        folder.read("class/long_import.py").replace("180000", "90000"),
    );
    let call = folder.succeed("grade class --time-limit 0.05 --out run");
    assert!(call.out.contains("5 submissions, 5 with full marks"), "{call:?}");
    // Only one of them needs a key: a fixed seed does not.
    assert_eq!(call.err.matches(ONCE).count(), 1, "{}", call.err);
    assert!(call.err.contains("times_its_table: its start-up") && !call.err.contains("real time"));
}

/// The distinct first moves of a player that chooses to go first from 99 stones.
fn openings(folder: &Folder, file: &str, options: &str) -> usize {
    let starts = "--position 99,0,0,0 --starts 12 --log-games --out run --force";
    folder.succeed(&format!("tournament {file} --against greedy {starts} {options}"));
    let games = folder.rows("run/games.csv").into_iter().filter(|game| game["chooser"] != "greedy");
    games
        .map(|game| game["moves"].split(' ').next().unwrap().to_owned())
        .collect::<HashSet<_>>()
        .len()
}

#[test]
fn a_quick_start_up_draws_in_each_game_and_a_slow_one_once() {
    let folder = Folder::new();
    let in_cpp = |early: &str, take: &str| {
        let top = format!("#include <cstdlib>\n#include <ctime>\n{SLOW_CPP}\nint early = {early};");
        cpp(&top, &format!("pile = 0, take = 1 + {take} % a[0]; return;"))
    };
    let in_python = |top: &str, take: &str| {
        python(&format!("import random, time\n{top}"), &format!("return 0, 1 + {take} % a[0]"))
    };
    let (slow, draw) = ("sum(range(10**7))", "random.randrange(999)");
    for (file, text, varies) in [
        ("slow_then_draws.cpp", in_cpp("(table(), rand())", "early"), true),
        ("draws_then_slow.cpp", in_cpp("(rand(), table(), rand())", "early"), false),
        ("draws_later_too.cpp", in_cpp("(srand(time(0)), table())", "rand()"), true),
        ("fixed.cpp", in_cpp("(srand(7), table())", "rand()"), false),
        ("slow_then_draws.py", in_python(&format!("{slow}\nearly = {draw}"), "early"), true),
        ("draws_then_slow.py", in_python(&format!("early = {draw}\n{slow}"), "early"), false),
        ("draws_later_too.py", in_python(&format!("random.seed(time.time())\n{slow}"), draw), true),
        ("fixed.py", in_python(&format!("random.seed(7)\n{slow}"), draw), false),
    ] {
        folder.write(file, text);
        assert_eq!(openings(&folder, file, "--time-limit 0.05") > 1, varies, "{file}");
        assert_eq!(folder.rows("run/forfeits.csv"), [], "{file}");
    }
    assert!(openings(&folder, "draws_then_slow.py", "--start-up each-game --time-limit 9") > 1);
    assert_eq!(openings(&folder, "slow_then_draws.py", "--start-up once"), 1);
}

#[test]
fn a_learner_is_the_same_on_any_threads_in_shards_and_when_reproduced() {
    let folder = Folder::new();
    let trains = "import random\nbias = sum(random.randrange(9) for _ in range(100000))";
    folder.write("bots/learner.py", python(trains, "if a[0]: return 0, 1 + bias % a[0]"));
    assert_repeatable(&folder, 30);
    assert!(folder.read("plain/run.json").contains(r#""start_up": "once""#));
    for shard in 1..=2 {
        let args = "tournament bots --against noisy:0.3 --starts 30 --log-games";
        assert!(
            folder.succeed(&format!("{args} --shard {shard}/2 --out s{shard}")).err.contains(ONCE)
        );
    }
    folder.succeed("merge s1 s2 --out merged");
    assert!(contents(&folder.path("merged")) == contents(&folder.path("plain")));
    assert!(folder.succeed("reproduce plain").out.starts_with("identical"));

    // What the folder records decides, not the speed of this machine.
    for run in ["plain", "s2"] {
        let path = format!("{run}/run.json");
        folder.write(&path, folder.read(&path).replace(r#""once""#, r#""each_game""#));
    }
    assert!(folder.call("reproduce plain").out.starts_with("different"));
    folder.refuse("merge s1 s2 --out mixed", "the same --start-up");
}

#[test]
fn a_thread_of_start_up_serves_every_game_and_a_folder_for_logs_can_be_made() {
    let folder = Folder::new();
    let top = "import os, queue, threading
os.makedirs('logs/today'); log = open('logs/today/moves.txt', 'w')
asked, answered = queue.Queue(), queue.Queue()
def serve():
    while True: answered.put(asked.get())
threading.Thread(target=serve, daemon=True).start()";
    folder.write("a.py", super::python(top, "asked.put(total); total = answered.get()"));
    folder.succeed("tournament a.py --against optimal --starts 4 --time-limit 0.2 --out run");
    let row = &folder.matches_against("run", "optimal")[0];
    assert_eq!([&row["wins_as_chooser"], &row["forfeits"]], ["4", "0"]);
}
