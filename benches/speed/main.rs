//! Speed beside the peers in `benches/baseline/`. `cargo bench -- WORD` runs the matching rows.
//!
//! Each row times its peer and the product in turns and keeps the best of each, so that a busy
//! machine slows both alike.

mod peers;
mod product;

use nim_arena::referee::Cpu;

use peers::Peer;
use product::Speed;

const ROUNDS: usize = 5;

/// The loop that `loop.cpp` plays averages this many moves a game.
const MOVES_PER_LOOP_GAME: f64 = 10.35;

struct Row {
    name: String,
    peer: Peer,
    unit: Unit,
    measure: Box<dyn Fn() -> Speed>,
}

#[derive(Clone, Copy)]
enum Unit {
    Games,
    Moves,
}

fn command(name: &str, peer: Peer, unit: Unit, args: &'static str) -> Row {
    Row { name: name.to_owned(), peer, unit, measure: Box::new(move || product::tournament(args)) }
}

fn rows() -> Vec<Row> {
    let games = |name, args| command(name, Peer::Loop, Unit::Games, args);
    let moves = |name, args| command(name, Peer::Loop, Unit::Moves, args);
    let mut rows = vec![
        games("four-pile Nim", "--threads 1 --stones 1..100 --starts 5000000"),
        games("four-pile Nim, 2 threads", "--threads 2 --stones 1..100 --starts 10000000"),
    ];
    rows.extend(Cpu::levels().into_iter().map(|(level, cpu)| Row {
        name: format!("four-pile Nim, library, {level}"),
        peer: Peer::Loop,
        unit: Unit::Games,
        measure: Box::new(move || product::library(cpu)),
    }));
    rows.extend([
        games(
            "four-pile Nim, --log-games",
            "--threads 1 --stones 1..100 --starts 200000 --log-games",
        ),
        moves("Bash", "--threads 1 --game bash --starts 2000000"),
        moves("Bash, a million stones", "--threads 1 --game bash --stones 1..1000000 --starts 300"),
        moves("Wythoff", "--threads 1 --game wythoff --starts 3000000"),
        moves("Wythoff, misere", "--threads 1 --game wythoff --misere --starts 3000000"),
        moves("Nim, 1 pile", "--threads 1 --piles 1 --starts 5000000"),
        moves("Nim, 3 piles, misere", "--threads 1 --piles 3 --misere --starts 2000000"),
        moves(
            "Nim, 6 piles, misere, largest take 3",
            "--threads 1 --piles 6 --misere --max-take 3 --starts 500000",
        ),
        moves("Nim, 16 piles", "--threads 1 --piles 16 --starts 500000"),
    ]);
    let submission = |name: &str, peer, file: &'static str, options: &'static str| Row {
        name: format!("submission, {name}"),
        peer,
        unit: Unit::Games,
        measure: Box::new(move || {
            product::on_one_core(&format!("{file} random --stones 1..100 {options}"))
        }),
    };
    let (native, python) = (Peer::OpenSpielNative, Peer::OpenSpielPython);
    rows.extend([
        submission("C++", native, "benches/speed/bots/nim_sum.cpp", "--starts 500000"),
        submission(
            "C++, small globals",
            native,
            "benches/speed/bots/small_globals.cpp",
            "--starts 300000",
        ),
        submission(
            "C++, global mt19937",
            native,
            "benches/speed/bots/global_mt19937.cpp",
            "--starts 100000",
        ),
        submission(
            "C++, --fork-per-game",
            native,
            "benches/speed/bots/nim_sum.cpp",
            "--starts 2000 --fork-per-game",
        ),
        submission(
            "Rust, small globals",
            native,
            "benches/speed/bots/nim_sum.rs",
            "--starts 300000",
        ),
        submission("Python", python, "benches/speed/bots/nim_sum.py", "--starts 100000"),
        submission("shell script", python, "strategies/examples/starter.sh", "--starts 20000"),
    ]);
    rows
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    println!("{:48}{:>14}{:>14}{:>9}  peer", "", "per second", "peer's", "ratio");
    for row in rows().iter().filter(|row| words.iter().all(|word| row.name.contains(word))) {
        let (mut ours, mut theirs) = (0f64, 0f64);
        for _ in 0..ROUNDS {
            let (peer, speed) = (row.peer.games_per_second(), (row.measure)());
            let (peer, speed) = match row.unit {
                Unit::Games => (peer, speed.games),
                Unit::Moves => (peer * MOVES_PER_LOOP_GAME, speed.moves),
            };
            (ours, theirs) = (ours.max(speed), theirs.max(peer));
        }
        let unit = match row.unit {
            Unit::Games => "games",
            Unit::Moves => "moves",
        };
        let name = format!("{} ({unit})", row.name);
        println!("{name:48}{ours:14.0}{theirs:14.0}{:8.1}x  {}", ours / theirs, row.peer.name());
    }
}
