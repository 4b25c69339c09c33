//! The standard streams, and the files that a submission opens.
//!
//! A debugging log beside the program is thrown away, like a print: it is really `/dev/null`.

use core::ffi::{CStr, c_char, c_void};

use crate::arch::call;
use crate::channel::{REPLIES, REQUESTS};
use crate::global::Global;
use crate::sys;

const WORKING_FOLDER: i32 = -100;
const CREATE: i32 = 0o100;
const EXCLUSIVE: i32 = 0o200;
const NULL_DEVICE: &CStr = c"/dev/null";
const FULLY_BUFFERED: i32 = 0;
const UNBUFFERED: i32 = 2;

type Stream = *mut c_void;
type OpenStream = unsafe extern "C" fn(*const c_char, *const c_char) -> Stream;

unsafe extern "C" {
    safe fn dup2(from: i32, to: i32) -> i32;
    safe fn close(descriptor: i32) -> i32;
    fn openat(folder: i32, path: *const c_char, flags: i32, ...) -> i32;
    fn mkdirat(folder: i32, path: *const c_char, mode: u32) -> i32;
    fn getcwd(buffer: *mut u8, size: usize) -> *const c_char;
    fn setvbuf(stream: Stream, buffer: usize, mode: i32, size: usize) -> i32;
    static stdin: Stream;
    static stdout: Stream;
}

static OWN_FOLDER: Global<[u8; 4096]> = Global::new([0; _]);

/// Moves the arena's pipes out of the way. Standard input is then empty, and standard output goes
/// where standard error does.
pub fn set_up() {
    dup2(0, REQUESTS as i32);
    dup2(1, REPLIES as i32);
    dup2(2, 1);
    close(0);
    // SAFETY: these are ordinary calls. Buffers made now cost no game a system call, and prints
    // that someone reads need none.
    unsafe {
        openat(WORKING_FOLDER, NULL_DEVICE.as_ptr(), 0);
        getcwd(OWN_FOLDER.address().cast(), 4095);
        setvbuf(stdin, 0, FULLY_BUFFERED, 0);
        setvbuf(stdout, 0, if is_null_device(1) { FULLY_BUFFERED } else { UNBUFFERED }, 0);
    }
}

/// The files that start-up left open.
pub struct OpenFiles {
    /// By descriptor. It is negative where there is no file, or one without a position.
    positions: [isize; REQUESTS],
    is_null: [bool; REQUESTS],
}

impl OpenFiles {
    pub fn find() -> Self {
        const FROM_HERE: usize = 1;
        // SAFETY: it takes numbers.
        let position = |file| unsafe { sys::system_call(call::LSEEK, [file, 0, FROM_HERE]) };
        let positions: [isize; REQUESTS] = core::array::from_fn(position);
        let is_null = core::array::from_fn(|file| positions[file] == 0 && is_null_device(file));
        Self { positions, is_null }
    }

    /// Forks share their position in a file, so an earlier worker may have moved it.
    pub fn rewind(&self) {
        for (file, &position) in self.positions.iter().enumerate() {
            if position >= 0 && !self.is_null[file] {
                // SAFETY: it takes numbers.
                unsafe { sys::system_call(call::LSEEK, [file, position as usize]) };
            }
        }
    }

    pub fn discarding(&self) -> impl Iterator<Item = u32> {
        (0..REQUESTS as u32).filter(|&file| self.is_null[file as usize])
    }
}

fn is_null_device(descriptor: usize) -> bool {
    const OF_DESCRIPTOR: usize = 0x1000;
    let mut status = [0u32; 64];
    let arguments = [descriptor, c"".as_ptr() as usize, OF_DESCRIPTOR, 0, &raw mut status as usize];
    // SAFETY: the kernel fills in a `struct statx`, in which these words are a device's numbers.
    unsafe { sys::system_call(call::STATX, arguments) == 0 && status[32..34] == [1, 3] }
}

/// Whether a file that is being created would lie in the submission's own folder.
unsafe fn is_log(path: *const c_char) -> bool {
    // SAFETY: the caller's path ends in a zero, as does the folder's.
    let (path, folder) =
        unsafe { (CStr::from_ptr(path), CStr::from_ptr(OWN_FOLDER.address().cast())) };
    let (path, folder) = (path.to_bytes(), folder.to_bytes());
    let is_below = !path.starts_with(b"/") || path.starts_with(folder);
    is_below && !path.split(|&byte| byte == b'/').any(|part| part == b"..")
}

#[unsafe(no_mangle)]
unsafe extern "C" fn open(path: *const c_char, flags: i32, mode: u32) -> i32 {
    // SAFETY: the arguments are the caller's.
    unsafe {
        match flags & CREATE != 0 && is_log(path) {
            true => openat(WORKING_FOLDER, NULL_DEVICE.as_ptr(), flags & !EXCLUSIVE, mode),
            false => openat(WORKING_FOLDER, path, flags, mode),
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fopen(path: *const c_char, mode: *const c_char) -> Stream {
    // SAFETY: the arguments are the caller's, and the C library has this function.
    unsafe {
        let real = core::mem::transmute::<*const c_void, OpenStream>(sys::dlsym(
            sys::IN_LATER_LIBRARIES,
            c"fopen".as_ptr(),
        ));
        if *mode == b'r' as c_char || !is_log(path) {
            return real(path, mode);
        }
        let log = real(NULL_DEVICE.as_ptr(), c"w+".as_ptr());
        if !log.is_null() {
            setvbuf(log, 0, FULLY_BUFFERED, 0);
        }
        log
    }
}

/// A folder for logs seems to be made, so that the logs in it can be discarded too.
#[unsafe(no_mangle)]
unsafe extern "C" fn mkdir(path: *const c_char, mode: u32) -> i32 {
    // SAFETY: the arguments are the caller's.
    unsafe { if is_log(path) { 0 } else { mkdirat(WORKING_FOLDER, path, mode) } }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn open64(path: *const c_char, flags: i32, mode: u32) -> i32 {
    // SAFETY: it is the same function.
    unsafe { open(path, flags, mode) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fopen64(path: *const c_char, mode: *const c_char) -> Stream {
    // SAFETY: it is the same function.
    unsafe { fopen(path, mode) }
}

/// `system("pause")` and the like fail at once.
#[unsafe(no_mangle)]
extern "C" fn system(_: *const c_char) -> i32 {
    -1
}
