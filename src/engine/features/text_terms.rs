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
                let words = text.tokens[tokens].iter().map(|id| known[id.index()]);
                vocabulary.pair_up(words, &text.token_starts[steps]).into()
            }
        }
    }

    /// The same, and then any later ones that are at hand, for prefetching.
    pub fn starting_with(self, steps: Range<usize>, text: &Measured, vocabulary: &Vocabulary) -> Cow<'a, [Terms]> {
        let end = if matches!(self, Self::Kept(_)) { text.token_starts.len() - 1 } else { steps.end };
        self.of(steps.start..end, text, vocabulary)
    }
}
