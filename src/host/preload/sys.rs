//! The host's own system calls. They leave `errno` alone, since that belongs to a game.
//!
//! All go through one instruction, by which a shared worker's filter tells them from a game's.

use core::ffi::{c_char, c_void};
use core::ops::Range;

use crate::arch::call;

pub const READ_ONLY: usize = 1;
pub const WRITABLE: usize = 3;
const INTERRUPTED: isize = -4;
/// Where `dlsym` looks.
pub const IN_ALL_LIBRARIES: isize = 0;
pub const IN_LATER_LIBRARIES: isize = -1;

unsafe extern "C" {
    pub fn dlsym(place: isize, name: *const c_char) -> *const c_void;
    /// Gives the kernel's result, which is the negative error number for a failure.
    fn nim_arena_system_call(number: u32, arguments: &[usize; 6]) -> isize;
    safe static nim_arena_after_system_call: u8;
}

/// # Safety
/// The arguments must suit the call.
pub unsafe fn system_call<const N: usize>(number: u32, arguments: [usize; N]) -> isize {
    let all = core::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
    loop {
        // SAFETY: the caller's promise.
        match unsafe { nim_arena_system_call(number, &all) } {
            INTERRUPTED => {}
            result => return result,
        }
    }
}

/// The address that the kernel reports for the host's calls.
pub fn instruction() -> usize {
    (&raw const nim_arena_after_system_call).addr()
}

pub fn exit(status: usize) -> ! {
    loop {
        // SAFETY: it takes a number.
        unsafe { system_call(call::EXIT_GROUP, [status]) };
    }
}

/// The number of bytes read, which is 0 at the end and after an error.
pub fn read(descriptor: usize, buffer: &mut [u8]) -> usize {
    let arguments = [descriptor, buffer.as_mut_ptr() as usize, buffer.len()];
    // SAFETY: the kernel fills at most the buffer.
    unsafe { system_call(call::READ, arguments) }.max(0) as usize
}

/// Ends the process if nobody is reading.
pub fn write_all(descriptor: usize, mut bytes: &[u8]) {
    while !bytes.is_empty() {
        let arguments = [descriptor, bytes.as_ptr() as usize, bytes.len()];
        // SAFETY: the kernel only reads the bytes.
        match unsafe { system_call(call::WRITE, arguments) } {
            ..=0 => exit(0),
            count => bytes = &bytes[count as usize..],
        }
    }
}

/// New zeroed memory, which takes no room until it is written.
pub fn allocate(size: usize) -> Option<*mut u8> {
    // SAFETY: the kernel chooses an unused place.
    unsafe { map(0, size, 0) }
}

/// Puts new zeroed memory in place of whatever is there.
///
/// # Safety
/// Nothing there may be in use.
pub unsafe fn replace(range: Range<usize>) -> Option<*mut u8> {
    const FIXED: usize = 0x10;
    // SAFETY: the caller's promise.
    unsafe { map(range.start, range.len(), FIXED) }
}

unsafe fn map(address: usize, size: usize, flags: usize) -> Option<*mut u8> {
    const PRIVATE_ANONYMOUS_UNRESERVED: usize = 0x4022;
    let arguments = [address, size, WRITABLE, PRIVATE_ANONYMOUS_UNRESERVED | flags, usize::MAX];
    // SAFETY: the caller's promise.
    let result = unsafe { system_call(call::MMAP, arguments) };
    (result > 0).then_some(result as *mut u8)
}

/// Sets whole pages back to zero.
///
/// # Safety
/// They must have come from [`replace`], and not be in use.
pub unsafe fn discard(range: Range<usize>) {
    const NOT_NEEDED: usize = 4;
    // SAFETY: the caller's promise.
    unsafe { system_call(call::MADVISE, [range.start, range.len(), NOT_NEEDED]) };
}

/// Tells whether the protection was changed.
#[must_use]
pub fn protect(range: Range<usize>, protection: usize) -> bool {
    // SAFETY: it changes no byte. A write that it forbids raises a signal.
    unsafe { system_call(call::MPROTECT, [range.start, range.len(), protection]) == 0 }
}

/// The time on one of the kernel's clocks, in nanoseconds.
pub fn clock(id: i32) -> i64 {
    let mut time = [0i64; 2];
    // SAFETY: the kernel fills in the seconds and the nanoseconds.
    unsafe { system_call(call::CLOCK_GETTIME, [id as usize, time.as_mut_ptr() as usize]) };
    time[0] * 1_000_000_000 + time[1]
}

pub fn cpu_time() -> i64 {
    const OF_THIS_PROCESS: i32 = 2;
    clock(OF_THIS_PROCESS)
}

pub fn process_id() -> isize {
    // SAFETY: it takes nothing.
    unsafe { system_call(call::GETPID, []) }
}

/// Unlike the C library's `fork`, it changes no memory, so every child begins from the same bytes.
pub fn fork() -> isize {
    const SIGCHLD: usize = 17;
    // SAFETY: with no other flag, the child has its own copy of everything.
    unsafe { system_call(call::CLONE, [SIGCHLD]) }
}

/// Waits for a child to end, and gives its exit status or its negative signal. Until it is
/// `collected`, its number cannot pass to another process.
pub fn wait(child: isize, collected: bool) -> i32 {
    const BY_ID: usize = 1;
    const EXITED: usize = 4;
    const LEAVE_IT: usize = 0x0100_0000;
    let (mut info, flags) = ([0i32; 32], if collected { EXITED } else { EXITED | LEAVE_IT });
    let arguments = [BY_ID, child as usize, info.as_mut_ptr() as usize, flags];
    // SAFETY: the kernel fills in a `siginfo_t`, which has this size.
    unsafe { system_call(call::WAITID, arguments) };
    let (has_exited, status) = (info[2] == 1, info[6]);
    if has_exited { status } else { -status }
}

/// The beginning of a `siginfo_t`.
#[repr(C)]
pub struct SignalInfo {
    _kind: [i32; 4],
    pub address: usize,
    pub system_call: u32,
}

/// Has `handler` take this signal, on a stack of the host's own.
pub fn handle(signal: i32, handler: extern "C" fn(i32, &SignalInfo)) {
    #[repr(C)]
    struct Action(extern "C" fn(i32, &SignalInfo), [u64; 16], i32, usize);
    unsafe extern "C" {
        fn sigaction(signal: i32, action: &Action, old: usize) -> i32;
    }
    const WITH_INFO_ON_OWN_STACK: i32 = 0x0800_0004;
    const UNBLOCK: usize = 1;
    static STACK: crate::global::Global<[u8; 64 << 10]> = crate::global::Global::new([0; _]);

    let (stack, mask) = ([STACK.address() as usize, 0, 64 << 10], 1u64 << (signal - 1));
    // SAFETY: the layouts are those of `stack_t`, a signal mask and `struct sigaction`.
    unsafe {
        system_call(call::SIGALTSTACK, [stack.as_ptr() as usize]);
        system_call(call::RT_SIGPROCMASK, [UNBLOCK, &raw const mask as usize, 0, 8]);
        sigaction(signal, &Action(handler, [0; 16], WITH_INFO_ON_OWN_STACK, 0), 0);
    }
}
