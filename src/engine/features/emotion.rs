//! Ekman's six emotions, from a bundled word scorer. `examples/train_emotions.rs` makes it.

use std::sync::LazyLock;

use super::builtin::{Builtin, Row};
use super::word_scorer::{TermCounter, WordScorer};
use super::{EveryWord, Interner, WordId};
use crate::engine::numeric::softmax;

/// A scorer, and each class's intercept: the six emotions in order, then neutral.
pub type EmotionScorer = (WordScorer, [f32; 7]);

/// Turns the scorer's margins into probabilities about as sharp as its accuracy warrants.
const SHARPNESS: f32 = 2.5;

static SCORER: LazyLock<Option<EmotionScorer>> =
    LazyLock::new(|| rmp_serde::from_slice(include_bytes!("../../../models/emotions.bin")).ok());

#[derive(Default)]
pub(super) struct Emotions {
    known: EveryWord<u32>,
    counter: TermCounter,
}

impl Emotions {
    pub(super) fn measure(&mut self, tokens: &[WordId], interner: &Interner, row: &mut Row) {
        let Some((scorer, intercepts)) = &*SCORER else { return };
        let terms = scorer.vocabulary.find(tokens, &[], interner, &mut self.known);
        let mut scores = *intercepts;
        scorer.add_scores(&terms, &mut self.counter, &mut scores);
        scores.iter_mut().for_each(|score| *score *= SHARPNESS);
        softmax(&mut scores);
        Builtin::EMOTIONS.into_iter().zip(scores).for_each(|(channel, probability)| row[channel] = probability);
    }
}
