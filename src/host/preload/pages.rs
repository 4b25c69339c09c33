//! Finds the pages of memory that games write to.
//!
//! A shared worker makes all of the submission's memory read-only. The first write to a page raises
//! a signal, whose handler keeps a copy of the page and makes it writable. That page is then *hot*.
//! All other pages are certain to be as they were in the snapshot.

use core::ops::Range;

use crate::global::Global;
use crate::wire::{self, MOST_REGIONS, Reader};
use crate::{calls, channel, sys};

/// The unit in which memory is compared. The system's pages are one or more of these.
pub const PAGE: usize = 4096;
const MOST_HOT: usize = 6 << 10;
const SIGSEGV: i32 = 11;

pub type Line = [u64; 8];
pub type Page = [Line; PAGE / size_of::<Line>()];

#[derive(Clone, Copy)]
struct Region {
    begin: usize,
    end: usize,
    protection: usize,
}

static SYSTEM_PAGE: Global<usize> = Global::new(0);
static REGIONS: Global<([Region; MOST_REGIONS + 1], usize)> =
    Global::new(([Region { begin: 0, end: 0, protection: 0 }; _], 0));
/// The addresses of the hot pages, how many there are, and what each held in the snapshot.
static HOT: Global<[usize; MOST_HOT]> = Global::new([0; _]);
static HOT_COUNT: Global<usize> = Global::new(0);
static ORIGINALS: Global<*mut Page> = Global::new(core::ptr::null_mut());
/// The player's stack is hot from here up. It needs no copy, since it is all zero between calls.
static STACK_DEPTH: Global<usize> = Global::new(0);

/// Takes the list of the process's writable memory, and leaves out the host's own.
pub fn set_regions(mut list: Reader, system_page: usize) {
    // The linker puts these at the two ends of this library.
    unsafe extern "C" {
        safe static __ehdr_start: u8;
        safe static _end: u8;
    }
    let own = (&raw const __ehdr_start).addr()..(&raw const _end).addr();
    SYSTEM_PAGE.set(system_page);
    REGIONS.with(|(regions, count)| {
        while let (Some(begin), Some(end), Some(protection)) = (list.wide(), list.wide(), list.word())
        {
            let (begin, end, protection) = (begin as usize, end as usize, protection as usize);
            let after_own = begin.max(own.end.next_multiple_of(system_page));
            for (begin, end) in [(begin, end.min(own.start)), (after_own, end)] {
                if begin < end {
                    regions[*count] = Region { begin, end, protection };
                    *count += 1;
                }
            }
        }
    });
}

/// Begins to watch for writes.
pub fn watch() {
    sys::handle(SIGSEGV, on_write);
    let (regions, count) = REGIONS.with(|(regions, count)| (regions.as_ptr(), *count));
    // SAFETY: the list no longer changes.
    for region in unsafe { core::slice::from_raw_parts(regions, count) } {
        protect(region.begin..region.end, region.protection & !sys::WRITABLE | sys::READ_ONLY);
    }
    STACK_DEPTH.set(calls::stack().end);
    ORIGINALS.set(allocate(MOST_HOT * PAGE).cast());
}

/// Memory for the host's own use.
pub fn allocate(size: usize) -> *mut u8 {
    sys::allocate(size).unwrap_or_else(|| channel::give_up(wire::TOO_MUCH_STATE))
}

/// Each hot page, with what it held in the snapshot. The list ends at the pages that are hot now.
#[inline(always)]
pub fn hot() -> impl Iterator<Item = (*mut Page, *const Page)> {
    let (addresses, originals) = (HOT.address().cast::<*mut Page>(), ORIGINALS.get());
    // SAFETY: both arrays have that many entries.
    (0..HOT_COUNT.get()).map(move |at| unsafe { (*addresses.add(at), originals.add(at).cast_const()) })
}

/// How many pages must be compared or cleared between the calls of two games.
#[inline]
pub fn hot_count() -> usize {
    HOT_COUNT.get() + (calls::stack().end - STACK_DEPTH.get()) / PAGE
}

/// Makes every page read-only again. All must be as they were in the snapshot.
pub fn cool() {
    let system_page = SYSTEM_PAGE.get();
    for (page, _) in hot().step_by(system_page / PAGE) {
        let protection = protection_at(page.addr()).unwrap_or(0) & !sys::WRITABLE | sys::READ_ONLY;
        protect(page.addr()..page.addr() + system_page, protection);
    }
    protect(STACK_DEPTH.get()..calls::stack().end, sys::READ_ONLY);
    HOT_COUNT.set(0);
    STACK_DEPTH.set(calls::stack().end);
}

/// # Safety
/// No call to the player may be in progress.
#[inline]
pub unsafe fn clear_stack() {
    let depth = STACK_DEPTH.get();
    // SAFETY: this part of the stack is writable, and the caller promises that it is not in use.
    unsafe { (depth as *mut u8).write_bytes(0, calls::stack().end - depth) };
}

extern "C" fn on_write(_: i32, info: &sys::SignalInfo) {
    let system_page = SYSTEM_PAGE.get();
    let page = info.address / system_page * system_page;
    if (calls::stack().start..STACK_DEPTH.get()).contains(&page) {
        protect(page..STACK_DEPTH.get(), sys::WRITABLE);
        return STACK_DEPTH.set(page);
    }
    // A hot page can still raise the signal, for a jump into it. It fails in the same way until
    // the list of hot pages is full, which is quicker than to search that list for every write.
    let Some(protection) = protection_at(page) else {
        // A crash. The arena will see which game it was when it plays them one to a process.
        sys::exit(1)
    };
    for piece in (page..page + system_page).step_by(PAGE) {
        let count = HOT_COUNT.get();
        if count == MOST_HOT {
            channel::give_up(wire::TOO_MUCH_STATE);
        }
        // SAFETY: the page is readable, and both arrays have room for another entry.
        unsafe {
            ORIGINALS.get().add(count).copy_from_nonoverlapping(piece as *const Page, 1);
            HOT.address().cast::<usize>().add(count).write(piece);
        }
        HOT_COUNT.set(count + 1);
    }
    protect(page..page + system_page, protection);
}

fn protection_at(address: usize) -> Option<usize> {
    REGIONS.with(|(regions, count)| {
        let regions = &regions[..*count];
        let region = regions.get(regions.partition_point(|region| region.end <= address))?;
        (region.begin <= address).then_some(region.protection)
    })
}

fn protect(range: Range<usize>, protection: usize) {
    if !sys::protect(range, protection) {
        channel::give_up(wire::TOO_MUCH_STATE);
    }
}
