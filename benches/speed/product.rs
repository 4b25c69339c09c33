//! Times the product as users call it: the whole command, or one call of the library.

use std::fs::File;
use std::process::Command;
use std::time::Instant;

use nim_arena::referee::{Cpu, Tuning};
use nim_arena::report::{MatchRow, read_csv};
use nim_arena::{Rules, Setup, Starts, Tournament, builtin};

use crate::peers::{output, scratch};

/// Per second of wall-clock time.
pub struct Speed {
    pub games: f64,
    pub moves: f64,
}

impl Speed {
    fn of(matches: &[MatchRow], seconds: f64) -> Self {
        assert!(matches.iter().all(|row| row.forfeits == 0), "a forfeit is no game to time");
        let total = |count: fn(&MatchRow) -> u64| matches.iter().map(count).sum::<u64>() as f64;
        Self { games: total(|row| row.wins) / seconds, moves: total(|row| row.moves) / seconds }
    }
}

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_nim-arena");

pub fn tournament(args: &str) -> Speed {
    timed(Command::new(PROGRAM), args)
}

/// The harness and the submission's processes take turns on a single core.
pub fn on_one_core(args: &str) -> Speed {
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", "0", PROGRAM]);
    timed(command, args)
}

fn timed(mut command: Command, args: &str) -> Speed {
    let out = tempfile::tempdir_in(scratch("")).expect("a scratch folder");
    command.env("NIM_ARENA_CACHE", scratch("cache"));
    command.arg("tournament").args(args.split(' ')).arg("--out").arg(out.path());
    let began = Instant::now();
    output(&mut command);
    let seconds = began.elapsed().as_secs_f64();
    let matches = File::open(out.path().join("matches.csv")).expect("the run's matches");
    Speed::of(&read_csv(matches).expect("valid CSV"), seconds)
}

pub fn library(cpu: Cpu) -> Speed {
    let setup =
        Setup::new(Rules::FOUR_PILE_NIM, Starts::Drawn(1..=100), 42).expect("a valid setup");
    let players =
        ["random", "greedy", "optimal"].map(|name| builtin::player(name).expect("a built-in"));
    let tournament =
        Tournament::round_robin(setup, 3_000_000, players).expect("a valid tournament");
    let began = Instant::now();
    let results =
        tournament.run_with(Tuning { threads: 1, cpu, ..Tuning::default() }, None, |_| ());
    Speed::of(&MatchRow::all(&results.expect("a finished run")), began.elapsed().as_secs_f64())
}
