//! The word scorer: one-against-rest linear SVMs over TF-IDF, by dual coordinate descent.
//!
//! For each class a term is also scaled by how unevenly it falls between that class and the rest, as in NBSVM (Wang
//! and Manning, 2012). Eight classes are solved at once, one in each lane of a vector.

use multiversion::multiversion;

use crate::engine::features::word_scorer::PAIR_IMPORTANCE;
use crate::engine::learn::prepare::folds::Folds;
use crate::engine::learn::prepare::terms::TermCorpus;
use crate::engine::numeric::add_scaled;

const LANES: usize = 8;
type Lanes = [f32; LANES];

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

/// What the descent reads and writes for one term: one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Term {
    /// For the term's sublinear count.
    weight: Lanes,
    /// The square of what that count is scaled by.
    gain: Lanes,
}

struct Text<'a> {
    terms: &'a [(u32, f32)],
    inverse_norm: f32,
    signs: Lanes,
    /// What the squared hinge loss adds to the diagonal.
    slack: f32,
    curvature: Lanes,
    alpha: Lanes,
}

/// Each term's inverse document frequency, from how many of the `texts` hold it; 0 for one that is not usable.
pub(super) fn importance(corpus: &TermCorpus, usable: &[bool], holders: &[f32], texts: usize) -> Vec<f32> {
    let of_term = |term: usize| {
        let kind = if term < corpus.vocabulary.word_count() { 1.0 } else { PAIR_IMPORTANCE };
        f32::from(usable[term]) * kind * (1.0 + ((1.0 + texts as f32) / (1.0 + holders[term])).ln())
    };
    (0..usable.len()).map(of_term).collect()
}

pub(super) fn inverse_norm(terms: &[(u32, f32)], importance: &[f32]) -> f32 {
    let squares: f32 = terms.iter().map(|&(term, count)| (count * importance[term as usize]).powi(2)).sum();
    1.0 / squares.sqrt().max(1e-3)
}

impl WordModel {
    pub fn fit(corpus: &TermCorpus, plan: &Folds, training: &[usize], settings: Settings) -> Self {
        let (classes, terms) = (plan.classes, corpus.vocabulary.count());
        let mut holders = vec![0.0_f32; terms * classes];
        for &text in training {
            corpus.texts[text]
                .iter()
                .for_each(|&(term, _)| holders[term as usize * classes + plan.labels[text]] += 1.0);
        }
        let totals: Vec<f32> = holders.chunks(classes).map(|holders| holders.iter().sum()).collect();
        let usable = corpus.usable_terms(plan, training);
        let importance = importance(corpus, &usable, &totals, training.len());
        let norms: Vec<f32> = training.iter().map(|&text| inverse_norm(&corpus.texts[text], &importance)).collect();
        let sizes = plan.class_sizes(training.iter().copied());
        let mut model = Self { importance, weights: vec![0.0; terms * classes], intercepts: vec![0.0; classes] };
        for first in (0..classes).step_by(LANES) {
            let lanes = first..classes.min(first + LANES);
            let mut table = vec![Term::default(); terms];
            for class in lanes.clone() {
                let in_class = holders.iter().skip(class).step_by(classes).copied();
                let scales = unevenness(in_class, &totals).map(|ratio| settings.even_scale + ratio);
                for ((term, scale), importance) in table.iter_mut().zip(scales).zip(&model.importance) {
                    term.gain[class - first] = (scale * importance).powi(2);
                }
            }
            let text = |(&text, &inverse_norm): (&usize, &f32)| {
                let label = plan.labels[text];
                let rarity = if settings.balanced {
                    training.len() as f32 / (classes as f32 * sizes[label] as f32)
                } else {
                    1.0
                };
                let signs = std::array::from_fn(|lane| {
                    f32::from(lanes.contains(&(first + lane))) * if first + lane == label { 1.0 } else { -1.0 }
                });
                let slack = 0.5 / (settings.cost * rarity);
                Text {
                    terms: &corpus.texts[text],
                    inverse_norm,
                    signs,
                    slack,
                    curvature: [0.0; LANES],
                    alpha: [0.0; LANES],
                }
            };
            let intercepts = descend(&mut training.iter().zip(&norms).map(text).collect::<Vec<_>>(), &mut table);
            for class in lanes {
                model.intercepts[class] = intercepts[class - first];
                for (at, term) in table.iter().enumerate().filter(|&(at, _)| usable[at]) {
                    model.weights[at * classes + class] = term.weight[class - first] / model.importance[at];
                }
            }
        }
        model
    }

    /// A text's score for each class.
    pub fn scores(&self, terms: &[(u32, f32)]) -> Vec<f32> {
        let (mut scores, inverse_norm) = (self.intercepts.clone(), inverse_norm(terms, &self.importance));
        for &(term, count) in terms {
            let weights = &self.weights[term as usize * scores.len()..];
            add_scaled(&mut scores, count * self.importance[term as usize] * inverse_norm, weights);
        }
        scores
    }
}

/// For each term, the size of the smoothed log ratio between its rate in a class and in the rest.
fn unevenness(in_class: impl Iterator<Item = f32> + Clone, totals: &[f32]) -> impl Iterator<Item = f32> {
    let sum = |values: &mut dyn Iterator<Item = f32>| values.map(f64::from).sum::<f64>() + 1.0;
    let share = (sum(&mut in_class.clone()) / (sum(&mut totals.iter().copied()) + 1.0)) as f32;
    in_class.zip(totals).map(move |(inside, total)| {
        ((inside / share + SMOOTHING) / ((total - inside) / (1.0 - share) + SMOOTHING)).ln().abs()
    })
}

/// Leaves the weights in `table`, and returns the intercepts.
#[multiversion(targets = "simd")]
fn descend(texts: &mut [Text], table: &mut [Term]) -> Lanes {
    // Scale each class's problem so that a text has length 1 on average, and the cost means the same everywhere.
    let mut mean_length = [1e-6; LANES];
    let count = texts.len() as f32;
    for text in texts.iter_mut() {
        for &(term, count) in text.terms {
            add(&mut text.curvature, &table[term as usize].gain, &[(count * text.inverse_norm).powi(2); LANES]);
        }
        add(&mut mean_length, &text.curvature, &[1.0 / count; LANES]);
    }
    let mut intercepts = [0.0; LANES];
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..MOST_EPOCHS {
        crate::engine::workers::checkpoint();
        random.shuffle(texts);
        let mut largest_step = 0.0_f32;
        for text in texts.iter_mut() {
            let mut sums = [0.0; LANES];
            text.terms.iter().for_each(|&(term, count)| add(&mut sums, &table[term as usize].weight, &[count; LANES]));
            let mut pull = [0.0; LANES];
            for lane in (0..LANES).filter(|&lane| text.signs[lane] != 0.0) {
                let margin = text.signs[lane] * (sums[lane] * text.inverse_norm + intercepts[lane]);
                let gradient = margin - 1.0 + text.slack * text.alpha[lane];
                let curvature = text.curvature[lane] / mean_length[lane] + INTERCEPT + text.slack;
                let step = (-gradient / curvature).max(-text.alpha[lane]);
                text.alpha[lane] += step;
                largest_step = largest_step.max(step.abs() * curvature);
                intercepts[lane] += step * text.signs[lane] * INTERCEPT;
                pull[lane] = step * text.signs[lane] * text.inverse_norm / mean_length[lane];
            }
            if pull != [0.0; LANES] {
                for &(term, count) in text.terms {
                    let Term { weight, gain } = &mut table[term as usize];
                    add(weight, gain, &pull.map(|pull| pull * count));
                }
            }
        }
        if largest_step < TOLERANCE {
            break;
        }
    }
    intercepts
}

#[inline(always)]
fn add(sums: &mut Lanes, a: &Lanes, b: &Lanes) {
    *sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
}
