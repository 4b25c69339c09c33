//! Times the product as users call it: the whole command, or one call of the library.

use std::fs::File;
use std::process::Command;
use std::time::Instant;

use nim_arena::referee::{Cpu, Tuning};
use nim_arena::report::{MatchRow, read_csv};
use nim_arena::{Player, Rules, Setup, Starts, Tournament, builtin};

use crate::peers::{output, scratch};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_nim-arena");

pub fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

/// Games a second. The harness and all its submissions' processes are held to this many cores.
pub fn tournament(cores: usize, args: &str) -> f64 {
    let out = tempfile::tempdir_in(scratch("")).expect("a scratch folder");
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", &format!("0-{}", cores - 1), PROGRAM, "tournament"]);
    command.args(args.split(' ')).arg("--out").arg(out.path());
    command.env("NIM_ARENA_CACHE", scratch("cache"));
    let seconds = seconds(|| drop(output(&mut command)));
    let file = File::open(out.path().join("matches.csv")).expect("the run's matches");
    let matches: Vec<MatchRow> = read_csv(file).expect("valid CSV");
    assert!(matches.iter().all(|row| row.forfeits == 0), "a forfeit is no game to time");
    matches.iter().map(|row| row.wins).sum::<u64>() as f64 / seconds
}

pub fn builtins(names: &[&str]) -> Vec<Player> {
    names.iter().map(|name| builtin::player(name).expect("a built-in")).collect()
}

/// Games a second on one thread, with no files, checkpoints or report.
pub fn library(cpu: Cpu, players: Vec<Player>) -> f64 {
    const STARTS: u64 = 10_000_000;
    let setup =
        Setup::new(Rules::FOUR_PILE_NIM, Starts::Drawn(1..=100), 42).expect("a valid setup");
    let tournament = Tournament::round_robin(setup, STARTS, players).expect("a valid tournament");
    let run = Tuning { threads: 1, cpu, ..Tuning::default() }.into();
    let games = 2 * STARTS * tournament.lineup().matches() as u64;
    games as f64 / seconds(|| drop(tournament.run_with(run).expect("a finished run")))
}
