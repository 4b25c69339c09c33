//! The solution against figures published elsewhere.
//!
//! The sequences are from the On-Line Encyclopedia of Integer Sequences (© The OEIS Foundation,
//! CC BY-SA 4.0), the counts of lost positions by Khovanova and Xiong. The samples are from problem
//! statements of the online judges POJ, HDU, 51nod, Luogu and CSES.

use nim_arena::Game::{self, Bash, Nim, Wythoff};
use nim_arena::{Position, Rules, solution};

/// A000201
const LOWER_WYTHOFF: &[u32] = &[
    1, 3, 4, 6, 8, 9, 11, 12, 14, 16, 17, 19, 21, 22, 24, 25, 27, 29, 30, 32, 33, 35, 37, 38, 40,
    42, 43, 45, 46, 48, 50, 51, 53, 55, 56, 58, 59, 61, 63, 64, 66, 67, 69, 71, 72, 74, 76, 77, 79,
    80, 82, 84, 85, 87, 88, 90, 92, 93, 95, 97, 98, 100, 101, 103, 105, 106, 108, 110,
];
/// A001950
const UPPER_WYTHOFF: &[u32] = &[
    2, 5, 7, 10, 13, 15, 18, 20, 23, 26, 28, 31, 34, 36, 39, 41, 44, 47, 49, 52, 54, 57, 60, 62,
    65, 68, 70, 73, 75, 78, 81, 83, 86, 89, 91, 94, 96, 99, 102, 104, 107, 109, 112, 115, 117, 120,
    123, 125, 128, 130, 133, 136, 138, 141, 143, 146, 149, 151, 154, 157,
];
/// A236305
const LOST_WITH_3_PILES: &[u32] = &[
    1, 4, 7, 16, 19, 28, 43, 64, 67, 76, 91, 112, 139, 172, 211, 256, 259, 268, 283, 304, 331, 364,
    403, 448, 499, 556, 619, 688, 763, 844, 931, 1024, 1027, 1036, 1051, 1072, 1099, 1132, 1171,
    1216, 1267, 1324, 1387, 1456, 1531, 1612, 1699,
];
/// A241522
const LOST_WITH_4_PILES: &[u32] = &[
    1, 8, 21, 64, 89, 168, 301, 512, 561, 712, 965, 1344, 1801, 2408, 3165, 4096, 4193, 4488, 4981,
    5696, 6585, 7720, 9101, 10752, 12433, 14408, 16677, 19264, 22121, 25320, 28861, 32768, 32961,
    33544, 34517, 35904, 37657, 39848, 42477, 45568, 48881, 52680, 56965, 61760, 67017,
];
/// A241523
const LOST_WITH_5_PILES: &[u32] = &[
    1, 16, 61, 256, 421, 976, 2101, 4096, 4741, 6736, 10261, 15616, 23221, 33616, 47461, 65536,
    68101, 75856, 88981, 107776, 132661, 164176, 202981, 249856, 305701, 371536, 448501, 537856,
    640981, 759376, 894661, 1048576, 1058821, 1089616,
];

fn position(game: Game, piles: &[u32]) -> Position<'_> {
    Position::new(Rules::new(game, piles.len(), None).unwrap(), piles).unwrap()
}

#[test]
fn the_lost_wythoff_pairs_are_the_wythoff_sequences() {
    let pairs = (1..=110).flat_map(|a| (a..=200).map(move |b| [a, b]));
    let lost: Vec<_> = pairs.filter(|pair| !solution::is_won(&position(Wythoff, pair))).collect();
    assert!(lost.iter().map(|pair| &pair[0]).eq(LOWER_WYTHOFF));
    assert!(lost.iter().map(|pair| &pair[1]).take(UPPER_WYTHOFF.len()).eq(UPPER_WYTHOFF));
}

#[test]
fn wythoff_is_right_where_1_618_and_doubles_fail() {
    for lost in [[377, 610], [165_580_140, 267_914_295]] {
        assert!(!solution::is_won(&position(Wythoff, &lost)), "{lost:?}");
    }
    for won in [[376, 609], [165_580_141, 267_914_296], [433_494_437, 701_408_733]] {
        assert!(solution::is_won(&position(Wythoff, &won)), "{won:?}");
    }
}

#[test]
fn the_counts_of_lost_nim_positions_match() {
    for (piles, counts) in [(3, LOST_WITH_3_PILES), (4, LOST_WITH_4_PILES), (5, LOST_WITH_5_PILES)]
    {
        let (mut stones, mut lost_by_largest) = (vec![0; piles], vec![0; counts.len()]);
        loop {
            if !solution::is_won(&position(Nim, &stones)) {
                lost_by_largest[*stones.iter().max().unwrap() as usize] += 1;
            }
            let Some(next) = stones.iter().position(|&pile| pile as usize + 1 < counts.len())
            else {
                break;
            };
            stones[..next].fill(0);
            stones[next] += 1;
        }
        let totals: Vec<u32> =
            (0..counts.len()).map(|most| lost_by_largest[..=most].iter().sum()).collect();
        assert_eq!(totals, counts);
    }
}

#[test]
fn online_judges_agree_on_who_wins() {
    type Sample = (&'static str, Game, Option<u32>, bool, &'static [u32], bool);
    let samples: &[Sample] = &[
        ("POJ1067", Wythoff, None, false, &[2, 1], false),
        ("POJ1067", Wythoff, None, false, &[8, 4], true),
        ("POJ1067", Wythoff, None, false, &[4, 7], false),
        ("HDU2177", Wythoff, None, false, &[1, 2], false),
        ("HDU2177", Wythoff, None, false, &[5, 8], true),
        ("HDU2177", Wythoff, None, false, &[4, 7], false),
        ("HDU2177", Wythoff, None, false, &[2, 2], true),
        ("51nod1185", Wythoff, None, false, &[3, 5], false),
        ("51nod1185", Wythoff, None, false, &[3, 4], true),
        ("51nod1185", Wythoff, None, false, &[1, 9], true),
        ("HDU1846", Bash, Some(2), false, &[23], true),
        ("HDU1846", Bash, Some(3), false, &[4], false),
        ("HDU1907", Nim, None, true, &[3, 5, 1], true),
        ("HDU1907", Nim, None, true, &[1], false),
        ("LuoguP2197", Nim, None, false, &[1, 1], false),
        ("LuoguP2197", Nim, None, false, &[1, 0], true),
        ("LuoguP1247", Nim, None, false, &[3, 6, 9], true),
        ("LuoguP1247", Nim, None, false, &[15, 22, 19, 10], false),
        ("CSES1730", Nim, None, false, &[5, 7, 2, 5], true),
        ("CSES1730", Nim, None, false, &[4, 1], true),
        ("CSES1730", Nim, None, false, &[3, 5, 6], false),
        ("CSES1098", Bash, Some(3), false, &[5, 7, 2, 5], true),
        ("CSES1098", Bash, Some(3), false, &[4, 1], true),
        ("CSES1098", Bash, Some(3), false, &[4, 4, 4], false),
    ];
    for &(problem, game, max_take, misere, piles, first_wins) in samples {
        let rules = Rules::new(game, piles.len(), max_take).unwrap().with_misere(misere);
        assert_eq!(
            solution::is_won(&Position::new(rules, piles).unwrap()),
            first_wins,
            "{problem}: {piles:?}"
        );
    }
}

#[test]
fn online_judges_agree_on_winning_moves() {
    let left_by_winning_moves = |game, piles: &[u32]| {
        let position = position(game, piles);
        let left = solution::winning_moves(&position)
            .map(|action| position.play(action).unwrap().sorted());
        left.map(|piles| piles.to_string()).collect::<Vec<_>>()
    };
    // HDU 2177, then Luogu P1247.
    assert_eq!(left_by_winning_moves(Wythoff, &[5, 8]), ["3 5", "4 7"]);
    assert_eq!(left_by_winning_moves(Wythoff, &[2, 2]), ["1 2", "1 2", "0 0"]);
    assert_eq!(left_by_winning_moves(Nim, &[3, 6, 9]), ["3 5 6"]);
}
