//! Decimal numbers for the paths that write millions of them.

/// The digits of each number below 1,000, the first in the lowest byte.
static SMALL: [u32; 1000] = {
    let mut table = [b'0' as u32; 1000];
    let mut number = 1;
    while number < table.len() {
        let last = (b'0' + (number % 10) as u8) as u32;
        let before = if number < 10 { 0 } else { table[number / 10] };
        table[number] = before | last << (8 * number.ilog10());
        number += 1;
    }
    table
};

/// Appends a number and a separator. Nearly all are piles, takes and games, which are small.
#[inline(always)]
pub(crate) fn push(out: &mut Vec<u8>, number: u64, separator: u8) {
    if number < SMALL.len() as u64 {
        let digits = SMALL[number as usize];
        let (start, length) = (out.len(), 4 - digits.leading_zeros() / 8);
        // Written whole and then cut, because a branch on the length could not be predicted.
        out.extend_from_slice(&(digits | u32::from(separator) << (8 * length)).to_le_bytes());
        out.truncate(start + length as usize + 1);
    } else {
        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        out.push(separator);
    }
}

/// Appends piles with spaces between them, and a separator.
#[inline(always)]
pub(crate) fn push_piles(out: &mut Vec<u8>, piles: impl Iterator<Item = u32>, separator: u8) {
    piles.for_each(|stones| push(out, stones.into(), b' '));
    out.pop();
    out.push(separator);
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_written_as_the_standard_library_writes_them() {
        for number in (0..1100).chain([u64::MAX]) {
            let mut out = b"x".to_vec();
            super::push(&mut out, number, b',');
            assert_eq!(out, format!("x{number},").as_bytes());
        }
    }
}
