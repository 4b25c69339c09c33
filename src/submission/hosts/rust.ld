/* Nine tenths of a small Rust submission's writable memory is the standard library's cache for
   backtraces, which no game uses. It goes first, so that the host need not copy it with each move. */
SECTIONS {
    .nim_arena_unused : {
        *(.data.*backtrace*MAPPINGS_CACHE*)
        nim_arena_after_unused = .;
    }
} INSERT BEFORE .data;
