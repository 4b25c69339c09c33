// Appended to a Rust submission: the functions that the host calls.
#[allow(unsafe_code)]
mod nim_arena_glue {
    type Seat = ::nim_arena::bridge::Seat<super::MyAi>;

    unsafe extern "C" {
        safe static nim_arena_after_unused: [u8; 0];
    }

    #[unsafe(no_mangle)]
    extern "C" fn nim_arena_state_begins() -> usize {
        (&raw const nim_arena_after_unused).addr()
    }

    #[unsafe(no_mangle)]
    extern "C" fn nim_arena_size() -> usize {
        size_of::<Seat>()
    }

    #[unsafe(no_mangle)]
    extern "C" fn nim_arena_create(key: u64) -> Option<Box<Seat>> {
        Seat::create(key)
    }

    #[unsafe(no_mangle)]
    extern "C" fn nim_arena_choose(seat: &mut Seat, piles: &[u32; 16]) -> i32 {
        seat.choose(piles)
    }

    #[unsafe(no_mangle)]
    extern "C" fn nim_arena_act(seat: &mut Seat, at: &[u32; 16], pile: &mut i64, take: &mut i64) {
        seat.act(at, pile, take);
    }
}
