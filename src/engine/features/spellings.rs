//! Finds tokens by their bytes, many at a time, so that the processor waits for all their cache lines at once.

use std::ops::Range;

use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;

/// At least, so that few tokens fall to a slot that is taken.
const SLOTS_A_TOKEN: usize = 4;
/// So many tokens are fetched at once.
pub(super) const BATCH: usize = 64;
/// In bytes. A token that is shorter is known by its key alone.
const KEY_BYTES: usize = 16;

/// A token's first bytes, and zeros after them. No token holds a zero byte.
type Key = [u64; 2];

/// A map from tokens to small values.
#[derive(Debug, Clone)]
pub(super) struct Spellings<T> {
    /// A power of two of them, each a place in `short` or 0. A token has the first free one from where it falls.
    slots: Vec<u32>,
    /// In the order in which they came, so that the commonest lie together. The first is no token's.
    short: Vec<(Key, T)>,
    long: FxHashMap<Box<str>, T>,
}

impl<T: Copy + Default> Default for Spellings<T> {
    fn default() -> Self {
        Self::with_room(1000)
    }
}

impl<T: Copy + Default> Spellings<T> {
    fn with_room(tokens: usize) -> Self {
        let mut short = Vec::with_capacity(tokens + 1);
        short.push(([u64::MAX; 2], T::default()));
        Self { slots: vec![0; ((tokens + 1) * SLOTS_A_TOKEN).next_power_of_two()], short, long: FxHashMap::default() }
    }

    pub fn of<'a>(entries: impl ExactSizeIterator<Item = (&'a str, T)>) -> Self {
        let mut spellings = Self::with_room(entries.len());
        entries.for_each(|(token, value)| spellings.insert(token, value));
        spellings
    }

    pub fn get(&self, token: &str) -> Option<T> {
        if token.len() >= KEY_BYTES {
            return self.long.get(token).copied();
        }
        self.get_short(key(token.as_bytes(), token.len()))
    }

    fn get_short(&self, key: Key) -> Option<T> {
        let places = self.slots_from(key).map(|slot| self.slots[slot]).take_while(|&place| place != 0);
        places.map(|place| &self.short[place as usize]).find(|(held, _)| *held == key).map(|&(_, value)| value)
    }

    /// For tokens that are about to be looked up or inserted. It heeds the first [`BATCH`].
    pub fn prefetch<'a>(&self, tokens: impl Iterator<Item = &'a str>) {
        let mut keys = [[0; 2]; BATCH];
        let count = keys.iter_mut().zip(tokens).map(|(own, token)| *own = key(token.as_bytes(), token.len())).count();
        self.fetch(&keys[..count], &mut [0; BATCH][..count]);
    }

    /// For a token that it lacks.
    pub fn insert(&mut self, token: &str, value: T) {
        if token.len() >= KEY_BYTES {
            self.long.insert(token.into(), value);
            return;
        }
        self.short.push((key(token.as_bytes(), token.len()), value));
        if self.short.len() * SLOTS_A_TOKEN > self.slots.len() {
            self.slots = vec![0; self.slots.len() * 2];
            (1..self.short.len()).for_each(|place| self.give_slot(place));
        } else {
            self.give_slot(self.short.len() - 1);
        }
    }

    fn give_slot(&mut self, place: usize) {
        if let Some(free) = self.slots_from(self.short[place].0).find(|&slot| self.slots[slot] == 0) {
            self.slots[free] = place as u32;
        }
    }

    /// Those in which a token may be.
    #[inline(always)]
    fn slots_from(&self, key: Key) -> impl Iterator<Item = usize> + use<T> {
        let last = self.slots.len() - 1;
        (hash(key)..).map(move |slot| slot & last)
    }

    /// Writes the value of each of the tokens at `spans`, and lists the places of those that are new or long.
    pub fn get_most(&self, text: &str, spans: &[Range<usize>], values: &mut [T], missed: &mut Vec<usize>) {
        let (mut keys, mut places) = ([[0; 2]; BATCH], [0; BATCH]);
        for (batch, (spans, values)) in spans.chunks(BATCH).zip(values.chunks_mut(BATCH)).enumerate() {
            let (keys, places) = (&mut keys[..spans.len()], &mut places[..spans.len()]);
            for (own, span) in keys.iter_mut().zip(spans) {
                *own = key(&text.as_bytes()[span.start..], span.end - span.start);
            }
            self.fetch(keys, places);
            let short = &self.short[..];
            for at in 0..spans.len().min(values.len()) {
                let held;
                (held, values[at]) = short[places[at] as usize];
                if held != keys[at] {
                    std::hint::cold_path();
                    match self.get_short(keys[at]) {
                        Some(later) => values[at] = later,
                        None => missed.push(batch * BATCH + at),
                    }
                }
            }
        }
    }

    /// Finds the place that each key most likely has, and starts to fetch what is there.
    #[inline(never)]
    fn fetch(&self, keys: &[Key], places: &mut [u32]) {
        let (slots, short) = (&self.slots[..], &self.short[..]);
        for (slot, &key) in places.iter_mut().zip(keys) {
            *slot = (hash(key) & (slots.len() - 1)) as u32;
            prefetch_index(slots, *slot as usize);
        }
        for place in places {
            *place = slots[*place as usize];
            // An entry may lie across two cache lines.
            prefetch_index(short, *place as usize);
            prefetch_index(short, *place as usize + 1);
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
    let chunk = match bytes.first_chunk() {
        Some(&chunk) => u128::from_le_bytes(chunk),
        None => little_endian(bytes),
    };
    let key = chunk & MASKS[length.min(KEY_BYTES)];
    [key as u64, (key >> 64) as u64]
}

/// For fewer bytes than a key has. Copying them into one would stall the read that follows.
fn little_endian(bytes: &[u8]) -> u128 {
    let last = |size: usize| 8 * (bytes.len() - size);
    if let Some((&low, &high)) = bytes.first_chunk::<8>().zip(bytes.last_chunk()) {
        u128::from(u64::from_le_bytes(low)) | u128::from(u64::from_le_bytes(high)) << last(8)
    } else if let Some((&low, &high)) = bytes.first_chunk::<4>().zip(bytes.last_chunk()) {
        (u64::from(u32::from_le_bytes(low)) | u64::from(u32::from_le_bytes(high)) << last(4)).into()
    } else {
        bytes.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte)).into()
    }
}

#[inline(always)]
fn hash([low, high]: Key) -> usize {
    let product = u128::from(low ^ 0xe703_7ed1_a0b4_28db) * u128::from(high ^ 0x9e37_79b9_7f4a_7c15);
    ((product >> 64) ^ product) as u32 as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_token_and_no_other() {
        // The slots grow several times, and the long ones differ only after their keys end.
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
        let is_found = |at: usize| expected(at).is_some() && tokens[at].len() < KEY_BYTES;
        assert!(missed.into_iter().eq((0..tokens.len()).filter(|&at| !is_found(at))));
        assert!((0..tokens.len()).filter(|&at| is_found(at)).all(|at| Some(values[at]) == expected(at)));
    }
}
