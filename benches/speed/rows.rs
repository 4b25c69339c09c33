//! What is measured, and against what.

use nim_arena::Player;
use nim_arena::referee::Cpu;

use crate::class::{Class, Kind};
use crate::{Measure, Row, peers, product};

/// The library's own `greedy`, compiled here as a user's crate would compile it.
#[path = "../../strategies/greedy.rs"]
mod own;

/// The games that `loop.cpp` plays average this many moves.
const MOVES_PER_LOOP_GAME: f64 = 10.35;

pub fn all() -> Vec<Row> {
    [built_in(), library(), submissions(), classes()].into_iter().flatten().collect()
}

fn row(
    name: &str,
    unit: &'static str,
    peer: (&'static str, Measure),
    ours: impl Fn() -> f64 + 'static,
) -> Row {
    Row { name: name.to_owned(), unit, rounds: 3, ours: Box::new(ours), peer }
}

fn plain_loop(factor: f64) -> (&'static str, Measure) {
    ("`loop.cpp`", Box::new(move || factor * peers::plain_loop()))
}

fn open_spiel_native() -> (&'static str, Measure) {
    ("OpenSpiel, C++ bots", Box::new(|| peers::open_spiel(&["openspiel_nim.py", "native"])))
}

fn built_in() -> Vec<Row> {
    let games = |name, args: &'static str| {
        row(name, "games", plain_loop(1.0), move || product::tournament(1, args).games)
    };
    let moves = |name, args: String| {
        row(name, "moves", plain_loop(MOVES_PER_LOOP_GAME), move || {
            product::tournament(1, &args).moves
        })
    };
    let noisy: Vec<_> =
        (1..=200).map(|step| format!("noisy:{}", f64::from(step) / 200.0)).collect();
    let searcher =
        ("OpenSpiel, C++ MCTS", Box::new(|| peers::open_spiel(&["openspiel_mcts.py"])) as Measure);
    vec![
        games("Four-pile Nim", "--stones 1..100 --starts 10000000"),
        row("Four-pile Nim, two cores", "games", plain_loop(1.0), || {
            product::tournament(2, "--stones 1..100 --starts 20000000").games
        }),
        games("Four-pile Nim, `--log-games`", "--stones 1..100 --starts 300000 --log-games"),
        moves("Piles of 10", "--starts 5000000".into()),
        moves("Piles of 1,000,000", "--stones 1..1000000 --starts 2000000".into()),
        moves("2 players", "uniform endgame:20 --stones 1..30 --starts 5000000".into()),
        moves("200 players", format!("{} --starts 1000", noisy.join(" "))),
        moves("1 pile", "--piles 1 --starts 5000000".into()),
        moves(
            "6 piles, misère, largest take 3",
            "--piles 6 --misere --max-take 3 --starts 500000".into(),
        ),
        moves("16 piles", "--piles 16 --starts 300000".into()),
        moves("Bash", "--game bash --starts 2000000".into()),
        moves("Bash, 1,000,000 stones", "--game bash --stones 1..1000000 --starts 300".into()),
        moves("Wythoff", "--game wythoff --starts 5000000".into()),
        row("`mcts:100`", "games", searcher, || {
            product::tournament(1, "mcts:100 random --starts 3000").games
        }),
    ]
}

fn library() -> Vec<Row> {
    let levels = Cpu::levels().into_iter().map(|(level, cpu)| {
        row(&format!("Library, {level}"), "games", plain_loop(1.0), move || {
            product::library(cpu, product::builtins(&["random", "greedy", "optimal"]))
        })
    });
    let built_in = || product::library(Cpu::default(), product::builtins(&["random", "greedy"]));
    let own = row(
        "Library, a strategy in another crate",
        "games",
        ("the same, built in", Box::new(built_in)),
        || {
            product::library(
                Cpu::default(),
                [product::builtins(&["random"]), vec![Player::new("own", || own::Greedy)]].concat(),
            )
        },
    );
    levels.chain([own]).collect()
}

fn submissions() -> Vec<Row> {
    let python = || {
        (
            "OpenSpiel, Python bots",
            Box::new(|| peers::open_spiel(&["openspiel_nim.py", "python"])) as Measure,
        )
    };
    let row = |name, peer, args: &'static str| {
        let args = format!("{} --stones 1..100", args.replace("bots/", "benches/speed/bots/"));
        row(&format!("Submission: {name}"), "games", peer, move || {
            product::tournament(1, &args).games
        })
    };
    vec![
        row("C++", open_spiel_native(), "bots/nim_sum.cpp random --starts 500000"),
        row(
            "C++, small globals",
            open_spiel_native(),
            "bots/small_globals.cpp random --starts 500000",
        ),
        row(
            "C++, global `mt19937`",
            open_spiel_native(),
            "bots/global_mt19937.cpp random --starts 200000",
        ),
        row(
            "C++, `--fork-per-game`",
            open_spiel_native(),
            "bots/nim_sum.cpp random --starts 2000 --fork-per-game",
        ),
        row("Rust, small globals", open_spiel_native(), "bots/nim_sum.rs random --starts 500000"),
        row(
            "C++ against Rust",
            open_spiel_native(),
            "bots/nim_sum.cpp bots/nim_sum.rs --starts 200000",
        ),
        row("Python", python(), "bots/nim_sum.py random --starts 100000"),
        row("Python with globals", python(), "bots/small_globals.py random --starts 50000"),
        row("line protocol, in Python", python(), "bots/protocol.py random --starts 50000"),
    ]
}

fn classes() -> Vec<Row> {
    let grading = |name: &str, kind, size, is_warm| {
        let peer =
            ("`g++ -O2 -c` alone", Box::new(move || Class::write(kind, size).compile()) as Measure);
        Row {
            rounds: 1,
            ..row(&format!("Class: {name}"), "files", peer, move || {
                Class::write(kind, size).grade(is_warm)
            })
        }
    };
    let round_robin =
        row("Class: round-robin of 200, per core", "games", open_spiel_native(), || {
            Class::write(Kind::NimSum, 200).round_robin()
        });
    vec![
        grading("grading 200, cold cache", Kind::NimSum, 200, false),
        grading("grading 200, warm cache", Kind::NimSum, 200, true),
        grading("grading 10 table searchers", Kind::TableSearch, 10, false),
        grading("grading 2 that hang", Kind::Hanging, 2, false),
        Row { rounds: 1, ..round_robin },
    ]
}
