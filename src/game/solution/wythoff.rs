//! Wythoff's game, whose lost positions are the pairs (⌊kφ⌋, ⌊kφ⌋ + k).
//!
//! Misère swaps the pairs (0, 0) and (1, 2) for (0, 1) and (2, 2), and keeps all others.

use crate::game::Position;

/// 2^64 / φ, rounded up by less than 0.05. For `n` up to 2^32 that errs by less than 0.05 / 2^32,
/// while n / φ stays 0.44 / 2^32 away from every integer, so the floor is exact.
const INVERSE_PHI: u64 = 0x9E37_79B9_7F4A_7C16;

/// ⌊n / φ⌋ for `n` up to 2^32, in halves because vector units have no wider product.
#[inline(always)]
fn over_phi(n: u64) -> u64 {
    let (high, low) = (INVERSE_PHI >> 32, INVERSE_PHI & 0xFFFF_FFFF);
    (n * high + ((n * low) >> 32)) >> 32
}

/// The smaller pile of the one lost pair whose piles differ by `gap`.
#[inline(always)]
pub(super) fn smaller_of_pair(gap: u32, misere: bool) -> u64 {
    let gap = u64::from(gap);
    if misere & (gap < 2) { 2 - 2 * gap } else { gap + over_phi(gap) }
}

/// The one pile that makes a lost pair with `stones`.
#[inline(always)]
fn partner(stones: u32, misere: bool) -> u64 {
    let stones = u64::from(stones);
    let smaller_piles_so_far = over_phi(stones + 1);
    let is_smaller_pile = smaller_piles_so_far > over_phi(stones);
    let normal = smaller_piles_so_far + if is_smaller_pile { stones } else { 0 };
    let swapped = if stones == 2 { 2 } else { stones ^ 1 };
    if misere & (stones <= 2) { swapped } else { normal }
}

#[inline(always)]
pub(super) fn is_won(position: &Position) -> bool {
    let (a, b) = (position.piles()[0], position.piles()[1]);
    u64::from(a.min(b)) != smaller_of_pair(a.abs_diff(b), position.rules().is_misere())
}

/// The take from `pile` that leaves a lost pair, or 0.
#[inline(always)]
pub(super) fn winning_take(position: &Position, pile: usize) -> u32 {
    let (a, b) = (position.piles()[0], position.piles()[1]);
    let misere = position.rules().is_misere();
    let (stones, target) = match pile {
        0 => (a, partner(b, misere)),
        1 => (b, partner(a, misere)),
        _ => (a.min(b), smaller_of_pair(a.abs_diff(b), misere)),
    };
    u64::from(stones).saturating_sub(target) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The floor is most at risk where n / φ is nearest an integer: around small multiples of the
    /// Fibonacci numbers.
    #[test]
    fn the_fixed_point_floor_equals_the_integer_square_root() {
        let exact = |n: u64| (((5 * u128::from(n).pow(2)).isqrt() - u128::from(n)) / 2) as u64;
        let fibonacci = std::iter::successors(Some((1u64, 2)), |&(a, b)| Some((b, a + b)));
        let hardest = fibonacci.take(47).flat_map(|(f, _)| (1..2000).map(move |k| k * f));
        for n in hardest.flat_map(|n| n - 1..=n + 1).chain([1 << 32]).filter(|&n| n <= 1 << 32) {
            assert_eq!(over_phi(n), exact(n), "n = {n}");
        }
    }
}
