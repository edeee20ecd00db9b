//! A pattern beside the passage that matched it, ready to draw.

use super::names::ingredients;
use super::rules::{outline, sketch, to_unit_range};
use super::{Analysis, Region};
use crate::engine::features::Builtin;
use crate::engine::model::{Form, Matcher, Summary};
use crate::engine::numeric::mean;

/// A course through a whole text is drawn in at most this many bars.
const COURSE_CELLS: usize = 16;
/// A passage is drawn with this many steps on either side.
const CONTEXT: usize = 4;

/// One channel of a pattern, and the text under it. Heights are from 0 to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    /// What is drawn, such as "hard words".
    pub name: String,
    /// What `pattern` is, such as "the pattern" or "usual for advanced".
    pub pattern_name: String,
    pub pattern: Vec<f32>,
    /// The region's steps or, for an arc or a theme, the whole text.
    pub passage: Vec<f32>,
    /// The place in `passage` at which the pattern starts.
    pub offset: usize,
}

impl Analysis {
    /// A level against what is usual for the class that lost, a theme through the text, a figure step by step, a
    /// passage among its neighbours, and an arc over the text's own course.
    pub fn compare(&self, region: &Region) -> Vec<Comparison> {
        let (model, pattern, steps) = (&*self.model, region.shapelet - 1, region.steps.clone());
        let course = self.decision.courses.column(pattern);
        let drawn = |name: &str, pattern_name: &str, pattern, passage, offset| Comparison {
            name: name.into(),
            pattern_name: pattern_name.into(),
            pattern,
            passage,
            offset,
        };
        let passage = |channel: usize| self.percentiles.column(channel)[steps.clone()].to_vec();
        match self.matcher(pattern) {
            Matcher::Learned(channel, Summary::Arc(shape)) => {
                let arc = format!("the arc; high: {}", ingredients(model, channel, true, 1));
                let own = to_unit_range(smoothed(&in_cells(course)));
                let way = |height: f32| if region.is_high { height } else { 1.0 - height };
                vec![drawn(
                    "the text, start to end",
                    &arc,
                    outline(shape, own.len()).into_iter().map(way).collect(),
                    own,
                    0,
                )]
            }
            Matcher::Learned(_, Summary::Best { .. }) => {
                let around = steps.start.saturating_sub(CONTEXT)..course.len().min(steps.end + CONTEXT);
                let heights = to_unit_range(course.to_vec())[around.clone()].to_vec();
                vec![drawn(
                    "likeness to the pattern",
                    "the passage",
                    vec![0.9; steps.len()],
                    heights,
                    steps.start - around.start,
                )]
            }
            matcher @ Matcher::Learned(..) if matcher.form() == Form::Theme => {
                let way = if region.is_high { 1.0 } else { -1.0 };
                let values = in_cells(course).into_iter().chain([model.patterns[pattern].usual, 0.0]);
                let mut heights = to_unit_range(values.map(|value| way * value).collect());
                let usual = heights.split_off(heights.len() - 2)[0];
                vec![drawn("the theme, start to end", "usual in a text", vec![usual; heights.len()], heights, 0)]
            }
            Matcher::Learned(channel, _) => {
                let level = |channel: usize| {
                    let usual = vec![model.usual(channel, region.against).percentile; steps.len()];
                    let usual_name = format!("usual for {}", self.class_text(region.against));
                    drawn(&model.channel(channel).noun(model.unit), &usual_name, usual, passage(channel), 0)
                };
                channel.curves.iter().take(2).map(|curve| level(curve.channel)).collect()
            }
            _ => {
                // Of a rhyme scheme, only the distances at which lines do rhyme are worth a picture.
                let is_drawn = |(channel, heights): &(usize, Vec<f32>)| {
                    let is_rhyme =
                        model.features.builtin.get(*channel).is_some_and(|own| Builtin::RHYMES.contains(own));
                    !is_rhyme || heights.iter().any(|&height| height > 0.6)
                };
                let track = |(channel, heights): (usize, Vec<f32>)| {
                    let offset = steps.len().saturating_sub(heights.len());
                    drawn(&model.channel(channel).noun(model.unit), "the pattern", heights, passage(channel), offset)
                };
                sketch(model, pattern).tracks.into_iter().filter(is_drawn).map(track).collect()
            }
        }
    }
}

fn in_cells(values: &[f32]) -> Vec<f32> {
    let cells = COURSE_CELLS.min(values.len());
    (0..cells).map(|cell| mean(&values[cell * values.len() / cells..(cell + 1) * values.len() / cells])).collect()
}

/// Each value with its neighbours.
fn smoothed(values: &[f32]) -> Vec<f32> {
    (0..values.len()).map(|at| mean(&values[at.saturating_sub(1)..values.len().min(at + 2)])).collect()
}
