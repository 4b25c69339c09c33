//! The host, which runs inside each submission's process. `preload/` is its source: `build.rs`
//! compiles that into a library of its own. This module is what the arena needs to know of it.

#[allow(dead_code, reason = "the host uses the rest")]
pub(crate) mod wire;

pub(crate) const FILE_NAME: &str = "libnim_arena_host.so";
pub(crate) const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libnim_arena_host.so"));

/// The memory that a process gets beyond a submission's own limit: the host's reserve for the heap,
/// its stack for the player, and room for an interpreter.
pub(crate) const EXTRA_MEMORY: u64 = wire::HEAP_RESERVE as u64 + (32 << 20);
