//! Some word lists, turned about so that one look-up finds all of a term's weights.

use std::ops::Range;

use multiversion::multiversion;
use prefetch_index::prefetch_index;

use super::Weigher;
use super::words::{Weighing, WordList, Words, step_factor};
use crate::engine::features::vocabulary::{Terms, UNKNOWN};
use crate::engine::features::word_scorer::Weighed;
use crate::engine::features::{Measured, TextTerms};
use crate::engine::loops::AHEAD;
use crate::engine::series::Series;

/// With more lists than this, a term is in too few of them for a whole row to pay.
const WIDEST_ROW: usize = 64;
const WEIGHTS_IN_A_CACHE_LINE: usize = 32;
/// The values of so many steps are written to their columns together.
const BATCH_STEPS: usize = 16;
/// A shorter text is done before a second thread has woken.
const TOKENS_FOR_TWO_THREADS: usize = 20_000;

#[derive(Debug, Clone, Default)]
pub struct WordIndex {
    lists: Vec<List>,
    table: Table,
}

#[derive(Debug, Clone, Copy)]
struct List {
    column: usize,
    weighing: Weighing,
    unit: f32,
}

#[derive(Debug, Clone)]
enum Table {
    /// For each term, a weight in every list: one vector to add.
    Rows { width: usize, weights: Vec<i16> },
    /// Where each term's entries start. An entry is a list and a weight.
    Entries { starts: Vec<u32>, entries: Vec<(u32, i16)> },
}

impl Default for Table {
    fn default() -> Self {
        Self::Rows { width: 0, weights: Vec::new() }
    }
}

impl Table {
    fn of_rows(terms: usize, lists: &[&WordList]) -> Self {
        let width =
            if lists.len() <= 16 { lists.len().next_power_of_two().max(4) } else { lists.len().next_multiple_of(16) };
        let mut weights = vec![0; terms * width];
        for (at, list) in lists.iter().enumerate() {
            list.terms
                .iter()
                .zip(&list.weights)
                .for_each(|(&term, &weight)| weights[term as usize * width + at] = weight);
        }
        Self::Rows { width, weights }
    }

    fn of_entries(terms: usize, lists: &[&WordList]) -> Self {
        let mut ends = vec![0_u32; terms + 1];
        lists.iter().flat_map(|list| &list.terms).for_each(|&term| ends[term as usize] += 1);
        (1..ends.len()).for_each(|term| ends[term] += ends[term - 1]);
        let mut entries = vec![(0, 0); ends[terms] as usize];
        for (at, list) in (0..).zip(lists) {
            for (&term, &weight) in list.terms.iter().zip(&list.weights) {
                ends[term as usize] -= 1;
                entries[ends[term as usize] as usize] = (at, weight);
            }
        }
        Self::Entries { starts: ends, entries }
    }

    /// Each list that has the term, with its stored weight there.
    #[inline]
    fn visit(&self, term: usize, mut visit: impl FnMut(usize, i16)) {
        match self {
            Self::Rows { width, weights } => {
                let row = &weights[term * width..][..*width];
                let of_four = |four: &[i16; 4]| (0..4).map(|at| u64::from(four[at] != 0) << at).sum::<u64>();
                let mut held = row.as_chunks().0.iter().rev().fold(0, |held, four| held << 4 | of_four(four));
                while held != 0 {
                    visit(held.trailing_zeros() as usize, row[held.trailing_zeros() as usize]);
                    held &= held - 1;
                }
            }
            Self::Entries { starts, entries } => {
                let own = &entries[starts[term] as usize..starts[term + 1] as usize];
                own.iter().for_each(|&(list, weight)| visit(list as usize, weight));
            }
        }
    }
}

/// The steps of one part of a text.
struct Part<'a> {
    steps: Range<usize>,
    text: &'a Measured,
    terms: &'a [Terms],
    weighed: Weighed<'a>,
}

impl Part<'_> {
    #[inline(always)]
    fn terms_of(&self, step: usize) -> &[Terms] {
        let starts = &self.text.token_starts;
        &self.terms[starts[step] - starts[self.steps.start]..starts[step + 1] - starts[self.steps.start]]
    }
}

/// For each list, its values from the step `first` on.
struct Values<'a> {
    first: usize,
    columns: Vec<&'a mut [f32]>,
}

impl Values<'_> {
    fn split_off(&mut self, step: usize) -> Self {
        let tails = self.columns.iter_mut().map(|column| column.split_off_mut(step - self.first..).unwrap_or_default());
        Self { first: step, columns: tails.collect() }
    }

    #[inline]
    fn of(&mut self, list: usize, steps: Range<usize>) -> &mut [f32] {
        &mut self.columns[list][steps.start - self.first..steps.end - self.first]
    }

    /// List after list.
    fn at(&mut self, steps: Range<usize>) -> Box<[f32]> {
        let mut values = Vec::with_capacity(self.columns.len() * steps.len());
        (0..self.columns.len()).for_each(|list| values.extend_from_slice(self.of(list, steps.clone())));
        values.into()
    }

    /// With what [`Values::at`] gave.
    fn fill(&mut self, steps: Range<usize>, values: &[f32]) {
        for (list, values) in values.chunks(steps.len()).enumerate() {
            self.of(list, steps.clone()).copy_from_slice(values);
        }
    }
}

impl WordIndex {
    /// `columns` has each column's list, if it has one.
    pub fn new(words: &Words, columns: &[Option<&WordList>]) -> Self {
        let lists: Vec<&WordList> = columns.iter().flatten().copied().collect();
        let make = if lists.len() <= WIDEST_ROW { Table::of_rows } else { Table::of_entries };
        let list = |(column, list): (usize, &Option<&WordList>)| {
            list.map(|list| List { column, weighing: list.weighing, unit: list.unit })
        };
        Self {
            lists: columns.iter().enumerate().filter_map(list).collect(),
            table: make(words.importance.len(), &lists),
        }
    }

    /// Each column that has the term, with its weight there.
    #[inline]
    pub fn visit(&self, term: u32, mut visit: impl FnMut(usize, f32)) {
        let weighted = |list: usize, weight| visit(self.lists[list].column, self.lists[list].unit * f32::from(weight));
        self.table.visit(term as usize, weighted);
    }

    /// Writes each list's value at each step into its column. Each of `parts` is weighed as a text of its own.
    pub fn measure(
        &self,
        words: &Words,
        text: &Measured,
        terms: TextTerms,
        parts: &[Range<usize>],
        weigher: &mut Weigher,
        out: &mut Series,
    ) {
        let mut lists = self.lists.iter().peekable();
        let columns =
            out.columns_mut().enumerate().filter(|(at, _)| lists.next_if(|list| list.column == *at).is_some());
        let mut out = Values { first: 0, columns: Vec::with_capacity(self.lists.len()) };
        out.columns.extend(columns.map(|(_, column)| column));
        let measure = |parts: &[Range<usize>], weigher: &mut Weigher, out: &mut Values| {
            for steps in parts.iter().filter(|steps| !steps.is_empty()) {
                self.measure_part(words, text, terms, steps.clone(), weigher, out);
            }
        };
        if weigher.recent.is_some()
            || parts.len() < 2
            || text.token_span(0..text.steps.len()).len() < TOKENS_FOR_TWO_THREADS
        {
            return measure(parts, weigher, &mut out);
        }
        let (first, second) = parts.split_at(parts.len() / 2);
        let mut second_out = out.split_off(second[0].start);
        weigher.join(|weigher| measure(first, weigher, &mut out), |weigher| measure(second, weigher, &mut second_out));
    }

    fn measure_part(
        &self,
        words: &Words,
        text: &Measured,
        terms: TextTerms,
        steps: Range<usize>,
        weigher: &mut Weigher,
        out: &mut Values,
    ) {
        let terms = &*terms.of(steps.clone(), text, &words.vocabulary);
        if let Some(recent) = &mut weigher.recent
            && let Some(values) = recent.recall(terms, &text.token_starts[steps.clone()])
        {
            return out.fill(steps, values);
        }
        // Times the number of steps, so that their mean is the part's score.
        let weighed = weigher.counter.weigh(terms, &words.importance, words.repeats, steps.len() as f32);
        self.add_up(&Part { steps: steps.clone(), text, terms, weighed }, &mut weigher.worths, out);
        if let Some(recent) = &mut weigher.recent {
            recent.keep(out.at(steps));
        }
    }

    fn add_up(&self, part: &Part, worths: &mut Vec<f32>, out: &mut Values) {
        match &self.table {
            Table::Rows { width: 4, weights } => add_rows::<4>(&self.lists, weights, part, worths, out),
            Table::Rows { width: 8, weights } => add_rows::<8>(&self.lists, weights, part, worths, out),
            Table::Rows { width: 16, weights } => add_rows::<16>(&self.lists, weights, part, worths, out),
            Table::Rows { width: 32, weights } => add_rows::<32>(&self.lists, weights, part, worths, out),
            Table::Rows { width: 48, weights } => add_rows::<48>(&self.lists, weights, part, worths, out),
            Table::Rows { weights, .. } => add_rows::<WIDEST_ROW>(&self.lists, weights, part, worths, out),
            Table::Entries { .. } => self.add_entries(part, out),
        }
    }

    fn add_entries(&self, part: &Part, out: &mut Values) {
        let mut sums = vec![0.0; self.lists.len()];
        for step in part.steps.clone() {
            let tokens = part.terms_of(step);
            for &term in tokens.as_flattened().iter().filter(|&&term| term != UNKNOWN) {
                let share = part.weighed.share(term);
                self.table.visit(term as usize, |list, weight| {
                    sums[list] +=
                        f32::from(weight) * if self.lists[list].weighing == Weighing::InText { share } else { 1.0 };
                });
            }
            for (at, (list, sum)) in self.lists.iter().zip(&sums).enumerate() {
                out.of(at, step..step + 1)[0] = list.value(*sum, step_factor(tokens.len()));
            }
            sums.fill(0.0);
        }
    }
}

impl List {
    /// At a step with this [`step_factor`], from the sum of its stored weights.
    #[inline(always)]
    fn value(&self, sum: f32, in_step: f32) -> f32 {
        self.unit * sum * if self.weighing == Weighing::InStep { in_step } else { 1.0 }
    }
}

/// What one use of each of a part's terms adds to each list, and then nothing for the unknown term.
#[inline(always)]
fn fill_worths<const WIDTH: usize>(lists: &[List], rows: &[[i16; WIDTH]], weighed: Weighed, out: &mut [[f32; WIDTH]]) {
    let in_text: [bool; WIDTH] =
        std::array::from_fn(|at| lists.get(at).is_some_and(|list| list.weighing == Weighing::InText));
    let (of_share, of_one) = (in_text.map(f32::from), in_text.map(|in_text| f32::from(!in_text)));
    for (place, (worths, (&term, &share))) in out.iter_mut().zip(weighed.terms.iter().zip(weighed.shares)).enumerate() {
        if let Some(&later) = weighed.terms.get(place + AHEAD) {
            for line in (0..WIDTH).step_by(WEIGHTS_IN_A_CACHE_LINE) {
                prefetch_index(rows.as_flattened(), later as usize * WIDTH + line);
            }
        }
        let row = rows[term as usize];
        for at in 0..WIDTH {
            worths[at] = f32::from(row[at]) * (share * of_share[at] + of_one[at]);
        }
    }
    out[weighed.terms.len()] = [0.0; WIDTH];
}

#[multiversion(targets = "simd")]
fn add_rows<const WIDTH: usize>(lists: &[List], weights: &[i16], part: &Part, worths: &mut Vec<f32>, out: &mut Values) {
    let weighed = part.weighed;
    worths.resize(worths.len().max((weighed.terms.len() + 1) * WIDTH), 0.0);
    let worths = worths.as_chunks_mut::<WIDTH>().0;
    fill_worths(lists, weights.as_chunks().0, weighed, worths);
    let (mut all_sums, mut factors) = ([[0.0; WIDTH]; BATCH_STEPS], [0.0; BATCH_STEPS]);
    for first in part.steps.clone().step_by(BATCH_STEPS) {
        let steps = first..part.steps.end.min(first + BATCH_STEPS);
        for (step, (own, factor)) in steps.clone().zip(all_sums.iter_mut().zip(&mut factors)) {
            let (tokens, mut sums) = (part.terms_of(step), [0.0; WIDTH]);
            for &[word, pair] in tokens {
                let (word, pair) = (&worths[weighed.place(word)], &worths[weighed.place(pair)]);
                (0..WIDTH).for_each(|at| sums[at] = sums[at] + word[at] + pair[at]);
            }
            (*own, *factor) = (sums, step_factor(tokens.len()));
        }
        for (at, list) in lists.iter().enumerate().take(WIDTH) {
            let values = out.of(at, steps.clone());
            for (value, (sums, &factor)) in values.iter_mut().zip(all_sums.iter().zip(&factors)) {
                *value = list.value(sums[at], factor);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::features::{EveryWord, Measurer};
    use crate::{Markup, Model};

    #[test]
    fn rows_and_entries_give_the_same_values() {
        let model = Model::open("tone").unwrap();
        let (words, mut measurer) = (model.words.as_deref().unwrap(), Measurer::new(model.features.clone()));
        let text = measurer.measure("A dull, dull plot. The qzx is superb!", Markup::Plain, model.unit).unwrap();
        let terms = text.terms(&words.vocabulary, measurer.interner(), &mut EveryWord::default());
        let mut lists: Vec<WordList> =
            model.patterns.iter().filter_map(|pattern| pattern.matcher.learned()?.words.as_deref()).cloned().collect();
        lists[1].weighing = Weighing::InStep;
        let values = |count: usize| {
            let columns: Vec<_> = [None].into_iter().chain(lists.iter().cycle().take(count).map(Some)).collect();
            let mut out = Series::zeros(text.steps.len(), columns.len());
            let (index, mut weigher) = (WordIndex::new(words, &columns), Weigher::default());
            index.measure(words, &text, TextTerms::Kept(&terms), &words.parts(&text), &mut weigher, &mut out);
            out
        };
        let by_entries = values(WIDEST_ROW + 1);
        assert!(by_entries.columns().flatten().any(|&value| value != 0.0));
        for count in [3, 8, 9, 17, 33, WIDEST_ROW] {
            assert_eq!(values(count), by_entries.select(&(0..=count).collect::<Vec<_>>()));
        }
    }

    #[test]
    fn two_threads_give_the_values_of_one_however_terms_are_found() {
        let model = Model::open("tone").unwrap();
        let (words, mut measurer) = (model.words.as_deref().unwrap(), Measurer::new(model.features.clone()));
        let mut values = |copies: usize, is_kept: bool| {
            let text = "A dull, dull plot.\n\nThe cast is superb!\n\nSee it.\n\n".repeat(copies);
            let text = measurer.measure(&text, Markup::Plain, model.unit).unwrap();
            let mut known = EveryWord::default();
            let all = text.terms(&words.vocabulary, measurer.interner(), &mut known);
            let by_word = words.vocabulary.terms_by_word(measurer.interner(), &mut known);
            let terms = if is_kept { TextTerms::Kept(&all) } else { TextTerms::ByWord(by_word) };
            let parts: Vec<_> = (0..copies).map(|copy| 3 * copy..3 * copy + 3).collect();
            let mut out = Series::zeros(3 * copies, model.patterns.len());
            model.word_index().measure(words, &text, terms, &parts, &mut Weigher::default(), &mut out);
            out
        };
        let one = values(1, true);
        assert!(one.columns().flatten().any(|&value| value != 0.0));
        for is_kept in [true, false] {
            let many = values(TOKENS_FOR_TWO_THREADS / 10 + 1, is_kept);
            assert!(one.columns().zip(many.columns()).all(|(one, many)| many.chunks(3).all(|copy| copy == one)));
        }
    }
}
