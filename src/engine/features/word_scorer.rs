//! A linear model over sublinear TF-IDF, applied so that every occurrence of a term carries its part of the score.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::vocabulary::{Terms, UNKNOWN, Vocabulary};

/// The largest stored weight. Whole numbers this small keep a model file small and cost no accuracy.
pub const WEIGHT_RANGE: f32 = 2000.0;
/// Pairs outnumber words, and would drown them at equal weight.
pub const PAIR_IMPORTANCE: f32 = 0.7;
/// Importances are stored in these parts of one.
pub const IMPORTANCE_PARTS: f32 = 16.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WordScorer {
    pub vocabulary: Vocabulary,
    /// Each term's inverse document frequency.
    pub importance: Vec<u8>,
    /// Term by term, a weight for each class.
    weights: Vec<i16>,
    pub weight_unit: f32,
    classes: usize,
}

pub fn stored_importance(importance: &[f32]) -> Vec<u8> {
    importance.iter().map(|importance| (importance * IMPORTANCE_PARTS).round() as u8).collect()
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
    /// `vocabulary` is the number of terms that there are.
    pub fn count(&mut self, terms: &[Terms], vocabulary: usize) {
        self.counts.resize(vocabulary + 1, 0);
        self.distinct.drain(..).for_each(|term| self.counts[term as usize] = 0);
        // Whether a term is known, or new, cannot be foreseen, so neither is a branch. Unknown ones share a last slot.
        self.distinct.resize(2 * terms.len() + 1, 0);
        let mut distinct = 0;
        for &term in terms.as_flattened() {
            let count = &mut self.counts[vocabulary.min(term as usize)];
            self.distinct[distinct] = term;
            distinct += usize::from((*count == 0) & (term != UNKNOWN));
            *count += 1;
        }
        self.distinct.truncate(distinct);
        self.counts[vocabulary] = 0;
    }

    /// Counts `terms` as one document, and shares its TF-IDF vector, scaled to `length`, out among the occurrences.
    pub fn weigh(&mut self, terms: &[Terms], importance: &[u8], length: f32) {
        self.count(terms, importance.len());
        self.shares.resize(importance.len(), 0.0);
        let value = |term: u32, count| sublinear(count) * f32::from(importance[term as usize]);
        let squares: f32 = self.counted().map(|(term, count)| value(term, count).powi(2)).sum();
        let unit = length / squares.sqrt().max(1.0);
        for &term in &self.distinct {
            let count = self.counts[term as usize];
            self.shares[term as usize] = unit * value(term, count) / count as f32;
        }
    }

    /// Each term counted, with its count, in order of first use.
    pub fn counted(&self) -> impl Iterator<Item = (u32, u32)> {
        self.distinct.iter().map(|&term| (term, self.counts[term as usize]))
    }

    /// One occurrence's share of its term's value, as of the last [`TermCounter::weigh`].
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
            importance: stored_importance(importance),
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
        counter.weigh(terms, &self.importance, self.weight_unit);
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
}
