//! The terms of a measured text: kept for all its tokens, or found for a few steps at a time.

use std::borrow::Cow;
use std::ops::Range;

use super::Measured;
use super::vocabulary::{Terms, Vocabulary};

#[derive(Clone, Copy)]
pub enum TextTerms<'a> {
    /// For each token. Empty where there is no vocabulary.
    Kept(&'a [Terms]),
    /// Each word's term, by its index. A book's terms would take more memory than its text.
    ByWord(&'a [u32]),
}

impl<'a> TextTerms<'a> {
    /// Those of some steps of `text`.
    pub fn of(self, steps: Range<usize>, text: &Measured, vocabulary: &Vocabulary) -> Cow<'a, [Terms]> {
        let tokens = text.token_span(steps.clone());
        match self {
            Self::Kept(terms) => terms[tokens].into(),
            Self::ByWord(known) => {
                vocabulary.pair_up(&text.tokens[tokens], &text.token_starts[steps], |id| known[id.index()]).into()
            }
        }
    }
}
