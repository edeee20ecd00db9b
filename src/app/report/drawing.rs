//! SVG shapes, for a file of their own or for a page.

use super::markup::escaped;
use crate::app::present::wrap;

/// Of a file, within its margins.
pub const WIDTH: f32 = 720.0;
const MARGIN: f32 = 20.0;
/// A line of text, and about the letters that fit across a file.
pub const CAPTION: f32 = 20.0;
const LETTERS_ACROSS: usize = 110;
pub const GREY: &str = "#9aa0a6";
pub const FAINT: &str = r#"opacity=".7""#;
pub const DASHED: &str = r#"fill="none" stroke="currentColor" stroke-width="1.5" stroke-dasharray="4 3""#;

/// Shapes from the top left corner, in the colour of the text around them.
#[derive(Default)]
pub struct Drawing {
    shapes: String,
    pub height: f32,
}

impl Drawing {
    pub fn of_height(height: f32) -> Self {
        Self { shapes: String::new(), height }
    }

    pub fn text(&mut self, x: f32, baseline: f32, attributes: &str, text: &str) {
        self.shapes += &format!(r#"<text x="{x:.1}" y="{baseline:.1}" {attributes}>{}</text>"#, escaped(text));
    }

    /// Between two heights, in either order.
    pub fn rectangle(&mut self, x: f32, width: f32, ends: [f32; 2], fill: &str) {
        self.rectangles([(x, width, ends)], fill);
    }

    /// As one path, which keeps a page of many plots light.
    fn rectangles(&mut self, rectangles: impl IntoIterator<Item = (f32, f32, [f32; 2])>, fill: &str) {
        let outline = |(x, width, [from, to]): (f32, f32, [f32; 2])| {
            let (top, bottom) = (from.min(to).round(), from.max(to).round());
            format!("M{x:.1} {top}h{width:.1}v{}H{x:.1}z", (bottom - top).max(1.0))
        };
        let path: String = rectangles.into_iter().map(outline).collect();
        if !path.is_empty() {
            self.shapes += &format!(r#"<path d="{path}" fill="{fill}"/>"#);
        }
    }

    /// Each bar in the middle of its slot, counted from 0, and between its two heights.
    pub fn bars(&mut self, slot: f32, bars: impl IntoIterator<Item = (usize, [f32; 2])>, fill: &str) {
        let width = (0.8 * slot).min(36.0);
        let bar = |(at, ends): (usize, [f32; 2])| (slot * at as f32 + (slot - width) / 2.0, width, ends);
        self.rectangles(bars.into_iter().map(bar), fill);
    }

    /// Its thickness stays the same where the drawing is stretched.
    pub fn line(&mut self, points: impl IntoIterator<Item = (f32, f32)>, attributes: &str) {
        let points: Vec<_> = points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.shapes +=
            &format!(r#"<polyline points="{}" vector-effect="non-scaling-stroke" {attributes}/>"#, points.join(" "));
    }

    pub fn dot(&mut self, x: f32, y: f32, radius: f32) {
        self.shapes += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"/>"#);
    }

    /// A line of text below all that is drawn.
    pub fn caption(&mut self, attributes: &str, text: &str) {
        self.text(0.0, self.height + 0.7 * CAPTION, attributes, text);
        self.height += CAPTION;
    }

    /// The same, on as many lines as it takes.
    pub fn paragraph(&mut self, attributes: &str, text: &str) {
        wrap(text, LETTERS_ACROSS).for_each(|row| self.caption(attributes, text[row].trim_end()));
    }

    pub fn place(&mut self, x: f32, y: f32, other: &Self) {
        self.shapes += &format!("<g transform=\"translate({x:.1} {y:.1})\">{}</g>\n", other.shapes);
    }

    pub fn append(&mut self, below: &Self) {
        self.place(0.0, self.height, below);
        self.height += below.height;
    }

    /// Dark on white, with a margin.
    pub fn file(&self, title: &str) -> String {
        let (width, height) = (WIDTH + 2.0 * MARGIN, (self.height + 2.0 * MARGIN).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" viewBox=\"-{MARGIN} -{MARGIN} {width} {height}\" \
            width=\"{width}\" height=\"{height}\" font-family=\"system-ui, sans-serif\" font-size=\"12\" \
            fill=\"currentColor\" color=\"#202124\"><title>{}</title>\n\
            <rect x=\"-{MARGIN}\" y=\"-{MARGIN}\" width=\"100%\" height=\"100%\" fill=\"#fff\"/>{}</svg>\n",
            escaped(title),
            self.shapes
        )
    }

    /// For a page, at its own size.
    pub fn inline(&self, width: f32, description: &str) -> String {
        let (height, description) = (self.height, escaped(description));
        format!(
            "<svg viewBox=\"0 0 {width} {height}\" width=\"{width}\" role=\"img\" aria-label=\"{description}\">{}</svg>",
            self.shapes
        )
    }

    /// For a page, as wide as there is room. It must hold no text, and the words beside it say what it shows.
    pub fn stretched(&self, width: f32) -> String {
        format!(
            "<svg class=\"stretched\" viewBox=\"0 0 {width} {0}\" height=\"{0}\" preserveAspectRatio=\"none\" \
            aria-hidden=\"true\">{1}</svg>",
            self.height, self.shapes
        )
    }
}
