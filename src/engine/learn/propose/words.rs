//! Each class's words as a learned channel, and the cross-fitting that every learned channel goes through.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ridge::Ridge;
use super::svm::{Settings, WordModel};
use super::{Candidate, Candidates, Sample, arcs, blends, columns};
use crate::engine::features::word_scorer::{Repeats, stored_importance};
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::learn::prepare::terms::TermCorpus;
use crate::engine::model::{
    Learned, Matcher, Summary, Weigher, Weighing, WordList, Words, arc_value, learned, stretched,
};
use crate::engine::numeric::{add_scaled, mean, quantile};
use crate::engine::parallel;
use crate::engine::series::Series;

const CLASSES_A_TERM: usize = 5;

/// What was learned of words without the texts of some folds.
pub struct WordFit {
    pub words: Arc<Words>,
    /// For each class, the words that speak for it. Grades have two lists: down the scale, and up.
    pub classes: Vec<Learned>,
    /// For each text of the sample in those folds: each class's mean, then each of [`summaries`] of each contrast.
    values: Vec<Vec<f32>>,
}

pub type WordFits = FxHashMap<FoldSet, WordFit>;

const PASSAGE: Summary = Summary::Best { steps: 3, contrast: 1.0 };

/// Where in a text a class's words may count for more.
fn summaries() -> Vec<Summary> {
    arcs::shapes().into_iter().map(Summary::Arc).chain([PASSAGE]).collect()
}

/// Each class against the others. With two classes the second would mirror the first.
fn contrasts(classes: usize) -> Vec<Vec<f32>> {
    let against_rest = |class| (0..classes).map(|other| f32::from(other == class) - 1.0 / classes as f32).collect();
    (0..if classes == 2 { 1 } else { classes }).map(against_rest).collect()
}

impl WordFit {
    pub fn new(sample: &Sample, corpus: &TermCorpus, repeats: Repeats, without: FoldSet) -> Self {
        let (data, classes) = (sample.data, sample.classes());
        let training = data.plan.outside(without);
        let (importance, channels) = if let Some(grading) = &data.grading {
            let Ridge { importance, weights } = Ridge::fit(data, corpus, &training, &grading.targets, repeats);
            let sides: Vec<f32> = weights.iter().flat_map(|&weight| [0.0, weight]).collect();
            (importance, class_channels(&sides, 2))
        } else {
            let model = WordModel::fit(corpus, &data.plan, &training, Settings::standard(training.len() / classes));
            (model.importance, class_channels(&model.weights, classes))
        };
        let mut lengths: Vec<f32> = data.examples.all.iter().map(|example| example.tokens() as f32).collect();
        let words = Arc::new(Words {
            vocabulary: corpus.vocabulary.clone(),
            importance: stored_importance(&importance),
            longest: 2 * quantile(&mut lengths, 0.95) as usize,
            typical: quantile(&mut lengths, 0.75) as usize,
            repeats,
        });
        let (contrasts, shapes) = (contrasts(channels.len()), arcs::shapes());
        let mut heights_by_steps = FxHashMap::default();
        let values_of = |courses: Series| {
            let mut values: Vec<f32> = courses.columns().map(mean).collect();
            let stretch = |&steps: &usize| shapes.each_ref().map(|shape| stretched(shape, steps));
            let heights = heights_by_steps.entry(courses.steps()).or_insert_with_key(stretch);
            for contrast in &contrasts {
                let mut course = vec![0.0; courses.steps()];
                contrast.iter().zip(courses.columns()).for_each(|(&weight, own)| add_scaled(&mut course, weight, own));
                let found =
                    heights.iter().map(|heights| arc_value(heights, &course)).chain([PASSAGE.find(&course).value]);
                values.extend(found.map(|value| value.unwrap_or(f32::NAN)));
            }
            values
        };
        let values = measure(sample, Some(&words), &channels, without, values_of);
        Self { words, classes: channels, values }
    }
}

/// Each class's weights above those of the class that a term favours least, which changes no odds. With many classes a
/// term is kept only for those that it favours most.
fn class_channels(weights: &[f32], classes: usize) -> Vec<Learned> {
    let floor = |weights: &[f32]| {
        // An insertion sort with no branches, of only the highest.
        let mut highest = [f32::MIN; CLASSES_A_TERM + 1];
        for mut weight in weights.iter().copied() {
            for held in &mut highest {
                (*held, weight) =
                    (if weight > *held { weight } else { *held }, if *held < weight { *held } else { weight });
            }
        }
        highest[CLASSES_A_TERM.min(classes - 1)]
    };
    let floors: Vec<f32> = weights.chunks(classes).map(floor).collect();
    let of_class = |class: usize| {
        let above = weights.chunks(classes).zip(&floors).map(|(weights, floor)| (weights[class] - floor).max(0.0));
        Learned::of_words(WordList::from_dense(Weighing::InText, &above.collect::<Vec<_>>()))
    };
    (0..classes).map(of_class).collect()
}

/// `values_of` the channels in each text of the sample that is in `folds`; nothing for the others.
fn measure(
    sample: &Sample,
    words: Option<&Words>,
    channels: &[Learned],
    folds: FoldSet,
    mut values_of: impl FnMut(Series) -> Vec<f32>,
) -> Vec<Vec<f32>> {
    let (index, mut weigher) = (learned::index(words, channels.iter().map(Some)), Weigher::default());
    let of_row = |row: usize| {
        if sample.fold(row) & folds == 0 {
            return Vec::new();
        }
        let reading = sample.data.reading(sample.example(row));
        values_of(learned::measure(
            channels.iter().map(Some),
            words.map(|words| (words, &index)),
            reading,
            &mut weigher,
        ))
    };
    (0..sample.texts.len()).map(of_row).collect()
}

/// The mean of each class's channel, and the arcs and passages of their contrasts.
pub fn propose<'a>(sample: &Sample, fits: &'a WordFits, held_out: FoldSet) -> (Candidates<'a>, Candidates<'a>) {
    let rows: Vec<_> = (0..sample.texts.len()).map(|row| &fits[&(held_out | sample.fold(row))].values[row]).collect();
    let (mut columns, lists) = (columns(&rows).into_iter(), fits[&0].classes.len());
    let mean_of = |(class, values): (usize, Vec<f32>)| {
        Candidate::learned(values, move |without| {
            Matcher::Learned(fits[&without].classes[class].clone(), Summary::Mean)
        })
    };
    // A class without a word of its own leaves nothing to compare.
    let means: Option<Vec<_>> =
        columns.by_ref().take(lists).enumerate().map(mean_of).collect::<Vec<_>>().into_iter().collect();
    let kinds = contrasts(lists)
        .into_iter()
        .flat_map(|contrast| summaries().into_iter().map(move |summary| (contrast.clone(), summary)));
    let shaped = columns.zip(kinds).filter_map(|(values, (contrast, summary)): (_, (Vec<f32>, Summary))| {
        Candidate::learned(values, move |without| {
            let parts = contrast.iter().copied().zip(&fits[&without].classes);
            Matcher::Learned(blends::sum(parts), summary.clone())
        })
    });
    (means.into_iter().flatten().map(Arc::new).collect(), shaped.map(Arc::new).collect())
}

/// A candidate for each summary of a channel that `fit` learns from the texts outside some folds.
pub fn cross_fitted<'a>(
    sample: &Sample,
    fits: Option<&WordFits>,
    held_out: FoldSet,
    fit: &(dyn Fn(FoldSet) -> Learned + Sync),
    summaries: &[Summary],
) -> Vec<Candidate<'a>> {
    let folds: Vec<FoldSet> = sample.data.plan.other_folds(held_out).chain([held_out]).collect();
    let version = |&fold: &FoldSet| {
        let (channel, words) = (fit(held_out | fold), fits.map(|fits| &*fits[&held_out].words));
        let values_of = |course: Series| {
            summaries.iter().map(|summary| summary.find(course.column(0)).value.unwrap_or(f32::NAN)).collect()
        };
        (held_out | fold, (measure(sample, words, std::slice::from_ref(&channel), fold, values_of), channel))
    };
    let versions = FxHashMap::from_iter(parallel::map(&folds, version));
    let rows: Vec<_> = (0..sample.texts.len()).map(|row| &versions[&(held_out | sample.fold(row))].0[row]).collect();
    let values = columns(&rows);
    let channels: FxHashMap<_, _> = versions.into_iter().map(|(without, (_, channel))| (without, channel)).collect();
    let candidate = |(values, summary): (Vec<f32>, &Summary)| {
        let (channels, summary) = (channels.clone(), summary.clone());
        Candidate::learned(values, move |without| Matcher::Learned(channels[&without].clone(), summary.clone()))
    };
    values.into_iter().zip(summaries).filter_map(candidate).collect()
}
