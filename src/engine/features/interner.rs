//! Numbers each distinct word, so that it is folded and looked up once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::abstractness;
use super::word::{Case, Kind, Word, easy_form};
use crate::engine::text::tokens::fold;

/// A folded word or mark, by its place in one [`Interner`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct WordId(u32);

impl WordId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
pub struct Interner {
    /// Holds tokens both as written and as folded. The short ones, nearly all, are keyed by their bytes alone.
    short: FxHashMap<(u64, u64), (WordId, Case)>,
    long: FxHashMap<Box<str>, (WordId, Case)>,
    texts: Vec<Box<str>>,
    words: Vec<Word>,
    easy: FxHashSet<String>,
    measures_abstractness: bool,
}

impl Interner {
    pub(super) fn new(easy_words: &[String], measures_abstractness: bool) -> Self {
        Self { easy: easy_words.iter().map(|word| easy_form(word)).collect(), measures_abstractness, ..Self::default() }
    }

    /// Numbers the token at `span` of `text`.
    #[inline(always)]
    pub(super) fn enter(&mut self, text: &str, span: std::ops::Range<usize>) -> (WordId, Case) {
        let known = match packed(&text.as_bytes()[span.start..], span.len()) {
            Some(key) => self.short.get(&key),
            None => self.long.get(&text[span.clone()]),
        };
        known.copied().unwrap_or_else(|| self.add(&text[span]))
    }

    #[cold]
    fn add(&mut self, token: &str) -> (WordId, Case) {
        let folded = fold(token);
        let id = if folded == token || fold(&folded) != folded {
            let mut word = Word::new(&folded, &self.easy);
            if self.measures_abstractness && word.kind == Kind::Word && !word.is_accepted {
                word.abstractness = abstractness::of(&folded);
            }
            self.words.push(word);
            self.texts.push(folded.into());
            WordId(self.words.len() as u32 - 1)
        } else {
            self.enter(&folded, 0..folded.len()).0
        };
        let case = Case::of(token);
        match packed(token.as_bytes(), token.len()) {
            Some(key) => self.short.insert(key, (id, case)),
            None => self.long.insert(token.into(), (id, case)),
        };
        (id, case)
    }

    pub(super) fn word(&self, id: WordId) -> &Word {
        &self.words[id.index()]
    }

    pub fn text(&self, id: WordId) -> &str {
        &self.texts[id.index()]
    }

    pub(super) fn count(&self) -> usize {
        self.words.len()
    }
}

/// The first `length` bytes as a number, where they fit in one. No token holds a zero byte, so padding is safe.
#[inline(always)]
fn packed(bytes: &[u8], length: usize) -> Option<(u64, u64)> {
    if !(1..=16).contains(&length) {
        return None;
    }
    let chunk = bytes.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| *bytes.get(at).unwrap_or(&0)));
    let key = u128::from_le_bytes(chunk) & (u128::MAX >> (128 - 8 * length));
    Some((key as u64, (key >> 64) as u64))
}

/// A value for each word of one interner, worked out when first asked for.
pub struct PerWord<T>(Vec<Option<T>>);

impl<T> Default for PerWord<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> PerWord<T> {
    #[inline]
    pub fn get(&mut self, id: WordId, work_out: impl FnOnce() -> T) -> &mut T {
        if self.0.len() <= id.index() {
            self.0.resize_with(id.index() + 1024, || None);
        }
        self.0[id.index()].get_or_insert_with(work_out)
    }
}
