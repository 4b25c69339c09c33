//! Strategies that users link in, and what happens when they misbehave.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use nim_arena::referee::Tuning;
use nim_arena::report::ForfeitRow;
use nim_arena::strategies::{Optimal, Random};
use nim_arena::tournament::TournamentError;
use nim_arena::{GameRng, Move, Player, Position, Setup, Strategy, Tournament};

use crate::files;

/// Goes first, and moves as the function says.
struct Moves(fn(&Position, &mut GameRng) -> Move);

impl Strategy for Moves {
    fn chose_act_first(&mut self, _: &Position, _: &mut GameRng) -> bool {
        true
    }

    fn action(&mut self, position: &Position, rng: &mut GameRng) -> Move {
        self.0(position, rng)
    }
}

fn against_random(player: Player) -> Tournament {
    Tournament::round_robin(Setup::default(), 2000, [player, Player::new("random", || Random)])
        .unwrap()
}

fn only_forfeits(player: Player) -> (u64, String) {
    let results = against_random(player).run().unwrap();
    let [row] = &Vec::from_iter(ForfeitRow::all(&results))[..] else { panic!("not one kind") };
    (row.games, row.detail.as_str().to_owned())
}

#[test]
fn an_illegal_move_is_named_with_its_reason() {
    let forfeits = |action| only_forfeits(Player::new("mine", move || Moves(action)));
    let (games, detail) = forfeits(|_, _| Move { pile: 4, take: 1 });
    assert_eq!(
        (games, detail.as_str()),
        (4000, "took 1 from pile 4, but piles are numbered 0 to 3")
    );
    assert!(forfeits(|_, _| Move { pile: 0, take: 0 }).1.ends_with("at least 1 stone"));
    assert!(forfeits(|_, _| Move { pile: 3, take: 11 }).1.contains("can be taken there"));
    assert_eq!(forfeits(|_, _| Move { pile: 1 << 32, take: 1 }).0, 4000);
}

#[test]
fn one_panic_forfeits_one_game_and_names_its_line() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let (games, detail) = only_forfeits(Player::new("mine", || {
        Moves(|position, rng| {
            assert!(CALLS.fetch_add(1, Relaxed) != 5000, "out of ideas");
            Optimal.action(position, rng)
        })
    }));
    assert_eq!(games, 1);
    assert!(
        detail.starts_with("panicked at own_strategies.rs:") && detail.ends_with(": out of ideas"),
        "{detail}"
    );
}

#[test]
fn a_strategy_that_cannot_be_made_forfeits() {
    let (games, detail) = only_forfeits(Player::new("mine", || -> Optimal { panic!("no table") }));
    assert!(games == 4000 && detail.ends_with("no table"), "{games}: {detail}");
}

#[test]
fn every_game_makes_one_strategy() {
    static MADE: AtomicU64 = AtomicU64::new(0);
    let counted = Player::new("mine", || {
        MADE.fetch_add(1, Relaxed);
        Optimal
    });
    against_random(counted).run().unwrap();
    assert_eq!(MADE.load(Relaxed), 4000);
}

#[test]
fn names_stay_text_in_every_file() {
    let player = Player::new("=1+1,\"x\"\x1b\n", || Moves(|_, _| Move { pile: 9, take: 1 }));
    let files = files(&against_random(player), Tuning::default());
    for file in [files.standings, files.matches, files.forfeits, files.games] {
        let rows: Vec<_> =
            csv::Reader::from_reader(file.as_bytes()).records().map(Result::unwrap).collect();
        let cells = || rows.iter().flatten();
        assert!(cells().any(|cell| cell == r#"'=1+1,"x"\u{1b}\n"#));
        assert!(!cells().any(|cell| cell.starts_with('=') || cell.contains(char::is_control)));
    }
}

#[test]
fn two_players_cannot_share_a_name() {
    let players = [Player::new("a", || Random), Player::new("a", || Optimal)];
    let refusal = Tournament::round_robin(Setup::default(), 1, players).unwrap_err();
    assert_eq!(refusal, TournamentError::SameName("a".into()));
}
