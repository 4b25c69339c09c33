//! Lets many games share a process, each seeing just what it would see in a process of its own.
//!
//! A game's state is the 64-byte lines of memory that differ from the snapshot. Between the calls
//! of two games, the first one's lines are put away and the snapshot's are put back. Then the
//! second one's are written in, at the addresses where it left them.

use crate::game::{GAME, Game, SETTINGS};
use crate::pages::{self, Block, Line};
use crate::wire::{self, MOST_GAMES};
use crate::{arch, channel};

/// The lines that the games of one batch can put away in all.
const STORE_LINES: usize = (16 << 20) / size_of::<Line>();

/// A game that waits for its turn.
#[derive(Clone, Copy)]
struct Waiting {
    game: Game,
    /// For each block that differs, a line with its address and the set of lines that follow.
    lines: *mut Line,
    length: usize,
    capacity: usize,
}

pub struct Snapshots {
    waiting: *mut [Waiting; MOST_GAMES],
    store: *mut Line,
    stored: usize,
    /// The game whose lines are in place.
    current: Option<usize>,
    /// The lines of the largest recent state.
    largest: usize,
    /// The bytes that a switch has had to compare and copy, on average of late.
    cost: usize,
}

impl Snapshots {
    pub fn open() -> Self {
        pages::watch();
        Self {
            waiting: pages::allocate(size_of::<[Waiting; MOST_GAMES]>()).cast(),
            store: pages::allocate(STORE_LINES * size_of::<Line>()).cast(),
            stored: 0,
            current: None,
            largest: 0,
            cost: 0,
        }
    }

    /// Forgets all games.
    pub fn forget_all(&mut self) {
        let mut lines = 0;
        self.current = None;
        put_back(|_, changed| lines += changed.count_ones() as usize + 1);
        self.largest = lines.max(self.largest * 3 / 4);
        self.stored = 0;
        self.note_cost(lines);
    }

    #[inline]
    fn note_cost(&mut self, lines: usize) {
        let cost = pages::hot_bytes() + 2 * lines * size_of::<Line>();
        self.cost = if self.cost == 0 { cost } else { (63 * self.cost + cost) / 64 };
        pages::note_switch();
    }

    /// The bytes that it takes to switch games, and those of a game's own state.
    pub fn sizes(&self) -> [usize; 2] {
        [self.cost, self.largest * size_of::<Line>()]
    }

    /// Puts a game's state in place. A new game's is the snapshot. In a draft, memory stays as the
    /// last game left it.
    #[inline]
    pub fn switch_to(&mut self, number: usize, is_new: bool, is_draft: bool) {
        match self.current.replace(number) {
            Some(previous) if previous == number => return,
            Some(previous) if is_draft => self.waiting(previous).game = GAME.get(),
            Some(previous) => self.put_away(previous),
            None => {}
        }
        let next = self.waiting(number);
        if is_new {
            (next.lines, next.length, next.capacity) = (core::ptr::dangling_mut(), 0, 0);
        } else {
            GAME.set(next.game);
            // SAFETY: `put_away` wrote that many lines there.
            write_in(unsafe { core::slice::from_raw_parts(next.lines, next.length) });
        }
    }

    #[inline]
    fn put_away(&mut self, number: usize) {
        let Waiting { mut lines, mut capacity, .. } = *self.waiting(number);
        let mut length = 0;
        put_back(
            #[inline(always)]
            |block, changed| {
                let needed = length + 1 + changed.count_ones() as usize;
                if needed > capacity {
                    capacity = self.largest.max(needed + needed / 2);
                    let larger = self.take_room(capacity);
                    // SAFETY: the new room is unused, and larger.
                    unsafe { larger.copy_from_nonoverlapping(lines, length) };
                    lines = larger;
                }
                // SAFETY: there is room for these lines, and `block` is hot, so it is mapped.
                unsafe {
                    lines.add(length).cast::<[u64; 2]>().write([block as u64, changed]);
                    for (line, place) in members(changed).zip(length + 1..) {
                        lines.add(place).write((*block)[line]);
                    }
                }
                length = needed;
            },
        );
        self.largest = self.largest.max(length);
        self.note_cost(length);
        *self.waiting(number) = Waiting { game: GAME.get(), lines, length, capacity };
    }

    fn take_room(&mut self, lines: usize) -> *mut Line {
        let room = self.store.wrapping_add(self.stored);
        self.stored += lines;
        if self.stored > STORE_LINES {
            channel::give_up(wire::TOO_MUCH_STATE);
        }
        room
    }

    fn waiting(&mut self, number: usize) -> &mut Waiting {
        // SAFETY: the memory is this object's own, and zeros are a valid `Waiting`.
        unsafe { &mut (*self.waiting)[number] }
    }
}

/// Puts the snapshot back. First `on_change` sees each block that differs, with a bit for each
/// line.
#[inline(always)]
fn put_back(mut on_change: impl FnMut(*const Block, u64)) {
    arch::vectorised(
        SETTINGS.with(|settings| settings.has_avx2),
        #[inline(always)]
        || {
            pages::for_each_hot(
                #[inline(always)]
                |block, original| {
                    let changed = changed_lines(block, original);
                    if changed != 0 {
                        on_change(block, changed);
                        members(changed).for_each(|line| block[line] = original[line]);
                    }
                },
            );
        },
    );
}

#[inline(always)]
fn write_in(mut saved: &[Line]) {
    while let [[block, changed, ..], rest @ ..] = saved {
        for (line, content) in members(*changed).zip(rest) {
            // SAFETY: the address is that of a block. If that is cold, the write makes it hot.
            unsafe { (*(*block as *mut Block))[line] = *content };
        }
        saved = &rest[changed.count_ones() as usize..];
    }
}

#[inline(always)]
fn changed_lines(block: &Block, original: &Block) -> u64 {
    let mut changed = 0;
    for (now, before) in block.iter().zip(original).rev() {
        let difference = now.iter().zip(before).fold(0, |bits, (a, b)| bits | a ^ b);
        changed = 2 * changed + u64::from(difference != 0);
    }
    changed
}

/// The numbers of the bits that are set.
#[inline(always)]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
