//! Where the interpreter gets the memory for its small objects and its frames.
//!
//! It would ask the kernel each time, which would cost a game its place in a shared process. This
//! keeps room in hand instead. The room is at a fixed address, so that sets of plain objects have
//! the same order even where the system insists on random addresses.

use crate::api::{self, ArenaAllocator};

const RESERVE: usize = 8 << 20;
const PRIVATE_ANONYMOUS: i32 = 0x22;
const WRITABLE: i32 = 3;

/// The room that has not been handed out.
static mut NEXT: usize = 0x40_0000_0000;
static mut END: usize = 0x40_0000_0000;
/// The first of the blocks that were given back. Each begins with its size and the next one.
static mut FREED: usize = 0;

pub fn install() {
    // SAFETY: the interpreter has not begun, and it copies the description.
    unsafe { api::PyObject_SetArenaAllocator(&ArenaAllocator { context: 0, allocate, free }) };
}

unsafe extern "C" fn allocate(_: usize, size: usize) -> usize {
    // SAFETY: the interpreter's lock is held, and the list has only blocks that `free` was given.
    unsafe {
        let mut link = &raw mut FREED;
        while let Some([freed_size, next]) = (*link as *mut [usize; 2]).as_mut() {
            if *freed_size == size {
                return link.replace(*next);
            }
            link = next;
        }
        let wanted = if api::nim_arena_is_in_game() { size } else { size + RESERVE };
        if END - NEXT < wanted {
            let more = (wanted - (END - NEXT)).max(size).next_multiple_of(1 << 20);
            match api::mmap(END, more, WRITABLE, PRIVATE_ANONYMOUS, -1, 0) {
                usize::MAX if END - NEXT < size => return 0,
                usize::MAX => {}
                place if place == END => END += more,
                place => (NEXT, END) = (place, place + more),
            }
        }
        NEXT += size;
        NEXT - size
    }
}

unsafe extern "C" fn free(_: usize, block: usize, size: usize) {
    // SAFETY: the interpreter's lock is held, and the block is no longer in use.
    unsafe {
        (block as *mut [usize; 2]).write([size, FREED]);
        FREED = block;
    }
}
