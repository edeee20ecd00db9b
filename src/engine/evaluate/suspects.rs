//! Ranks labelled texts by the held-out evidence against their labels.

use std::collections::HashSet;

use super::Prediction;
use crate::engine::numeric::{argmax, mean, softmax};
use crate::engine::order::Sort;
use crate::engine::text::Prose;
use crate::{Analysis, Corpus, Document, Unit};

/// What a model that had not seen a text makes of the label that the text came with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Support {
    /// The chance that it gives to that class.
    pub chance: f32,
    /// That class's log-odds against the best of the others. It settles ties, since confidence has a ceiling.
    pub lead: f32,
}

/// A whole text, whose label may be wrong.
#[derive(Debug, Clone, PartialEq)]
pub struct Suspect {
    pub id: String,
    /// Its label.
    pub class: usize,
    /// What it got when held out; for a text in chunks, what most of them got.
    pub verdict: Option<usize>,
    pub support: Support,
    /// The start of its prose, where the verdict disputes the label.
    pub opening: String,
}

impl Support {
    /// The verdict has its confidence, and the other classes share the rest by their log-odds.
    pub(super) fn of(analysis: &Analysis, label: usize) -> Option<Self> {
        let verdict = analysis.verdict.ok()?;
        let log_odds: Vec<f32> = analysis.evidence.columns().map(mean).collect();
        let without = |class: usize| {
            let mut others = log_odds.clone();
            others[class] = f32::NEG_INFINITY;
            others
        };
        let mut shares = without(verdict.class);
        softmax(&mut shares);
        let chance =
            if label == verdict.class { verdict.confidence } else { (1.0 - verdict.confidence) * shares[label] };
        Some(Self { chance, lead: log_odds[label] - log_odds[argmax(without(label))] })
    }
}

impl Suspect {
    /// The class that it reads as, if that is not its label.
    pub fn disputed_by(&self) -> Option<usize> {
        self.verdict.filter(|&verdict| verdict != self.class)
    }
}

/// Every text, the likeliest wrong label first. `tested` are the corpus's texts or their chunks, in its order.
pub(super) fn rank(corpus: &Corpus, tested: &[Document], predictions: &[Prediction], unit: Unit) -> Vec<Suspect> {
    let ids: HashSet<&str> = corpus.documents().iter().map(|document| document.id.as_str()).collect();
    let pieces: Vec<_> = tested.iter().zip(predictions).map(|(text, own)| (source(text, &ids), text, own)).collect();
    let classes = corpus.classes().len();
    // No verdict is no evidence either way.
    let even = Support { chance: 1.0 / classes as f32, lead: 0.0 };
    let suspect = |chunks: &[(Option<&str>, &Document, &Prediction)]| {
        let (source, first, _) = chunks[0];
        let supports = || chunks.iter().map(|(_, _, prediction)| prediction.support.unwrap_or(even));
        let mean_of = |part: fn(Support) -> f32| mean(&supports().map(part).collect::<Vec<_>>());
        let mut votes = vec![0.0; classes];
        chunks.iter().filter_map(|(_, _, prediction)| prediction.class).for_each(|class| votes[class] += 1.0);
        let mut suspect = Suspect {
            id: source.unwrap_or(&first.id).into(),
            class: corpus.class_of(first),
            verdict: Some(argmax(votes.iter().copied())).filter(|&class| votes[class] > 0.0),
            support: Support { chance: mean_of(|support| support.chance), lead: mean_of(|support| support.lead) },
            opening: String::new(),
        };
        if suspect.disputed_by().is_some() {
            suspect.opening = opening(first, unit);
        }
        suspect
    };
    let mut suspects: Vec<_> = pieces.chunk_by(|a, b| a.0.is_some() && a.0 == b.0).map(suspect).collect();
    // The lead settles ties.
    suspects.sort_rising(|suspect| suspect.support.lead);
    suspects.sort_rising(|suspect| suspect.support.chance);
    suspects
}

/// For a chunk, the id of the text that it was cut from.
fn source<'a>(text: &'a Document, whole_texts: &HashSet<&str>) -> Option<&'a str> {
    text.id.rsplit_once('#').filter(|_| !whole_texts.contains(text.id.as_str())).map(|(id, _)| id)
}

fn opening(document: &Document, unit: Unit) -> String {
    const WORDS: usize = 80;
    let (prose, mut words) = (Prose::new(&document.text, document.markup), Vec::new());
    for step in prose.steps(unit) {
        words.extend(prose.spoken_text_of(&step).split_whitespace().take(WORDS).map(String::from));
        if words.len() >= WORDS {
            break;
        }
    }
    words.join(" ")
}
