//! Measured win rates against exact ones.

use nim_arena::{Rules, Tournament};

use crate::{builtins, drawn};

pub const PAIRS: [(&str, &str); 3] =
    [("random", "greedy"), ("random", "optimal"), ("greedy", "optimal")];

/// For four piles of 1 to so many stones, the first player's expected win rate in each of `PAIRS`,
/// found by dynamic programming over every position.
pub const EXACT: [(u32, [f64; 3]); 5] = [
    (1, [0.75, 0.25, 0.0]),
    (3, [0.572859511, 0.01790085, 0.020576132]),
    (10, [0.417992641, 0.000384684, 0.005119907]),
    (20, [0.383912456, 0.000034270, 0.001276426]),
    (100, [0.261039065, 0.000000090, 0.000029386]),
];

#[test]
fn win_rates_are_the_exact_ones_within_sampling_error() {
    const STARTS: u64 = 1_000_000;
    for (most, rates) in EXACT {
        let players = builtins(&["random", "greedy", "optimal"]);
        let tournament =
            Tournament::round_robin(drawn(Rules::FOUR_PILE_NIM, most, 7), STARTS, players);
        let results = tournament.unwrap().run().unwrap();
        for (pair, exact) in PAIRS.into_iter().zip(rates) {
            let view = results.between(pair.0, pair.1).unwrap();
            // Four standard errors, if both games of a start always went the same way.
            let allowed = 4.0 * (exact * (1.0 - exact) / STARTS as f64).sqrt();
            assert!(
                (view.win_rate() - exact).abs() <= allowed,
                "{pair:?} on 1..{most}: {}",
                view.win_rate()
            );
        }
    }
}
