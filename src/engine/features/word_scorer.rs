//! A linear model over sublinear TF-IDF, applied so that every occurrence of a term carries its part of the score.

use std::sync::LazyLock;

use prefetch_index::prefetch_index;
use serde::{Deserialize, Serialize};

use super::vocabulary::{Terms, UNKNOWN, Vocabulary};
use crate::engine::loops::for_each_with_later;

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

/// For small counts: [`sublinear`], and that over the count.
static SMALL: LazyLock<[[f32; 2]; 64]> = LazyLock::new(|| std::array::from_fn(|count| damped(count as u32)));

fn damped(count: u32) -> [f32; 2] {
    let value = sublinear(count);
    [value, value / count as f32]
}

/// 1 + ln(count): the tenth use of a word says less than the first.
pub fn sublinear(count: u32) -> f32 {
    1.0 + (count as f32).ln()
}

/// What the later uses of a term add to a text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repeats {
    /// Less and less: see [`sublinear`].
    #[default]
    Damped,
    Ignored,
}

impl Repeats {
    /// What so many uses count for: together, and each.
    #[inline]
    fn worth(self, count: u32, small: &[[f32; 2]]) -> [f32; 2] {
        match self {
            Self::Damped => small.get(count as usize).copied().unwrap_or_else(|| damped(count)),
            Self::Ignored => [1.0, 1.0 / count as f32],
        }
    }
}

/// Counts the terms of one stretch of text at a time.
#[derive(Default)]
pub struct TermCounter {
    /// For each term, and last for the unknown one: its count, and then its place among those that are weighed.
    slots: Vec<u32>,
    /// The terms counted are the first so many of `distinct`.
    distinct: Vec<u32>,
    found: usize,
    shares: Vec<f32>,
}

/// A document's TF-IDF vector, shared out among the occurrences of its terms.
#[derive(Clone, Copy)]
pub struct Weighed<'a> {
    /// Each once, in order of first use.
    pub terms: &'a [u32],
    /// One occurrence's share, for each of those.
    pub shares: &'a [f32],
    places: &'a [u32],
}

impl Weighed<'_> {
    /// That of one of the document's terms. The unknown one comes after the last.
    #[inline(always)]
    pub fn place(&self, term: u32) -> usize {
        self.places[(term as usize).min(self.places.len() - 1)] as usize
    }

    /// That of one occurrence of a known term of the document.
    #[inline(always)]
    pub fn share(&self, term: u32) -> f32 {
        self.shares[self.place(term)]
    }
}

impl TermCounter {
    /// Each known term with its count, in order of first use. `vocabulary` is the number of terms that there are.
    pub fn count(&mut self, terms: &[Terms], vocabulary: usize) -> impl Iterator<Item = (u32, u32)> {
        self.fill(terms, vocabulary);
        self.distinct[..self.found].iter().map(|&term| (term, self.slots[term as usize]))
    }

    fn fill(&mut self, terms: &[Terms], vocabulary: usize) {
        self.distinct[..self.found].iter().for_each(|&term| self.slots[term as usize] = 0);
        self.slots.pop();
        self.slots.resize(vocabulary + 1, 0);
        self.distinct.resize(vocabulary + 1, 0);
        let (slots, distinct, mut found) = (&mut self.slots[..vocabulary + 1], &mut self.distinct[..], 0);
        // So that the unknown term is never new.
        slots[vocabulary] = 1;
        for_each_with_later(terms, |terms, [_, later_pair]| {
            prefetch_index(&*slots, vocabulary.min(later_pair as usize));
            for term in terms {
                let count = &mut slots[vocabulary.min(term as usize)];
                distinct[found] = term;
                found += usize::from(*count == 0);
                *count += 1;
            }
        });
        self.found = found;
    }

    /// Counts `terms` as one document, whose vector is scaled to `length`.
    pub fn weigh(&mut self, terms: &[Terms], importance: &[u8], repeats: Repeats, length: f32) -> Weighed<'_> {
        self.fill(terms, importance.len());
        let (terms, places) = (&self.distinct[..self.found], &mut self.slots[..]);
        let (small, mut squares) = (&*SMALL, 0.0);
        self.shares.resize(terms.len(), 0.0);
        for (place, (&term, share)) in (0..).zip(terms.iter().zip(&mut self.shares)) {
            let [value, each] = repeats.worth(std::mem::replace(&mut places[term as usize], place), small);
            let importance = f32::from(importance[term as usize]);
            squares += (value * importance).powi(2);
            *share = each * importance;
        }
        places[importance.len()] = terms.len() as u32;
        let unit = length / f32::sqrt(squares).max(1.0);
        self.shares.iter_mut().for_each(|share| *share *= unit);
        Weighed { terms, shares: &self.shares, places }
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

    /// A term's stored weight for each class; times its share it is one occurrence's score.
    #[inline]
    pub fn weights(&self, term: u32) -> &[i16] {
        &self.weights[term as usize * self.classes..][..self.classes]
    }

    /// Adds the scores of `terms`, taken as one document.
    pub fn add_scores(&self, terms: &[Terms], counter: &mut TermCounter, scores: &mut [f32]) {
        let weighed = counter.weigh(terms, &self.importance, Repeats::Damped, self.weight_unit);
        for &term in terms.as_flattened().iter().filter(|&&term| term != UNKNOWN) {
            let share = weighed.share(term);
            scores.iter_mut().zip(self.weights(term)).for_each(|(score, &weight)| *score += share * f32::from(weight));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_keeps_nothing_of_an_earlier_text_or_vocabulary() {
        let (mut counter, terms) = (TermCounter::default(), [[1, UNKNOWN], [0, UNKNOWN], [1, UNKNOWN]]);
        let weighed = counter.weigh(&terms, &[4, 3], Repeats::Ignored, 5.0);
        assert_eq!((weighed.terms, weighed.shares), (&[1, 0][..], &[1.5, 4.0][..]));
        assert_eq!([1, 0, UNKNOWN].map(|term| weighed.place(term)), [0, 1, 2]);
        assert!(counter.count(&[[2, 0], [2, UNKNOWN]], 4).eq([(2, 2), (0, 1)]));
    }
}
