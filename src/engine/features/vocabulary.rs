//! Terms: the words, and the pairs of neighbouring words, that something was learned about.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::pairs::PairIndex;
use super::spellings::Spellings;
use super::{EveryWord, Interner, WordId};
use crate::engine::text::scripts::is_unspaced;
use crate::engine::text::tokens::CODE;

/// Stands for a word or pair that is not in the vocabulary.
pub const UNKNOWN: u32 = u32::MAX;

/// A token's term, and the term of the pair that it ends.
pub type Terms = [u32; 2];

/// A long word's first letters, and an ellipsis. In most languages its inflections, and many compounds, share them.
pub fn stem(word: &str) -> Option<String> {
    const LETTERS: usize = 6;
    let (end, _) = word.char_indices().nth(LETTERS)?;
    word.starts_with(char::is_alphabetic).then(|| format!("{}…", &word[..end]))
}

/// Numbers its words from 0, and its pairs after them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Vocabulary {
    words: Vec<Box<str>>,
    pairs: Vec<(u32, u32)>,
    /// Whether a word that it lacks counts as its [`stem`].
    #[serde(default)]
    pub has_stems: bool,
    #[serde(skip)]
    index: OnceLock<Index>,
}

#[derive(Debug, Clone)]
struct Index {
    words: Spellings<u32>,
    pairs: PairIndex,
    has_unspaced: bool,
}

impl Vocabulary {
    pub fn new(words: Vec<Box<str>>, pairs: Vec<(u32, u32)>) -> Self {
        Self { words, pairs, has_stems: false, index: OnceLock::new() }
    }

    /// The number of terms.
    pub fn count(&self) -> usize {
        self.words.len() + self.pairs.len()
    }

    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.pairs.iter().all(|&(first, second)| (first.max(second) as usize) < self.words.len())
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index {
            words: Spellings::of(self.words.iter().map(|word| &**word).zip(0..self.words.len() as u32)),
            pairs: PairIndex::new(self.words.len(), &self.pairs),
            has_unspaced: self.words.iter().any(|word| word.starts_with(is_unspaced)),
        })
    }

    /// The terms of some tokens, whose steps start at `starts`. `known` remembers each word's term between calls.
    pub fn find(
        &self,
        tokens: &[WordId],
        starts: &[usize],
        interner: &Interner,
        known: &mut EveryWord<u32>,
    ) -> Vec<Terms> {
        let known = self.terms_by_word(interner, known);
        self.pair_up(tokens, starts, |id| known[id.index()])
    }

    /// The term of each word of `interner`, by its index.
    pub fn terms_by_word<'a>(&self, interner: &Interner, known: &'a mut EveryWord<u32>) -> &'a [u32] {
        self.index().words.prefetch(known.lacking(interner));
        known.all(interner, |id| self.term_of(interner.text(id)))
    }

    pub fn term_of(&self, word: &str) -> u32 {
        let words = &self.index().words;
        let by_stem = || words.get(&self.has_stems.then(|| stem(word))??);
        words.get(word).or_else(by_stem).unwrap_or(UNKNOWN)
    }

    /// As [`Vocabulary::find`], given the words' terms. No pair reaches from one step into the next.
    pub fn pair_up<T: Copy>(&self, tokens: &[T], starts: &[usize], term_of: impl Fn(T) -> u32) -> Vec<Terms> {
        let mut terms = self.index().pairs.pair_up(tokens, term_of);
        for &start in starts {
            if let Some([_, pair]) = terms.get_mut(start - starts[0]) {
                *pair = UNKNOWN;
            }
        }
        terms
    }

    /// A term as a reader would write it.
    pub fn text(&self, term: u32) -> String {
        let word = |term: u32| self.words[term as usize].replace(CODE, "`code`");
        match (term as usize).checked_sub(self.words.len()).map(|pair| self.pairs[pair]) {
            None => word(term),
            Some((first, second)) => {
                let (first, second) = (word(first), word(second));
                let tight = second.starts_with([',', '.', ';', ':', '?', '!', ')', '-'])
                    || first.ends_with(['(', '-'])
                    || self.is_unspaced(term);
                format!("{first}{}{second}", if tight { "" } else { " " })
            }
        }
    }

    /// Whether a term is in a script without spaces, where a pair is nearer to a word than a character is.
    pub fn is_unspaced(&self, term: u32) -> bool {
        self.index().has_unspaced && self.words_of(term).iter().all(|&word| self.word(word).starts_with(is_unspaced))
    }

    /// The words of a term: one twice, or the two of a pair.
    pub fn words_of(&self, term: u32) -> [u32; 2] {
        (term as usize).checked_sub(self.words.len()).map_or([term; 2], |pair| self.pairs[pair].into())
    }

    pub fn word(&self, word: u32) -> &str {
        &self.words[word as usize]
    }
}
