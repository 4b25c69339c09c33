//! Lets strategies linked into the library use `rand`'s distributions on a [`GameRng`].

use std::convert::Infallible;

use rand::rand_core::{TryRng, utils};

use super::GameRng;

/// `rand` may change how it samples between versions. [`GameRng`]'s own methods never change.
impl TryRng for GameRng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.bits())
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}
