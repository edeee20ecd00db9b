//! Results by step text, in bounded memory.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard};

use lru::LruCache;
use sha2::{Digest, Sha256};

use super::error::{Error, Result};
use crate::engine::parallel::lock;

/// With their vectors, this many steps take about 256 MB.
const STEPS: NonZeroUsize = NonZeroUsize::new(150_000).unwrap();

/// A digest, so that a long step takes no more room than a short one.
type Key = [u8; 32];

/// The lock is held for one look-up or insertion, never while a model runs.
pub(super) struct Cache<T>(Mutex<LruCache<Key, T>>);

fn key(text: &str) -> Key {
    Sha256::digest(text).into()
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(STEPS)))
    }
}

impl<T: Clone> Cache<T> {
    pub fn get(&self, text: &str) -> Option<T> {
        let key = key(text);
        self.lock().get(&key).cloned()
    }

    /// One value for each text. `compute` sees only the unknown texts, each once.
    pub fn get_or_compute(&self, texts: &[&str], compute: impl FnOnce(&[&str]) -> Result<Vec<T>>) -> Result<Vec<T>> {
        let known: Vec<_> = texts.iter().map(|text| self.get(text)).collect();
        let mut seen = HashSet::new();
        let unknown: Vec<&str> = (texts.iter().zip(&known))
            .filter_map(|(&text, value)| (value.is_none() && seen.insert(text)).then_some(text))
            .collect();
        let values = if unknown.is_empty() { Vec::new() } else { compute(&unknown)? };
        for (&text, value) in unknown.iter().zip(&values) {
            self.lock().put(key(text), value.clone());
        }
        let computed: HashMap<_, _> = unknown.into_iter().zip(values).collect();
        (texts.iter().zip(known))
            .map(|(text, value)| value.or_else(|| computed.get(text).cloned()))
            .collect::<Option<_>>()
            .ok_or_else(|| Error::inference("it gave fewer results than there are texts"))
    }

    fn lock(&self) -> MutexGuard<'_, LruCache<Key, T>> {
        lock(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(texts: &[&str]) -> Result<Vec<usize>> {
        Ok(texts.iter().map(|text| text.len()).collect())
    }

    fn cache_of_four() -> Cache<usize> {
        Cache(Mutex::new(LruCache::new(4.try_into().unwrap())))
    }

    #[test]
    fn only_new_texts_are_computed_and_look_ups_go_on_meanwhile() {
        let cache = Cache::default();
        cache.get_or_compute(&["a"], lengths).unwrap();
        let values = cache.get_or_compute(&["bb", "a", "bb"], |unknown| {
            assert_eq!(unknown, ["bb"]);
            assert_eq!((cache.get("a"), cache.get("bb")), (Some(1), None));
            lengths(unknown)
        });
        assert_eq!(values.unwrap(), [2, 1, 2]);
    }

    #[test]
    fn unused_texts_are_forgotten() {
        let cache = cache_of_four();
        for text in ["a", "b", "c", "d", "e"] {
            cache.get_or_compute(&["kept", text], lengths).unwrap();
        }
        assert_eq!((cache.get("a"), cache.get("kept")), (None, Some(4)));
    }

    #[test]
    fn a_request_may_be_larger_than_the_cache() {
        let texts = ["a", "bb", "c", "dd", "e", "ff", "a"];
        assert_eq!(cache_of_four().get_or_compute(&texts, lengths).unwrap(), [1, 2, 1, 2, 1, 2, 1]);
    }
}
