//! Cuts plain ASCII into tokens 64 bytes at a time, with no branch for each word.

use std::ops::Range;

use multiversion::multiversion;
use wide::i8x16;

use super::tokens;

const WINDOW: usize = 64;

/// A bit for each byte of a window, the first lowest.
#[derive(Default)]
struct Kinds {
    letters: u64,
    digits: u64,
    gaps: u64,
    apostrophes: u64,
    slashes: u64,
    /// Bytes that only [`tokens::spans`] can read: other scripts, and masks.
    odd: u64,
}

impl Kinds {
    #[inline(always)]
    fn of(window: &[u8; WINDOW]) -> Self {
        let mut kinds = Self::default();
        for (at, bytes) in window.as_chunks::<16>().0.iter().enumerate() {
            let (bytes, all) =
                (i8x16::from_array(bytes.map(u8::cast_signed)), |byte: u8| i8x16::splat(byte.cast_signed()));
            let within = |bytes: i8x16, first, last| bytes.simd_gt(all(first - 1)) & bytes.simd_lt(all(last + 1));
            let bits = |found: i8x16| u64::from(found.to_bitmask()) << (16 * at);
            kinds.letters |= bits(within(bytes | all(0x20), b'a', b'z'));
            kinds.digits |= bits(within(bytes, b'0', b'9'));
            kinds.gaps |= bits(bytes.simd_eq(all(b' ')) | within(bytes, b'\t', b'\r'));
            kinds.apostrophes |= bits(bytes.simd_eq(all(b'\'')));
            kinds.slashes |= bits(bytes.simd_eq(all(b'/')));
            kinds.odd |= bits(bytes.simd_lt(all(b'\t')));
        }
        kinds
    }
}

/// Appends the [`tokens::spans`] of `text`.
#[multiversion(targets = "simd")]
pub fn push_spans(text: &str, spans: &mut Vec<Range<usize>>) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        let Kinds { letters, digits, gaps, apostrophes, slashes, odd } = match bytes[at..].first_chunk() {
            Some(window) => Kinds::of(window),
            None => {
                let mut window = [b' '; WINDOW];
                window[..bytes.len() - at].copy_from_slice(&bytes[at..]);
                Kinds::of(&window)
            }
        };
        let words = letters | digits | (apostrophes & (letters | digits) << 1 & letters >> 1);
        let marks = !(words | gaps);
        // Numbers with marks inside are odd too, and so are web addresses.
        let odd = odd | (marks & digits << 1 & digits >> 1) | (slashes & slashes >> 1);
        // Only what a gap closes is sure to be whole.
        let length = WINDOW - (gaps & lowest(odd.trailing_zeros() as usize)).leading_zeros() as usize;
        let mut firsts = (words & !(words << 1) | marks) & lowest(length);
        let mut lasts = words & !(words >> 1) | marks;
        spans.extend((0..firsts.count_ones()).map(|_| {
            let span = at + firsts.trailing_zeros() as usize..at + lasts.trailing_zeros() as usize + 1;
            (firsts, lasts) = (firsts & (firsts - 1), lasts & (lasts - 1));
            span
        }));
        at += length;
        if odd != 0 || length == 0 {
            at = push_up_to_gap(text, at, spans);
        }
    }
}

#[inline(always)]
fn lowest(bits: usize) -> u64 {
    if bits < WINDOW { (1 << bits) - 1 } else { u64::MAX }
}

/// Returns where it stopped.
fn push_up_to_gap(text: &str, at: usize, spans: &mut Vec<Range<usize>>) -> usize {
    for span in tokens::spans_from(text, at) {
        let end = span.end;
        spans.push(span);
        if text.as_bytes().get(end).is_some_and(u8::is_ascii_whitespace) {
            return end;
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_cut_as_characters_do() {
        let common =
            ["word", "I", " ", " ", " ", "'", "’", ".", ",", "12", "\n", "é", "好", "a://b", "\u{a0}", "\u{301}"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let (kinds, mut text) = (random.usize(1..=common.len()), String::new());
            for _ in 0..random.usize(..90) {
                match random.usize(..20) {
                    0 => text.push(random.char('\0'..='\u{7f}')),
                    _ => text += common[random.usize(..kinds)],
                }
            }
            let mut spans = Vec::new();
            push_spans(&text, &mut spans);
            assert_eq!(spans, tokens::spans(&text).collect::<Vec<_>>(), "{text:?}");
        }
    }
}
