//! Mean courses as a picture.

use super::{Chart, Charts, across};
use crate::app::present::{class_colour, fit};
use crate::app::report::drawing::{CAPTION, Drawing, FAINT, GREY, WIDTH};

const MOST_ACROSS: usize = 4;
const PLOT_HEIGHT: f32 = 150.0;
/// The room for the scale's numbers, and between panels.
const SCALE: f32 = 44.0;
const GAP: f32 = 16.0;
/// With more classes than this, the others' lines would hide a panel's own.
const MOST_COMPARED: usize = 6;
/// About the width of a bold letter.
const LETTER: f32 = 8.0;

pub fn picture(charts: &Charts) -> String {
    let mut drawing = Drawing::default();
    for chart in &charts.charts {
        drawing.caption(r#"font-size="15" font-weight="bold""#, &chart.channel.name);
        drawing.paragraph(FAINT, &chart.channel.description);
        let across = across(chart.classes.len(), MOST_ACROSS);
        let slot = (WIDTH - SCALE + GAP) / across as f32;
        for first in (0..chart.classes.len()).step_by(across) {
            let mut row = scale(chart);
            for class in first..chart.classes.len().min(first + across) {
                row.place(SCALE + slot * (class - first) as f32, 0.0, &panel(chart, class, slot - GAP));
            }
            drawing.height += CAPTION / 2.0;
            drawing.append(&row);
        }
        drawing.height += CAPTION / 2.0;
    }
    let is_compared = charts.charts.iter().any(|chart| (2..=MOST_COMPARED).contains(&chart.classes.len()));
    let others = if is_compared { " Thin dashed lines are the other classes." } else { "" };
    drawing.paragraph(FAINT, &(charts.key("the band") + others));
    drawing.file("Mean courses through a text")
}

fn y(height: f32) -> f32 {
    CAPTION + PLOT_HEIGHT * (1.0 - height)
}

fn scale(chart: &Chart) -> Drawing {
    let mut scale = Drawing::default();
    for (height, tick) in [0.0, 0.5, 1.0].into_iter().zip(chart.ticks::<3>()) {
        scale.text(SCALE - 6.0, y(height) + 4.0, &format!(r#"text-anchor="end" font-size="11" {FAINT}"#), &tick);
    }
    scale.height = y(0.0) + CAPTION;
    scale
}

fn panel(chart: &Chart, class: usize, width: f32) -> Drawing {
    let (mut panel, colour) = (Drawing::default(), class_colour(class).hex());
    let (name, size) = chart.heading(&chart.classes[class]);
    panel.caption(r#"font-weight="bold""#, fit(&name, (width / LETTER) as usize).trim_end());
    for height in [0.0, 0.5, 1.0] {
        panel.rectangle(0.0, width, [y(height); 2], &format!("{GREY}50"));
    }
    // One of a part's lower quartile, mean and upper quartile, from start to end.
    let course = |class: usize, which: usize| {
        let parts = chart.heights(&chart.classes[class]);
        let x = |part: usize| width * part as f32 / (parts.len() - 1) as f32;
        parts.iter().enumerate().filter_map(|(at, part)| Some((x(at), y((*part)?[which])))).collect::<Vec<_>>()
    };
    panel
        .line(course(class, 0).into_iter().chain(course(class, 2).into_iter().rev()), &format!(r#"fill="{colour}38""#));
    if chart.classes.len() <= MOST_COMPARED {
        for other in (0..chart.classes.len()).filter(|&other| other != class) {
            panel.line(course(other, 1), r##"fill="none" stroke="#70757a" stroke-width=".8" stroke-dasharray="3 3""##);
        }
    }
    panel.line(
        course(class, 1),
        &format!(r#"fill="none" stroke="{colour}" stroke-width="2.5" stroke-linejoin="round""#),
    );
    for (x, anchor, text) in [(0.0, "start", "start"), (width / 2.0, "middle", &*size), (width, "end", "end")] {
        panel.text(x, y(0.0) + 0.7 * CAPTION, &format!(r#"text-anchor="{anchor}" font-size="11" {FAINT}"#), text);
    }
    panel
}
