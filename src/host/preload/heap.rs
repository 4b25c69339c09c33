//! The C library's heap, with two changes for compiled submissions: new memory is zeroed, and
//! running out of it is a fault at once, whether or not the submission checks.

use crate::calls;
use crate::game::SETTINGS;
use crate::wire::{HEAP_RESERVE, Special};

/// From this size on, `calloc` is quicker than clearing by hand, since it knows what is still zero.
const LARGE: usize = 4096;

unsafe extern "C" {
    safe fn __libc_malloc(size: usize) -> *mut u8;
    safe fn __libc_calloc(count: usize, size: usize) -> *mut u8;
    safe fn mallopt(setting: i32, value: i32) -> i32;
    fn __libc_realloc(block: *mut u8, size: usize) -> *mut u8;
    fn __libc_free(block: *mut u8);
    fn malloc_usable_size(block: *mut u8) -> usize;
}

/// Leaves free room at the top of the heap, and has the heap keep what it is given back. Games can
/// then allocate that much without a system call.
pub fn reserve() {
    const TRIM_THRESHOLD: i32 = -1;
    const MOST_MAPPINGS: i32 = -4;
    mallopt(TRIM_THRESHOLD, i32::MAX);
    mallopt(MOST_MAPPINGS, 0);
    // SAFETY: the block is new.
    unsafe { __libc_free(__libc_malloc(HEAP_RESERVE)) };
    mallopt(MOST_MAPPINGS, 65_536);
}

pub fn exhausted() -> ! {
    let limit = SETTINGS.get().memory_limit;
    calls::fault_with(Special::Memory, format_args!("needed more than {limit} MiB of memory"))
}

#[inline]
fn is_compiled() -> bool {
    SETTINGS.with(|settings| !settings.is_interpreter)
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() && is_compiled() { exhausted() } else { block }
}

#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut u8 {
    if !is_compiled() {
        return __libc_malloc(size);
    }
    if size >= LARGE {
        return calloc(1, size);
    }
    let block = checked(__libc_malloc(size));
    // SAFETY: the block is new, and has that size.
    unsafe { block.write_bytes(0, malloc_usable_size(block)) };
    block
}

#[unsafe(no_mangle)]
extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    checked(__libc_calloc(count, size))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut u8, size: usize) -> *mut u8 {
    // SAFETY: the caller's block came from this heap, and only its new part is cleared.
    unsafe {
        if !is_compiled() || size == 0 {
            return __libc_realloc(block, size);
        }
        let old_size = malloc_usable_size(block);
        let block = checked(__libc_realloc(block, size));
        block.add(old_size.min(size)).write_bytes(0, size.saturating_sub(old_size));
        block
    }
}
