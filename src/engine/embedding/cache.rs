//! Results by step text, in bounded memory.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::error::{Error, Result};

/// Room for 75,000 short steps with their vectors; twice this is the most that a cache holds.
const GENERATION_BYTES: usize = 128 << 20;
/// A hash table's slot and the allocator's headers.
const ENTRY_OVERHEAD_BYTES: usize = 96;

/// The lock is held for one look-up or insertion, never while a model runs.
pub(super) struct Cache<T>(Mutex<Generations<T>>);

/// When `recent` fills up it replaces `older`, which forgets whatever went unused for a whole generation.
struct Generations<T> {
    recent: HashMap<String, T>,
    older: HashMap<String, T>,
    recent_bytes: usize,
    value_bytes: usize,
}

impl<T: Clone> Cache<T> {
    pub fn new(value_bytes: usize) -> Self {
        Self(Mutex::new(Generations { recent: HashMap::new(), older: HashMap::new(), recent_bytes: 0, value_bytes }))
    }

    pub fn get(&self, text: &str) -> Option<T> {
        let mut generations = self.lock();
        generations.recent.get(text).cloned().or_else(|| {
            let (text, value) = generations.older.remove_entry(text)?;
            generations.insert(text, value.clone());
            Some(value)
        })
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
            self.lock().insert(text.to_owned(), value.clone());
        }
        let computed: HashMap<_, _> = unknown.into_iter().zip(values).collect();
        (texts.iter().zip(known))
            .map(|(text, value)| value.or_else(|| computed.get(text).cloned()))
            .collect::<Option<_>>()
            .ok_or_else(|| Error::inference("it gave fewer results than there are texts"))
    }

    fn lock(&self) -> MutexGuard<'_, Generations<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Generations<T> {
    fn insert(&mut self, text: String, value: T) {
        let bytes = text.len() + self.value_bytes + ENTRY_OVERHEAD_BYTES;
        if self.recent_bytes + bytes > GENERATION_BYTES {
            self.older = mem::take(&mut self.recent);
            self.recent_bytes = 0;
        }
        self.recent_bytes += bytes;
        self.recent.insert(text, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(texts: &[&str]) -> Result<Vec<usize>> {
        Ok(texts.iter().map(|text| text.len()).collect())
    }

    fn cache_of_two_a_generation() -> Cache<usize> {
        Cache::new(GENERATION_BYTES / 3)
    }

    #[test]
    fn only_new_texts_are_computed_and_look_ups_go_on_meanwhile() {
        let cache = Cache::new(0);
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
        let cache = cache_of_two_a_generation();
        for text in ["a", "b", "c", "d", "e"] {
            cache.get_or_compute(&["kept", text], lengths).unwrap();
        }
        assert_eq!((cache.get("a"), cache.get("kept")), (None, Some(4)));
    }

    #[test]
    fn a_request_may_be_larger_than_the_cache() {
        let texts = ["a", "bb", "c", "dd", "e", "ff", "a"];
        assert_eq!(cache_of_two_a_generation().get_or_compute(&texts, lengths).unwrap(), [1, 2, 1, 2, 1, 2, 1]);
    }
}
