//! From out-of-fold predictions to figures. Intervals allow for the texts of a group being right or wrong together.

use serde::Serialize;

use super::Support;
use crate::engine::learn::prepare::folds::Folds;
use crate::engine::model::ScoreError;
use crate::engine::numeric::{mean, wilson_interval};

/// What a method made of one text that it was not trained on.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Prediction {
    /// Nothing where the text got no label, which counts as wrong.
    pub class: Option<usize>,
    /// Only tots gives one.
    pub confidence: Option<f32>,
    /// Only tots gives one, and only where the classes are grades.
    pub score: Option<Scored>,
    /// For the text's own label. Only tots gives it.
    pub support: Option<Support>,
}

/// A text's score, and the one that it should have got.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scored {
    pub given: f32,
    pub truth: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Scores {
    /// Over all texts.
    pub accuracy: f32,
    /// At 95%.
    pub interval: [f32; 2],
    pub macro_f1: f32,
    /// Each fold's accuracy.
    pub folds: Vec<f32>,
    pub per_class: Vec<ClassScores>,
    /// For each true class, its texts that got each class, and last those that got no label.
    pub confusion: Vec<Vec<usize>>,
    /// Over the texts that got a score.
    pub score_error: Option<ScoreError>,
}

/// A share of nothing counts as 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct ClassScores {
    pub precision: f32,
    pub recall: f32,
    pub f1: f32,
    pub texts: usize,
}

/// One method's accuracy less another's, on the same texts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Difference {
    pub accuracy: f32,
    /// At 95%.
    pub interval: [f32; 2],
}

impl Scores {
    pub(super) fn new(plan: &Folds, predictions: &[Prediction]) -> Self {
        let hits = hits(plan, predictions);
        let mut confusion = vec![vec![0; plan.classes + 1]; plan.classes];
        for (&label, prediction) in plan.labels.iter().zip(predictions) {
            confusion[label][prediction.class.unwrap_or(plan.classes)] += 1;
        }
        let per_class: Vec<_> = (0..plan.classes).map(|class| ClassScores::new(&confusion, class)).collect();
        let of_fold = |fold| mean(&plan.inside(fold).into_iter().map(|text| hits[text]).collect::<Vec<_>>());
        let (accuracy, reach) = (mean(&hits), reach(plan, &hits));
        // The number of independent texts that would give the same reach.
        let independent = accuracy * (1.0 - accuracy) * (Z / reach).powi(2);
        let trials = if reach > 0.0 { (independent.round() as usize).min(hits.len()) } else { group_count(plan) };
        let scored = predictions.iter().filter_map(|prediction| prediction.score);
        Self {
            accuracy,
            interval: wilson_interval(accuracy, trials),
            macro_f1: mean(&per_class.iter().map(|class| class.f1).collect::<Vec<_>>()),
            folds: plan.other_folds(0).map(of_fold).collect(),
            per_class,
            confusion,
            score_error: ScoreError::of(&scored.map(|Scored { given, truth }| (given, truth)).collect::<Vec<_>>()),
        }
    }

    /// The texts that got no label.
    pub fn unlabelled(&self) -> usize {
        self.confusion.iter().filter_map(|row| row.last()).sum()
    }
}

impl ClassScores {
    fn new(confusion: &[Vec<usize>], class: usize) -> Self {
        let (texts, given): (usize, usize) =
            (confusion[class].iter().sum(), confusion.iter().map(|row| row[class]).sum());
        let right_among = |total: usize| confusion[class][class] as f32 / total.max(1) as f32;
        Self { precision: right_among(given), recall: right_among(texts), f1: 2.0 * right_among(texts + given), texts }
    }
}

impl Difference {
    pub(super) fn new(plan: &Folds, predictions: &[Prediction], less: &[Prediction]) -> Self {
        let gains: Vec<f32> =
            hits(plan, predictions).iter().zip(hits(plan, less)).map(|(own, other)| own - other).collect();
        let (accuracy, reach) = (mean(&gains), reach(plan, &gains));
        Self { accuracy, interval: [(accuracy - reach).max(-1.0), (accuracy + reach).min(1.0)] }
    }

    /// Whether its interval leaves out zero.
    pub fn is_clear(&self) -> bool {
        self.interval[0] > 0.0 || self.interval[1] < 0.0
    }
}

const Z: f32 = 1.96;

fn hits(plan: &Folds, predictions: &[Prediction]) -> Vec<f32> {
    plan.labels.iter().zip(predictions).map(|(&label, prediction)| f32::from(prediction.class == Some(label))).collect()
}

pub(super) fn group_count(plan: &Folds) -> usize {
    plan.groups.iter().max().map_or(0, |last| last + 1)
}

/// Half the 95% interval of the values' mean, from its cluster-robust standard error.
fn reach(plan: &Folds, values: &[f32]) -> f32 {
    let (mean, groups) = (f64::from(mean(values)), group_count(plan));
    let mut residuals = vec![0.0; groups];
    values.iter().zip(&plan.groups).for_each(|(&value, &group)| residuals[group] += f64::from(value) - mean);
    let freedom = (groups - 1).max(1) as f32;
    let squares = residuals.iter().map(|residual| residual * residual).sum::<f64>() as f32;
    // Student's t, by the first terms of its expansion about the normal.
    let t = Z + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3);
    t * (squares * groups as f32 / freedom).sqrt() / values.len() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn predictions(classes: impl IntoIterator<Item = Option<usize>>) -> Vec<Prediction> {
        classes.into_iter().map(|class| Prediction { class, ..Prediction::default() }).collect()
    }

    #[test]
    fn figures_worked_out_by_hand() {
        let plan = Folds::new(2, vec![0, 0, 0, 0, 1, 1], (0..6).collect(), 2, 0);
        let scores = Scores::new(&plan, &predictions([Some(0), Some(0), Some(1), None, Some(1), Some(1)]));
        assert_eq!(scores.confusion, [[2, 1, 1], [0, 2, 0]]);
        assert_eq!((scores.accuracy, scores.unlabelled()), (4.0 / 6.0, 1));
        assert_eq!(scores.per_class[0], ClassScores { precision: 1.0, recall: 0.5, f1: 2.0 / 3.0, texts: 4 });
        assert_eq!(scores.per_class[1], ClassScores { precision: 2.0 / 3.0, recall: 1.0, f1: 0.8, texts: 2 });
    }

    #[test]
    fn ten_copies_of_each_text_do_not_narrow_an_interval() {
        let interval = |copies: usize| {
            let groups: Vec<usize> = (0..40 * copies).map(|text| text / copies).collect();
            let guesses = predictions(groups.iter().map(|group| Some(usize::from(group % 4 == 0))));
            Scores::new(&Folds::new(2, vec![0; groups.len()], groups, 5, 0), &guesses).interval
        };
        assert_eq!(interval(10), interval(1));
    }

    #[test]
    fn a_difference_has_the_interval_of_a_paired_t_test() {
        let plan = Folds::new(2, vec![0; 10], (0..10).collect(), 2, 0);
        let right = |count: usize| predictions((0..10).map(|text| Some(usize::from(text >= count))));
        // Five gains in ten: the standard error is 1/6, and t is 2.262.
        let difference = Difference::new(&plan, &right(9), &right(4));
        assert!((difference.interval[1] - (0.5 + 2.262 / 6.0)).abs() < 1e-3 && difference.is_clear(), "{difference:?}");
        assert!(!Difference::new(&plan, &right(9), &right(8)).is_clear());
    }
}
