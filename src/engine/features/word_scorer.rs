//! A linear model over sublinear TF-IDF, applied so that every occurrence of a term carries its part of the score.

use std::sync::LazyLock;

use prefetch_index::prefetch_index;
use serde::{Deserialize, Serialize};

use super::recent_parts::RecentParts;
use super::vocabulary::{Terms, UNKNOWN, Vocabulary};
use crate::engine::loops::{all_with_later, write_kept};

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
    /// For each term, its count and its share. Unknown ones have a last slot, and no share.
    slots: Vec<(u32, f32)>,
    /// The terms counted are the first so many of `distinct`.
    distinct: Vec<u32>,
    found: usize,
    unit: f32,
    /// For a second thread.
    spare: Option<Box<Self>>,
    /// Only while a text is being edited.
    pub recent: Option<RecentParts>,
}

impl TermCounter {
    /// Runs two jobs at once, each with a counter of its own.
    pub fn join(&mut self, first: impl FnOnce(&mut Self) + Send, second: impl FnOnce(&mut Self) + Send) {
        let mut spare = self.spare.take().unwrap_or_default();
        rayon::join(|| first(self), || second(&mut spare));
        self.spare = Some(spare);
    }

    /// `vocabulary` is the number of terms that there are.
    pub fn count(&mut self, terms: &[Terms], vocabulary: usize) {
        self.distinct[..self.found].iter().for_each(|&term| self.slots[term as usize].0 = 0);
        self.slots.resize(vocabulary + 1, (0, 0.0));
        self.distinct.resize(vocabulary + 1, 0);
        let (slots, terms) = (&mut self.slots[..=vocabulary], terms.as_flattened());
        // So that the unknown term is never new.
        slots[vocabulary] = (1, 0.0);
        let counted = all_with_later(terms).map(|(term, later)| {
            prefetch_index(&*slots, vocabulary.min(later as usize));
            let count = &mut slots[vocabulary.min(term as usize)].0;
            *count += 1;
            (term, *count == 1)
        });
        self.found = write_kept(&mut self.distinct, counted);
        slots[vocabulary].0 = 0;
    }

    /// Counts `terms` as one document, and shares its TF-IDF vector, scaled to `length`, out among the occurrences.
    pub fn weigh(&mut self, terms: &[Terms], importance: &[u8], repeats: Repeats, length: f32) {
        self.count(terms, importance.len());
        let (small, mut squares) = (&*SMALL, 0.0);
        for &term in &self.distinct[..self.found] {
            let ((count, share), importance) = (&mut self.slots[term as usize], f32::from(importance[term as usize]));
            let [value, each] = repeats.worth(*count, small);
            squares += (value * importance).powi(2);
            (*count, *share) = (0, each * importance);
        }
        (self.unit, self.found) = (length / f32::sqrt(squares).max(1.0), 0);
    }

    /// Each term of the last [`TermCounter::count`], with its count, in order of first use.
    pub fn counted(&self) -> impl Iterator<Item = (u32, u32)> {
        self.distinct[..self.found].iter().map(|&term| (term, self.slots[term as usize].0))
    }

    /// One occurrence's share of each term's value, as of the last [`TermCounter::weigh`].
    #[inline(always)]
    pub fn shares(&self) -> impl Fn(u32) -> f32 {
        let (slots, unit) = (if self.slots.is_empty() { &[(0, 0.0)] } else { &self.slots[..] }, self.unit);
        move |term| unit * slots[(term as usize).min(slots.len() - 1)].1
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
        counter.weigh(terms, &self.importance, Repeats::Damped, self.weight_unit);
    }

    /// A term's stored weight for each class; times [`TermCounter::shares`] it is one occurrence's score.
    #[inline]
    pub fn weights(&self, term: u32) -> &[i16] {
        &self.weights[term as usize * self.classes..][..self.classes]
    }

    /// Adds the scores of some of the occurrences last weighed.
    pub fn add_scores(&self, terms: &[Terms], counter: &TermCounter, scores: &mut [f32]) {
        let shares = counter.shares();
        for &term in terms.as_flattened().iter().filter(|&&term| term != UNKNOWN) {
            let share = shares(term);
            scores.iter_mut().zip(self.weights(term)).for_each(|(score, &weight)| *score += share * f32::from(weight));
        }
    }
}
