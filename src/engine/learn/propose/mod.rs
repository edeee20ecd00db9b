//! Proposes patterns of every form, each with its value in each text.

pub mod arcs;
pub mod blends;
pub mod dense;
pub mod descent;
pub mod figures;
pub mod levels;
pub mod passages;
pub mod ridge;
mod sample;
pub mod svm;
pub mod windows;
pub mod words;

use std::sync::Arc;

use multiversion::multiversion;
pub use sample::Sample;

use super::prepare::folds::FoldSet;
use crate::engine::model::{Figure, Matcher, Pattern, Summary};
use crate::engine::numeric::{dot, sum};

/// Figures over one channel whose values correlate more than this say the same.
const SAME_FIGURE: f32 = 0.85;

#[derive(Clone, Copy, PartialEq)]
enum Versions {
    /// Of one channel, by percentile or by value.
    Level(usize),
    /// For one class, at each length.
    Passage(usize),
}

/// A pattern that a model might use.
pub struct Candidate<'a> {
    /// The pattern as it is when learned without the texts of some folds.
    make: Box<dyn Fn(FoldSet) -> Matcher + Send + Sync + 'a>,
    /// For each text of the sample, standardised. No value comes from a channel that was learned from its text.
    pub values: Vec<f32>,
    pub usual: f32,
    pub spread: f32,
    /// How many numbers a reader has to take in. Of equal patterns the simplest is chosen.
    pub complexity: usize,
    /// About how many unrelated candidates of its kind there are. The more, the better the best of them looks by chance.
    pub kin: f32,
    /// The fold of the text that it was cut from, if it was.
    pub source: FoldSet,
    /// Whether a lower value has more of the pattern.
    pub is_distance: bool,
    /// Whether its value is a share of the windows.
    pub is_share: bool,
    pub figure: Option<Figure>,
    /// What it is one version of, if several would have the same name.
    version_of: Option<Versions>,
}

pub type Candidates<'a> = Vec<Arc<Candidate<'a>>>;

impl<'a> Candidate<'a> {
    /// A value that a text lacks is NaN. Nothing if the values never vary.
    pub fn learned(mut values: Vec<f32>, make: impl Fn(FoldSet) -> Matcher + Send + Sync + 'a) -> Option<Self> {
        let (usual, spread) = standardise(&mut values);
        (spread > 1e-6).then(|| Self {
            make: Box::new(make),
            values,
            usual,
            spread,
            complexity: 1,
            kin: 5.0,
            source: 0,
            is_distance: false,
            is_share: false,
            figure: None,
            version_of: None,
        })
    }

    /// For a pattern that owes nothing to any label.
    pub fn fixed(values: Vec<f32>, matcher: Matcher) -> Option<Self> {
        let complexity = match &matcher {
            Matcher::Learned(..) => 1 + usize::from(matcher.steps() > 1),
            _ => matcher.steps() * matcher.channels().len(),
        };
        let figure = if let Matcher::Figure(figure) = &matcher { Some(figure.clone()) } else { None };
        let is_distance = matches!(matcher, Matcher::Nearest(_));
        let kin = match matcher {
            Matcher::Learned(_, Summary::Mean) => 15.0,
            Matcher::Learned(..) => 1000.0,
            _ => 150.0 * (matcher.steps() as f32).min(3.0).powi(2),
        };
        let is_share = matches!(matcher, Matcher::Figure(_) | Matcher::Share { .. });
        let is_level = matches!(matcher, Matcher::Learned(_, Summary::Mean));
        let version_of = matcher.channels().first().copied().filter(|_| is_level).map(Versions::Level);
        Some(Self {
            complexity,
            kin,
            version_of,
            figure,
            is_distance,
            is_share,
            ..Self::learned(values, move |_| matcher.clone())?
        })
    }

    /// Whether it is the other, or says the same again. Two such rows would be set against each other, and neither's
    /// points would make sense alone.
    pub fn repeats(&self, other: &Self) -> bool {
        let share_a_channel = |(a, b): (&Figure, &Figure)| a.tracks[0].channel == b.tracks[0].channel;
        let are_alike = self.figure.as_ref().zip(other.figure.as_ref()).is_some_and(share_a_channel)
            && dot(&self.values, &other.values) > SAME_FIGURE * self.values.len() as f32;
        std::ptr::eq(self, other) || are_alike || (self.version_of.is_some() && self.version_of == other.version_of)
    }

    pub fn matcher(&self, without: FoldSet) -> Matcher {
        (self.make)(without)
    }

    pub fn pattern(&self, without: FoldSet) -> Pattern {
        Pattern { matcher: self.matcher(without), usual: self.usual, spread: self.spread }
    }
}

/// Returns the mean and the standard deviation. A missing value becomes the mean.
#[multiversion(targets = "simd")]
fn standardise(values: &mut [f32]) -> (f32, f32) {
    let known = values.iter().map(|value| u32::from(!value.is_nan())).sum::<u32>().max(1) as f32;
    let filled: Vec<f32> = values.iter().map(|&value| if value.is_nan() { 0.0 } else { value }).collect();
    let usual = sum(&filled) / known;
    values.iter_mut().for_each(|value| *value = if value.is_nan() { 0.0 } else { *value - usual });
    let spread = (dot(values, values) / values.len() as f32).sqrt();
    let factor = spread.max(1e-9).recip();
    values.iter_mut().for_each(|value| *value *= factor);
    (usual, spread)
}

/// Turns a row of values for each text into a column for each pattern.
fn columns(rows: &[impl AsRef<[f32]>]) -> Vec<Vec<f32>> {
    let width = rows.first().map_or(0, |row| row.as_ref().len());
    (0..width).map(|column| rows.iter().map(|row| row.as_ref()[column]).collect()).collect()
}
