//! Passages: a few steps, somewhere in a text, that are unlike the rest of it.
//!
//! A label does not say where the passage is. So learning guesses the likely windows in a class's texts, fits a channel
//! to tell those from the other classes' steps, and guesses again with that channel.

use std::ops::Range;
use std::sync::Arc;

use linfa_linalg::cholesky::InverseC;
use multiversion::multiversion;
use ndarray::{Array1, Array2};

use super::levels::percentile_curve;
use super::words::{WordFits, cross_fitted};
use super::{Candidate, Candidates, Sample, Versions};
use crate::engine::features::meaning::{DIMENSIONS, Meaning};
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::model::{Learned, Summary, Weighing, WordList, step_factor};
use crate::engine::numeric::{add_scaled, dot, mean, mean_and_spread, sum, window_sums};
use crate::engine::order::Sort;
use crate::engine::parallel;

/// The window that learning looks for, and those that the channel is then tried with.
const WINDOW: usize = 3;
const LENGTHS: [usize; 5] = [1, 2, 3, 4, 5];
/// How far a window is measured against its own text, and not against all texts.
const CONTRAST: f32 = 0.6;
const MOST_STEPS: usize = 30_000;
const COVARIANCE_STEPS: usize = 4000;
const NAMED_CHANNELS: usize = 10;
const SHRINKAGE: f32 = 0.3;
const ROUNDS: usize = 4;
const ROUNDS_WITH_WORDS: usize = 2;
/// How sharply a guess favours the best window.
const SHARPNESS: f32 = 4.0;
const WORD_SMOOTHING: f32 = 3.0;
/// A passage is sought for this many classes, and learned if a trial explains errors by this many standard errors.
const CLASSES_TRIED: usize = 2;
const CLEAR: f32 = 2.0;

/// The steps of the sample's first texts: named channels, then the dimensions of their words' meaning.
pub struct Steps<'a> {
    sample: &'a Sample<'a>,
    spans: &'a [Range<usize>],
    named: Vec<usize>,
    /// For each word of the vocabulary.
    meanings: Vec<Option<Meaning>>,
    usual_meaning: [f32; DIMENSIONS],
    /// Standardised, less [`CONTRAST`] times their text's mean.
    columns: Vec<Vec<f32>>,
    spreads: Vec<f32>,
    /// For each column and text, its highest window and its lowest, less the text's mean.
    extremes: Vec<[Vec<f32>; 2]>,
    covariance: Array2<f32>,
}

/// Learning for one class, from the texts outside some folds.
struct Search<'a> {
    steps: &'a Steps<'a>,
    /// For each text, whether it is of the class; nothing for one that may not be learned from.
    labels: Vec<Option<bool>>,
    chosen: Vec<usize>,
    inverse: Array2<f32>,
    /// The mean of each chosen column in the other classes' texts.
    elsewhere: Array1<f32>,
    weights: Array1<f32>,
    /// What the weights give each step.
    scores: Vec<f32>,
}

impl<'a> Steps<'a> {
    /// Nothing where texts are too short to have a passage that stands out.
    pub fn new(sample: &'a Sample<'a>, named: Vec<usize>) -> Option<Self> {
        let spans = &sample.spans[..sample.spans.partition_point(|span| span.end <= MOST_STEPS)];
        let steps = spans.last().map(|span| span.end).filter(|&steps| steps >= 2 * WINDOW * spans.len())?;
        let vocabulary =
            sample.data.terms.as_ref().filter(|_| sample.data.features.words).map(|terms| &terms.vocabulary);
        let meanings: Vec<_> = vocabulary.map_or(Vec::new(), |vocabulary| {
            parallel::map(0..vocabulary.word_count() as u32, |word| Meaning::of(vocabulary.word(word)))
        });
        let mut columns = parallel::map(&named, |&channel| sample.percentiles(spans.len(), channel));
        let usual_meaning = add_meaning_columns(sample, spans.len(), &meanings, &mut columns);
        let (spreads, extremes) = parallel::map(&mut columns, |column| standardise(column, spans)).into_iter().unzip();
        let covariance = covariance(&columns, steps.min(COVARIANCE_STEPS));
        Some(Self { sample, spans, named, meanings, usual_meaning, columns, spreads, extremes, covariance })
    }

    /// Passages for the classes in which one explains what a scorecard without passages gets wrong. `residuals` are,
    /// for each class and text, how much likelier it should have found the class.
    pub fn learn<'b>(&self, fits: Option<&WordFits>, held_out: FoldSet, residuals: &[Vec<f32>]) -> Candidates<'b> {
        let mut classes: Vec<_> = (0..self.sample.classes())
            .map(|class| {
                (class, self.leanings(&self.labels(class, held_out)).iter().map(|lean| lean * lean).sum::<f32>())
            })
            .collect();
        classes.sort_falling(|&(_, leaning)| leaning);
        let summaries = LENGTHS.map(|steps| Summary::Best { steps, contrast: CONTRAST });
        let tried = classes.into_iter().take(CLASSES_TRIED).map(|(class, _)| class);
        let of_class = |class: usize| {
            let fit = |without| Search::new(self, class, without).map(Search::finish).unwrap_or_default();
            let version =
                move |candidate| Arc::new(Candidate { version_of: Some(Versions::Passage(class)), ..candidate });
            cross_fitted(self.sample, fits, held_out, &fit, &summaries).into_iter().map(version)
        };
        tried.filter(|&class| self.is_promising(class, held_out, &residuals[class])).flat_map(of_class).collect()
    }

    /// Learns without single words from all folds but one, and tries the result on that.
    fn is_promising(&self, class: usize, held_out: FoldSet, residuals: &[f32]) -> bool {
        let tested = self.sample.data.plan.other_folds(held_out).next().unwrap_or_default();
        let Some(search) = Search::new(self, class, held_out | tested) else { return false };
        let rows: Vec<usize> = (0..self.spans.len()).filter(|&row| self.sample.fold(row) == tested).collect();
        let best = |&row: &usize| window_means(&search.scores[self.spans[row].clone()]).fold(f32::MIN, f32::max);
        let bests: Vec<f32> = rows.iter().map(best).collect();
        let usual = mean(&bests);
        let products: Vec<f32> = rows.iter().zip(bests).map(|(&row, best)| residuals[row] * (best - usual)).collect();
        sum(&products) > CLEAR * dot(&products, &products).sqrt()
    }

    fn labels(&self, class: usize, without: FoldSet) -> Vec<Option<bool>> {
        let label = |row: usize| (self.sample.fold(row) & without == 0).then(|| self.sample.labels[row] == class);
        (0..self.spans.len()).map(label).collect()
    }

    /// For each column, how much more the class's texts reach up from their mean, less how much more they reach down.
    fn leanings(&self, labels: &[Option<bool>]) -> Vec<f32> {
        let share = mean(&labels.iter().flatten().map(|&label| f32::from(label)).collect::<Vec<_>>());
        let signs: Vec<f32> = labels.iter().map(|label| label.map_or(0.0, |label| f32::from(label) - share)).collect();
        let length = dot(&signs, &signs).sqrt().max(1e-6);
        self.extremes.iter().map(|[high, low]| (dot(high, &signs) + dot(low, &signs)) / length).collect()
    }
}

impl<'a> Search<'a> {
    /// Has fitted the columns' weights.
    fn new(steps: &'a Steps<'a>, class: usize, without: FoldSet) -> Option<Self> {
        let labels = steps.labels(class, without);
        let leanings = steps.leanings(&labels);
        let mut chosen: Vec<usize> = (0..steps.named.len()).collect();
        chosen.sort_falling(|&at| leanings[at].abs());
        chosen.truncate(NAMED_CHANNELS);
        chosen.extend(steps.named.len()..steps.columns.len());
        let covariance = Array2::from_shape_fn([chosen.len(); 2], |(a, b)| {
            steps.covariance[(chosen[a], chosen[b])] + SHRINKAGE * f32::from(a == b)
        });
        let weights = chosen.iter().map(|&column| leanings[column]).collect();
        let (inverse, elsewhere) = (covariance.invc().ok()?, Array1::zeros(0));
        let mut search = Self { steps, labels, chosen, inverse, elsewhere, weights, scores: Vec::new() };
        search.score();
        let mut others = vec![0.0; steps.columns.first()?.len()];
        search.spans_of(false).for_each(|span| others[span].fill(1.0));
        search.elsewhere = search.weighted_means(&others);
        for _ in 0..ROUNDS {
            search.refit(&search.guess(&search.scores));
        }
        Some(search)
    }

    fn spans_of(&self, label: bool) -> impl Iterator<Item = Range<usize>> {
        self.steps
            .spans
            .iter()
            .zip(&self.labels)
            .filter(move |(_, own)| **own == Some(label))
            .map(|(span, _)| span.clone())
    }

    fn weighted_means(&self, shares: &[f32]) -> Array1<f32> {
        let total = sum(shares).max(1e-6);
        self.chosen.iter().map(|&column| product(&self.steps.columns[column], shares) / total).collect()
    }

    /// Fisher's discriminant, scaled so that the scores have spread 1.
    fn refit(&mut self, guess: &[f32]) {
        self.weights = self.inverse.dot(&(self.weighted_means(guess) - &self.elsewhere));
        self.score();
        let spread = mean_and_spread(&self.scores).1.max(1e-6);
        self.weights.iter_mut().chain(&mut self.scores).for_each(|value| *value /= spread);
    }

    fn score(&mut self) {
        let columns: Vec<&[f32]> = self.chosen.iter().map(|&column| &self.steps.columns[column][..]).collect();
        self.scores = weighted_sum(&columns, &self.weights.to_vec());
    }

    /// For each step of the class's texts, the chance that it is in the passage.
    fn guess(&self, scores: &[f32]) -> Vec<f32> {
        let (mut guess, sharpness) = (vec![0.0; scores.len()], SHARPNESS / mean_and_spread(scores).1.max(1e-6));
        for span in self.spans_of(true) {
            let mut chances: Vec<f32> = window_means(&scores[span.clone()]).map(|score| sharpness * score).collect();
            crate::engine::numeric::softmax(&mut chances);
            for (start, chance) in (span.start..).zip(chances) {
                guess[start..span.end.min(start + WINDOW)].iter_mut().for_each(|guess| *guess += chance);
            }
        }
        guess
    }

    /// Brings in single words, and folds all into one channel.
    fn finish(mut self) -> Learned {
        let (steps, mut guess) = (self.steps, self.guess(&self.scores));
        let mut word_factor = 0.0;
        for _ in (0..ROUNDS_WITH_WORDS).filter(|_| !steps.meanings.is_empty()) {
            let (mut scores, from_words) = (self.scores.clone(), self.word_scores(&guess));
            word_factor = 1.0 / mean_and_spread(&from_words).1.max(1e-6);
            add_scaled(&mut scores, word_factor, &from_words);
            guess = self.guess(&scores);
            self.refit(&guess);
        }
        let weights =
            self.chosen.iter().zip(&self.weights).map(|(&column, weight)| (column, weight / steps.spreads[column]));
        let (mut named, meaning): (Vec<_>, Vec<_>) = weights.partition(|&(column, _)| column < steps.named.len());
        named.sort_falling(|&(column, weight)| weight.abs() * steps.spreads[column]);
        let direction: Vec<f32> = meaning.into_iter().map(|(_, weight)| weight).collect();
        let usual = dot(&direction, &steps.usual_meaning[..direction.len()]);
        let word_weights =
            self.word_weights(&guess, |_| true).into_iter().zip(&steps.meanings).map(|(own, meaning)| {
                word_factor * own + meaning.map_or(0.0, |meaning| dot(&direction, &meaning.vector()) - usual)
            });
        let word_weights: Vec<f32> = word_weights.collect();
        Learned {
            words: (!steps.meanings.is_empty()).then(|| WordList::from_dense(Weighing::InStep, &word_weights).into()),
            curves: named
                .into_iter()
                .map(|(column, weight)| percentile_curve(steps.sample, steps.named[column], weight))
                .collect(),
            embedding: Vec::new(),
        }
    }

    /// The log ratio of each word's uses in the guessed passages to those expected, in the texts that `counts`.
    fn word_weights(&self, guess: &[f32], counts: impl Fn(usize) -> bool) -> Vec<f32> {
        let mut uses = vec![(0.0_f32, 0.0_f32); self.steps.meanings.len()];
        for row in (0..self.labels.len()).filter(|&row| self.labels[row].is_some() && counts(row)) {
            for (terms, chance) in
                self.steps.sample.example(row).terms_by_step().zip(&guess[self.steps.spans[row].clone()])
            {
                for terms in terms {
                    if let Some((inside, all)) = uses.get_mut(terms[0] as usize) {
                        (*inside, *all) = (*inside + chance, *all + 1.0);
                    }
                }
            }
        }
        let (inside, all) = uses.iter().fold((0.0, 1e-6), |sums, uses| (sums.0 + uses.0, sums.1 + uses.1));
        uses.iter().map(|uses| ((uses.0 + WORD_SMOOTHING) / (uses.1 * inside / all + WORD_SMOOTHING)).ln()).collect()
    }

    /// Each text is scored by weights from other texts, or its own words would only confirm the last guess.
    fn word_scores(&self, guess: &[f32]) -> Vec<f32> {
        let sample = self.steps.sample;
        let third = |row: usize| sample.part(row, 3);
        let weights = [0, 1, 2].map(|left_out| self.word_weights(guess, |row| third(row) != left_out));
        let mut scores = Vec::with_capacity(guess.len());
        for row in 0..self.labels.len() {
            let weight = |terms: &[u32; 2]| weights[third(row)].get(terms[0] as usize).copied().unwrap_or_default();
            let steps = sample.example(row).terms_by_step();
            scores.extend(steps.map(|terms| step_factor(terms.len()) * terms.iter().map(weight).sum::<f32>()));
            let own = &mut scores[self.steps.spans[row].clone()];
            let middle = CONTRAST * mean(own);
            own.iter_mut().for_each(|score| *score -= middle);
        }
        scores
    }
}

fn window_means(values: &[f32]) -> impl Iterator<Item = f32> {
    let steps = WINDOW.min(values.len());
    window_sums(values, steps).into_iter().map(move |sum| sum / steps as f32)
}

/// Adds a column for each dimension of meaning, and returns the mean word, which they are measured from.
#[multiversion(targets = "simd")]
fn add_meaning_columns(
    sample: &Sample,
    texts: usize,
    meanings: &[Option<Meaning>],
    columns: &mut Vec<Vec<f32>>,
) -> [f32; DIMENSIONS] {
    let (mut usual, mut words) = ([0.0; DIMENSIONS], 1e-6);
    if meanings.is_empty() {
        return usual;
    }
    let mut steps = Vec::with_capacity(sample.spans[..texts].last().map_or(0, |span| span.end));
    for terms in (0..texts).flat_map(|row| sample.example(row).terms_by_step()) {
        let (mut vector, mut count) = ([0.0; DIMENSIONS], 0.0);
        for meaning in terms.iter().filter_map(|terms| *meanings.get(terms[0] as usize)?) {
            meaning.add_to(&mut vector, 1.0);
            count += 1.0;
        }
        add_scaled(&mut usual, 1.0, &vector);
        words += count;
        steps.push((vector, count, step_factor(terms.len())));
    }
    usual = usual.map(|sum| sum / words);
    let mut own: Vec<_> = (0..DIMENSIONS).map(|_| Vec::with_capacity(steps.len())).collect();
    // A few steps at a time, which stay in the cache until each column has had them.
    for steps in steps.chunks(64) {
        for (dimension, (column, usual)) in own.iter_mut().zip(usual).enumerate() {
            column.extend(steps.iter().map(|(vector, count, factor)| factor * (vector[dimension] - count * usual)));
        }
    }
    columns.append(&mut own);
    usual
}

/// Returns the column's spread, and each text's standardised extremes.
fn standardise(column: &mut [f32], spans: &[Range<usize>]) -> (f32, [Vec<f32>; 2]) {
    let spread = super::standardise(column).1;
    let mut extremes = [Vec::new(), Vec::new()];
    for span in spans {
        let own = &mut column[span.clone()];
        let middle = sum(own) / own.len() as f32;
        let steps = WINDOW.min(own.len());
        let wider =
            |[high, low]: [f32; 2], sum: f32| [if sum > high { sum } else { high }, if sum < low { sum } else { low }];
        let [high, low] =
            window_sums(own, steps).into_iter().fold([f32::MIN, f32::MAX], wider).map(|sum| sum / steps as f32);
        extremes[0].push(high - middle);
        extremes[1].push(low - middle);
        own.iter_mut().for_each(|value| *value -= CONTRAST * middle);
    }
    for extremes in &mut extremes {
        super::standardise(extremes);
    }
    (spread.max(1e-6), extremes)
}

#[multiversion(targets = "simd")]
fn covariance(columns: &[Vec<f32>], steps: usize) -> Array2<f32> {
    let mut covariance = Array2::zeros([columns.len(); 2]);
    for a in 0..columns.len() {
        for b in 0..=a {
            let value = dot(&columns[a][..steps], &columns[b][..steps]) / steps as f32;
            (covariance[(a, b)], covariance[(b, a)]) = (value, value);
        }
    }
    covariance
}

#[multiversion(targets = "simd")]
fn product(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b)
}

#[multiversion(targets = "simd")]
fn weighted_sum(columns: &[&[f32]], weights: &[f32]) -> Vec<f32> {
    let mut sums = vec![0.0; columns.first().map_or(0, |column| column.len())];
    for (column, &weight) in columns.iter().zip(weights) {
        add_scaled(&mut sums, weight, column);
    }
    sums
}
