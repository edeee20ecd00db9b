//! Arcs: how well a channel's course through a whole text follows a shape.
//!
//! Where the classes use the same words in another order, no scorer of whole texts can see it. The channel is then
//! learned from that contrast: words count by where in a text each class puts them.

use std::f32::consts::PI;
use std::ops::Range;
use std::sync::Arc;

use linfa_linalg::eigh::Eigh;
use ndarray::Array2;

use super::levels::percentile_curve;
use super::words::{WordFits, cross_fitted};
use super::{Candidate, Candidates, Sample};
use crate::engine::learn::prepare::examples::Example;
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::model::{Learned, Matcher, Summary, Weighing, WordList, arc_value, step_factor, stretched};
use crate::engine::numeric::{add_scaled, argmax};
use crate::engine::parallel;

/// The first shapes, which are the smoothest, are those that a class's course is made up of.
const WAVES: usize = 3;
/// The place of the wave among them. On a named channel it would be found by chance more often than not.
const WAVE: usize = 2;
const SHAPE_POINTS: usize = 17;
/// The courses are sought in this many of the commonest words, and in this many texts.
const COMMON_WORDS: usize = 3000;
const MOST_TEXTS: usize = 1200;
/// Added to a term's count, so that a rare one counts for little.
const SMOOTHING: f32 = 10.0;

/// A rise, a peak, a wave, a high ending and a high opening. Each may also be followed upside down.
pub fn shapes() -> [Vec<f32>; 5] {
    let shapes: [fn(f32) -> f32; 5] = [
        |place| -(PI * place).cos(),
        |place| -(2.0 * PI * place).cos(),
        |place| (3.0 * PI * place).cos(),
        |place| 2.0 * place.powi(4),
        |place| 2.0 * (1.0 - place).powi(4),
    ];
    shapes.map(|shape| (0..SHAPE_POINTS).map(|at| shape(at as f32 / (SHAPE_POINTS - 1) as f32)).collect())
}

pub fn of_named(sample: &Sample, channels: &[usize]) -> Candidates<'static> {
    let shapes = shapes();
    let stretch = |shape: &Vec<f32>| sample.spans.iter().flat_map(|span| stretched(shape, span.len())).collect();
    let shapes: Vec<(&Vec<f32>, Vec<f32>)> =
        parallel::flat_map(shapes.iter().enumerate(), |(at, shape)| (at != WAVE).then(|| (shape, stretch(shape))));
    let of_channel = |&channel: &usize| {
        let (percentiles, curve) =
            (sample.percentiles(sample.texts.len(), channel), percentile_curve(sample, channel, 1.0));
        shapes.iter().filter_map(move |(shape, heights)| {
            let value = |span: &Range<usize>| arc_value(&heights[span.clone()], &percentiles[span.clone()]);
            let matcher = Matcher::Learned(Learned::of_curve(curve.clone()), Summary::Arc(shape.to_vec()));
            Candidate::fixed(sample.spans.iter().map(|span| value(span).unwrap_or(f32::NAN)).collect(), matcher)
        })
    };
    parallel::flat_map(channels, |channel| of_channel(channel).map(Arc::new))
}

/// Nothing unless the classes clearly differ in where they put their words.
pub fn learn<'a>(sample: &Sample, fits: &WordFits, held_out: FoldSet) -> Candidates<'a> {
    let Some(courses) = class_courses(sample, held_out) else { return Vec::new() };
    let fit = |without| Learned::of_words(fit_words(sample, &courses, without));
    cross_fitted(sample, Some(fits), held_out, &fit, &shapes().map(Summary::Arc)).into_iter().map(Arc::new).collect()
}

/// For each class, a shape that one channel follows in its texts.
fn class_courses(sample: &Sample, held_out: FoldSet) -> Option<Vec<Vec<f32>>> {
    let (classes, shapes) = (sample.classes(), shapes());
    let words = COMMON_WORDS.min(sample.data.terms.as_ref()?.vocabulary.word_count());
    // Two independent halves of the texts agree only on what is real.
    let mut moments = vec![vec![vec![[0.0; WAVES]; words]; classes]; 2];
    let (mut sizes, mut counts) = (vec![vec![0.0_f32; classes]; 2], vec![SMOOTHING; words]);
    for row in sample.rows_outside(held_out).into_iter().take(MOST_TEXTS) {
        let (example, half) = (sample.example(row), sample.part(row, 2));
        let waves: [_; WAVES] = std::array::from_fn(|wave| stretched(&shapes[wave], example.steps()));
        sizes[half][sample.labels[row]] += 1.0;
        let moments = &mut moments[half][sample.labels[row]];
        for (step, terms) in example.terms_by_step().enumerate() {
            let factor = step_factor(terms.len()) / (example.steps() as f32).sqrt();
            let heights = waves.each_ref().map(|wave| factor * wave[step]);
            for word in terms.iter().map(|terms| terms[0] as usize).filter(|&word| word < words) {
                add_scaled(&mut moments[word], 1.0, &heights);
                counts[word] += 1.0;
            }
        }
    }
    let [first, second] = [0, 1].map(|half| contrasts(&moments[half], &sizes[half], &counts));
    let agreement = first.t().dot(&second);
    let (strengths, directions) = (&agreement + &agreement.t()).eigh().ok()?;
    let direction = directions.column(argmax(strengths.iter().copied()));
    let (first, second) = (first.dot(&direction), second.dot(&direction));
    // Where the halves differ is noise, which gives the standard error of their agreement.
    let noise = (&first - &second).mapv(|gap| gap.powi(4)).sum() / 12.0;
    let clearness = first.dot(&second) / noise.sqrt().max(1e-12);
    let course = |class: usize| {
        let (mut course, size) = (vec![0.0; SHAPE_POINTS], sizes[0][class] + sizes[1][class]);
        let share = size.max(1.0) / sizes.iter().flatten().sum::<f32>();
        (0..WAVES)
            .for_each(|wave| add_scaled(&mut course, direction[class * WAVES + wave] / share.sqrt(), &shapes[wave]));
        course
    };
    // The best of many directions agrees somewhat by chance.
    (clearness > 3.5 + ((WAVES * (classes - 1)) as f32).sqrt()).then(|| (0..classes).map(course).collect())
}

/// Words × classes and waves: how each class's moments differ from the common ones, in about standard errors.
fn contrasts(moments: &[Vec<[f32; WAVES]>], sizes: &[f32], counts: &[f32]) -> Array2<f32> {
    let (mut common, texts) = (vec![[0.0; WAVES]; counts.len()], sizes.iter().sum::<f32>().max(1.0));
    moments.iter().for_each(|class| add_scaled(common.as_flattened_mut(), 1.0 / texts, class.as_flattened()));
    Array2::from_shape_fn((counts.len(), sizes.len() * WAVES), |(word, column)| {
        let (class, wave) = (column / WAVES, column % WAVES);
        (moments[class][word][wave] - sizes[class] * common[word][wave]) / (sizes[class].max(1.0) * counts[word]).sqrt()
    })
}

/// Each term's mean height on its texts' courses.
fn fit_words(sample: &Sample, courses: &[Vec<f32>], without: FoldSet) -> WordList {
    let data = sample.data;
    // Unknown terms have a last place, so that they take no branch.
    let unknown = data.terms.as_ref().map_or(0, |terms| terms.vocabulary.count());
    let mut sums = vec![(0.0, SMOOTHING); unknown + 1];
    for text in data.sampled_inside(!without) {
        let example: &Example = &data.examples.all[text];
        for (terms, height) in example.terms_by_step().zip(stretched(&courses[data.plan.labels[text]], example.steps()))
        {
            for &term in terms.as_flattened() {
                let (sum, count) = &mut sums[unknown.min(term as usize)];
                (*sum, *count) = (*sum + height, *count + 1.0);
            }
        }
    }
    WordList::from_dense(Weighing::InStep, &sums[..unknown].iter().map(|(sum, count)| sum / count).collect::<Vec<_>>())
}
