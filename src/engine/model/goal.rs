//! What is wanted of a text, and how far some points fall short of it.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::{Decision, Model};
use crate::engine::features::Builtin;
use crate::engine::numeric::add_scaled;

/// The acceptable scores, ends included.
#[derive(Debug, Clone, Copy, Default)]
pub struct ScoreRange {
    pub min: Option<f32>,
    pub max: Option<f32>,
}

impl ScoreRange {
    /// Whether it has an end.
    pub fn is_set(self) -> bool {
        self.min.or(self.max).is_some()
    }

    pub fn contains(self, score: f32) -> bool {
        self.min.is_none_or(|min| score >= min) && self.max.is_none_or(|max| score <= max)
    }

    /// "a score of at most 2.5".
    pub fn text(self) -> Option<String> {
        Some(match (self.min, self.max) {
            (Some(min), Some(max)) => format!("a score from {min} to {max}"),
            (Some(min), None) => format!("a score of at least {min}"),
            (None, max) => format!("a score of at most {}", max?),
        })
    }

    fn bits(self) -> [Option<u32>; 2] {
        [self.min, self.max].map(|end| end.map(f32::to_bits))
    }
}

impl PartialEq for ScoreRange {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for ScoreRange {}

impl Hash for ScoreRange {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bits().hash(hasher);
    }
}

/// How far outside a class one step must lie to be a finding by itself.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bar {
    /// In the units of [`Goal::shortfall`].
    pub shortfall: f32,
    /// Easy words make up for length in a score, but not for that of a step longer than this.
    pub words: u32,
}

/// The ways in which a text may pass.
pub(crate) struct Goal<'a> {
    model: &'a Model,
    range: ScoreRange,
    targets: Vec<Target>,
    unwanted: Vec<usize>,
}

/// An acceptable class, with those of its positions on the scale that are acceptable.
struct Target {
    class: usize,
    scores: [f32; 2],
}

impl Target {
    /// Whether a score is nearer to leaving by the top than by the bottom.
    fn is_below(&self, score: f32) -> bool {
        score - self.scores[1] > self.scores[0] - score
    }
}

/// A class that some points favour, and the acceptable one that they come nearest to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Contest {
    pub class: usize,
    pub against: usize,
}

impl<'a> Goal<'a> {
    /// With no classes named, any will do.
    pub fn new(model: &'a Model, classes: &[usize], range: ScoreRange) -> Self {
        let all = 0..model.classes.len();
        let (wanted, unwanted): (Vec<_>, _) = all.partition(|class| classes.is_empty() || classes.contains(class));
        let target = |class: usize| {
            let Some(grades) = &model.grades else { return Some(Target { class, scores: [0.0; 2] }) };
            let ([low, high], [from, to]) = (grades.band(class), grades.positions(range.min, range.max)?);
            (low.max(from) <= high.min(to)).then_some(Target { class, scores: [low.max(from), high.min(to)] })
        };
        Self { model, range, targets: wanted.into_iter().filter_map(target).collect(), unwanted }
    }

    pub fn can_be_met(&self) -> bool {
        !self.targets.is_empty()
    }

    pub fn is_met(&self, decision: &Decision) -> bool {
        !self.unwanted.contains(&decision.class) && decision.score.is_none_or(|score| self.range.contains(score))
    }

    fn strongest_unwanted(&self, points: &[f32]) -> Option<usize> {
        self.unwanted.iter().copied().max_by(|&a, &b| points[a].total_cmp(&points[b]))
    }

    /// In units of score where there is one, and otherwise in log-odds. It is not above 0 within the target.
    fn distance(&self, target: &Target, points: &[f32]) -> f32 {
        match (&self.model.grades, target.scores) {
            (Some(grades), [low, high]) => (low - grades.position(points)).max(grades.position(points) - high),
            (None, _) => self.strongest_unwanted(points).map_or(f32::MIN, |other| points[other] - points[target.class]),
        }
    }

    fn nearest(&self, points: &[f32]) -> Option<&Target> {
        self.targets.iter().min_by(|a, b| self.distance(a, points).total_cmp(&self.distance(b, points)))
    }

    /// Above 0 where some points would not pass.
    pub fn shortfall(&self, points: &[f32]) -> f32 {
        self.nearest(points).map_or(0.0, |target| self.distance(target, points))
    }

    fn is_past_every_bar(&self, is_past: impl Fn(&Target, Bar) -> bool) -> bool {
        self.targets.iter().all(|target| self.model.bars.get(target.class).is_some_and(|&bar| is_past(target, bar)))
    }

    /// Whether one step's own points are clearly outside every acceptable class.
    pub fn is_clearly_missed(&self, points: &[f32]) -> bool {
        self.is_past_every_bar(|target, bar| self.distance(target, points) > bar.shortfall)
    }

    /// For a step that is clearly too long, the row that counts length, and where that pulls the score.
    pub fn overlong(&self, words: u32) -> Option<(usize, Contest)> {
        if !self.is_past_every_bar(|_, bar| words > bar.words) {
            return None;
        }
        let (model, grades, card) = (self.model, self.model.grades.as_ref()?, self.model.scorecard.as_ref()?);
        let length = model.features.builtin.iter().position(|&channel| channel == Builtin::Words)?;
        let is_length = |row: &usize| {
            let matcher = &model.patterns[*row].matcher;
            matcher.learned().is_some() && matcher.form().is_stepwise() && matcher.channels() == [length]
        };
        let row = (0..card.rows()).find(is_length)?;
        let mut longer = card.whole().start.clone();
        add_scaled(&mut longer, 1.0, &card.weights[row]);
        let is_up = grades.position(&longer) > grades.position(&card.whole().start);
        let far = grades.points_at(grades.cuts[0] + 100.0 * if is_up { grades.spread } else { -grades.spread });
        Some((row, self.contest(&far).filter(|_| self.shortfall(&far) > 0.0)?))
    }

    /// As [`Goal::shortfall`], but on a scale only to the side on which the points of the `whole` text miss.
    pub fn excess(&self, whole: &[f32]) -> impl Fn(&[f32]) -> f32 {
        let side = self.model.grades.as_ref().zip(self.nearest(whole)).map(|(grades, target)| {
            let [low, high] = target.scores;
            if target.is_below(grades.position(whole)) { (grades, 1.0, high) } else { (grades, -1.0, low) }
        });
        move |points| {
            side.map_or_else(|| self.shortfall(points), |(grades, way, end)| way * (grades.position(points) - end))
        }
    }

    /// For points that fall short. Where a range ends inside a band, the classes stand only for its two directions.
    pub fn contest(&self, points: &[f32]) -> Option<Contest> {
        let target = self.nearest(points)?;
        let Some(grades) = &self.model.grades else {
            return Some(Contest { class: self.strongest_unwanted(points)?, against: target.class });
        };
        let (position, wanted, top) = (grades.position(points), grades.rank(target.class), grades.order.len() - 1);
        let own = grades.rank(grades.class_at(position));
        let (class, against) = if target.is_below(position) {
            (own.max(wanted + 1).min(top), wanted.min(top - 1))
        } else {
            (own.min(wanted.saturating_sub(1)), wanted.max(1))
        };
        Some(Contest { class: grades.order[class], against: grades.order[against] })
    }
}
