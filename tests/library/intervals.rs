//! The intervals cover the exact win rates as often as they claim.

use nim_arena::referee::Tuning;
use nim_arena::stats::Interval;
use nim_arena::{Rules, Tournament};

use crate::win_rates::{EXACT, PAIRS};
use crate::{builtins, drawn};

#[test]
fn intervals_of_matches_and_standings_cover_the_exact_rates() {
    const SEEDS: u64 = 2000;
    for (most, rates) in [EXACT[1], EXACT[2]] {
        let overall = [
            ("random", rates[0] + rates[1]),
            ("greedy", 1.0 - rates[0] + rates[2]),
            ("optimal", 2.0 - rates[1] - rates[2]),
        ];
        let mut covered = [0; 6];
        for seed in 0..SEEDS {
            let players = builtins(&["random", "greedy", "optimal"]);
            let tournament =
                Tournament::round_robin(drawn(Rules::FOUR_PILE_NIM, most, seed), 500, players);
            let one_thread = Tuning { threads: 1, ..Tuning::default() };
            let results = tournament.unwrap().run_with(one_thread.into()).unwrap();
            let standings = results.standings();
            let of_matches = PAIRS.map(|(a, b)| results.between(a, b).unwrap().interval);
            let of_standings = overall.map(|(player, sum)| {
                let standing = standings.iter().find(|standing| standing.player == player);
                (standing.unwrap().interval, sum / 2.0)
            });
            let intervals = of_matches.into_iter().zip(rates).chain(of_standings);
            for (count, (interval, exact)) in covered.iter_mut().zip(intervals) {
                *count += u64::from((interval.low..=interval.high).contains(&exact));
            }
        }
        assert!(covered.iter().all(|&count| count * 100 >= SEEDS * 93), "1..{most}: {covered:?}");
        assert!(
            covered[0] * 100 <= SEEDS * 97,
            "an even match's interval is too wide: {covered:?}"
        );
    }
}

#[test]
fn every_interval_holds_its_estimate_and_has_a_width() {
    for starts in 1..40 {
        for won in 0..=starts {
            for lost in 0..=starts - won {
                let Interval { low, high } = Interval::of_match(starts, won, lost);
                let rate = (starts + won - lost) as f64 / (2 * starts) as f64;
                assert!(0.0 <= low && low <= rate && rate <= high && high <= 1.0 && low < high);
            }
        }
    }
}
