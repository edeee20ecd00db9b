//! Plots: channels over a whole text, and a passage under the pattern that it matched.

use crate::app::present::{class_colour, fit, resample};
use crate::engine::explain::{Comparison, Region, rules};
use crate::engine::phrases::count;

use super::markup::escaped;
use super::{Explanation, lines};

const WIDTH: f32 = 720.0;
const MARGIN: f32 = 20.0;
const CHANNELS: usize = 4;
/// A longer text's steps are averaged into this many bars.
const MOST_BARS: usize = 240;
const PLOT_HEIGHT: f32 = 44.0;
/// A line of text.
const CAPTION: f32 = 20.0;
const PANELS_ACROSS: usize = 3;
const PANEL_WIDTH: f32 = WIDTH / PANELS_ACROSS as f32;
const PANEL_HEIGHT: f32 = PLOT_HEIGHT + 2.6 * CAPTION;
const GREY: &str = "#9aa0a6";
const FAINT: &str = r#"opacity=".65""#;

/// Shapes from the top left corner, in the colour of the text around them.
#[derive(Default)]
struct Drawing {
    shapes: String,
    height: f32,
}

impl Drawing {
    fn text(&mut self, x: f32, baseline: f32, attributes: &str, text: &str) {
        self.shapes += &format!(r#"<text x="{x:.1}" y="{baseline:.1}" {attributes}>{}</text>"#, escaped(text));
    }

    /// Between two heights, in either order.
    fn rectangle(&mut self, x: f32, width: f32, [from, to]: [f32; 2], fill: &str) {
        let (y, height) = (from.min(to), (from - to).abs().max(1.0));
        self.shapes +=
            &format!(r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#);
    }

    /// A bar in the middle of its slot.
    fn bar(&mut self, x: f32, slot: f32, ends: [f32; 2], fill: &str) {
        let width = (0.8 * slot).min(36.0);
        self.rectangle(x + (slot - width) / 2.0, width, ends, fill);
    }

    fn caption(&mut self, attributes: &str, text: &str) {
        self.text(0.0, self.height + 0.7 * CAPTION, attributes, text);
        self.height += CAPTION;
    }

    fn append(&mut self, below: &Self) {
        self.shapes += &format!("<g transform=\"translate(0 {:.1})\">{}</g>\n", self.height, below.shapes);
        self.height += below.height;
    }

    fn element(&self, title: &str, margin: f32, style: &str) -> String {
        let (width, height) = (WIDTH + 2.0 * margin, (self.height + 2.0 * margin).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" viewBox=\"-{margin} -{margin} {width} {height}\" \
            width=\"{width}\" height=\"{height}\" font-family=\"system-ui, sans-serif\" font-size=\"12\" \
            fill=\"currentColor\" {style}><title>{}</title>\n{}</svg>\n",
            escaped(title),
            self.shapes
        )
    }
}

/// All the plots of a text, as a file of their own.
pub fn picture(explanation: &Explanation) -> String {
    let (analysis, id, mut drawing) = (explanation.analysis, &explanation.document.id, Drawing::default());
    drawing.shapes = format!(r##"<rect x="-{MARGIN}" y="-{MARGIN}" width="100%" height="100%" fill="#fff"/>"##);
    drawing.caption(
        r#"font-size="15" font-weight="bold""#,
        &format!("{}: {}", fit(id, 50).trim_end(), analysis.verdict_text()),
    );
    analysis.reason().iter().for_each(|reason| drawing.caption(FAINT, reason));
    drawing.append(&course_drawing(explanation));
    for (rank, region) in (1..).zip(explanation.regions) {
        let (class, place) = (analysis.class_name(region.supports), lines(region.first_line, region.last_line));
        drawing.height += CAPTION / 2.0;
        let attributes = format!(r#"font-weight="bold" fill="{}""#, class_colour(region.supports).hex());
        drawing.caption(&attributes, &format!("{rank}. {class}, {place}"));
        drawing.append(&comparison_drawing(explanation, region));
    }
    drawing.element(id, MARGIN, r##"color="#202124""##)
}

/// The points and the channels from start to end, for a page.
pub fn course(explanation: &Explanation) -> String {
    course_drawing(explanation).element("The text's measurements, from start to end", 0.0, "")
}

/// A passage under what it is compared with, for a page.
pub fn comparison(explanation: &Explanation, region: &Region) -> String {
    comparison_drawing(explanation, region).element("The passage against what it is compared with", 0.0, "")
}

fn course_drawing(explanation: &Explanation) -> Drawing {
    let (analysis, model, mut plots) = (explanation.analysis, &explanation.analysis.model, Drawing::default());
    let steps = analysis.steps.len();
    if steps == 0 {
        return plots;
    }
    let (bars, right) = (steps.min(MOST_BARS), format!(r#"text-anchor="end" {FAINT}"#));
    let slot = WIDTH / bars as f32;
    let mut plot = |name: &str, note: &str, heights: &[f32], base: f32, fill: &dyn Fn(usize, f32) -> String| {
        plots.text(WIDTH, plots.height + 0.7 * CAPTION, &right, note);
        plots.caption(r#"font-weight="600""#, name);
        let (top, bottom) = (plots.height, plots.height + PLOT_HEIGHT);
        for region in explanation.regions {
            let [start, end] = [region.steps.start, region.steps.end].map(|step| WIDTH * step as f32 / steps as f32);
            let tint = class_colour(region.supports).hex() + "28";
            plots.rectangle(start, (end - start).max(2.0), [top, bottom], &tint);
        }
        let y = |height: f32| bottom - PLOT_HEIGHT * height;
        plots.rectangle(0.0, WIDTH, [y(base); 2], &format!("{GREY}80"));
        for (at, height) in resample(heights, bars).enumerate() {
            plots.bar(slot * at as f32, slot, [y(base), y(height)], &fill(at * steps / bars, height));
        }
        plots.height = bottom + 6.0;
    };
    if let Ok(verdict) = analysis.verdict {
        let note = format!("↑ {}   ↓ {}", analysis.class_name(verdict.class), analysis.class_name(verdict.rival));
        let fill = |_, height| class_colour(if height < 0.5 { verdict.rival } else { verdict.class }).hex();
        plot("points", &note, &analysis.course(), 0.5, &fill);
    }
    for at in explanation.setup.shown_channels(CHANNELS) {
        let (channel, values) = (model.channel(at), analysis.series.column(at));
        let [least, most] =
            [f32::min, f32::max].map(|pick| channel.number(values.iter().copied().reduce(pick).unwrap_or_default()));
        let fill = |step, _| {
            explanation.region_at(step).map_or(GREY.into(), |(_, region)| class_colour(region.supports).hex())
        };
        let note = format!("{} here", rules::span(&least, &most));
        plot(&channel.noun(model.unit()), &note, analysis.percentiles.column(at), 0.0, &fill);
    }
    for (rank, region) in (1..).zip(explanation.regions) {
        let middle = WIDTH * (region.steps.start + region.steps.end) as f32 / (2 * steps) as f32;
        let attributes =
            format!(r#"text-anchor="middle" font-weight="bold" fill="{}""#, class_colour(region.supports).hex());
        plots.text(middle.clamp(6.0, WIDTH - 6.0), plots.height + 0.5 * CAPTION, &attributes, &rank.to_string());
    }
    plots.height += if explanation.regions.is_empty() { 0.0 } else { 0.6 * CAPTION };
    let (first, last) = (analysis.steps[0].line, analysis.steps[steps - 1].last_line);
    let [start, end] =
        if first == last { ["start", "end"].map(String::from) } else { [first, last].map(|at| lines(at, at)) };
    plots.text(WIDTH, plots.height + 0.7 * CAPTION, &right, &end);
    let middle = format!(r#"text-anchor="middle" {FAINT}"#);
    plots.text(WIDTH / 2.0, plots.height + 0.7 * CAPTION, &middle, &count(steps, &model.unit().to_string()));
    plots.caption(FAINT, &start);
    plots
}

fn comparison_drawing(explanation: &Explanation, region: &Region) -> Drawing {
    let (mut panels, colour) = (Drawing::default(), class_colour(region.supports).hex());
    for (at, comparison) in explanation.analysis.compare(region).iter().enumerate() {
        let (left, top) = (PANEL_WIDTH * (at % PANELS_ACROSS) as f32, PANEL_HEIGHT * (at / PANELS_ACROSS) as f32);
        panel(&mut panels, left, top, comparison, &colour);
        panels.height = top + PANEL_HEIGHT;
    }
    panels
}

/// The passage as bars, and the pattern as a dashed line over them.
fn panel(drawing: &mut Drawing, left: f32, top: f32, comparison: &Comparison, colour: &str) {
    let Comparison { name, pattern_name, pattern, passage, offset } = comparison;
    let (width, bottom) = (PANEL_WIDTH - MARGIN, top + CAPTION + PLOT_HEIGHT);
    let slot = width / passage.len().max(offset + pattern.len()) as f32;
    let (x, y) = (|step: f32| left + slot * step, |height: f32| bottom - PLOT_HEIGHT * height);
    drawing.text(left, top + 0.7 * CAPTION, r#"font-size="11" font-weight="600""#, fit(name, 36).trim_end());
    drawing.rectangle(left, width, [y(0.0), y(1.0)], &format!("{GREY}20"));
    for (step, &height) in passage.iter().enumerate() {
        drawing.bar(x(step as f32), slot, [bottom, y(height)], &format!("{colour}c0"));
    }
    let is_level = pattern.iter().all(|height| *height == pattern[0]);
    let reach = if is_level { [0.0, 1.0] } else { [0.5, 0.5] };
    let points = pattern
        .iter()
        .enumerate()
        .flat_map(|(step, &height)| reach.map(|part| (x((offset + step) as f32 + part), y(height))));
    let dashed = |points: &str| {
        format!(
            r#"<polyline points="{points}" fill="none" stroke="currentColor" stroke-width="1.5" stroke-dasharray="4 3"/>"#
        )
    };
    drawing.shapes += &dashed(&points.map(|(x, y)| format!("{x:.1},{y:.1} ")).collect::<String>());
    let key = bottom + 0.55 * CAPTION;
    drawing.shapes += &dashed(&format!("{left:.1},{key:.1} {:.1},{key:.1}", left + 12.0));
    drawing.text(left + 16.0, key + 4.0, &format!(r#"font-size="11" {FAINT}"#), fit(pattern_name, 40).trim_end());
}
