//! A pattern: a shapelet, its channels, and a way to sum up its matches in one number.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::learned::{Learned, Reading};
use super::shapelet::{Figure, Shapelet};
use super::words::Words;
use crate::engine::loops::set_to_kept;
use crate::engine::numeric::{argmax, centred, dot, is_moderate, mean, window_sums};
use crate::engine::series::distance::share_within;
use crate::engine::series::scale::Scale;

/// The five kinds of pattern that a reader meets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// One step of named channels, over the whole text.
    Level,
    /// One step of a channel learned from related words, over the whole text.
    Theme,
    /// Several steps, wherever they recur.
    Figure,
    /// A few steps, at their best match.
    Passage,
    /// The course of the whole text.
    Arc,
}

impl Form {
    /// Whether each step matches by itself.
    pub fn is_stepwise(self) -> bool {
        matches!(self, Self::Level | Self::Theme)
    }

    /// "a level", "an arc".
    pub fn with_article(self) -> &'static str {
        match self {
            Self::Level => "a level",
            Self::Theme => "a theme",
            Self::Figure => "a figure",
            Self::Passage => "a passage",
            Self::Arc => "an arc",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    pub matcher: Matcher,
    /// The mean of its values in the training texts, and their standard deviation.
    pub usual: f32,
    pub spread: f32,
}

/// What a pattern looks for, and so what its value is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matcher {
    Learned(Learned, Summary),
    /// The share of the windows that fit the figure.
    Figure(Figure),
    /// The share of the windows that are within `radius` of the shapelet.
    Share {
        shapelet: Shapelet,
        radius: f32,
    },
    /// The distance of the window nearest to the shapelet.
    Nearest(Shapelet),
}

/// How a learned channel's values become one number.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Summary {
    Mean,
    /// The mean of the highest window, less `contrast` times the text's mean.
    Best {
        steps: usize,
        contrast: f32,
    },
    /// The covariance with a shape: heights at even places from the text's start to its end.
    Arc(Vec<f32>),
}

/// What a pattern found in one text.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Finding {
    /// Nothing where the text has no window to try.
    pub value: Option<f32>,
    /// The windows that match, or the best one.
    pub windows: Vec<Range<usize>>,
}

impl Summary {
    pub fn find(&self, values: &[f32]) -> Finding {
        match self {
            Self::Mean => Finding { value: Some(mean(values)), windows: Vec::new() },
            &Self::Best { steps, contrast } => {
                let steps = steps.min(values.len()).max(1);
                let start = argmax(window_sums(values, steps));
                let window = start..(start + steps).min(values.len());
                Finding { value: Some(mean(&values[window.clone()]) - contrast * mean(values)), windows: vec![window] }
            }
            Self::Arc(shape) => {
                Finding { value: arc_value(&stretched(shape, values.len()), values), windows: Vec::new() }
            }
        }
    }
}

/// A text of fewer steps has no course to speak of.
const LEAST_ARC_STEPS: usize = 4;

/// A shape's height at the middle of each of so many steps, less its mean there.
pub fn stretched(shape: &[f32], steps: usize) -> Vec<f32> {
    let stride = (shape.len() - 1) as f32 / steps as f32;
    let height = |step: i32| {
        let place = (step as f32 + 0.5) * stride;
        let point = (place as i32).min(shape.len() as i32 - 2);
        let (low, high) = (shape[point as usize], shape[point as usize + 1]);
        low + (place - point as f32) * (high - low)
    };
    centred((0..steps as i32).map(height).collect())
}

/// The covariance of some values with a shape that is [`stretched`] to fit them.
#[inline]
pub fn arc_value(heights: &[f32], values: &[f32]) -> Option<f32> {
    (values.len() >= LEAST_ARC_STEPS).then(|| dot(heights, values) / values.len() as f32)
}

fn arc_parts(shape: &[f32], values: &[f32]) -> Vec<f32> {
    let (mut parts, middle) = (stretched(shape, values.len()), mean(values));
    parts.iter_mut().zip(values).for_each(|(part, value)| *part *= value - middle);
    parts
}

impl Matcher {
    pub fn learned(&self) -> Option<&Learned> {
        if let Self::Learned(channel, _) = self { Some(channel) } else { None }
    }

    /// Whether it is made of the words that fit no theme.
    pub fn is_leftover(&self) -> bool {
        self.learned().and_then(|channel| channel.words.as_ref()).is_some_and(|list| list.is_leftover)
    }

    /// `course` holds the values of its learned channel, if it has one.
    pub fn find(&self, reading: Reading, course: &[f32]) -> Finding {
        let steps = reading.text.steps.len();
        let window = |start: usize| start..steps.min(start + self.steps());
        match self {
            Self::Learned(_, summary) => summary.find(course),
            Self::Figure(figure) => {
                let fits = figure.fits(reading);
                let (count, mut windows) = (fits.iter().map(|&fits| usize::from(fits)).sum::<usize>(), Vec::new());
                if count > 0 {
                    let all = fits.iter().enumerate().map(|(start, &fits)| (window(start), fits));
                    set_to_kept(&mut windows, count + 1, all);
                }
                Finding { value: (!fits.is_empty()).then(|| windows.len() as f32 / fits.len() as f32), windows }
            }
            Self::Share { shapelet, radius } => {
                let distances = shapelet.distances(reading);
                let windows = (0..distances.len()).filter(|&start| distances[start] <= *radius).map(window).collect();
                Finding { value: Some(share_within(&distances, *radius)), windows }
            }
            Self::Nearest(shapelet) => {
                let distances = shapelet.distances(reading);
                let start = argmax(distances.iter().map(|distance| -distance));
                Finding { value: distances.get(start).copied(), windows: vec![window(start)] }
            }
        }
    }

    /// The length of its shapelet. That of an arc is stretched to fit each text.
    pub fn steps(&self) -> usize {
        match self {
            Self::Learned(_, Summary::Mean) => 1,
            Self::Learned(_, Summary::Best { steps, .. }) => *steps,
            Self::Learned(_, Summary::Arc(shape)) => shape.len(),
            Self::Figure(figure) => figure.steps,
            Self::Share { shapelet, .. } | Self::Nearest(shapelet) => shapelet.steps(),
        }
    }

    pub fn form(&self) -> Form {
        match self {
            Self::Learned(_, Summary::Arc(_)) => Form::Arc,
            Self::Learned(_, Summary::Best { .. }) | Self::Nearest(_) => Form::Passage,
            Self::Learned(channel, _) if channel.words.is_some() || !channel.embedding.is_empty() => Form::Theme,
            _ if self.steps() == 1 => Form::Level,
            _ => Form::Figure,
        }
    }

    /// How its value comes about, as exports name it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Learned(_, Summary::Mean) => "mean",
            Self::Learned(_, Summary::Best { .. }) => "best",
            Self::Learned(_, Summary::Arc(_)) => "arc",
            Self::Figure(_) | Self::Share { .. } => "share",
            Self::Nearest(_) => "nearest",
        }
    }

    /// Whether a value shows the pattern to be present.
    pub fn passes(&self, value: f32, threshold: f32) -> bool {
        if let Self::Nearest(_) = self { value <= threshold } else { value >= threshold }
    }

    /// The named channels that it reads.
    pub fn channels(&self) -> Vec<usize> {
        match self {
            Self::Learned(channel, _) => channel.curves.iter().map(|curve| curve.channel).collect(),
            Self::Figure(figure) => figure.tracks.iter().map(|track| track.channel).collect(),
            Self::Share { shapelet, .. } | Self::Nearest(shapelet) => {
                shapelet.tracks.iter().map(|track| track.channel).collect()
            }
        }
    }

    /// Each step's part in `value − usual`, which is their mean.
    pub fn parts(&self, finding: &Finding, course: &[f32], usual: f32) -> Vec<f32> {
        let steps = course.len();
        let Some(value) = finding.value else { return vec![0.0; steps] };
        let (mut parts, amount) = match self {
            Self::Learned(_, Summary::Mean) => (course.to_vec(), 0.0),
            Self::Learned(_, Summary::Arc(shape)) => (arc_parts(shape, course), 0.0),
            Self::Figure(_) | Self::Share { .. } => (vec![0.0; steps], value),
            // A best window that falls short of the usual is no more to blame than the rest.
            _ if self.passes(value, usual) => (vec![usual; steps], value - usual),
            _ => (vec![value; steps], 0.0),
        };
        for window in &finding.windows {
            let each = amount * steps as f32 / (finding.windows.len() * window.len()) as f32;
            parts[window.clone()].iter_mut().for_each(|part| *part += each);
        }
        parts.iter_mut().for_each(|part| *part -= usual);
        parts
    }
}

impl Pattern {
    pub(super) fn is_sound(&self, words: Option<&Words>, scales: &[Scale]) -> bool {
        let matcher_fits = match &self.matcher {
            Matcher::Learned(channel, summary) => {
                let summary_fits = match summary {
                    Summary::Mean => true,
                    Summary::Best { contrast, .. } => is_moderate(&[*contrast]),
                    Summary::Arc(shape) => shape.len() > 1 && is_moderate(shape),
                };
                summary_fits && channel.is_sound(words, scales)
            }
            Matcher::Figure(figure) => figure.is_sound(),
            Matcher::Share { shapelet, .. } | Matcher::Nearest(shapelet) => shapelet.is_sound(),
        };
        matcher_fits
            && (1..=1000).contains(&self.matcher.steps())
            && self.matcher.channels().iter().all(|&channel| channel < scales.len())
            && is_moderate(&[self.usual, self.spread])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_share_out_each_summary_exactly() {
        let course = [0.0, 1.0, 4.0, 2.0, 0.0, -1.0];
        let summaries = [
            (Summary::Mean, 1.0),
            (Summary::Best { steps: 2, contrast: 0.5 }, 2.5),
            // The shape is 2.5, 1.5, … −2.5 at the six steps.
            (Summary::Arc(vec![3.0, -3.0]), 5.0 / 6.0),
        ];
        for (summary, value) in summaries {
            let finding = summary.find(&course);
            assert!((finding.value.unwrap() - value).abs() < 1e-5, "{summary:?}");
            for usual in [0.25, 9.0] {
                let parts = Matcher::Learned(Learned::default(), summary.clone()).parts(&finding, &course, usual);
                assert!((mean(&parts) - (value - usual)).abs() < 1e-5, "{summary:?}");
            }
        }
    }
}
