//! Numbers each distinct word, so that it is folded and looked up once.

use std::ops::Range;

use prefetch_index::prefetch_index;
use rustc_hash::FxHashSet;

use super::columns::Wanted;
use super::counts::Counts;
use super::spellings::{self, Spellings};
use super::word::{Case, Kind, Word, easy_form};
use super::{Builtin, abstractness, dictionary, register};
use crate::engine::text::tokens::fold;

/// A folded word or mark, by its place in one [`Interner`]. The lowest bit says which of the two it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct WordId(u32);

impl WordId {
    fn new(index: usize, word: &Word) -> Self {
        Self((index as u32) << 1 | u32::from(word.is_mark()))
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize >> 1
    }

    #[inline(always)]
    pub(super) fn is_mark(self) -> bool {
        self.0 & 1 == 1
    }
}

#[derive(Default)]
pub struct Interner {
    /// Holds tokens both as written and as folded.
    known: Spellings<(WordId, Case)>,
    /// All the words end to end, and where each lies.
    spellings: String,
    spans: Vec<Range<u32>>,
    words: Vec<Word>,
    counts: Vec<Counts>,
    easy: FxHashSet<String>,
    measures_abstractness: bool,
    measures_register: bool,
}

impl Interner {
    pub(super) fn new(easy_words: &[String], wanted: &Wanted) -> Self {
        Self {
            easy: easy_words.iter().map(|word| easy_form(word)).collect(),
            measures_abstractness: wanted.any(&[Builtin::Abstractness]),
            measures_register: wanted.any(&[Builtin::Register]),
            ..Self::default()
        }
    }

    /// Numbers the tokens at `spans` of `text`, in place of those in `tokens`.
    pub(super) fn enter_all(&mut self, text: &str, spans: &[Range<usize>], tokens: &mut Vec<(WordId, Case)>) {
        tokens.resize(spans.len(), Default::default());
        let (token, mut missed) = (|at: usize| &text[spans[at].clone()], Vec::new());
        self.known.get_most(text, spans, tokens, &mut missed);
        for missed in missed.chunks(spellings::BATCH) {
            let forms: Vec<_> = missed.iter().map(|&at| fold(token(at))).collect();
            self.known.prefetch(forms.iter().map(AsRef::as_ref));
            dictionary::prefetch(forms.iter().map(AsRef::as_ref));
            missed.iter().zip(&forms).for_each(|(&at, folded)| tokens[at] = self.enter(token(at), folded));
        }
        tokens.iter().for_each(|(id, _)| prefetch_index(&self.counts, id.index()));
    }

    fn enter(&mut self, token: &str, folded: &str) -> (WordId, Case) {
        self.known.get(token).unwrap_or_else(|| self.add(token, folded))
    }

    /// The number of a token that has been met, as it was written.
    pub fn find(&self, token: &str) -> Option<WordId> {
        Some(self.known.get(token)?.0)
    }

    fn add(&mut self, token: &str, folded: &str) -> (WordId, Case) {
        let id = if folded == token || fold(folded) != folded {
            let mut word = Word::new(folded, &self.easy);
            if word.kind == Kind::Word && !word.is_accepted {
                word.abstractness = if self.measures_abstractness { abstractness::of(folded) } else { 0 };
                word.register = if self.measures_register { register::of(folded) } else { 0 };
            }
            let start = self.spellings.len() as u32;
            self.spellings += folded;
            self.spans.push(start..self.spellings.len() as u32);
            self.counts.push(Counts::of(&word));
            self.words.push(word);
            WordId::new(self.words.len() - 1, &word)
        } else {
            self.enter(folded, folded).0
        };
        let case = Case::of(token);
        self.known.insert(token, (id, case));
        (id, case)
    }

    /// Its words from an index on.
    fn ids_from(&self, first: usize) -> impl Iterator<Item = WordId> {
        (first..self.count()).map(|index| WordId::new(index, &self.words[index]))
    }

    pub(super) fn word(&self, id: WordId) -> &Word {
        &self.words[id.index()]
    }

    #[inline]
    pub fn text(&self, id: WordId) -> &str {
        let Range { start, end } = self.spans[id.index()];
        &self.spellings[start as usize..end as usize]
    }

    /// For each word, by its index.
    #[inline]
    pub(super) fn counts(&self) -> &[Counts] {
        &self.counts
    }

    /// The bytes that its words take.
    pub(super) fn bytes(&self) -> usize {
        self.spellings.len()
    }

    pub(super) fn count(&self) -> usize {
        self.words.len()
    }
}

/// A value for every word of one interner, so that reading one takes no test.
pub struct EveryWord<T>(Vec<T>);

impl<T> Default for EveryWord<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> EveryWord<T> {
    /// The words that [`EveryWord::all`] has yet to work out.
    pub(super) fn lacking<'a>(&self, interner: &'a Interner) -> impl Iterator<Item = &'a str> + use<'a, T> {
        interner.ids_from(self.0.len()).map(|id| interner.text(id))
    }

    /// By each word's index, once those that are new have been worked out.
    #[inline]
    pub fn all(&mut self, interner: &Interner, work_out: impl FnMut(WordId) -> T) -> &mut [T] {
        if self.0.len() < interner.count() {
            self.0.extend(interner.ids_from(self.0.len()).map(work_out));
        }
        &mut self.0
    }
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
