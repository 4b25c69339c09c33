//! The random numbers: pinned for all time, uniform, and independent in every direction.

use nim_arena::referee::replay;
use nim_arena::strategy::Key;
use nim_arena::{GameRng, Rules};
use rand::RngExt;

use crate::plain_referee::deal;
use crate::{builtins, drawn};

/// Computed by a separate program from the definitions in `docs/rules.md`.
#[test]
fn draws_are_pinned() {
    let draws = |key: u64, turn| {
        let mut rng = GameRng::new(Key::from(key).after(turn));
        [rng.bits(), rng.bits(), rng.below(1000), u32::from(rng.coin())]
    };
    assert_eq!(draws(0x2a, 0), [388445122, 3997597525, 655, 1]);
    assert_eq!(draws(0x123456789abcdef, 1), [3565903053, 4075297249, 830, 0]);
    assert_eq!(draws(0xffffffffffffffff, 1000000), [4199585659, 752402457, 122, 1]);
}

/// Computed by a separate ChaCha8.
#[test]
fn starts_are_pinned() {
    let players = builtins(&["greedy", "random"]);
    let piles = |seed, start| {
        let setup = drawn(Rules::FOUR_PILE_NIM, 1_000_000, seed);
        replay(&setup, [&players[0], &players[1]], start).unwrap()[0].piles.to_string()
    };
    assert_eq!(piles(42, 0), "25897 963739 893173 634465");
    assert_eq!(piles(42, 9999), "184433 133845 905767 472754");
    assert_eq!(piles(18446744073709551615, 999999999999), "967279 957329 193666 380750");
}

/// Fails if the pairs do not fill a 16 by 16 grid evenly, which independent uniform values do.
fn assert_independent(what: &str, pairs: impl Iterator<Item = (u32, u32)>) {
    let mut cells = [0f64; 256];
    pairs.for_each(|(a, b)| cells[(16 * a + b) as usize] += 1.0);
    let expected = cells.iter().sum::<f64>() / 256.0;
    let chi_square: f64 = cells.iter().map(|count| (count - expected).powi(2) / expected).sum();
    // With 255 degrees of freedom, chance leaves this range about once in 100,000 times.
    assert!((165.0..370.0).contains(&chi_square), "{what}: {chi_square}");
}

fn draw(key: Key, turn: u32, index: usize) -> u32 {
    let mut rng = GameRng::new(key.after(turn));
    std::iter::repeat_with(|| rng.bits()).nth(index).unwrap()
}

#[test]
fn draws_turns_sides_and_games_are_independent() {
    let deals: Vec<_> = (0..200_000).map(|start| deal(42, 2, 16, start)).collect();
    for shift in [0, 12, 28] {
        let nibble = |key, turn, index| draw(key, turn, index) >> shift & 15;
        for (turn, index) in
            [(1, 1), (1, 2), (1, 8), (0, 0), (2, 0), (2, 1), (3, 0), (17, 0), (65_537, 0)]
        {
            let pairs =
                deals.iter().map(|&(_, [key, _])| (nibble(key, 1, 0), nibble(key, turn, index)));
            assert_independent(&format!("turn {turn}, draw {index}"), pairs);
        }
        assert_independent(
            "sides",
            deals.iter().map(|&(_, [a, b])| (nibble(a, 1, 0), nibble(b, 1, 0))),
        );
        let games =
            deals.chunks(2).map(|two| (nibble(two[0].1[0], 1, 0), nibble(two[1].1[0], 1, 0)));
        assert_independent("games", games);
        let with_start = deals.iter().map(|(piles, [key, _])| (piles[0] - 1, nibble(*key, 0, 0)));
        assert_independent("start and key", with_start);
    }
    assert_independent("piles", deals.iter().map(|(piles, _)| (piles[0] - 1, piles[1] - 1)));
}

#[test]
fn a_long_search_or_a_long_game_gets_good_numbers_from_one_key() {
    for key in [0, 1, u64::MAX, 0x5DEE_CE66_D1CE_4E5B].map(Key::from) {
        let mut rng = GameRng::new(key);
        assert_independent("one turn", (0..2_000_000).map(|_| (rng.below(16), rng.below(16))));
        let first = |turn| GameRng::new(key.after(turn)).below(16);
        assert_independent(
            "one game",
            (0..2_000_000).map(|pair| (first(2 * pair), first(2 * pair + 1))),
        );
    }
}

#[test]
fn ranges_and_chances_are_fair() {
    let mut rng = GameRng::new(7);
    assert_independent(
        "below",
        (0..500_000).map(|_| (rng.below(48) / 3, rng.below(1_000_000) % 16)),
    );
    assert_independent(
        "rand",
        (0..500_000).map(|_| (rng.random_range(0..16), rng.random_range(0..16))),
    );
    for (probability, range) in [(0.0, 0..1), (0.1, 98_800..101_200), (1.0, 1_000_000..1_000_001)] {
        assert!(range.contains(&(0..1_000_000).filter(|_| rng.chance(probability)).count()));
    }
    assert!((498_000..502_000).contains(&(0..1_000_000).filter(|_| rng.coin()).count()));
}
