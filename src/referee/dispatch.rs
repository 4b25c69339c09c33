//! Runs a loop over lanes in the copy compiled for these rules and this processor.
//!
//! A loop vectorises only if the compiler knows the number of piles. So the choice is made once
//! for a batch, among a few copies of the same source.

use pulp::{Arch, Simd, WithSimd};

use crate::game::{Game, MAX_PILES, Rules};

/// The vector instructions to use. Results are the same for all of them.
#[derive(Clone, Copy, Debug)]
pub struct Cpu(Arch);

impl Cpu {
    /// Every level that this processor supports, with its name, from the slowest up.
    pub fn levels() -> Vec<(&'static str, Self)> {
        let levels = [
            Some(("baseline", Arch::Scalar)),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(|simd| ("avx2", Arch::V3(simd))),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(|simd| ("avx512", Arch::V4(simd))),
        ];
        levels.into_iter().flatten().map(|(name, arch)| (name, Self(arch))).collect()
    }

    /// Runs `kernel`, with as much of `rules` as possible turned into constants.
    #[inline(always)]
    pub(super) fn run<K: Kernel>(self, rules: Rules, kernel: K) -> K::Output {
        match (rules.game(), rules.piles()) {
            _ if rules == Rules::FOUR_PILE_NIM => {
                self.pinned::<4, _>(kernel, || Rules::FOUR_PILE_NIM)
            }
            (Game::Wythoff, _) => self.pinned::<2, _>(kernel, move || Rules {
                game: Game::Wythoff,
                piles: 2,
                take_limit: u32::MAX,
                ..rules
            }),
            (_, 1) => self.pinned::<1, _>(kernel, move || heaps(rules, 1)),
            (_, 2) => self.pinned::<2, _>(kernel, move || heaps(rules, 2)),
            (_, 3) => self.pinned::<3, _>(kernel, move || heaps(rules, 3)),
            (_, 4) => self.pinned::<4, _>(kernel, move || heaps(rules, 4)),
            (_, 5) => self.pinned::<5, _>(kernel, move || heaps(rules, 5)),
            (_, 6) => self.pinned::<6, _>(kernel, move || heaps(rules, 6)),
            _ => self.pinned::<MAX_PILES, _>(kernel, move || heaps(rules, rules.piles())),
        }
    }

    /// `rules` is a closure so that its constants are formed inside the compiled copy.
    #[inline(never)]
    fn pinned<const SLOTS: usize, K: Kernel>(
        self,
        kernel: K,
        rules: impl Fn() -> Rules,
    ) -> K::Output {
        self.0.dispatch(Pinned::<SLOTS, _, _> { kernel, rules })
    }
}

/// The best level that this processor supports.
impl Default for Cpu {
    fn default() -> Self {
        Self(Arch::new())
    }
}

/// A loop over lanes.
pub(super) trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`. An array of `SLOTS` holds the piles of a position.
    fn run<const SLOTS: usize>(self, rules: Rules) -> Self::Output;
}

/// The same rules, written so that the compiler can rule out Wythoff.
#[inline(always)]
fn heaps(rules: Rules, piles: usize) -> Rules {
    let game = if rules.game() == Game::Bash { Game::Bash } else { Game::Nim };
    Rules { game, piles, ..rules }
}

struct Pinned<const SLOTS: usize, K, R> {
    kernel: K,
    rules: R,
}

impl<const SLOTS: usize, K: Kernel, R: Fn() -> Rules> WithSimd for Pinned<SLOTS, K, R> {
    type Output = K::Output;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> K::Output {
        self.kernel.run::<SLOTS>((self.rules)())
    }
}
