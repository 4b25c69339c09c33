//! Decimal numbers for the paths that write millions of them.

/// Appends a number. Nearly all are piles, pile numbers and takes, which are small.
#[inline(always)]
pub(crate) fn push(out: &mut Vec<u8>, number: impl Into<u64>) {
    let number = number.into();
    if number < 100 {
        let (tens, ones) = (b'0' + number as u8 / 10, b'0' + number as u8 % 10);
        // Written whole and then cut, because a branch on the length could not be predicted.
        out.extend_from_slice(&[if number < 10 { ones } else { tens }, ones]);
        out.truncate(out.len() - usize::from(number < 10));
    } else {
        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
}
