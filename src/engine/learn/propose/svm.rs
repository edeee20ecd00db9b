//! The word scorer: one-against-rest linear SVMs over TF-IDF, by dual coordinate descent.
//!
//! For each class a term is also scaled by how unevenly it falls between that class and the rest, as in NBSVM (Wang
//! and Manning, 2012). Up to twelve classes are solved at once, one in each lane of a vector.

use std::array::from_fn;
use std::ops::Range;

use wide::f32x4;

use crate::engine::features::word_scorer::PAIR_IMPORTANCE;
use crate::engine::learn::prepare::bag::Bag;
use crate::engine::learn::prepare::folds::Folds;
use crate::engine::learn::prepare::terms::TermCorpus;
use crate::engine::numeric::add_scaled;

const LANES: usize = 4;
const MOST_VECTORS: usize = 3;

/// The square of the constant feature that carries the intercept.
const INTERCEPT: f32 = 0.25;
/// Added to both sides of a ratio, in texts.
const SMOOTHING: f32 = 6.0;
const MOST_EPOCHS: usize = 12;
const TOLERANCE: f32 = 0.05;

/// How a word scorer is trained.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The cost of an error.
    pub cost: f32,
    /// A term that says nothing of a class still has this scale; one that does adds its log ratio.
    pub even_scale: f32,
    /// Whether the texts of a small class cost more to get wrong.
    pub balanced: bool,
}

impl Settings {
    /// With few texts in a class the ratios are mostly noise, so they count for less.
    pub fn standard(texts_per_class: usize) -> Self {
        Self { cost: 1.5, even_scale: 0.3 + 10.0 / texts_per_class.max(1) as f32, balanced: false }
    }
}

pub struct WordModel {
    pub importance: Vec<f32>,
    /// Term by term, each class's weight for the term's value in a normalised TF-IDF vector.
    pub weights: Vec<f32>,
    pub intercepts: Vec<f32>,
}

/// What the descent reads and writes for one term.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Term<const VECTORS: usize> {
    /// For the term's sublinear count.
    weight: Lanes<VECTORS>,
    /// The square of what that count is scaled by.
    gain: Lanes<VECTORS>,
}

/// A value for each class.
type Lanes<const VECTORS: usize> = [f32x4; VECTORS];

fn lanes<const VECTORS: usize>(of_lane: impl Fn(usize) -> f32) -> Lanes<VECTORS> {
    from_fn(|vector| f32x4::from_array(from_fn(|lane| of_lane(vector * LANES + lane))))
}

fn each(lanes: &[f32x4]) -> impl Iterator<Item = f32> {
    lanes.iter().flat_map(|vector| vector.to_array())
}

struct Text<'a, const VECTORS: usize> {
    terms: &'a Bag,
    inverse_norm: f32,
    signs: Lanes<VECTORS>,
    /// What the squared hinge loss adds to the diagonal.
    slack: f32,
    curvature: Lanes<VECTORS>,
    alpha: Lanes<VECTORS>,
}

/// Each term's inverse document frequency, from how many of the `texts` hold it; 0 for one that is not usable.
pub(super) fn importance(corpus: &TermCorpus, usable: &[bool], holders: &[f32], texts: usize) -> Vec<f32> {
    let of_term = |term: usize| {
        let kind = if term < corpus.vocabulary.word_count() { 1.0 } else { PAIR_IMPORTANCE };
        f32::from(usable[term]) * kind * (1.0 + ((1.0 + texts as f32) / (1.0 + holders[term])).ln())
    };
    (0..usable.len()).map(of_term).collect()
}

fn inverse_norm(terms: &Bag, importance: &[f32]) -> f32 {
    let squares: f32 = terms.values().map(|(term, count)| (count * importance[term]).powi(2)).sum();
    1.0 / squares.sqrt().max(1e-3)
}

/// What the classes' problems have in common.
struct Problem<'a> {
    corpus: &'a TermCorpus,
    plan: &'a Folds,
    training: &'a [usize],
    settings: Settings,
    /// For each term, how many of the texts hold it.
    holders: Vec<f32>,
    inverse_norms: Vec<f32>,
}

impl Problem<'_> {
    fn solve<const VECTORS: usize>(&self, classes: Range<usize>, model: &mut WordModel) {
        let Self { corpus, plan, training, settings, .. } = *self;
        let sizes = plan.class_sizes(training.iter().copied());
        let text = |(&text, &inverse_norm): (&usize, &f32)| {
            let label = plan.labels[text];
            let rarity = if settings.balanced {
                training.len() as f32 / (plan.classes as f32 * sizes[label] as f32)
            } else {
                1.0
            };
            let sign = |class: usize| f32::from(classes.contains(&class)) * if class == label { 1.0 } else { -1.0 };
            Text {
                terms: &corpus.texts[text],
                inverse_norm,
                signs: lanes(|lane| sign(classes.start + lane)),
                slack: 0.5 / (settings.cost * rarity),
                curvature: [f32x4::ZERO; VECTORS],
                alpha: [f32x4::ZERO; VECTORS],
            }
        };
        let mut table = self.table(classes.clone(), &model.importance);
        let intercepts =
            descend(&mut training.iter().zip(&self.inverse_norms).map(text).collect::<Vec<_>>(), &mut table);
        model.intercepts[classes.clone()].iter_mut().zip(each(&intercepts)).for_each(|(place, own)| *place = own);
        let terms = model.weights.chunks_mut(plan.classes).zip(&table).zip(&model.importance);
        for ((weights, term), importance) in terms.filter(|&(_, &importance)| importance > 0.0) {
            let own = term.weight.map(|weight| (weight / *importance).to_array());
            weights[classes.clone()].copy_from_slice(&own.as_flattened()[..classes.len()]);
        }
    }

    /// A term's gain grows with the smoothed log ratio between its rate in a class and in the rest.
    fn table<const VECTORS: usize>(&self, classes: Range<usize>, importance: &[f32]) -> Vec<Term<VECTORS>> {
        let zeros = [f32x4::ZERO; VECTORS];
        let (mut table, mut totals) =
            (vec![Term { weight: zeros, gain: zeros }; importance.len()], [1.0_f64; LANES * MOST_VECTORS]);
        for &text in self.training.iter().filter(|&&text| classes.contains(&self.plan.labels[text])) {
            let own = self.plan.labels[text] - classes.start;
            let one: Lanes<VECTORS> = lanes(|lane| f32::from(lane == own));
            for term in self.corpus.texts[text].terms() {
                add(&mut table[term].gain, &one, &[f32x4::ONE; VECTORS]);
            }
            totals[own] += self.corpus.texts[text].terms().count() as f64;
        }
        let total = self.holders.iter().copied().map(f64::from).sum::<f64>() + 2.0;
        let shares: Lanes<VECTORS> = lanes(|lane| (totals[lane] / total) as f32);
        for ((term, &holders), &importance) in table.iter_mut().zip(&self.holders).zip(importance) {
            for (gain, share) in term.gain.iter_mut().zip(shares) {
                let ratio = (*gain / share + SMOOTHING) / ((holders - *gain) / (1.0 - share) + SMOOTHING);
                let scale = (self.settings.even_scale + ratio.ln().abs()) * importance;
                *gain = scale * scale;
            }
        }
        table
    }
}

impl WordModel {
    pub fn fit(corpus: &TermCorpus, plan: &Folds, training: &[usize], settings: Settings) -> Self {
        let (classes, holders) = (plan.classes, corpus.holders(training));
        let importance = importance(corpus, &corpus.usable_terms(plan, training), &holders, training.len());
        let inverse_norms = training.iter().map(|&text| inverse_norm(&corpus.texts[text], &importance)).collect();
        let mut model =
            Self { importance, weights: vec![0.0; holders.len() * classes], intercepts: vec![0.0; classes] };
        let problem = Problem { corpus, plan, training, settings, holders, inverse_norms };
        for first in (0..classes).step_by(LANES * MOST_VECTORS) {
            let own = first..classes.min(first + LANES * MOST_VECTORS);
            // The narrower the table, the more of it stays in the cache.
            match own.len().div_ceil(LANES) {
                1 => problem.solve::<1>(own, &mut model),
                2 => problem.solve::<2>(own, &mut model),
                _ => problem.solve::<MOST_VECTORS>(own, &mut model),
            }
        }
        model
    }

    /// A text's score for each class.
    pub fn scores(&self, terms: &Bag) -> Vec<f32> {
        let (mut scores, inverse_norm) = (self.intercepts.clone(), inverse_norm(terms, &self.importance));
        for (term, count) in terms.values() {
            let weights = &self.weights[term * scores.len()..];
            add_scaled(&mut scores, count * self.importance[term] * inverse_norm, weights);
        }
        scores
    }
}

/// Leaves the weights in `table`, and returns the intercepts.
fn descend<const VECTORS: usize>(texts: &mut [Text<VECTORS>], table: &mut [Term<VECTORS>]) -> Lanes<VECTORS> {
    let all = |value: f32| [f32x4::splat(value); VECTORS];
    // Scale each class's problem so that a text has length 1 on average, and the cost means the same everywhere.
    let (mut mean_length, count) = (all(1e-6), texts.len() as f32);
    for text in texts.iter_mut() {
        let mut curvature = all(0.0);
        for (term, count) in text.terms.values() {
            add(&mut curvature, &table[term].gain, &all((count * text.inverse_norm).powi(2)));
        }
        add(&mut mean_length, &curvature, &all(1.0 / count));
        text.curvature = curvature;
    }
    let (mut intercepts, mut random) = (all(0.0), fastrand::Rng::with_seed(0));
    for _ in 0..MOST_EPOCHS {
        crate::engine::workers::checkpoint();
        random.shuffle(texts);
        let mut largest_steps = f32x4::ZERO;
        for text in texts.iter_mut() {
            let (mut sums, mut pull) = (all(0.0), all(0.0));
            for (term, count) in text.terms.values() {
                add(&mut sums, &table[term].weight, &all(count));
            }
            for at in 0..VECTORS {
                let (signs, alpha) = (text.signs[at], &mut text.alpha[at]);
                let gradient = signs * (sums[at] * text.inverse_norm + intercepts[at]) - 1.0 + text.slack * *alpha;
                let curvature = text.curvature[at] / mean_length[at] + INTERCEPT + text.slack;
                // A lane with no class has no sign, and stays at rest.
                let step = (-gradient / curvature).max(-*alpha) * signs.abs();
                *alpha += step;
                largest_steps = largest_steps.max(step.abs() * curvature);
                intercepts[at] += step * signs * INTERCEPT;
                pull[at] = step * signs * text.inverse_norm / mean_length[at];
            }
            if each(&pull).any(|pull| pull != 0.0) {
                for (term, count) in text.terms.values() {
                    let Term { weight, gain } = &mut table[term];
                    add(weight, gain, &from_fn(|at| pull[at] * count));
                }
            }
        }
        if each(&[largest_steps]).all(|step| step < TOLERANCE) {
            break;
        }
    }
    intercepts
}

#[inline(always)]
fn add<const VECTORS: usize>(sums: &mut Lanes<VECTORS>, a: &Lanes<VECTORS>, b: &Lanes<VECTORS>) {
    for at in 0..VECTORS {
        sums[at] += a[at] * b[at];
    }
}
