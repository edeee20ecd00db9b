//! The words of learned channels, and how a text's words turn into their values.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::features::Measured;
use crate::engine::features::vocabulary::{Terms, UNKNOWN, Vocabulary};
use crate::engine::features::word_scorer::{IMPORTANCE_PARTS, PAIR_IMPORTANCE, TermCounter, WEIGHT_RANGE};
use crate::engine::series::Series;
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
    terms: Vec<u32>,
    weights: Vec<i16>,
    unit: f32,
    /// The terms that name its low end, and its high end.
    pub leading: [Vec<u32>; 2],
    /// Whether these are the words that fit no theme.
    pub is_leftover: bool,
}

impl WordList {
    /// Leaves out the terms whose weights round to nothing.
    pub fn new(weighing: Weighing, entries: &[(u32, f32)]) -> Self {
        let unit = entries.iter().fold(f32::MIN_POSITIVE, |most, (_, weight)| most.max(weight.abs() / WEIGHT_RANGE));
        let stored = entries.iter().map(|&(term, weight)| (term, (weight / unit).round() as i16));
        let (terms, weights) = stored.filter(|&(_, weight)| weight != 0).unzip();
        Self { weighing, terms, weights, unit, leading: Default::default(), is_leftover: false }
    }

    /// From a weight for every term of a vocabulary.
    pub fn from_dense(weighing: Weighing, weights: impl IntoIterator<Item = f32>) -> Self {
        Self::new(weighing, &(0..).zip(weights).filter(|&(_, weight)| weight != 0.0).collect::<Vec<_>>())
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = (u32, f32)> {
        self.terms.iter().zip(&self.weights).map(|(&term, &weight)| (term, self.unit * f32::from(weight)))
    }

    /// Names each end by the terms that are most telling, once their weights are multiplied by `fitness`.
    pub fn named(mut self, words: &Words, fitness: impl Fn(u32) -> f32) -> Self {
        let wordy = self.entries().filter(|&(term, _)| words.can_name(term));
        let mut ranked: Vec<_> =
            wordy.map(|(term, weight)| (term, weight * words.reach(term) * fitness(term))).collect();
        ranked.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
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
    fn parts(&self, text: &Measured) -> impl Iterator<Item = Range<usize>> {
        let tokens = text.token_span(0..text.steps.len()).len();
        let parts = if tokens > self.longest { (tokens / self.typical).max(1) } else { 1 };
        let boundary = move |part: usize| text.token_starts.partition_point(|&start| start < tokens * part / parts);
        (0..parts).map(move |part| boundary(part)..boundary(part + 1))
    }
}

/// Some lists, turned about so that one look-up finds all of a term's weights.
#[derive(Debug, Clone, Default)]
pub struct WordIndex {
    /// Where each term's entries start.
    starts: Vec<u32>,
    /// A column, and the term's weight in it.
    entries: Vec<(u32, f32)>,
    /// For each column, its list's weighing, if it has a list.
    weighings: Vec<Option<Weighing>>,
}

impl WordIndex {
    pub fn new(words: &Words, lists: &[Option<&WordList>]) -> Self {
        let mut ends = vec![0_u32; words.importance.len() + 1];
        lists.iter().flatten().flat_map(|list| &list.terms).for_each(|&term| ends[term as usize] += 1);
        (1..ends.len()).for_each(|term| ends[term] += ends[term - 1]);
        let mut entries = vec![(0, 0.0); ends[ends.len() - 1] as usize];
        for (column, list) in (0..).zip(lists) {
            for (term, weight) in list.iter().flat_map(|list| list.entries()) {
                ends[term as usize] -= 1;
                entries[ends[term as usize] as usize] = (column, weight);
            }
        }
        Self { starts: ends, entries, weighings: lists.iter().map(|list| Some((*list)?.weighing)).collect() }
    }

    /// Each column that has the term, with its weight there.
    #[inline]
    pub fn weights(&self, term: u32) -> &[(u32, f32)] {
        &self.entries[self.starts[term as usize] as usize..self.starts[term as usize + 1] as usize]
    }

    /// Writes each list's value at each step into its column.
    pub fn measure(
        &self,
        words: &Words,
        text: &Measured,
        terms: &[Terms],
        counter: &mut TermCounter,
        out: &mut Series,
    ) {
        self.measure_parts(words, words.parts(text), text, terms, counter, out);
    }

    /// The same, with each step weighed as a text of its own.
    pub fn measure_apart(
        &self,
        words: &Words,
        text: &Measured,
        terms: &[Terms],
        counter: &mut TermCounter,
        out: &mut Series,
    ) {
        self.measure_parts(words, (0..text.steps.len()).map(|step| step..step + 1), text, terms, counter, out);
    }

    fn measure_parts(
        &self,
        words: &Words,
        parts: impl Iterator<Item = Range<usize>>,
        text: &Measured,
        terms: &[Terms],
        counter: &mut TermCounter,
        out: &mut Series,
    ) {
        let weighs_in_text = self.weighings.contains(&Some(Weighing::InText));
        // For each column, the sum of its weights times their shares of the text, and their plain sum.
        let mut sums = vec![[0.0; 2]; self.weighings.len()];
        let mut found = Vec::new();
        for part in parts {
            if weighs_in_text {
                // Times the number of steps, so that their mean is the part's score.
                counter.weigh(&terms[text.token_span(part.clone())], &words.importance, part.len() as f32);
            }
            for step in part {
                let tokens = &terms[text.token_span(step..step + 1)];
                // Gathered first, so that the look-ups overlap.
                found.clear();
                found.extend(
                    tokens
                        .as_flattened()
                        .iter()
                        .filter(|&&term| term != UNKNOWN)
                        .map(|&term| (counter.share(term), self.weights(term))),
                );
                for &(share, weights) in &found {
                    for &(column, weight) in weights {
                        let sums = &mut sums[column as usize];
                        *sums = [sums[0] + share * weight, sums[1] + weight];
                    }
                }
                for (column, weighing) in self.weighings.iter().enumerate() {
                    let [in_text, in_step] = std::mem::take(&mut sums[column]);
                    match weighing {
                        Some(Weighing::InText) => out.column_mut(column)[step] = in_text,
                        Some(Weighing::InStep) => out.column_mut(column)[step] = in_step * step_factor(tokens.len()),
                        None => {}
                    }
                }
            }
        }
    }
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
