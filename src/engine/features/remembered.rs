//! The measured steps of a text that is being edited, so that only those that changed are measured again.

use super::interner::{Interner, WordId};
use super::step::{BATCH_STEPS, StepFacts, StepMeasurer};
use crate::engine::text::{Prose, Step};

#[derive(Default)]
pub(super) struct Remembered {
    /// With their markup masked.
    texts: Vec<String>,
    pub facts: Vec<StepFacts>,
    pub tokens: Vec<WordId>,
}

impl Remembered {
    /// Measures the steps from the first that differs to the last.
    pub fn update(&mut self, prose: &Prose, steps: &[Step], measurer: &mut StepMeasurer, interner: &mut Interner) {
        let is_same = |(text, step): &(&String, &Step)| *text == prose.masked_text_of(step);
        let before = self.texts.iter().zip(steps).take_while(is_same).count();
        let after = self.texts[before..].iter().rev().zip(steps[before..].iter().rev()).take_while(is_same).count();
        let (stale, fresh) = (before..self.texts.len() - after, &steps[before..steps.len() - after]);

        let (mut facts, mut tokens) = (Vec::with_capacity(fresh.len()), Vec::new());
        for steps in fresh.chunks(BATCH_STEPS) {
            let (own_facts, own_tokens) = measurer.measure(prose, steps, interner);
            facts.extend_from_slice(own_facts);
            tokens.extend_from_slice(own_tokens);
        }
        let tokens_in = |facts: &[StepFacts]| facts.iter().map(|facts| facts.tokens).sum::<usize>();
        let first_token = tokens_in(&self.facts[..before]);
        self.tokens.splice(first_token..first_token + tokens_in(&self.facts[stale.clone()]), tokens);
        self.facts.splice(stale.clone(), facts);
        self.texts.splice(stale, fresh.iter().map(|step| prose.masked_text_of(step).into()));
    }
}
