//! Classes that are grades of one thing, and the score on which they lie.

use serde::{Deserialize, Serialize};

use crate::engine::numeric::{centred, correlation, is_moderate, mean};
use crate::engine::phrases::on_scale;

/// Each class is a band of scores. A class gains on the one below it in step with the score, so a scorecard's points
/// and the score say the same.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grades {
    /// The classes, from the lowest up.
    pub order: Vec<usize>,
    /// Where each class ends and the next begins.
    pub cuts: Vec<f32>,
    /// The log-odds of one class over the one below, for each unit of score past their cut.
    pub(crate) sharpness: f32,
    /// The standard deviation of the training texts' scores.
    pub(crate) spread: f32,
    /// For a model that learned from numbers, the lowest and the highest. It gives no score beyond them.
    pub limits: Option<[f32; 2]>,
}

impl Grades {
    /// From each class's points. It is the score, except beyond the ends of the scale.
    pub(crate) fn position(&self, points: &[f32]) -> f32 {
        self.cuts[0] + (points[self.order[1]] - points[self.order[0]]) / self.sharpness
    }

    /// The places of the first class and the last.
    fn ends(&self) -> [f32; 2] {
        [self.cuts[0].min(1.0), self.cuts[self.cuts.len() - 1].max(self.order.len() as f32)]
    }

    /// Beyond the first grade and the last the scale closes up, so that it stays above 0 and still shows progress.
    pub(crate) fn score(&self, points: &[f32]) -> f32 {
        match (self.position(points), self.limits, self.ends()) {
            (position, Some([low, high]), _) => position.clamp(low, high),
            (position, None, [low, _]) if position < low => low + (position - low).exp_m1(),
            (position, None, [_, high]) if position > high => high + (position - high).ln_1p(),
            (position, ..) => position,
        }
    }

    /// The positions whose scores are in a range; nothing where no score is.
    pub(crate) fn positions(&self, min: Option<f32>, max: Option<f32>) -> Option<[f32; 2]> {
        let [low, high] = self.ends();
        let [least, most] = self.limits.unwrap_or([low - 1.0, f32::MAX]);
        let position = |score: f32| match self.limits {
            None if score < low => low + (score - low).ln_1p(),
            None if score > high => high + (score - high).exp_m1(),
            _ => score,
        };
        let (min, max) = (min.unwrap_or(least), max.unwrap_or(most));
        let from = if min > least { position(min) } else { f32::NEG_INFINITY };
        let to = if max < most { position(max) } else { f32::INFINITY };
        (min <= most && max >= least && from < f32::INFINITY && to > f32::NEG_INFINITY).then_some([from, to])
    }

    /// Each class's points at a position.
    pub(crate) fn points_at(&self, score: f32) -> Vec<f32> {
        let mut points = vec![0.0; self.order.len()];
        for (pair, cut) in self.order.windows(2).zip(&self.cuts) {
            points[pair[1]] = points[pair[0]] + self.sharpness * (score - cut);
        }
        centred(points)
    }

    /// Each class's points for so much more score.
    pub(crate) fn points_for(&self, change: f32) -> Vec<f32> {
        centred((0..self.order.len()).map(|class| self.sharpness * change * self.rank(class) as f32).collect())
    }

    /// A class's place in the order, from 0.
    pub fn rank(&self, class: usize) -> usize {
        self.order.iter().position(|&other| other == class).unwrap_or_default()
    }

    pub fn class_at(&self, score: f32) -> usize {
        self.order[self.cuts.partition_point(|&cut| cut < score)]
    }

    /// The scores of a class. Those of the first and the last have no end.
    pub fn band(&self, class: usize) -> [f32; 2] {
        let rank = self.rank(class);
        let low = rank.checked_sub(1).map_or(f32::NEG_INFINITY, |below| self.cuts[below]);
        [low, self.cuts.get(rank).copied().unwrap_or(f32::INFINITY)]
    }

    /// The score that a text should have got: its own number, or the place of its class.
    pub fn true_score(&self, class: Option<usize>, number: Option<f32>) -> Option<f32> {
        if self.limits.is_some() { number } else { class.map(|class| self.rank(class) as f32 + 1.0) }
    }

    /// A score or a difference of scores, with the digits that matter on this scale.
    pub fn text(&self, score: f32) -> String {
        on_scale(score, self.spread)
    }

    pub(super) fn is_sound(&self, classes: usize) -> bool {
        self.order.len() == classes
            && (0..classes).all(|class| self.order.contains(&class))
            && self.cuts.len() + 1 == classes
            && self.cuts.is_sorted()
            && is_moderate(&self.cuts)
            && [self.sharpness, self.spread].iter().all(|size| (1e-12..1e12).contains(size))
            && self.limits.is_none_or(|[low, high]| low <= high)
    }
}

/// How far some scores are from the true ones.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ScoreError {
    pub mean_error: f32,
    /// Pearson's r.
    pub correlation: f32,
}

impl ScoreError {
    /// From each score with the true one; nothing if there are none.
    pub fn of(pairs: &[(f32, f32)]) -> Option<Self> {
        let (scores, truths): (Vec<f32>, Vec<f32>) = pairs.iter().copied().unzip();
        let errors: Vec<f32> = pairs.iter().map(|(score, truth)| (score - truth).abs()).collect();
        (!pairs.is_empty()).then(|| Self { mean_error: mean(&errors), correlation: correlation(&scores, &truths) })
    }

    /// "off by 0.41 on average (correlation 0.77)", for true scores with this standard deviation.
    pub fn text(&self, spread: f32) -> String {
        format!("off by {} on average (correlation {:.2})", on_scale(self.mean_error, spread), self.correlation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::numeric::argmax;

    #[test]
    fn the_points_at_a_score_give_it_back_and_elect_its_band() {
        let grades = Grades { order: vec![1, 2, 0], cuts: vec![1.5, 2.25], sharpness: 3.0, spread: 0.8, limits: None };
        for (score, class) in [(-1.0, 1), (1.4, 1), (1.6, 2), (2.2, 2), (2.3, 0), (9.0, 0)] {
            let points = grades.points_at(score);
            assert!((grades.position(&points) - score).abs() < 1e-5);
            let shown = grades.score(&points);
            assert!(
                (0.0..5.0).contains(&shown) && (grades.positions(Some(shown), None).unwrap()[0] - score).abs() < 1e-4
            );
            assert_eq!((argmax(points), grades.class_at(score)), (class, class));
        }
        assert_eq!([grades.text(1.234), Grades { spread: 15.0, ..grades }.text(61.26)], ["1.23", "61.3"]);
    }
}
