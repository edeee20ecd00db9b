//! A first-order Markov model of a corpus, for the `surprisal` channel.

use serde::{Deserialize, Serialize};

use super::vocabulary::{Terms, UNKNOWN, Vocabulary};

/// How far a word's probability rests on the word before it, where that word is known.
const CONTEXT_WEIGHT: f32 = 0.6;
/// The share of unknown words is spread over this many possible ones.
const UNKNOWN_WORDS: f32 = 10_000.0;

/// How often each term occurs.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Markov {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) counts: Vec<u32>,
    pub(crate) tokens: u64,
    pub(crate) unknown_tokens: u64,
}

impl Markov {
    pub(crate) fn is_sound(&self) -> bool {
        self.vocabulary.is_sound() && self.counts.len() == self.vocabulary.count()
    }

    /// Mean bits for each token of one step.
    pub(crate) fn surprisal(&self, terms: &[Terms]) -> f32 {
        let count = |term| if term == UNKNOWN { 0.0 } else { self.counts[term as usize] as f32 };
        let total = self.tokens as f32 + 1.0;
        let unknown = (self.unknown_tokens as f32 + 1.0) / UNKNOWN_WORDS;
        let mut previous = 0.0;
        let bits = terms.iter().map(|&[word, pair]| {
            let alone = count(word).max(unknown.min(1.0)) / total;
            let context = std::mem::replace(&mut previous, count(word));
            let weight = if context > 0.0 { CONTEXT_WEIGHT } else { 0.0 };
            -(weight * count(pair) / context.max(1.0) + (1.0 - weight) * alone).log2()
        });
        bits.sum::<f32>() / terms.len().max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_less_surprising_after_its_usual_neighbour() {
        let vocabulary = Vocabulary::new(vec!["a".into(), "b".into()], vec![(0, 1)]);
        let markov = Markov { vocabulary, counts: vec![4, 2, 2], tokens: 7, unknown_tokens: 1 };
        // "a" is 4/8. "b" after it is 0.6 × 2/4 + 0.4 × 2/8 = 0.4; "a" after it is 0.4 × 4/8 = 0.2.
        assert!((markov.surprisal(&[[0, UNKNOWN], [1, 2]]) - (1.0 - 0.4_f32.log2()) / 2.0).abs() < 1e-6);
        assert!((markov.surprisal(&[[0, UNKNOWN], [0, UNKNOWN]]) - (1.0 - 0.2_f32.log2()) / 2.0).abs() < 1e-6);
    }
}
