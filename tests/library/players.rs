//! The contract that all built-in players keep, and the rule of each.

use std::collections::HashMap;

use nim_arena::referee::Tuning;
use nim_arena::strategies::{
    Endgame, FirstPile, Greedy, Mcts, Minimax, Noisy, Optimal, Random, Staller, TakeOne, Uniform,
};
use nim_arena::{Game, GameRng, Move, Position, Rules, Strategy, Tournament, builtin, solution};

use crate::{all_piles, all_rules, builtins, drawn, files};

#[test]
fn every_builtin_plays_legally_and_repeatably_under_every_kind_of_rules() {
    let names: Vec<_> = (builtin::ALL.iter())
        .map(|player| match player.parameter {
            Some(_) if player.name == "mcts" => "mcts:8".to_owned(),
            Some(parameter) => format!("{}:{}", player.name, parameter.example),
            None => player.name.to_owned(),
        })
        .collect();
    let players = builtins(&names.iter().map(String::as_str).collect::<Vec<_>>());
    for rules in all_rules(16) {
        let (most, starts) = if rules.piles() <= 6 { (12, 20) } else { (4, 3) };
        let opponents = builtins(&["optimal", "random"]).into_iter().map(|player| {
            let name = format!("the {}", player.name());
            player.renamed(name)
        });
        let tournament =
            Tournament::gauntlet(drawn(rules, most, 3), starts, players.clone(), opponents)
                .unwrap();
        for view in tournament.run().unwrap().matches() {
            assert_eq!(view.tally.forfeit_count(), 0, "{rules}: {}", view.player);
            if view.player.ends_with("optimal") || view.player == "staller" {
                assert_eq!(view.tally.wins_as_chooser, starts, "{rules}: {}", view.player);
                assert_eq!(view.tally.winning_moves, view.tally.won_positions);
            }
        }
        let one_by_one = Tuning { threads: 1, batch: 1, ..Tuning::default() };
        assert!(files(&tournament, Tuning::default()) == files(&tournament, one_by_one), "{rules}");
    }
}

/// The share of many turns in which the strategy makes each move.
fn shares(mut strategy: impl Strategy, rules: Rules, piles: &[u32]) -> HashMap<(usize, u32), f64> {
    const TURNS: u64 = 60_000;
    let (position, mut shares) = (Position::new(rules, piles).unwrap(), HashMap::new());
    for key in 0..TURNS {
        let Move { pile, take } = strategy.action(&position, &mut GameRng::new(key));
        *shares.entry((pile, take)).or_default() += 1.0 / TURNS as f64;
    }
    shares
}

#[track_caller]
fn assert_plays(
    strategy: impl Strategy,
    rules: Rules,
    piles: &[u32],
    expected: &[(usize, u32, f64)],
) {
    let shares = shares(strategy, rules, piles);
    assert_eq!(shares.len(), expected.len(), "{shares:?}");
    for &(pile, take, share) in expected {
        assert!((shares[&(pile, take)] - share).abs() < 0.008, "{shares:?}");
    }
}

#[test]
fn each_heuristic_follows_its_stated_rule() {
    let nim = Rules::FOUR_PILE_NIM;
    let bash = Rules::new(Game::Bash, 3, Some(3)).unwrap();
    let wythoff = Rules::WYTHOFF;
    let (third, sixth) = (1.0 / 3.0, 1.0 / 6.0);
    let at_random = [(1, 1, 0.5), (3, 1, 0.25), (3, 2, 0.25)];

    assert_plays(Random, nim, &[0, 1, 0, 2], &at_random);
    assert_plays(
        Random,
        wythoff,
        &[1, 2],
        &[(0, 1, third), (1, 1, sixth), (1, 2, sixth), (2, 1, third)],
    );
    assert_plays(Uniform, nim, &[0, 1, 0, 2], &[(1, 1, third), (3, 1, third), (3, 2, third)]);
    assert_plays(Greedy, nim, &[2, 5, 5, 1], &[(1, 5, 1.0)]);
    assert_plays(Greedy, bash, &[2, 4, 9], &[(1, 3, 1.0)]);
    assert_plays(Greedy, wythoff, &[4, 7], &[(2, 4, 1.0)]);
    assert_plays(Greedy, wythoff, &[4, 8], &[(1, 8, 1.0)]);
    assert_plays(FirstPile, nim, &[0, 4, 9, 1], &[(1, 4, 1.0)]);
    assert_plays(FirstPile, bash, &[0, 9, 1], &[(1, 3, 1.0)]);
    assert_plays(TakeOne, nim, &[0, 0, 9, 1], &[(2, 1, 1.0)]);
    assert_plays(Optimal, nim, &[1, 1, 2, 3], &[(0, 1, 1.0)]);
    assert_plays(Optimal, nim, &[0, 1, 1, 0], &[(1, 1, 0.5), (2, 1, 0.5)]);
    assert_plays(Staller, nim, &[0, 5, 5, 0], &[(1, 1, 1.0)]);
    assert_plays(
        Noisy { noise: 0.2 },
        nim,
        &[0, 1, 0, 2],
        &[(1, 1, 0.1), (3, 1, 0.85), (3, 2, 0.05)],
    );
    assert_plays(Endgame { stones: 3 }, nim, &[0, 1, 0, 2], &[(3, 1, 1.0)]);
    assert_plays(Endgame { stones: 2 }, nim, &[0, 1, 0, 2], &at_random);
    assert_plays(Minimax { depth: 2 }, nim, &[0, 1, 0, 2], &[(3, 1, 1.0)]);
    assert_plays(
        Minimax { depth: 1 },
        nim,
        &[0, 1, 0, 2],
        &[(1, 1, third), (3, 1, third), (3, 2, third)],
    );
}

/// Minimax with no pruning and no memory: 1 if the side to move forces a win, -1 if it cannot
/// escape a loss, else 0.
fn plain_minimax(position: &Position, depth: u32) -> i32 {
    if position.is_over() {
        return if position.rules().is_misere() { 1 } else { -1 };
    }
    let replies = position.legal_moves().filter(|_| depth > 0);
    replies
        .map(|action| -plain_minimax(&position.play_unchecked(action).position(), depth - 1))
        .max()
        .unwrap_or(0)
}

#[test]
fn minimax_sees_exactly_as_far_as_its_depth() {
    for rules in all_rules(3) {
        for piles in all_piles(rules.piles(), [12, 5, 3][rules.piles() - 1]).skip(1) {
            let position = Position::new(rules, &piles).unwrap();
            for depth in 1..=6 {
                let (value, mut rng) = (plain_minimax(&position, depth), GameRng::new(1));
                let left = position.play(Minimax { depth }.action(&position, &mut rng)).unwrap();
                assert_eq!(
                    -plain_minimax(&left.position(), depth - 1),
                    value,
                    "{rules}: {position}"
                );
                assert_eq!(Minimax { depth }.chose_act_first(&position, &mut rng), value >= 0);
            }
        }
    }
}

#[test]
fn searchers_with_enough_effort_play_perfectly() {
    fn assert_perfect(mut strategy: impl Strategy, position: &Position) {
        let (won, mut rng) = (solution::is_won(position), GameRng::new(5));
        assert_eq!(strategy.chose_act_first(position, &mut rng), won, "{position:?}");
        let left = position.play(strategy.action(position, &mut rng)).unwrap();
        assert_eq!(!solution::is_won(&left.position()), won, "{position:?}");
    }
    for rules in all_rules(2) {
        for piles in all_piles(rules.piles(), 3).skip(1) {
            assert_perfect(Mcts { rollouts: 3000 }, &Position::new(rules, &piles).unwrap());
        }
        for piles in all_piles(rules.piles(), 9).skip(1) {
            assert_perfect(Minimax { depth: 100 }, &Position::new(rules, &piles).unwrap());
        }
    }
}
