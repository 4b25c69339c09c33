//! A game depends on nothing but the rules, the seed, the start, the chooser and the strategies.

use nim_arena::referee::{Cpu, Tuning};
use nim_arena::report::MatchRow;
use nim_arena::tournament::Results;
use nim_arena::{Player, Rules, Setup, Starts, Tournament, builtin};

use crate::{all_rules, builtins, drawn, files};

const PLAYERS: [&str; 5] = ["random", "greedy", "optimal", "noisy:0.2", "uniform"];

fn match_rows(results: &Results) -> Vec<MatchRow> {
    MatchRow::all(results).collect()
}

fn round_robin(starts: u64, players: Vec<Player>) -> Tournament {
    Tournament::round_robin(drawn(Rules::FOUR_PILE_NIM, 100, 42), starts, players).unwrap()
}

#[test]
fn threads_batches_and_the_order_of_players_change_no_byte() {
    let tournament = round_robin(5000, builtins(&PLAYERS));
    let expected = files(&tournament, Tuning::default());
    for (threads, batch) in [(1, 1), (1, 4096), (2, 63), (3, 64), (7, 1000)] {
        let tuning = Tuning { threads, batch, ..Tuning::default() };
        assert!(files(&tournament, tuning) == expected, "{tuning:?}");
        // Without a log, the work is cut up differently.
        let unlogged = match_rows(&tournament.run_with(tuning.into()).unwrap());
        assert_eq!(unlogged, match_rows(&tournament.run().unwrap()));
    }
    let reversed = round_robin(5000, builtins(&PLAYERS).into_iter().rev().collect());
    assert!(files(&reversed, Tuning::default()) == expected);
}

#[test]
fn the_log_of_a_large_field_has_one_order() {
    let players = (0..40).map(|copy| builtin::player("random").unwrap().renamed(copy.to_string()));
    let tournament = round_robin(3, players.collect());
    let log = |threads| files(&tournament, Tuning { threads, ..Tuning::default() }).games;
    assert!(log(1) == log(30) && log(1).lines().count() == 1 + 3 * 40 * 39);
}

#[test]
fn the_level_of_vector_instructions_changes_no_byte() {
    for rules in all_rules(7) {
        let tournament =
            Tournament::round_robin(drawn(rules, 20, 1), 200, builtins(&PLAYERS)).unwrap();
        let expected = files(&tournament, Tuning::default());
        for (level, cpu) in Cpu::levels() {
            assert!(
                files(&tournament, Tuning { cpu, ..Tuning::default() }) == expected,
                "{rules}, {level}"
            );
        }
    }
}

#[test]
fn a_match_is_the_same_whoever_else_plays() {
    let everyone = match_rows(&round_robin(3000, builtins(&PLAYERS)).run().unwrap());
    let two = round_robin(3000, builtins(&["uniform", "random"]));
    let gauntlet = Tournament::gauntlet(
        two.lineup().setup().clone(),
        3000,
        builtins(&PLAYERS[1..]),
        builtins(&PLAYERS[..1]),
    );
    for (tournament, rows) in [(two, 2), (gauntlet.unwrap(), 8)] {
        let matches = match_rows(&tournament.run().unwrap());
        assert_eq!(matches.len(), rows);
        assert!(matches.iter().all(|row| everyone.contains(row)));
    }
}

#[test]
fn names_change_no_game() {
    let wins = |names: [&str; 2]| {
        let players = builtins(&["random", "uniform"])
            .into_iter()
            .zip(names)
            .map(|(player, name)| player.renamed(name));
        let results = round_robin(3000, players.collect()).run().unwrap();
        results.between(names[0], names[1]).unwrap().tally.clone()
    };
    assert_eq!(wins(["a", "b"]), wins(["z", "b"]));
}

#[test]
fn more_starts_only_add_games() {
    let log =
        |starts| files(&round_robin(starts, builtins(&PLAYERS[..2])), Tuning::default()).games;
    assert!(log(5000).starts_with(&log(777)));
}

#[test]
fn two_copies_split_a_match_in_half_and_share_a_rank() {
    let copies = ["a", "b"].map(|name| builtin::player("random").unwrap().renamed(name));
    let results = round_robin(9999, copies.to_vec()).run().unwrap();
    let places: Vec<_> =
        results.standings().iter().map(|place| (place.rank, place.tally.wins)).collect();
    assert_eq!(places, [(1, 9999), (1, 9999)]);
}

#[test]
fn fixed_positions_take_turns() {
    let positions = vec![vec![1, 3, 5, 7], vec![0, 0, 2, 2], vec![9, 0, 0, 0]];
    let setup = Setup::new(Rules::FOUR_PILE_NIM, Starts::Fixed(positions), 42).unwrap();
    let log = files(
        &Tournament::round_robin(setup, 9000, builtins(&PLAYERS[..2])).unwrap(),
        Tuning::default(),
    )
    .games;
    let piles = log.lines().skip(1).step_by(2).map(|row| row.split(',').nth(3).unwrap());
    assert!(piles.eq(["1 3 5 7", "0 0 2 2", "9 0 0 0"].into_iter().cycle().take(9000)));
}

#[test]
fn tasks_grow_when_many_matches_share_them() {
    let players = (0..20).map(|copy| builtin::player("greedy").unwrap().renamed(copy.to_string()));
    let mut tasks = 0;
    let counts = round_robin(5000, players.collect()).play(Tuning::default().into(), |_| {
        tasks += 1;
        Ok(())
    });
    assert!(counts.unwrap().games() / tasks > 1000, "{tasks}");
}
