//! A linear model over sublinear TF-IDF, applied so that every occurrence of a term carries its part of the score.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::vocabulary::{Terms, UNKNOWN, Vocabulary};

/// The largest stored weight. Whole numbers this small keep a model file small and cost no accuracy.
const WEIGHT_RANGE: f32 = 2000.0;
/// Importances are stored in these parts of one.
const IMPORTANCE_PARTS: f32 = 16.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WordScorer {
    pub vocabulary: Vocabulary,
    /// Each term's inverse document frequency.
    importance: Vec<u8>,
    /// Term by term, a weight for each class.
    weights: Vec<i16>,
    weight_unit: f32,
    classes: usize,
}

/// 1 + ln(count): the tenth use of a word says less than the first.
#[inline]
pub fn sublinear(count: u32) -> f32 {
    static SMALL: LazyLock<[f32; 64]> = LazyLock::new(|| std::array::from_fn(|count| 1.0 + (count as f32).ln()));
    SMALL.get(count as usize).copied().unwrap_or_else(|| 1.0 + (count as f32).ln())
}

/// Counts the terms of one stretch of text at a time.
#[derive(Default)]
pub struct TermCounter {
    counts: Vec<u32>,
    shares: Vec<f32>,
    distinct: Vec<u32>,
}

impl TermCounter {
    pub fn count(&mut self, terms: &[Terms], vocabulary: &Vocabulary) {
        self.counts.resize(vocabulary.count(), 0);
        self.distinct.drain(..).for_each(|term| self.counts[term as usize] = 0);
        for &term in terms.as_flattened().iter().filter(|&&term| term != UNKNOWN) {
            let count = &mut self.counts[term as usize];
            if *count == 0 {
                self.distinct.push(term);
            }
            *count += 1;
        }
    }

    /// Each term counted, with its count, in order of first use.
    pub fn counted(&self) -> impl Iterator<Item = (u32, u32)> {
        self.distinct.iter().map(|&term| (term, self.counts[term as usize]))
    }

    /// One occurrence's share of its term's value, as of the last [`WordScorer::weigh`].
    #[inline]
    pub fn share(&self, term: u32) -> f32 {
        self.shares.get(term as usize).copied().unwrap_or_default()
    }
}

impl WordScorer {
    /// `weights` holds, term by term, a weight for each class.
    pub fn new(vocabulary: Vocabulary, importance: &[f32], weights: &[f32], classes: usize) -> Self {
        let weight_unit = weights.iter().fold(f32::MIN_POSITIVE, |most, weight| most.max(weight.abs() / WEIGHT_RANGE));
        Self {
            vocabulary,
            importance: importance.iter().map(|importance| (importance * IMPORTANCE_PARTS).round() as u8).collect(),
            weights: weights.iter().map(|weight| (weight / weight_unit).round() as i16).collect(),
            weight_unit,
            classes,
        }
    }

    pub(crate) fn is_sound(&self, classes: usize) -> bool {
        let terms = self.vocabulary.count();
        let sized = self.classes == classes && self.importance.len() == terms && self.weights.len() == terms * classes;
        sized && self.vocabulary.is_sound() && self.weight_unit.abs() < 1e6
    }

    /// Counts `terms` as one document, and shares its normalised TF-IDF vector out among the occurrences.
    pub fn weigh(&self, terms: &[Terms], counter: &mut TermCounter) {
        counter.count(terms, &self.vocabulary);
        counter.shares.resize(self.vocabulary.count(), 0.0);
        let value = |term: u32, count| sublinear(count) * f32::from(self.importance[term as usize]);
        let squares: f32 = counter.counted().map(|(term, count)| value(term, count).powi(2)).sum();
        let unit = self.weight_unit / squares.sqrt().max(1.0);
        for &term in &counter.distinct {
            let count = counter.counts[term as usize];
            counter.shares[term as usize] = unit * value(term, count) / count as f32;
        }
    }

    /// A term's stored weight for each class; times [`TermCounter::share`] it is one occurrence's score.
    #[inline]
    pub fn weights(&self, term: u32) -> &[i16] {
        &self.weights[term as usize * self.classes..][..self.classes]
    }

    /// Adds the scores of some of the occurrences last weighed.
    pub fn add_scores(&self, terms: &[Terms], counter: &TermCounter, scores: &mut [f32]) {
        for &term in terms.as_flattened().iter().filter(|&&term| term != UNKNOWN) {
            let share = counter.share(term);
            scores.iter_mut().zip(self.weights(term)).for_each(|(score, &weight)| *score += share * f32::from(weight));
        }
    }

    /// The terms that most favour `class` over the others, strongest first.
    pub fn typical_terms(&self, class: usize, count: usize) -> Vec<String> {
        // Weight alone would list oddities that few texts have.
        let strength =
            |term: u32| f32::from(self.weights(term)[class]) / f32::from(self.importance[term as usize].max(16)).sqrt();
        let mut terms: Vec<_> = (0..self.vocabulary.count() as u32).filter(|&term| strength(term) > 0.0).collect();
        terms.sort_by(|&a, &b| strength(b).total_cmp(&strength(a)));
        let wordy = terms.into_iter().filter(|&term| self.vocabulary.is_wordy(term));
        wordy.take(count).map(|term| self.vocabulary.text(term)).collect()
    }
}
