//! Copies of a text with its steps shuffled or altered.

use fastrand::Rng;

use crate::engine::parallel;
use crate::engine::text::Prose;
use crate::{Document, Markup, Unit};

/// An altered copy has about one in this many words swapped, and one in this many steps repeated.
const ALTERED: usize = 10;

/// A text as its steps, free of markup.
#[derive(Clone)]
pub(super) struct Script {
    steps: Vec<String>,
    /// What follows each step. They keep a poem's stanzas, and keep other steps from running together.
    breaks: Vec<&'static str>,
}

impl Script {
    pub fn new(document: &Document, unit: Unit, most_steps: usize) -> Self {
        let prose = Prose::new(&document.text, document.markup);
        let steps: Vec<_> = prose.steps(unit).take(most_steps).collect();
        let goes_on =
            |at: usize| unit == Unit::Line && steps.get(at + 1).is_some_and(|next| next.block == steps[at].block);
        Self {
            breaks: (0..steps.len()).map(|at| if goes_on(at) { "\n" } else { "\n\n" }).collect(),
            steps: steps.iter().map(|step| prose.spoken_text_of(step)).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Plain text.
    pub fn text(&self) -> String {
        self.steps.iter().zip(&self.breaks).flat_map(|(step, gap)| [step.as_str(), gap]).collect()
    }

    /// With some words swapped between any two places, and some steps said twice.
    pub fn altered(&self, random: &mut Rng) -> Self {
        let mut words: Vec<&str> = self.steps.iter().flat_map(|step| step.split(' ')).collect();
        // Moving a mark would end a sentence elsewhere.
        let bare: Vec<usize> = (0..words.len()).filter(|&at| words[at].chars().all(char::is_alphabetic)).collect();
        for _ in 0..words.len().div_ceil(2 * ALTERED).min(bare.len()) {
            words.swap(bare[random.usize(..bare.len())], bare[random.usize(..bare.len())]);
        }
        let mut words = words.into_iter();
        let refill = |step: &String| words.by_ref().take(step.split(' ').count()).collect::<Vec<_>>().join(" ");
        let mut copy = Self { steps: self.steps.iter().map(refill).collect(), breaks: self.breaks.clone() };
        for _ in 0..self.steps.len().div_ceil(ALTERED) {
            let at = random.usize(..copy.steps.len());
            copy.steps.insert(at, copy.steps[at].clone());
            copy.breaks.insert(at, copy.breaks[at.saturating_sub(1)]);
        }
        copy
    }
}

/// Each document with the same steps in random order.
pub(super) fn shuffled(documents: &[Document], unit: Unit, random: &mut Rng) -> Vec<Document> {
    let scripts = parallel::map(documents, |document| Script::new(document, unit, usize::MAX));
    let shuffle = |(mut script, document): (Script, &Document)| {
        random.shuffle(&mut script.steps);
        Document { text: script.text(), markup: Markup::Plain, ..document.clone() }
    };
    scripts.into_iter().zip(documents).map(shuffle).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(document: &Document, unit: Unit) -> Vec<String> {
        Script::new(document, unit, usize::MAX).steps
    }

    #[test]
    fn shuffling_keeps_every_step_whole() {
        let document = Document::new("a", "A title\n\nOne runs\nover. Two is short. Three asks? Four\n\nFive ends.");
        for unit in [Unit::Line, Unit::Sentence, Unit::Paragraph, Unit::Word] {
            let (mut before, mut after) = (
                steps(&document, unit),
                steps(&shuffled(std::slice::from_ref(&document), unit, &mut Rng::with_seed(3))[0], unit),
            );
            assert_ne!(before, after, "{unit}");
            before.sort();
            after.sort();
            assert_eq!(before, after, "{unit}");
        }
    }

    #[test]
    fn an_altered_copy_repeats_a_tenth_of_the_steps_and_moves_some_words() {
        let text: String = ('a'..='t').map(|line| format!("a{line} b{line} c{line} d{line}.\n")).collect();
        let script = Script::new(&Document::new("a", text), Unit::Line, usize::MAX);
        let mut copy = script.altered(&mut Rng::with_seed(0)).steps;
        assert_eq!(copy.iter().filter(|step| step.ends_with('.')).count(), 22);
        copy.dedup();
        let changed = copy.iter().zip(&script.steps).filter(|(after, before)| after != before).count();
        assert!(copy.len() == 20 && (1..=8).contains(&changed), "{copy:?}");
    }
}
