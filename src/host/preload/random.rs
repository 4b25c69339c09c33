//! Stands in for the C library's sources of randomness, with numbers that follow from the key.

use crate::arch::call;
use crate::game::{GAME, split_mix};
use crate::{clock, start_up, sys};

#[unsafe(no_mangle)]
extern "C" fn rand() -> i32 {
    if !GAME.with(|game| game.has_fixed_seed) {
        start_up::use_key();
    }
    GAME.with(|game| (split_mix(&mut game.rand) >> 33) as i32)
}

#[unsafe(no_mangle)]
extern "C" fn random() -> i64 {
    rand().into()
}

#[unsafe(no_mangle)]
extern "C" fn srand(seed: u32) {
    let has_fixed_seed = note_seeding();
    GAME.with(|game| (game.rand, game.has_fixed_seed) = (seed.into(), has_fixed_seed));
}

#[unsafe(no_mangle)]
extern "C" fn srandom(seed: u32) {
    srand(seed);
}

/// Notes that a generator is being seeded. Tells whether the seed must be the same in all games,
/// since nothing has been derived from a key so far.
pub fn note_seeding() -> bool {
    clock::excuse_last_reading();
    !start_up::has_used_key()
}

#[unsafe(no_mangle)]
extern "C" fn arc4random() -> u32 {
    start_up::use_key();
    GAME.with(|game| split_mix(&mut game.entropy) as u32)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(bytes: *mut u8, count: usize, _flags: u32) -> usize {
    // SAFETY: the caller gives room for that many bytes.
    (0..count).for_each(|at| unsafe { bytes.add(at).write(arc4random() as u8) });
    count
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getentropy(bytes: *mut u8, count: usize) -> i32 {
    // SAFETY: as for `getrandom`.
    unsafe { getrandom(bytes, count, 0) };
    0
}

/// Larger than any real process id, so that it can never aim a signal at another process.
fn process_id() -> i32 {
    (1 << 23) + GAME.with(|game| game.identity % (1 << 23)) as i32
}

#[unsafe(no_mangle)]
extern "C" fn getpid() -> i32 {
    start_up::use_key();
    process_id()
}

#[unsafe(no_mangle)]
extern "C" fn kill(target: i32, signal: i32) -> i32 {
    unsafe extern "C" {
        fn syscall(number: i64, ...) -> i64;
    }
    let target = if target == process_id() { sys::process_id() as i32 } else { target };
    // SAFETY: it takes numbers. It is the game's call, so it goes through the C library.
    unsafe { syscall(call::KILL.into(), target, signal) as i32 }
}
