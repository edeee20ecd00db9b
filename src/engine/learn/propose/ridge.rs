//! Weights for words that predict a number: ridge regression over TF-IDF, solved in the dual.
//!
//! Words of like meaning are drawn towards like weights, so a word that few texts have still counts the right way.

use super::svm::importance;
use crate::engine::features::meaning::{DIMENSIONS, Meaning};
use crate::engine::features::word_scorer::{PAIR_IMPORTANCE, Repeats};
use crate::engine::learn::fit::minimise::minimise;
use crate::engine::learn::prepare::Prepared;
use crate::engine::learn::prepare::bag::Bag;
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::learn::prepare::terms::TermCorpus;
use crate::engine::numeric::{add_scaled, correlation, dot, mean_and_spread, normalise, sum};
use crate::engine::parallel;

/// Beside texts of length 1.
const SHRINKAGE: f32 = 0.9;
const STEPS: usize = 30;
/// How much of a weight is expected to come from the word's meaning, beside its own part.
const MEANING_SHARE: f32 = 0.05;

pub struct Ridge {
    pub importance: Vec<f32>,
    /// For each term's value in a normalised TF-IDF vector, in standard deviations of the number.
    pub weights: Vec<f32>,
}

/// The texts as sparse rows of length 1.
struct Design {
    rows: Vec<Vec<(u32, f32)>>,
    meanings: Vec<(usize, [f32; DIMENSIONS])>,
    terms: usize,
}

impl Design {
    /// The terms' weights, from a coefficient for each text.
    fn weights(&self, coefficients: &[f32]) -> Vec<f32> {
        let mut weights = vec![0.0; self.terms];
        for (row, coefficient) in self.rows.iter().zip(coefficients) {
            row.iter().for_each(|&(term, value)| weights[term as usize] += coefficient * value);
        }
        let mut direction = [0.0; DIMENSIONS];
        for (word, meaning) in &self.meanings {
            add_scaled(&mut direction, MEANING_SHARE * weights[*word], meaning);
        }
        self.meanings.iter().for_each(|(word, meaning)| weights[*word] += dot(&direction, meaning));
        weights
    }
}

/// Whether a word's repeats count, by which way predicts better outside the folds that are `held_out`. They may tell more
/// of an essay's subject than of its quality.
pub fn repeats(data: &Prepared, corpus: &TermCorpus, targets: &[f32], held_out: FoldSet) -> Repeats {
    let agreement = |repeats: Repeats| {
        let of_fold = |fold: FoldSet| {
            let ridge = Ridge::fit(data, corpus, &data.plan.outside(held_out | fold), targets, repeats);
            let tested = move |text| {
                (predict(&row(&corpus.texts[text], &ridge.importance, repeats), &ridge.weights), targets[text])
            };
            let (predicted, actual): (Vec<f32>, Vec<f32>) = data.plan.inside(fold).into_iter().map(tested).unzip();
            correlation(&predicted, &actual)
        };
        sum(&parallel::map(data.plan.other_folds(held_out), of_fold))
    };
    let (damped, ignored) = rayon::join(|| agreement(Repeats::Damped), || agreement(Repeats::Ignored));
    if ignored > damped { Repeats::Ignored } else { Repeats::Damped }
}

/// A text's usable terms, as a vector of length 1.
fn row(text: &Bag, importance: &[f32], repeats: Repeats) -> Vec<(u32, f32)> {
    let usable = text.values().filter(|&(term, _)| importance[term] > 0.0);
    let value = |(term, count): (usize, f32)| {
        (term as u32, importance[term] * if repeats == Repeats::Damped { count } else { 1.0 })
    };
    let (terms, mut values): (Vec<u32>, Vec<f32>) = usable.map(value).unzip();
    normalise(&mut values);
    terms.into_iter().zip(values).collect()
}

fn predict(row: &[(u32, f32)], weights: &[f32]) -> f32 {
    row.iter().map(|&(term, value)| value * weights[term as usize]).sum()
}

impl Ridge {
    /// `targets` has a number for every text of the corpus.
    pub fn fit(data: &Prepared, corpus: &TermCorpus, training: &[usize], targets: &[f32], repeats: Repeats) -> Self {
        let (terms, words) = (corpus.vocabulary.count(), corpus.vocabulary.word_count());
        let (holders, usable) = corpus.holders(&data.plan, training);
        let mut importance = importance(corpus, &usable, &holders, training.len());
        importance[words..].iter_mut().for_each(|own| *own /= PAIR_IMPORTANCE);
        // The little words tell much of style, so rarity counts for less here. The factor keeps its usual range.
        importance.iter_mut().for_each(|own| *own = 2.0 * own.sqrt());
        let rows = training.iter().map(|&text| row(&corpus.texts[text], &importance, repeats)).collect();
        let meaning = |word: usize| Some((word, Meaning::of(corpus.vocabulary.word(word as u32))?.vector()));
        let known = (0..words).filter(|&word| data.features.is_english() && importance[word] > 0.0);
        let design = Design { rows, meanings: known.filter_map(meaning).collect(), terms };

        let mut numbers: Vec<f32> = training.iter().map(|&text| targets[text]).collect();
        let (middle, spread) = mean_and_spread(&numbers);
        numbers.iter_mut().for_each(|number| *number = (*number - middle) / spread.max(1e-9));
        let mut coefficients = vec![0.0; numbers.len()];
        minimise(&mut coefficients, STEPS, 0.0, |coefficients, gradient| {
            let weights = design.weights(coefficients);
            for (((slope, row), coefficient), number) in
                gradient.iter_mut().zip(&design.rows).zip(coefficients).zip(&numbers)
            {
                *slope = predict(row, &weights) + SHRINKAGE * coefficient - number;
            }
            f64::from(dot(coefficients, gradient) - dot(coefficients, &numbers)) / 2.0
        });
        Self { importance, weights: design.weights(&coefficients) }
    }
}
