//! How far outside a class one step must lie before it is a finding.

use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::learn::propose::Sample;
use crate::engine::model::{Bar, Courses, Goal, Model, ScoreRange, Weigher};
use crate::engine::numeric::quantile;
use crate::engine::parallel;

/// This share of a class's texts, of those that pass as such, have no step past its bar: by points, and by length.
const CLEAN_SHARE: f32 = 0.85;
const SHORT_SHARE: f32 = 0.97;
const MOST_TEXTS_A_CLASS: usize = 200;
/// A step on the very edge is not outside.
const LEAST_BAR: f32 = 1e-3;

/// A bar for each class. `version` is the model with channels that were learned without some folds, since words fit
/// their own training texts better than any others.
pub fn learn(sample: &Sample, version: impl Fn(FoldSet) -> Model + Sync) -> Vec<Bar> {
    let of_class =
        |class| (0..sample.texts.len()).filter(move |&row| sample.labels[row] == class).take(MOST_TEXTS_A_CLASS);
    let of_fold = |fold: FoldSet| {
        let (model, mut weigher, mut worst_steps) = (version(fold), Weigher::default(), Vec::new());
        for class in 0..sample.classes() {
            let goal = Goal::new(&model, &[class], ScoreRange::default());
            for example in of_class(class).filter(|&row| sample.fold(row) == fold).map(|row| sample.example(row)) {
                let decision = model.decide(&example.measured, example.kept_terms(), &mut weigher, Courses::Kept);
                let own = model.own_points(&example.measured, &example.terms, &decision.courses, &mut weigher);
                let rows = own.iter().flat_map(|own| (0..own.steps()).map(|step| own.row(step).collect::<Vec<_>>()));
                let worst = rows.map(|points| goal.shortfall(&points)).fold(LEAST_BAR, f32::max);
                let words = example.measured.step_words.iter().copied().max().unwrap_or_default();
                worst_steps.push((class, goal.is_met(&decision), Bar { shortfall: worst, words }));
            }
        }
        worst_steps
    };
    let texts: Vec<(usize, bool, Bar)> = parallel::flat_map(sample.data.plan.other_folds(0), of_fold);
    let bar = |class: usize| {
        let own = texts.iter().filter(|text| text.0 == class);
        let any_passes = own.clone().any(|text| text.1);
        let worst = own.filter(|text| text.1 == any_passes).map(|text| text.2);
        let (mut shortfalls, mut lengths): (Vec<f32>, Vec<f32>) =
            worst.map(|step| (step.shortfall, step.words as f32)).unzip();
        Bar { shortfall: quantile(&mut shortfalls, CLEAN_SHARE), words: quantile(&mut lengths, SHORT_SHARE) as u32 }
    };
    (0..sample.classes()).map(bar).collect()
}
