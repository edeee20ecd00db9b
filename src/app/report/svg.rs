//! All the plots of one text, as a file of their own.

use crate::app::present::{class_colour, fit};
use crate::engine::explain::Region;

use super::drawing::{CAPTION, DASHED, Drawing, FAINT, WIDTH};
use super::plots::{self, PLOT_HEIGHT, Plot};
use super::{Explanation, lines};

const PANELS_ACROSS: usize = 3;
const PANEL_HEIGHT: f32 = PLOT_HEIGHT + 2.6 * CAPTION;

pub fn picture(explanation: &Explanation) -> String {
    let (analysis, id, mut drawing) = (explanation.analysis, &explanation.document.id, Drawing::default());
    drawing.caption(
        r#"font-size="15" font-weight="bold""#,
        &format!("{}: {}", fit(id, 50).trim_end(), analysis.verdict_text()),
    );
    analysis.reason().iter().for_each(|reason| drawing.caption(FAINT, reason));
    if !analysis.steps.is_empty() {
        drawing.append(&course(explanation));
    }
    for (rank, region) in (1..).zip(explanation.regions) {
        let (class, place) = (analysis.class_name(region.supports), lines(region.first_line, region.last_line));
        drawing.height += CAPTION / 2.0;
        drawing.caption(&in_colour(region), &format!("{rank}. {class}, {place}"));
        drawing.append(&comparisons(explanation, region));
    }
    drawing.file(id)
}

fn in_colour(region: &Region) -> String {
    format!(r#"font-weight="bold" fill="{}""#, class_colour(region.supports).hex())
}

fn course(explanation: &Explanation) -> Drawing {
    let mut drawing = Drawing::default();
    let [middle, right] = ["middle", "end"].map(|anchor| format!(r#"text-anchor="{anchor}" {FAINT}"#));
    for Plot { name, note, marks } in plots::course(explanation) {
        drawing.text(WIDTH, drawing.height + 0.7 * CAPTION, &right, &note);
        drawing.caption(r#"font-weight="600""#, &name);
        drawing.append(&marks);
        drawing.height += 6.0;
    }
    for (rank, region) in (1..).zip(explanation.regions) {
        let x = (WIDTH * plots::place(explanation, region)).clamp(6.0, WIDTH - 6.0);
        let attributes = format!(r#"text-anchor="middle" {}"#, in_colour(region));
        drawing.text(x, drawing.height + 0.5 * CAPTION, &attributes, &rank.to_string());
    }
    drawing.height += if explanation.regions.is_empty() { 0.0 } else { 0.6 * CAPTION };
    let [start, length, end] = plots::axis(explanation);
    drawing.text(WIDTH, drawing.height + 0.7 * CAPTION, &right, &end);
    drawing.text(WIDTH / 2.0, drawing.height + 0.7 * CAPTION, &middle, &length);
    drawing.caption(FAINT, &start);
    drawing
}

fn comparisons(explanation: &Explanation, region: &Region) -> Drawing {
    let mut panels = Drawing::default();
    for (at, comparison) in explanation.analysis.compare(region).iter().enumerate() {
        let (Plot { name, note, marks }, mut panel) =
            (plots::comparison(comparison, region.supports), Drawing::default());
        panel.caption(r#"font-size="11" font-weight="600""#, fit(&name, 36).trim_end());
        panel.append(&marks);
        let key = panel.height + 0.55 * CAPTION;
        panel.line([(0.0, key), (12.0, key)], DASHED);
        panel.text(16.0, key + 4.0, &format!(r#"font-size="11" {FAINT}"#), fit(&note, 40).trim_end());
        let top = PANEL_HEIGHT * (at / PANELS_ACROSS) as f32;
        panels.place(WIDTH * (at % PANELS_ACROSS) as f32 / PANELS_ACROSS as f32, top, &panel);
        panels.height = top + PANEL_HEIGHT;
    }
    panels
}
