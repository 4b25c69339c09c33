//! The closed forms against a search that knows nothing of the library's rules.

use std::collections::HashMap;

use nim_arena::{Game, Move, Position, Rules, solution};

use crate::{all_piles, all_rules};

/// Every legal move with the piles that it leaves, by pile and then by take.
fn options(rules: Rules, piles: &[u32]) -> Vec<(Move, Vec<u32>)> {
    let mut groups: Vec<Vec<usize>> = (0..piles.len()).map(|pile| vec![pile]).collect();
    groups.extend((rules.game() == Game::Wythoff).then(|| vec![0, 1]));
    let mut options = Vec::new();
    for (pile, group) in groups.iter().enumerate() {
        for take in 1..=group.iter().map(|&pile| piles[pile]).chain(rules.max_take()).min().unwrap()
        {
            let mut left = piles.to_vec();
            group.iter().for_each(|&pile| left[pile] -= take);
            options.push((Move { pile, take }, left));
        }
    }
    options
}

fn check_against_search(rules: Rules, most: u32) {
    let mut is_won = HashMap::<Vec<u32>, bool>::new();
    for piles in all_piles(rules.piles(), most) {
        let position = Position::new(rules, &piles).unwrap();
        let options = options(rules, &piles);
        let winning: Vec<_> =
            options.iter().filter(|(_, left)| !is_won[left]).map(|option| option.0).collect();
        let won = if options.is_empty() { rules.is_misere() } else { !winning.is_empty() };

        assert_eq!(solution::is_won(&position), won, "{rules}: {position}");
        assert_eq!(
            solution::winning_moves(&position).collect::<Vec<_>>(),
            winning,
            "{rules}: {position}"
        );
        assert_eq!(
            solution::winning_move(&position),
            winning.first().copied(),
            "{rules}: {position}"
        );
        assert!(
            position.legal_moves().eq(options.iter().map(|option| option.0)),
            "{rules}: {position}"
        );
        assert_eq!(position.move_count() as usize, options.len());
        for ((action, left), index) in options.iter().zip(0..) {
            assert_eq!(position.nth_move(index), *action);
            assert_eq!(position.play(*action).unwrap().piles(), left);
        }
        is_won.insert(piles, won);
    }
}

#[test]
fn the_solution_equals_search_under_every_kind_of_rules() {
    for rules in all_rules(7) {
        check_against_search(rules, [200, 60, 16, 8, 5, 3, 2][rules.piles() - 1]);
    }
}

#[test]
fn the_solution_equals_search_for_other_largest_takes() {
    for max_take in 5..=9 {
        for misere in [false, true] {
            check_against_search(
                Rules::new(Game::Nim, 3, Some(max_take)).unwrap().with_misere(misere),
                21,
            );
        }
    }
}

#[test]
fn only_legal_moves_are_allowed() {
    for rules in all_rules(3) {
        for piles in all_piles(rules.piles(), 5) {
            let (position, options) =
                (Position::new(rules, &piles).unwrap(), options(rules, &piles));
            for pile in [0, 1, 2, 3, 16, usize::MAX] {
                for action in (0..7).chain([u32::MAX]).map(|take| Move { pile, take }) {
                    let is_legal = options.iter().any(|option| option.0 == action);
                    assert_eq!(
                        position.check(action).is_ok(),
                        is_legal,
                        "{rules}: {position}, {action:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn bash_remainders_are_exact_for_the_largest_piles() {
    for max_take in [1, 2, 3, 6, 999_999, (1 << 31) - 1, 1 << 31, u32::MAX - 1] {
        let rules = Rules::new(Game::Bash, 1, Some(max_take)).unwrap();
        for stones in (u32::MAX - 2000..=u32::MAX).chain((1 << 31) - 9..(1 << 31) + 9) {
            let take = solution::winning_move(&Position::new(rules, &[stones]).unwrap())
                .map(|action| action.take);
            assert_eq!(take.unwrap_or(0), stones % (max_take + 1), "{stones}, at most {max_take}");
        }
    }
}

#[test]
fn winning_moves_from_huge_piles_leave_lost_positions() {
    let sizes = [0, 1, 2, 3, 1 << 31, 2_654_435_769, 2_971_215_073, u32::MAX - 1, u32::MAX];
    for rules in all_rules(2).into_iter().filter(|rules| rules.piles() == 2) {
        for piles in sizes.iter().flat_map(|&a| sizes.map(|b| [a, b])).skip(1) {
            let position = Position::new(rules, &piles).unwrap();
            assert_eq!(solution::is_won(&position), solution::winning_move(&position).is_some());
            for action in solution::winning_moves(&position) {
                assert!(
                    !solution::is_won(&position.play(action).unwrap().position()),
                    "{rules}: {position}"
                );
            }
        }
    }
}
