//! Which way a submission runs, what the arena says of that, and the safety net.

use super::repeatability::assert_repeatable;
use super::{cpp, python};
use crate::{Folder, contents};

/// Needs packages that a plain Python lacks.
const WITH_NUMPY: &str = "uses_numpy.py";

#[track_caller]
fn assert_runs(folder: &Folder, file: &str, words: &str) {
    let shown = folder.succeed(&format!("try {file} 3 4 5 6")).out;
    assert!(shown.contains(words), "{file}: {shown}");
}

#[test]
fn state_in_odd_places_gives_the_same_bytes_the_fast_way() {
    let folder = Folder::new();
    folder.copy("tests/fixtures/faults/state", "bots");
    assert_repeatable(&folder, 60);
    for file in contents(&folder.path("bots")).keys() {
        assert_runs(&folder, &format!("bots/{file}"), "The fast way");
    }
    folder.succeed("tournament bots/catches_memory_error.py optimal --starts 60 --out run");
    assert_eq!(folder.matches_against("run", "optimal")[0]["wins_as_chooser"], "60");
}

#[test]
fn ordinary_habits_keep_the_fast_way() {
    let folder = Folder::new();
    folder.copy("tests/fixtures/faults/ordinary", "bots");
    std::fs::remove_file(folder.path("bots").join(WITH_NUMPY)).unwrap();
    folder
        .write("bots/late_import.py", python("", "import fractions; print(fractions.Fraction(1))"));
    folder.write(
        "bots/logs.cpp",
        cpp("#include <fstream>\nstd::ofstream log(\"log\");", "log << sum << std::endl;"),
    );
    folder.assert_perfect(7);
    for file in contents(&folder.path("bots")).keys() {
        assert_runs(&folder, &format!("bots/{file}"), "The fast way");
    }
}

#[test]
#[ignore = "needs NumPy and pandas in $PYTHON"]
fn numpy_and_pandas_are_right_repeatable_and_fast() {
    let folder = Folder::new();
    for path in ["ordinary/uses_numpy.py", "start_up/imports_pandas.py"] {
        let file = folder.fault(path);
        assert!(folder.succeed(&format!("grade {file}")).out.contains(": 100.00 out of 100"));
        assert_runs(&folder, file, "The fast way");
    }
    let draws = |number: &str| format!("if a[0]: return 0, 1 + int({number}) % a[0]");
    for (name, top, number) in [
        ("shared", "import numpy as np", "np.random.randint(99)"),
        ("named", "from numpy.random import randint", "randint(99)"),
        ("own", "import numpy as np\nrng = np.random.default_rng()", "rng.integers(99)"),
        ("frame", "import pandas as pd\nall = pd.Series(range(99))", "all.sample(1).iloc[0]"),
    ] {
        folder.write(&format!("bots/{name}.py"), python(top, &draws(number)));
    }
    assert_repeatable(&folder, 20);
    super::repeatability::assert_varied(&folder);

    // NumPy's own sequence for this seed begins 44, 47.
    let fixed = "import numpy as np\nnp.random.seed(0)\nfirst = np.random.randint(100)";
    folder.write("fixed.py", python(fixed, "print(first, np.random.randint(100))"));
    assert_runs(&folder, "fixed.py", "    44 47\n");
}

#[test]
fn try_tells_why_a_submission_runs_the_slow_way() {
    let folder = Folder::new();
    for (file, text, words) in [
        ("reads.py", python("", "open(__file__).read()"), "uses a file"),
        ("threads.cpp", cpp("#include <thread>", "std::thread([] {}).join();"), "starts a thread"),
        ("large.py", python("", "bytearray(10**8)"), "more than about 16 MiB"),
        ("asks.py", python("import os", "os.getuid()"), "makes system call"),
    ] {
        folder.write(file, text);
        assert_runs(&folder, file, words);
    }
}

#[test]
fn a_run_says_when_the_slow_way_costs_much() {
    let folder = Folder::new();
    folder.write(
        "slow",
        LEAKY.replace("ready 4", "ready").replace("import sys", "import sys; sum(range(3000000))"),
    );
    let mut notes = (0..6).map(|doubling| {
        folder
            .succeed(&format!(
                "tournament slow random --game bash --starts {} --out run --force",
                20 << doubling
            ))
            .err
    });
    assert!(notes.any(|note| note.contains("needed a process each") && note.contains("without a number")));
}

/// It offers to take many games, but is right only in its first.
const LEAKY: &str = "#!/usr/bin/env python3
import sys
input(); print('ready 4', flush=True); games = 0
for line in sys.stdin:
    word, *numbers = line.split()
    games += word == 'choose'
    if word == 'flush': continue
    stones = int(numbers[-1])
    if word == 'choose': print('first' if stones % 4 else 'second', flush=True)
    else: print(0, stones % 4 or 1 if games == 1 else 1, flush=True)
";

#[test]
fn games_that_affect_each_other_are_caught_in_every_job() {
    let folder = Folder::new();
    folder.write("leaky", LEAKY);
    folder.write("rubric.toml", "[samples]\ngames = 5");
    let call = |args: &str| {
        let call = folder.succeed(&format!("{args} --game bash --stones 1..9"));
        assert!(call.err.contains("leaky: it played other games in a shared process"), "{call:?}");
        call.out
    };
    call("tournament leaky optimal --starts 10 --out run");
    assert_eq!(folder.matches_against("run", "optimal")[0]["wins_as_chooser"], "10");
    assert!(call("grade leaky --rubric rubric.toml").starts_with("leaky: 100.00"));
    assert!(call("compare leaky greedy --starts 32").starts_with("leaky is stronger"));
    assert!(folder.succeed("try leaky 9 --game bash").out.contains("The slow way"));
}

#[test]
fn a_file_that_start_up_left_open_is_at_the_same_place_in_every_game() {
    let folder = Folder::new();
    let reads =
        "self.seen = getattr(self, 'seen', None) or notes.read(2); assert self.seen == b'bc'";
    folder.write(
        "bots/reader/main.py",
        python("notes = open('notes.txt', 'rb', 0)\nnotes.read(1)", reads),
    );
    folder.write("bots/reader/notes.txt", "abcdefg");
    folder.assert_perfect(1);
}
