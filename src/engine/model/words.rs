//! The words of learned channels, and how a text's words turn into their values.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::features::Measured;
use crate::engine::features::vocabulary::Vocabulary;
use crate::engine::features::word_scorer::{IMPORTANCE_PARTS, PAIR_IMPORTANCE, Repeats, WEIGHT_RANGE};
use crate::engine::loops::set_to_kept;
use crate::engine::order::Sort;
use crate::engine::text::scripts::{is_unspaced, unit_length};

/// A list is named by this many of its terms.
const LEADING_TERMS: usize = 5;
/// A term that is worth less than this share of the first is no part of the name.
const FAINT: f32 = 0.12;

/// The terms that a model knows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Words {
    pub vocabulary: Arc<Vocabulary>,
    /// Each term's inverse document frequency, or 0 for one that was too rare to learn from.
    pub importance: Vec<u8>,
    /// A text of more tokens than `longest` is weighed in parts of about `typical` tokens, the size of the training
    /// texts. TF-IDF scores grow with length otherwise, and a verdict would drift.
    pub longest: usize,
    pub typical: usize,
    #[serde(default)]
    pub repeats: Repeats,
}

/// What one use of a term counts for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weighing {
    /// Its share of the text's TF-IDF vector, so that the tenth use says less than the first.
    InText,
    /// The same wherever it stands, over the root of its step's length.
    InStep,
}

/// Terms, each with a weight.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WordList {
    pub weighing: Weighing,
    #[serde(with = "gaps")]
    pub(super) terms: Vec<u32>,
    pub(super) weights: Vec<i16>,
    pub(super) unit: f32,
    /// The terms that name its low end, and its high end.
    pub leading: [Vec<u32>; 2],
    /// Whether these are the words that fit no theme.
    pub is_leftover: bool,
}

impl WordList {
    /// Leaves out the terms whose weights round to nothing.
    pub fn new(weighing: Weighing, entries: impl ExactSizeIterator<Item = (u32, f32)> + Clone) -> Self {
        let most = entries.clone().fold(0.0, |most, (_, weight)| if weight.abs() > most { weight.abs() } else { most });
        let unit = (most / WEIGHT_RANGE).max(f32::MIN_POSITIVE);
        let (count, mut kept) = (entries.len(), Vec::new());
        let stored = entries.map(|(term, weight)| (term, rounded(weight / unit)));
        set_to_kept(&mut kept, count, stored.map(|(term, weight)| ((term, weight), weight != 0)));
        let (terms, weights) = kept.into_iter().unzip();
        Self { weighing, terms, weights, unit, leading: Default::default(), is_leftover: false }
    }

    /// From a weight for every term of a vocabulary.
    pub fn from_dense(weighing: Weighing, weights: &[f32]) -> Self {
        Self::new(weighing, (0..weights.len() as u32).zip(weights.iter().copied()))
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = (u32, f32)> {
        self.terms.iter().zip(&self.weights).map(|(&term, &weight)| (term, self.unit * f32::from(weight)))
    }

    /// Names each end by the terms that are most telling, once their weights are multiplied by `fitness`.
    pub fn named(mut self, words: &Words, fitness: impl Fn(u32) -> f32) -> Self {
        let fit = self.entries().map(|(term, weight)| (term, weight, fitness(term))).filter(|fit| fit.2 != 0.0);
        let wordy = fit.filter(|&(term, ..)| words.can_name(term));
        let mut ranked: Vec<_> =
            wordy.map(|(term, weight, fitness)| (term, weight * words.reach(term) * fitness)).collect();
        ranked.sort_rising(|&(_, worth)| worth);
        let [least, most] = [ranked.first(), ranked.last()].map(|end| end.map_or(0.0, |(_, worth)| FAINT * worth));
        let low = ranked.iter().take_while(|(_, worth)| *worth < least.min(0.0)).map(|&(term, _)| term);
        let high = ranked.iter().rev().take_while(|(_, worth)| *worth > most.max(0.0)).map(|&(term, _)| term);
        self.leading = [words.distinct(low, LEADING_TERMS), words.distinct(high, LEADING_TERMS)];
        self
    }

    pub fn upside_down(mut self) -> Self {
        self.unit = -self.unit;
        self.leading.reverse();
        self
    }

    pub(super) fn is_sound(&self, words: &Words) -> bool {
        let mut terms = self.terms.iter().chain(self.leading.iter().flatten());
        self.terms.len() == self.weights.len()
            && self.unit.abs() < 1e6
            && terms.all(|&term| (term as usize) < words.importance.len())
    }
}

impl Words {
    pub(super) fn is_sound(&self) -> bool {
        self.typical > 0 && self.vocabulary.is_sound() && self.importance.len() == self.vocabulary.count()
    }

    /// How well a term stands for its list: weight alone would name oddities that few texts have, and frequency alone
    /// the little words that all have.
    pub fn reach(&self, term: u32) -> f32 {
        let rarity = f32::from(self.importance[term as usize]) / IMPORTANCE_PARTS;
        rarity * (-rarity / 2.5).exp() * self.wholeness(term, 0.4)
    }

    /// How much a term is like one word, from 0 to 1. `of_pair` is that of two words with a space between them.
    pub fn wholeness(&self, term: u32, of_pair: f32) -> f32 {
        match (term as usize >= self.vocabulary.word_count(), self.vocabulary.is_unspaced(term)) {
            (false, false) => 1.0,
            (true, false) => of_pair,
            (false, true) => 0.25,
            // Two characters are a word if one of them is seldom found without the other.
            (true, true) => {
                let rarity = |term: u32| f32::from(self.importance[term as usize]) / IMPORTANCE_PARTS;
                let [first, second] = self.vocabulary.words_of(term).map(rarity);
                (first.max(second) - rarity(term) / PAIR_IMPORTANCE).exp().sqrt().min(1.0)
            }
        }
    }

    /// Whether it was learned when a run of characters without spaces was taken for one word.
    pub(super) fn has_uncut_runs(&self) -> bool {
        let commonest = (0..self.vocabulary.word_count().min(200) as u32).map(|word| self.vocabulary.word(word));
        commonest.filter(|word| word.starts_with(is_unspaced) && unit_length(word) < word.len()).count() > 20
    }

    /// Whether a term is made of whole words: no mark, number or stray letter.
    pub fn can_name(&self, term: u32) -> bool {
        let is_whole =
            |word: &str| word.starts_with(char::is_alphabetic) && (word.len() > 1 || ["a", "i"].contains(&word));
        self.vocabulary.words_of(term).into_iter().all(|word| is_whole(self.vocabulary.word(word)))
    }

    /// The first `count` of `terms` that do not repeat a word of an earlier one, whatever its ending.
    pub fn distinct(&self, terms: impl Iterator<Item = u32>, count: usize) -> Vec<u32> {
        let is_alike = |a: &str, b: &str| {
            let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
            a == b || shared >= 5 || (shared >= 3 && shared == a.chars().count().min(b.chars().count()))
        };
        let spelled = |term: u32| self.vocabulary.words_of(term).map(|word| self.vocabulary.word(word));
        let mut chosen: Vec<u32> = Vec::new();
        for term in terms {
            if chosen.len() == count {
                break;
            }
            let mut earlier = chosen.iter().flat_map(|&other| spelled(other));
            if !earlier.any(|other| spelled(term).into_iter().any(|word| is_alike(word, other))) {
                chosen.push(term);
            }
        }
        chosen
    }

    /// The runs of steps that are each weighed as one document.
    pub(super) fn parts(&self, text: &Measured) -> Vec<Range<usize>> {
        let tokens = text.token_span(0..text.steps.len()).len();
        let parts = if tokens > self.longest { (tokens / self.typical).max(1) } else { 1 };
        let boundary = move |part: usize| text.token_starts.partition_point(|&start| start < tokens * part / parts);
        (0..parts).map(move |part| boundary(part)..boundary(part + 1)).collect()
    }
}

/// As `f32::round`, which is a call to the C library on processors that may lack SSE4.1.
#[inline]
fn rounded(value: f32) -> i16 {
    (value + 0.5_f32.next_down().copysign(value)) as i16
}

/// What [`Weighing::InStep`] multiplies the weights in a step of so many tokens by.
#[inline]
pub fn step_factor(tokens: usize) -> f32 {
    (tokens.max(1) as f32).sqrt().recip()
}

/// Terms are stored as the gaps between them, most of which fit in one byte.
mod gaps {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(terms: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
        let before = [0].iter().chain(terms);
        serializer
            .collect_seq(terms.iter().zip(before).map(|(term, before)| term.wrapping_sub(*before)).collect::<Vec<_>>())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u32>, D::Error> {
        let mut terms = Vec::<u32>::deserialize(deserializer)?;
        (1..terms.len()).for_each(|at| terms[at] = terms[at].wrapping_add(terms[at - 1]));
        Ok(terms)
    }
}
