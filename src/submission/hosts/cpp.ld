/* Keeps a C++ submission's initialisers from the loader, for the host to run, and exports nothing
   but the glue. */
SECTIONS {
    .nim_arena_start_up : ALIGN(8) {
        nim_arena_first_initialiser = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        nim_arena_last_initialiser = .;
    }
} INSERT AFTER .data;

/* An index past the last global then finds zeros of its own, not the loader's memory. */
SECTIONS {
    .nim_arena_overrun (NOLOAD) : {
        nim_arena_state_ends = .;
        . += 1M;
    }
} INSERT AFTER .bss;

VERSION { { global: nim_arena_*; local: *; }; }
