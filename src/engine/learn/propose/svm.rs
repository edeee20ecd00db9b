//! The word scorer: one-against-rest linear SVMs over TF-IDF, by dual coordinate descent.
//!
//! For each class a term is also scaled by how unevenly it falls between that class and the rest, as in NBSVM (Wang
//! and Manning, 2012). Up to sixteen classes are solved at once, one in each lane of a vector.

use std::array::from_fn;
use std::borrow::Cow;
use std::ops::Range;

use multiversion::multiversion;
use prefetch_index::prefetch_index;
use wide::f32x4;

use crate::engine::features::word_scorer::PAIR_IMPORTANCE;
use crate::engine::learn::prepare::bag::Bag;
use crate::engine::learn::prepare::folds::Folds;
use crate::engine::learn::prepare::terms::TermCorpus;
use crate::engine::numeric::{add_scaled, sum};

const MOST_LANES: usize = 16;

/// The square of the constant feature that carries the intercept.
const INTERCEPT: f32 = 0.25;
/// Added to both sides of a ratio, in texts.
const SMOOTHING: f32 = 6.0;
const MOST_EPOCHS: usize = 12;
const TOLERANCE: f32 = 0.05;
/// Texts with more distinct terms than this, in all, are not copied.
const MOST_COPIED: f32 = 3e6;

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

/// What the descent reads and writes for one term, with a lane for each class.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Term<const LANES: usize> {
    /// For the term's sublinear count.
    weight: [f32; LANES],
    /// The square of what that count is scaled by.
    gain: [f32; LANES],
}

struct Text<'a, const LANES: usize> {
    terms: &'a Bag,
    inverse_norm: f32,
    signs: [f32; LANES],
    /// What the squared hinge loss adds to the diagonal.
    slack: f32,
    curvature: [f32; LANES],
    alpha: [f32; LANES],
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
    /// The terms that the descent goes through, and the texts with each term numbered by its place among those.
    terms: Vec<usize>,
    bags: Vec<Cow<'a, Bag>>,
    inverse_norms: Vec<f32>,
}

impl Problem<'_> {
    fn solve<const LANES: usize>(&self, classes: Range<usize>, model: &mut WordModel) {
        let Self { plan, training, settings, .. } = *self;
        let sizes = plan.class_sizes(training.iter().copied());
        let text = |(at, &text): (usize, &usize)| {
            let label = plan.labels[text];
            let rarity = if settings.balanced {
                training.len() as f32 / (plan.classes as f32 * sizes[label] as f32)
            } else {
                1.0
            };
            let sign = |class: usize| f32::from(classes.contains(&class)) * if class == label { 1.0 } else { -1.0 };
            Text {
                terms: &self.bags[at],
                inverse_norm: self.inverse_norms[at],
                signs: from_fn(|lane| sign(classes.start + lane)),
                slack: 0.5 / (settings.cost * rarity),
                curvature: [0.0; LANES],
                alpha: [0.0; LANES],
            }
        };
        let mut table = self.table::<LANES>(classes.clone(), &model.importance);
        let intercepts = descend(&mut training.iter().enumerate().map(text).collect::<Vec<_>>(), &mut table);
        model.intercepts[classes.clone()].copy_from_slice(&intercepts[..classes.len()]);
        for (&term, Term { weight, .. }) in
            self.terms.iter().zip(&table).filter(|&(&term, _)| model.importance[term] > 0.0)
        {
            let weights = &mut model.weights[term * plan.classes..][classes.clone()];
            weights.iter_mut().zip(weight).for_each(|(weight, own)| *weight = own / model.importance[term]);
        }
    }

    /// A term's gain grows with the smoothed log ratio between its rate in a class and in the rest.
    fn table<const LANES: usize>(&self, classes: Range<usize>, importance: &[f32]) -> Vec<Term<LANES>> {
        let mut table = vec![Term { weight: [0.0; LANES], gain: [0.0; LANES] }; self.terms.len()];
        let mut totals = [1.0_f64; LANES];
        for (&text, bag) in
            self.training.iter().zip(&self.bags).filter(|&(&text, _)| classes.contains(&self.plan.labels[text]))
        {
            let own = self.plan.labels[text] - classes.start;
            bag.terms().for_each(|term| table[term].gain[own] += 1.0);
            totals[own] += self.corpus.texts[text].terms().count() as f64;
        }
        let total = self.holders.iter().copied().map(f64::from).sum::<f64>() + 2.0;
        let shares = totals.map(|own| (own / total) as f32);
        let shares = &shares.as_chunks::<4>().0[..classes.len().div_ceil(4)];
        for (Term { gain, .. }, &term) in table.iter_mut().zip(&self.terms) {
            let (holders, importance) = (self.holders[term], importance[term]);
            for (gain, &share) in gain.as_chunks_mut::<4>().0.iter_mut().zip(shares) {
                let (inside, share) = (f32x4::from_array(*gain), f32x4::from_array(share));
                let ratio = (inside / share + SMOOTHING) / ((holders - inside) / (1.0 - share) + SMOOTHING);
                let scale = (self.settings.even_scale + ratio.ln().abs()) * importance;
                *gain = (scale * scale).to_array();
            }
        }
        table
    }
}

impl WordModel {
    pub fn fit(corpus: &TermCorpus, plan: &Folds, training: &[usize], settings: Settings) -> Self {
        let (classes, (holders, usable)) = (plan.classes, corpus.holders(plan, training));
        let importance = importance(corpus, &usable, &holders, training.len());
        let (terms, bags) = without_unusable(corpus, training, &holders, &usable);
        let inverse_norms = training.iter().map(|&text| inverse_norm(&corpus.texts[text], &importance)).collect();
        let mut model =
            Self { importance, weights: vec![0.0; holders.len() * classes], intercepts: vec![0.0; classes] };
        let problem = Problem { corpus, plan, training, settings, holders, terms, bags, inverse_norms };
        for first in (0..classes).step_by(MOST_LANES) {
            let own = first..classes.min(first + MOST_LANES);
            // The narrower the table, the more of it stays in the cache.
            match own.len() {
                ..=4 => problem.solve::<4>(own, &mut model),
                5..=8 => problem.solve::<8>(own, &mut model),
                9..=12 => problem.solve::<12>(own, &mut model),
                _ => problem.solve::<MOST_LANES>(own, &mut model),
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

/// The unusable terms are the rare ones that would miss the cache. A large corpus has few, and is left as it is.
fn without_unusable<'a>(
    corpus: &'a TermCorpus,
    training: &[usize],
    holders: &[f32],
    usable: &[bool],
) -> (Vec<usize>, Vec<Cow<'a, Bag>>) {
    let (all, bags) = (0..usable.len(), training.iter().map(|&text| &corpus.texts[text]));
    if sum(holders) > MOST_COPIED {
        return (all.collect(), bags.map(Cow::Borrowed).collect());
    }
    let (terms, mut numbers) = (all.filter(|&term| usable[term]).collect::<Vec<_>>(), vec![None; usable.len()]);
    (0..).zip(&terms).for_each(|(number, &term)| numbers[term] = Some(number));
    (terms, bags.map(|bag| Cow::Owned(bag.renumbered(&numbers))).collect())
}

/// Leaves the weights in `table`, and returns the intercepts.
fn descend<const LANES: usize>(texts: &mut [Text<LANES>], table: &mut [Term<LANES>]) -> [f32; LANES] {
    // Scale each class's problem so that a text has length 1 on average, and the cost means the same everywhere.
    let (mut mean_length, count) = ([1e-6; LANES], texts.len() as f32);
    for text in texts.iter_mut() {
        text.curvature =
            weighted_sum(text.terms, table, |term, count| ((count * text.inverse_norm).powi(2), term.gain));
        add_scaled(&mut mean_length, 1.0 / count, &text.curvature);
    }
    let (mut intercepts, mut random) = ([0.0; LANES], fastrand::Rng::with_seed(0));
    for _ in 0..MOST_EPOCHS {
        crate::engine::workers::checkpoint();
        random.shuffle(texts);
        let mut largest_step = 0.0_f32;
        for text in texts.iter_mut() {
            let sums = weighted_sum(text.terms, table, |term, count| (count, term.weight));
            let mut pull = [0.0; LANES];
            for lane in 0..LANES {
                let (sign, alpha) = (text.signs[lane], &mut text.alpha[lane]);
                let gradient = sign * (sums[lane] * text.inverse_norm + intercepts[lane]) - 1.0 + text.slack * *alpha;
                let curvature = text.curvature[lane] / mean_length[lane] + INTERCEPT + text.slack;
                // A lane with no class has no sign, and stays at rest.
                let step = (-gradient / curvature).max(-*alpha) * sign.abs();
                *alpha += step;
                largest_step = largest_step.max(step.abs() * curvature);
                intercepts[lane] += step * sign * INTERCEPT;
                pull[lane] = step * sign * text.inverse_norm / mean_length[lane];
            }
            if pull != [0.0; LANES] {
                pull_weights(text.terms, &pull, table);
            }
        }
        if largest_step < TOLERANCE {
            break;
        }
    }
    intercepts
}

/// The sum of a vector for each term, each with a factor. `of_term` gives both, from the term and its count.
#[multiversion(targets = "simd")]
fn weighted_sum<const LANES: usize>(
    terms: &Bag,
    table: &[Term<LANES>],
    of_term: impl Fn(&Term<LANES>, f32) -> (f32, [f32; LANES]),
) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    terms.for_each_with_later(|term, count, later| {
        prefetch_index(table, later);
        let (factor, vector) = of_term(&table[term], count);
        add_scaled(&mut sums, factor, &vector);
    });
    sums
}

#[multiversion(targets = "simd")]
fn pull_weights<const LANES: usize>(terms: &Bag, pull: &[f32; LANES], table: &mut [Term<LANES>]) {
    for (term, count) in terms.values() {
        let Term { weight, gain } = &mut table[term];
        (0..LANES).for_each(|lane| weight[lane] += gain[lane] * (pull[lane] * count));
    }
}
