//! Joins CPython to the host. It is loaded into the interpreter after the host, and is part of the
//! snapshot like any other library.
//!
//! It gives the glue a built-in module, `_nim_arena`, and calls the player for the host. A call
//! from here costs a fraction of one from Python, and writes to fewer pages.

#![no_std]
#![warn(clippy::undocumented_unsafe_blocks)]

mod api;
mod arenas;
mod module;
mod player;

/// The dynamic loader calls this before the interpreter begins.
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = {
    extern "C" fn begin() {
        arenas::install();
        module::install();
    }
    begin
};

#[panic_handler]
fn on_panic(_: &core::panic::PanicInfo) -> ! {
    api::abort()
}
