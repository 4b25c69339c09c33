//! The functions that each language's glue calls.

use core::ffi::{CStr, c_char, c_void};

use crate::game::{GAME, Player, SETTINGS};
use crate::wire::{Rules, Special, Tag};
use crate::{calls, channel, heap, random, start_up, worker};

/// Ends start-up by handing over the player. `choose` and `act` get it with 16 piles, of which
/// those beyond the rules are 0. `choose` returns 1 to move first, and `act` sets a pile and a
/// take.
#[unsafe(no_mangle)]
extern "C" fn nim_arena_serve(
    object: *mut c_void,
    choose: extern "C" fn(*mut c_void, *const u32) -> u32,
    act: extern "C" fn(*mut c_void, *const u32, &mut [i64; 2]),
) -> ! {
    start_up::finish(Player { object, choose, act })
}

#[unsafe(no_mangle)]
extern "C" fn nim_arena_rules() -> *const Rules {
    SETTINGS.with(|settings| &raw const settings.rules)
}

/// The key from which all of this game's random numbers must follow.
#[unsafe(no_mangle)]
extern "C" fn nim_arena_key() -> u64 {
    start_up::use_key();
    GAME.with(|game| game.key)
}

/// Forfeits the game, or fails start-up. `kind` is a [`Special`].
#[unsafe(no_mangle)]
unsafe extern "C" fn nim_arena_fault(kind: u32, text: *const u8, length: usize) -> ! {
    if kind == Special::Memory as u32 {
        heap::exhausted();
    }
    // SAFETY: the glue passes text of that length.
    calls::fault(kind, unsafe { core::slice::from_raw_parts(text, length) })
}

/// Tells the arena something about the submission. `kind` is a [`Note`](crate::wire::Note).
#[unsafe(no_mangle)]
unsafe extern "C" fn nim_arena_note(kind: u32, text: *const u8, length: usize) {
    if !start_up::is_over() {
        // SAFETY: the glue passes text of that length.
        channel::send(Tag::Note, &[kind], unsafe { core::slice::from_raw_parts(text, length) });
    }
}

/// For an interpreter: says whether the code that runs next is a package's, whose use of clocks and
/// random numbers as it loads does not count as the submission's. Returns the earlier setting.
#[unsafe(no_mangle)]
extern "C" fn nim_arena_ignore_key_uses(is_ignoring: bool) -> bool {
    start_up::set_ignoring(is_ignoring)
}

/// For an interpreter: one of its generators is being seeded. Returns whether the seed must be the
/// same in all games.
#[unsafe(no_mangle)]
extern "C" fn nim_arena_note_seeding() -> bool {
    random::note_seeding()
}

/// For an interpreter: whether the snapshot has been taken.
#[unsafe(no_mangle)]
extern "C" fn nim_arena_is_in_game() -> bool {
    start_up::is_over()
}

/// For an interpreter: whether the process has had other threads, which a fork has lost.
#[unsafe(no_mangle)]
extern "C" fn nim_arena_has_threads() -> bool {
    start_up::has_threads() && !worker::IS_UNFORKED.get()
}

/// What C's `assert` calls.
#[unsafe(no_mangle)]
unsafe extern "C" fn __assert_fail(condition: *const c_char, file: *const c_char, line: u32) -> ! {
    // SAFETY: the macro passes two strings.
    let [condition, file] = [condition, file].map(|text| unsafe { CStr::from_ptr(text) }.to_str());
    let (condition, file) = (condition.unwrap_or("..."), file.unwrap_or("?"));
    calls::fault_with(
        Special::Exception,
        format_args!("failed assert({condition}) at {file}:{line}"),
    )
}
