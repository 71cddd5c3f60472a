//! Narrows JavaScript's doubles to 16-bit words. It runs on the event loop for every number in a profile,
//! so it is written for the vectoriser.

/// Stands among the words for the next wide value.
pub(super) const WIDE: u16 = u16::MAX;

/// How many words are searched for `WIDE` at once: one for each bit of a `u32`.
const BLOCK: usize = 32;

/// Appends a word for each number, and each value that does not fit in one to `wide`.
/// Where a number is NaN, its value is the bits at the same index of `exact`.
pub(super) fn narrow(numbers: &[f64], exact: &[f64], words: &mut Vec<u16>, wide: &mut Vec<u64>) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(numbers: &[f64], exact: &[f64], words: &mut Vec<u16>, wide: &mut Vec<u64>) {
            narrow_blocks(numbers, exact, words, wide);
        }
        // SAFETY: the CPU has AVX2.
        return unsafe { with_avx2(numbers, exact, words, wide) };
    }
    narrow_blocks(numbers, exact, words, wide);
}

#[inline(always)]
fn narrow_blocks(numbers: &[f64], exact: &[f64], words: &mut Vec<u16>, wide: &mut Vec<u64>) {
    let start = words.len();
    words.resize(start + numbers.len(), 0);
    let words = &mut words[start..];
    // First, without a branch: each number becomes its word, or `WIDE` if it is not a small whole number.
    for (word, &number) in words.iter_mut().zip(numbers) {
        // Adding 2^52 leaves a whole number in the low bits.
        const SHIFT: f64 = (1u64 << 52) as f64;
        let low = (number + SHIFT).to_bits() & 0xffff;
        let is_exact = f64::from_bits(low | SHIFT.to_bits()) - SHIFT == number;
        *word = if is_exact { low } else { WIDE.into() } as u16;
    }
    // Then the few that became `WIDE` are looked at one by one. A fraction or a NaN may yet fit in a word.
    let mut settle = |index: usize, word: &mut u16| {
        let value = match numbers[index] {
            number if number.is_nan() => exact.get(index).map_or(0, |bits| bits.to_bits()),
            number => wrap(number),
        };
        if value < WIDE.into() { *word = value as u16 } else { wide.push(value) }
    };
    let (blocks, tail) = words.as_chunks_mut::<BLOCK>();
    for (first, block) in (0..).step_by(BLOCK).zip(blocks) {
        // A bit for each word of the block that is `WIDE`.
        let mut marks =
            block.iter().enumerate().fold(0u32, |marks, (at, &word)| marks | u32::from(word == WIDE) << at);
        while marks != 0 {
            let at = marks.trailing_zeros() as usize;
            settle(first + at, &mut block[at]);
            marks &= marks - 1;
        }
    }
    for (index, word) in (numbers.len() - tail.len()..).zip(tail).filter(|(_, word)| **word == WIDE) {
        settle(index, word);
    }
}

/// Drops the fraction and wraps at 64 bits. Infinities become 0.
#[inline]
fn wrap(number: f64) -> u64 {
    const MODULUS: f64 = (1u128 << 64) as f64;
    if number.abs() < MODULUS / 2.0 {
        return number as i64 as u64;
    }
    let bits = (number.abs() % MODULUS) as u64;
    if number < 0.0 { bits.wrapping_neg() } else { bits }
}

#[test]
fn both_versions_agree_at_the_edges() {
    let edges = [
        0.0,
        -0.0,
        0.5,
        -1.0,
        65534.0,
        65534.5,
        65535.0,
        65536.0,
        2f64.powi(52),
        2f64.powi(63),
        f64::NAN,
        f64::INFINITY,
    ];
    let numbers = edges.repeat(3);
    let exact = vec![f64::from_bits(70000); numbers.len()];
    for version in [narrow, narrow_blocks] {
        let (mut words, mut wide) = (Vec::new(), Vec::new());
        version(&numbers, &exact, &mut words, &mut wide);
        assert_eq!(words, [0, 0, 0, WIDE, 65534, 65534, WIDE, WIDE, WIDE, WIDE, WIDE, 0].repeat(3));
        assert_eq!(wide, [u64::MAX, 65535, 65536, 1 << 52, 1 << 63, 70000].repeat(3));
    }
}
