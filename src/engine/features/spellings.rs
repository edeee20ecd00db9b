//! Finds tokens by their bytes, many at a time, so that the processor waits for all their cache lines at once.

use std::ops::Range;

use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;

/// Several times the words of a large corpus, so that few fall to a slot that is taken.
const SLOTS: usize = 1 << 17;
const BATCH: usize = 128;
/// In bytes. A token that is shorter is known by its key alone.
const KEY_BYTES: usize = 16;

/// A token's first bytes, and zeros after them. No token holds a zero byte.
type Key = [u64; 2];

/// A map from tokens to small values.
pub(super) struct Spellings<T> {
    /// The place in `short` of the first token that fell to each, which is likely the commonest.
    slots: Box<[u16]>,
    /// The first is no token's.
    short: Vec<(Key, T)>,
    /// The tokens that found their slots taken or `short` full.
    others: FxHashMap<Key, T>,
    long: FxHashMap<Box<str>, T>,
}

impl<T: Default> Default for Spellings<T> {
    fn default() -> Self {
        Self {
            slots: vec![0; SLOTS].into(),
            short: vec![([u64::MAX; 2], T::default())],
            others: FxHashMap::default(),
            long: FxHashMap::default(),
        }
    }
}

impl<T: Copy> Spellings<T> {
    pub fn get(&self, token: &str) -> Option<T> {
        if token.len() >= KEY_BYTES {
            return self.long.get(token).copied();
        }
        let key = key(token.as_bytes(), token.len());
        let (held, value) = self.short[self.slots[slot(key)] as usize];
        if held == key { Some(value) } else { self.others.get(&key).copied() }
    }

    /// For a token that it lacks.
    pub fn insert(&mut self, token: &str, value: T) {
        let key = key(token.as_bytes(), token.len());
        if token.len() >= KEY_BYTES {
            self.long.insert(token.into(), value);
        } else if self.slots[slot(key)] == 0
            && let Ok(place) = self.short.len().try_into()
        {
            self.slots[slot(key)] = place;
            self.short.push((key, value));
        } else {
            self.others.insert(key, value);
        }
    }

    /// Writes the value of each of the tokens at `spans` that is quick to find, and lists the places of the rest.
    pub fn get_most(&self, text: &str, spans: &[Range<usize>], values: &mut [T], missed: &mut Vec<usize>) {
        let (slots, mut found) = (&self.slots[..SLOTS], [([0; 2], 0); BATCH]);
        for (batch, (spans, values)) in spans.chunks(BATCH).zip(values.chunks_mut(BATCH)).enumerate() {
            for (found, span) in found.iter_mut().zip(spans) {
                let key = key(&text.as_bytes()[span.start..], span.end - span.start);
                *found = (key, slot(key));
                prefetch_index(slots, slot(key));
            }
            for (_, place) in &mut found[..spans.len()] {
                *place = slots[*place % SLOTS].into();
                prefetch_index(&self.short, *place);
            }
            for (at, (value, &(key, place))) in values.iter_mut().zip(&found).enumerate() {
                let held;
                (held, *value) = self.short[place];
                if held != key {
                    missed.push(batch * BATCH + at);
                }
            }
        }
    }
}

/// Of the token that fills the first `length` of `bytes`.
#[inline(always)]
fn key(bytes: &[u8], length: usize) -> Key {
    /// For each length, the bytes that count.
    static MASKS: [u128; KEY_BYTES + 1] = {
        let (mut masks, mut length) = ([0; _], 1);
        while length < masks.len() {
            masks[length] = masks[length - 1] << 8 | 0xff;
            length += 1;
        }
        masks
    };
    let chunk = bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut chunk = [0; KEY_BYTES];
        chunk[..bytes.len()].copy_from_slice(bytes);
        chunk
    });
    let key = u128::from_le_bytes(chunk) & MASKS[length.min(KEY_BYTES)];
    [key as u64, (key >> 64) as u64]
}

#[inline(always)]
fn slot([low, high]: Key) -> usize {
    ((low ^ high.rotate_left(7)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_token_and_no_other() {
        // There are more than slots, and the long ones differ only after their keys end.
        let tokens: Vec<String> = (1..150_000).map(|number| "é".repeat(number % 10) + &number.to_string()).collect();
        let mut spellings = Spellings::default();
        (1..).zip(&tokens).step_by(2).for_each(|(value, token)| spellings.insert(token, value));
        let expected = |at: usize| at.is_multiple_of(2).then_some(at + 1);
        assert!(tokens.iter().enumerate().all(|(at, token)| spellings.get(token) == expected(at)));
        assert_eq!(spellings.get(""), None);

        let span = |end: &mut usize, token: &String| Some(std::mem::replace(end, *end + token.len())..*end);
        let spans: Vec<_> = tokens.iter().scan(0, span).collect();
        let (mut values, mut missed) = (vec![0; tokens.len()], Vec::new());
        spellings.get_most(&tokens.concat(), &spans, &mut values, &mut missed);
        let mut found = (0..tokens.len()).filter(|at| missed.binary_search(at).is_err());
        assert!(found.clone().count() > 30_000 && found.all(|at| Some(values[at]) == expected(at)));
    }
}
