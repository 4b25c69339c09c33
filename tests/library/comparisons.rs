//! `compare` keeps its error rates.

use nim_arena::compare::{Comparison, Outcome, Verdict};
use nim_arena::referee::Tuning;
use nim_arena::stats::{Block, ConfidenceSequence};
use nim_arena::{GameRng, Move, Player, Position, Rules, Setup, Starts, Strategy, builtin};

use crate::builtins;

/// From a single stone, the chooser wins exactly when it goes first. This one does so with a given
/// probability, after wasting some draws so that two of them are independent.
struct Gambler(f64, usize);

impl Strategy for Gambler {
    #[inline(always)]
    fn chose_act_first(&mut self, _: &Position, rng: &mut GameRng) -> bool {
        (0..self.1).for_each(|_| _ = rng.bits());
        rng.chance(self.0)
    }

    #[inline(always)]
    fn action(&mut self, _: &Position, _: &mut GameRng) -> Move {
        Move { pile: 0, take: 1 }
    }
}

/// How many of 400 seeds give each verdict, and miss the true difference, when A's win rate exceeds
/// B's by `lead`.
fn simulate(lead: f64) -> ([u32; 4], u32) {
    let (mut verdicts, mut misses) = ([0; 4], 0);
    for seed in 0..400 {
        let setup =
            Setup::new(Rules::FOUR_PILE_NIM, Starts::Fixed(vec![vec![1, 0, 0, 0]]), seed).unwrap();
        let (a, b) = (
            Player::new("a", move || Gambler(0.9 + lead, 0)),
            Player::new("b", || Gambler(0.9, 1)),
        );
        let outcome = Comparison::new(setup, a, b)
            .run(Tuning { threads: 1, ..Tuning::default() }, |_| ())
            .unwrap();
        verdicts[outcome.verdict as usize] += 1;
        misses += u32::from(!(outcome.interval.low..=outcome.interval.high).contains(&lead));
    }
    (verdicts, misses)
}

#[test]
fn equal_players_are_seldom_told_apart() {
    let ([a, b, equal, undecided], misses) = simulate(0.0);
    assert!(
        a + b <= 20 && misses <= 20 && equal >= 380 && undecided == 0,
        "{a} {b} {equal} {undecided} {misses}"
    );
}

#[test]
fn players_just_past_the_margin_are_seldom_called_equal() {
    let ([a, b, equal, undecided], misses) = simulate(0.0101);
    assert!(
        b + equal <= 20 && misses <= 20 && a >= 380 && undecided == 0,
        "{a} {b} {equal} {undecided} {misses}"
    );
}

#[test]
fn the_sequence_holds_at_every_look_at_once() {
    for (up, down) in [(0.25, 0.25), (0.002, 0.0), (0.0, 0.99), (0.9, 0.1)] {
        let ever_missed = (0..500).filter(|&seed| {
            let (mut rng, mut sequence) = (GameRng::new(seed), ConfidenceSequence::default());
            (0..150).any(|_| {
                let samples = (0..20)
                    .map(|_| f64::from(rng.bits()) / 2f64.powi(32))
                    .map(|u| f64::from(u < up) - f64::from(u >= 1.0 - down));
                let (sum, squares) =
                    samples.fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
                sequence.add(Block { count: 20.0, sum, squares });
                !(sequence.interval().low..=sequence.interval().high).contains(&(up - down))
            })
        });
        assert!(ever_missed.count() <= 25, "{up} {down}");
    }
}

fn compare(a: &str, b: &str, opponents: &[&str], threads: usize) -> Outcome {
    let mut comparison =
        Comparison::new(Setup::default(), builtin::player(a).unwrap(), builtin::player(b).unwrap());
    comparison.opponents = builtins(opponents);
    comparison.run(Tuning { threads, ..Tuning::default() }, |_| ()).unwrap()
}

#[test]
fn no_variance_and_a_clean_sweep_give_sound_answers() {
    let perfect = compare("optimal", "staller", &[], 0);
    assert_eq!((perfect.verdict, perfect.difference), (Verdict::Equal, 0.0));
    assert!(perfect.interval.low < 0.0 && perfect.interval.high > 0.0 && perfect.games < 5000);
    let sweep = compare("first-pile", "optimal", &[], 0);
    assert!(
        sweep.verdict == Verdict::B && sweep.interval.low >= -1.0 && sweep.games == 64,
        "{sweep:?}"
    );
}

#[test]
fn a_paired_comparison_is_the_same_on_any_threads_and_from_either_side() {
    let opponents = ["random", "noisy:0.3"];
    let outcome = compare("noisy:0.1", "noisy:0.12", &opponents, 1);
    assert_eq!(outcome.verdict, Verdict::A);
    assert_eq!(compare("noisy:0.1", "noisy:0.12", &opponents, 5), outcome);
    let swapped = compare("noisy:0.12", "noisy:0.1", &opponents, 2);
    assert_eq!(
        (swapped.verdict, swapped.games, swapped.difference),
        (Verdict::B, outcome.games, -outcome.difference)
    );
    assert_eq!(compare("random", "random", &opponents, 2).difference, 0.0);
}
