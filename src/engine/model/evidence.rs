//! Each step's evidence for each class: a sum over its words, its channels and its embedding.
//!
//! The mean over a text's steps is the text's log-odds, so a text's evidence is exactly that of its parts.

use std::ops::Range;
use std::sync::OnceLock;

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use crate::engine::embedding::DIMENSIONS;
use crate::engine::features::vocabulary::Terms;
use crate::engine::features::word_scorer::{TermCounter, WordScorer};
use crate::engine::features::{Interner, Measured, PerWord};
use crate::engine::numeric::add_scaled;
use crate::engine::series::Series;
use crate::engine::series::scale::{Scale, segment};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Evidence {
    /// What every step starts with, for each class.
    pub intercepts: Vec<f32>,
    pub words: Option<WordEvidence>,
    pub curves: Vec<Curve>,
    /// For each class, a weight for each dimension; or nothing.
    pub embedding: Vec<Vec<f32>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WordEvidence {
    pub scorer: WordScorer,
    /// A text of more tokens than `longest` is weighed in parts of about `typical` tokens, the size of the training
    /// texts. TF-IDF scores grow with length otherwise, and a verdict would drift.
    pub longest: usize,
    pub typical: usize,
    /// How much more a word counts at the end of a part than at its start; 0 for no more.
    pub emphasis: f32,
    /// How much of the evidence comes from words, from 0 to 1.
    pub share: f32,
}

/// From 0 to 1: how near the end of `all` the middle of a step's tokens is.
pub fn lateness(step: Range<usize>, all: Range<usize>) -> f32 {
    (((step.start + step.end) as f32 / 2.0 - all.start as f32) / all.len().max(1) as f32).powi(2)
}

/// What a word's weight is multiplied by. It averages 1 over a text.
pub fn emphasis_at(emphasis: f32, lateness: f32) -> f32 {
    (1.0 + emphasis * lateness) / (1.0 + emphasis / 3.0)
}

/// How one channel's value turns into evidence.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Curve {
    pub channel: usize,
    /// For each class, the evidence at each knot of the channel's scale.
    pub heights: Vec<Vec<f32>>,
    /// The same for each group of classes, knot by knot.
    #[serde(skip)]
    by_knot: OnceLock<Vec<Vec<Lanes>>>,
}

/// Classes are scored this many at a time, one in each lane of a vector.
const LANES: usize = 8;
type Lanes = [f32; LANES];

impl Curve {
    pub fn new(channel: usize, heights: Vec<Vec<f32>>) -> Self {
        Self { channel, heights, by_knot: OnceLock::new() }
    }

    fn by_knot(&self) -> &[Vec<Lanes>] {
        let turn = |classes: &[Vec<f32>]| {
            (0..classes[0].len())
                .map(|knot| std::array::from_fn(|lane| classes.get(lane).map_or(0.0, |heights| heights[knot])))
                .collect()
        };
        self.by_knot.get_or_init(|| self.heights.chunks(LANES).map(turn).collect())
    }
}

/// Adds each step's heights on the curves, for one group of classes.
#[multiversion(targets = "simd")]
fn add_curves(curves: &[Curve], group: usize, places: &Series, sums: &mut [Lanes]) {
    for curve in curves {
        let knots = &curve.by_knot()[group];
        for (sums, &place) in sums.iter_mut().zip(places.column(curve.channel)) {
            let (knot, climbed) = segment(place, knots.len());
            let (from, to) = (knots[knot], knots[knot + 1]);
            *sums = std::array::from_fn(|lane| sums[lane] + (from[lane] + climbed * (to[lane] - from[lane])));
        }
    }
}

/// What scoring words keeps from text to text. It belongs to one numbering of one interner.
#[derive(Default)]
pub struct WordMemory {
    terms: PerWord<u32>,
    counter: TermCounter,
}

/// A text's evidence, and what is needed to say where it came from.
#[derive(Default)]
pub struct Scored {
    /// Steps × classes.
    pub evidence: Series,
    pub terms: Vec<Terms>,
    /// For each token, what its terms' weights were multiplied by. Empty unless asked for.
    pub shares: Vec<[f32; 2]>,
}

impl Evidence {
    pub(super) fn is_sound(&self, classes: usize, scales: &[Scale]) -> bool {
        let table_fits = |table: &[Vec<f32>], width| {
            table.len() == classes && table.iter().all(|row| row.len() == width && is_moderate(row))
        };
        let curve_fits = |curve: &Curve| {
            scales.get(curve.channel).is_some_and(|scale| table_fits(&curve.heights, scale.knots().len()))
        };
        self.intercepts.len() == classes
            && is_moderate(&self.intercepts)
            && self.words.as_ref().is_none_or(|words| {
                words.typical > 0 && (0.0..1e3).contains(&words.emphasis) && words.scorer.is_sound(classes)
            })
            && self.curves.iter().all(curve_fits)
            && (self.embedding.is_empty() || table_fits(&self.embedding, DIMENSIONS))
    }

    /// `places` holds each value's place on its channel's scale.
    pub fn score(
        &self,
        text: &Measured,
        places: &Series,
        interner: &Interner,
        memory: &mut WordMemory,
        keep_shares: bool,
    ) -> Scored {
        let mut scored =
            Scored { evidence: Series::zeros(text.steps.len(), self.intercepts.len()), ..Scored::default() };
        if let Some(words) = &self.words {
            scored.terms = text.terms(&words.scorer.vocabulary, interner, &mut memory.terms);
            words
                .parts(text)
                .for_each(|part| words.score_part(text, part, &mut memory.counter, &mut scored, keep_shares));
        }
        let mut from_curves = vec![[0.0; LANES]; text.steps.len()];
        for (class, intercept) in self.intercepts.iter().enumerate() {
            if class % LANES == 0 {
                from_curves.fill([0.0; LANES]);
                add_curves(&self.curves, class / LANES, places, &mut from_curves);
            }
            let evidence = scored.evidence.column_mut(class);
            evidence
                .iter_mut()
                .zip(&from_curves)
                .for_each(|(evidence, sums)| *evidence += intercept + sums[class % LANES]);
            if let Some((weights, embedding)) = self.embedding.get(class).zip(text.embedding.as_ref()) {
                weights
                    .iter()
                    .zip(embedding.columns())
                    .for_each(|(&weight, column)| add_scaled(evidence, weight, column));
            }
        }
        scored
    }
}

fn is_moderate(values: &[f32]) -> bool {
    values.iter().all(|value| value.abs() < 1e9)
}

impl WordEvidence {
    /// The runs of steps that are each weighed as one document.
    fn parts(&self, text: &Measured) -> impl Iterator<Item = Range<usize>> {
        let tokens = text.tokens.len();
        let parts = if tokens > self.longest { (tokens / self.typical).max(1) } else { 1 };
        let boundary = move |part: usize| text.token_starts.partition_point(|&start| start < tokens * part / parts);
        (0..parts).map(move |part| boundary(part)..boundary(part + 1))
    }

    fn score_part(
        &self,
        text: &Measured,
        steps: Range<usize>,
        counter: &mut TermCounter,
        scored: &mut Scored,
        keep_shares: bool,
    ) {
        let all = text.token_span(steps.clone());
        self.scorer.weigh(&scored.terms[all.clone()], counter);
        let mut scores = vec![0.0; scored.evidence.channels()];
        for step in steps.clone() {
            let tokens = text.token_span(step..step + 1);
            let terms = &scored.terms[tokens.clone()];
            // Times the number of steps, so that their mean is the part's score.
            let factor = steps.len() as f32 * emphasis_at(self.emphasis, lateness(tokens, all.clone()));
            if keep_shares {
                scored.shares.extend(terms.iter().map(|terms| terms.map(|term| factor * counter.share(term))));
            }
            scores.fill(0.0);
            self.scorer.add_scores(terms, counter, &mut scores);
            scores
                .iter()
                .enumerate()
                .for_each(|(class, score)| scored.evidence.column_mut(class)[step] = factor * score);
        }
    }
}
