//! An explanation's plots, without their words in place: a page and a picture each set those in their own way.

use super::drawing::{DASHED, Drawing, GREY, WIDTH};
use super::{Explanation, lines};
use crate::app::present::{class_colour, resample};
use crate::engine::explain::{Comparison, Region, rules};
use crate::engine::phrases::count;

pub const PANEL_WIDTH: f32 = 220.0;
pub const PLOT_HEIGHT: f32 = 44.0;
const CHANNELS: usize = 4;
/// A longer text's steps are averaged into this many bars.
const MOST_BARS: usize = 240;

pub struct Plot {
    pub name: String,
    pub note: String,
    pub marks: Drawing,
}

/// Bars up from the middle for the first of two classes, and down for the second.
pub fn leaning(marks: &mut Drawing, width: f32, heights: &[f32], [above, below]: [usize; 2]) {
    let (slot, full) = (width / heights.len() as f32, marks.height);
    marks.rectangle(0.0, width, [full / 2.0; 2], &format!("{GREY}80"));
    for (class, is_above) in [(above, true), (below, false)] {
        let own = heights.iter().enumerate().filter(|(_, height)| (**height >= 0.5) == is_above);
        marks.bars(slot, own.map(|(at, height)| (at, [full / 2.0, full * (1.0 - height)])), &class_colour(class).hex());
    }
}

/// A bar a step. Those of no class are pale, so that the others stand out without their colours too.
pub fn levels(marks: &mut Drawing, width: f32, heights: &[f32], class_of: impl Fn(usize) -> Option<usize>) {
    let (slot, full) = (width / heights.len() as f32, marks.height);
    marks.rectangle(0.0, width, [full - 1.0; 2], &format!("{GREY}80"));
    let mut bars: Vec<_> = heights.iter().enumerate().map(|(at, height)| (class_of(at), at, height)).collect();
    bars.sort_by_key(|&(class, ..)| class);
    for own in bars.chunk_by(|a, b| a.0 == b.0) {
        let fill = own[0].0.map_or(format!("{GREY}90"), |class| class_colour(class).hex());
        marks.bars(slot, own.iter().map(|&(_, at, height)| (at, [full, full * (1.0 - height)])), &fill);
    }
}

/// The points and then the channels, from start to end, each [`WIDTH`] across. The text must have a step.
pub fn course(explanation: &Explanation) -> Vec<Plot> {
    let (analysis, model) = (explanation.analysis, &explanation.analysis.model);
    let steps = analysis.steps.len();
    let bars = steps.min(MOST_BARS);
    let tinted = || {
        let mut marks = Drawing::of_height(PLOT_HEIGHT);
        for region in explanation.regions {
            let [start, end] = [region.steps.start, region.steps.end].map(|step| WIDTH * step as f32 / steps as f32);
            let tint = class_colour(region.supports).hex() + "28";
            marks.rectangle(start, (end - start).max(2.0), [0.0, PLOT_HEIGHT], &tint);
        }
        marks
    };
    let points = analysis.verdict.ok().map(|verdict| {
        let (mut marks, heights) = (tinted(), resample(&analysis.course(), bars).collect::<Vec<_>>());
        leaning(&mut marks, WIDTH, &heights, [verdict.class, verdict.rival]);
        let note = format!("↑ {}   ↓ {}", analysis.class_name(verdict.class), analysis.class_name(verdict.rival));
        Plot { name: "points".into(), note, marks }
    });
    let channel = |at: usize| {
        let (channel, values) = (model.channel(at), analysis.series.column(at));
        let [least, most] =
            [f32::min, f32::max].map(|pick| channel.number(values.iter().copied().reduce(pick).unwrap_or_default()));
        let (mut marks, heights) = (tinted(), resample(analysis.percentiles.column(at), bars).collect::<Vec<_>>());
        levels(&mut marks, WIDTH, &heights, |bar| Some(explanation.region_at(bar * steps / bars)?.1.supports));
        Plot { name: channel.noun(model.unit()), note: format!("{} here", rules::span(&least, &most)), marks }
    };
    points.into_iter().chain(explanation.setup.shown_channels(CHANNELS).into_iter().map(channel)).collect()
}

/// Where a region's middle lies, from 0 at the start of the text to 1.
pub fn place(explanation: &Explanation, region: &Region) -> f32 {
    (region.steps.start + region.steps.end) as f32 / (2 * explanation.analysis.steps.len()) as f32
}

/// The words under the left, the middle and the right of a course.
pub fn axis(explanation: &Explanation) -> [String; 3] {
    let (steps, unit) = (&explanation.analysis.steps, explanation.analysis.model.unit());
    let (first, last) = (steps[0].line, steps[steps.len() - 1].last_line);
    let [start, end] =
        if first == last { ["start", "end"].map(String::from) } else { [first, last].map(|at| lines(at, at)) };
    [start, count(steps.len(), &unit.to_string()), end]
}

/// The passage as bars, and the pattern as a dashed line over them, [`PANEL_WIDTH`] across. The note names that line.
pub fn comparison(comparison: &Comparison, class: usize) -> Plot {
    let Comparison { name, pattern_name, pattern, passage, offset } = comparison;
    let mut marks = Drawing::of_height(PLOT_HEIGHT);
    let slot = PANEL_WIDTH / passage.len().max(offset + pattern.len()) as f32;
    let y = |height: f32| PLOT_HEIGHT * (1.0 - height);
    marks.rectangle(0.0, PANEL_WIDTH, [y(0.0), y(1.0)], &format!("{GREY}20"));
    let bars = passage.iter().enumerate().map(|(step, &height)| (step, [y(0.0), y(height)]));
    marks.bars(slot, bars, &(class_colour(class).hex() + "c0"));
    let is_level = pattern.iter().all(|height| *height == pattern[0]);
    let reach = if is_level { [0.0, 1.0] } else { [0.5, 0.5] };
    let points = |(step, &height): (usize, &f32)| reach.map(|part| (slot * ((offset + step) as f32 + part), y(height)));
    marks.line(pattern.iter().enumerate().flat_map(points), DASHED);
    Plot { name: name.clone(), note: pattern_name.clone(), marks }
}
