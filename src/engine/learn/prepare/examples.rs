//! The training texts, measured once.

use std::ops::Range;

use super::chunks::Piece;
use super::private;
use crate::engine::features::vocabulary::{Terms, Vocabulary};
use crate::engine::features::{Measured, TextTerms};
use crate::engine::model::Source;

/// A measured text. Its `words` replace the tokens, whose numbers belonged to one thread.
pub struct Example<'a> {
    pub piece: Piece<'a>,
    pub measured: Measured,
    /// Each token's place in [`Examples::spellings`], until there is a vocabulary.
    pub words: Vec<u32>,
    /// The tokens that no model may hold.
    pub private: Vec<u32>,
    /// Each token's terms, from then on, for a text of the sample.
    pub terms: Vec<Terms>,
}

impl Example<'_> {
    pub fn steps(&self) -> usize {
        self.measured.steps.len()
    }

    /// Where some of its steps lie, as a model may record it.
    pub fn source(&self, steps: Range<usize>) -> Source {
        let (own, before) = (&self.measured.steps[steps], self.piece.lines_before);
        Source {
            id: private::public_name(&self.piece.document.id, self.piece.source + 1),
            first_line: before + own[0].line,
            last_line: before + own[own.len() - 1].last_line,
        }
    }

    /// `word_terms` has the term of each of [`Examples::spellings`].
    pub fn find_terms(&mut self, vocabulary: &Vocabulary, word_terms: &[u32]) {
        let words = std::mem::take(&mut self.words);
        self.terms = vocabulary.pair_up(&words, &self.measured.token_starts, |word| word_terms[word as usize]);
    }

    pub fn kept_terms(&self) -> TextTerms<'_> {
        TextTerms::Kept(&self.terms)
    }

    pub fn tokens(&self) -> usize {
        self.measured.token_starts.last().copied().unwrap_or_default()
    }

    /// Keeps only how many there were.
    pub fn forget_tokens(&mut self) {
        (self.terms, self.private, self.measured.token_starts) = (Vec::new(), Vec::new(), vec![0, self.tokens()]);
    }

    pub fn terms_by_step(&self) -> impl Iterator<Item = &[Terms]> {
        self.measured.token_starts.windows(2).map(|span| self.terms.get(span[0]..span[1]).unwrap_or_default())
    }

    pub fn words_by_step(&self) -> impl Iterator<Item = &[u32]> {
        self.measured.token_starts.windows(2).map(|span| &self.words[span[0]..span[1]])
    }
}

pub struct Examples<'a> {
    /// Those that have steps.
    pub all: Vec<Example<'a>>,
    /// In an order that depends on the threads, so nothing that is kept may depend on it.
    pub spellings: Vec<Box<str>>,
}

impl<'a> Examples<'a> {
    pub fn sampled(&self) -> impl Iterator<Item = &Example<'a>> {
        self.all.iter().filter(|example| example.piece.is_sampled)
    }
}
