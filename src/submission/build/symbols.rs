//! What a compiled submission shows of its state: above all, whether its games can share a process.
//!
//! The host swaps a game's globals, heap and chance. State inside the C library, such as
//! `strtok`'s or `cin`'s, would leak from game to game, so any import not listed here rules it out.

use object::{Object, ObjectSegment, ObjectSymbol};

use crate::submission::Language;
use crate::submission::syntax::pattern;

pub(super) fn keep_no_state_outside(library: &[u8], language: Language) -> bool {
    let is_safe = |name: &str| {
        is_stateless(name) || (language == Language::Rust && is_in_every_rust_library(name))
    };
    let Ok(library) = object::File::parse(library) else { return false };
    let mut imports = library.dynamic_symbols().filter(ObjectSymbol::is_undefined);
    imports.all(|import| import.name().is_ok_and(is_safe))
}

/// The MiB of its global tables, which count against the memory limit only where they are touched.
pub(super) fn declared_memory(library: &[u8]) -> u64 {
    let Ok(library) = object::File::parse(library) else { return 0 };
    library.segments().map(|segment| segment.size() >> 20).fold(0, u64::saturating_add)
}

fn is_stateless(name: &str) -> bool {
    let names = pattern!(
        r"(?x-u) ^(
        # The host's own, and those that it replaces.
          nim_arena_\w+ | malloc | calloc | realloc | free | aligned_alloc | posix_memalign
        | system | s?rand(om)? | arc4random | getrandom | getentropy | getpid | time | clock
        | clock_gettime | gettimeofday | timespec_get | u?sleep | (clock_)?nanosleep

        # Functions of their arguments.
        | (mem|str)(chr|cmp|cpy) | mem(move|set|rchr) | bcmp | stpcpy | __(mem|str)\w+_chk
        | str(n?len|n?cat|ncmp|ncpy|rchr|str|dup) | (__isoc23_)?strto(u?ll?|[df]|ld) | ato(ll?|[if])
        | l{0,2}abs | qsort | bsearch | difftime
        | ( a?(sin|cos|tan)h? | atan2 | sincos | exp2? | log(2|10|1p)? | pow | sqrt | cbrt | hypot
          | floor | ceil | trunc | l{0,2}(round|rint) | f(mod|abs|min|max) | nextafter | (ld|fr)exp
          )[fl]?
        | __ctype_\w+ | to(lower|upper) | is(alnum|alpha|digit|space|lower|upper)

        # Printing, which nothing reads back.
        | std(out|err) | (__)?v?(f|s|sn)?printf(_chk)? | f?puts | f?putc | putchar | fwrite | fflush

        # The language's run-time support, and ways to end the process.
        | __cxa_\w+ | _Unwind_\w+ | __gxx_personality_v0 | __dynamic_cast | _ITM_\w+
        | __gmon_start__ | __tls_get_addr | __libc_single_threaded | __errno_location
        | __stack_chk_(fail|guard) | __(popcount|u?div|u?mod|u?divmod)[dt]i[234]
        | pthread_mutex_(un)?lock | abort | exit | __assert_fail

        # libstdc++: new and delete, type information, containers, strings, errors, output, clocks.
        | _Z( n[wa] | d[la] | T[ISVT] | Stls | St4endl | St5flush | St7nothrow )\w*
        | _ZSt\d+( __throw_ | _Rb_tree_ | _Hash_bytes | __ostream_insert | __glibcxx_assert
                 | terminate | ios_base_library_init )\w*
        | _ZSt4c(out|err|log) | _ZNS[ao]\w+ | _ZNSt9basic_iosIcSt11char_traitsIcEE(4init|5clear)\w+
        | _ZNK?St( 7__cxx11 | 8__detail | 8ios_base | 5ctype | 6chrono | 6locale[CD]
                 | 13random_device | 9exception | 9bad_alloc | 12out_of_range
                 | 16invalid_argument | \d+[a-z]+_error | 15__exception_ptr )\w+
        )$"
    );
    names.is_match(name)
}

/// The standard library imports these for printing and for backtraces. Opening a file or making
/// a key with them ends a shared worker.
fn is_in_every_rust_library(name: &str) -> bool {
    let names = pattern!(
        r"(?x-u) ^(
          close | dl_iterate_phdr | f?stat(64|x)? | getcwd | getenv | gettid | lseek64 | mmap64
        | munmap | open64 | poll | pthread_(key_create|key_delete|[gs]etspecific) | read | readlink
        | realpath | syscall | writev? | __xpg_strerror_r
        )$"
    );
    names.is_match(name)
}
