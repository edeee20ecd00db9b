//! What the colours, marks and curves of an explanation mean, each beside a sample.

use std::collections::BTreeSet;

use super::Listed;
use super::pieces::{chip, colour, tag};
use crate::app::report::drawing::Drawing;
use crate::app::report::plots::{self, PANEL_WIDTH, PLOT_HEIGHT};
use crate::engine::explain::Comparison;

const SAMPLE: [f32; 8] = [0.7, 0.9, 0.35, 0.6, 0.95, 0.8, 0.2, 0.65];

pub fn section(texts: &[Listed]) -> String {
    let classes: BTreeSet<_> = texts.iter().flat_map(|text| [&text.verdict, &text.label]).flatten().collect();
    let chips: Vec<_> = classes.iter().map(|(class, name)| chip(*class, name)).collect();
    let class = classes.first().map_or(0, |(class, _)| *class);
    let rival = usize::from(class == 0);
    let [mut points, mut channel] = [PLOT_HEIGHT; 2].map(Drawing::of_height);
    plots::leaning(&mut points, PANEL_WIDTH, &SAMPLE, [class, rival]);
    plots::levels(&mut channel, PANEL_WIDTH, &SAMPLE, |step| (4..6).contains(&step).then_some(class));
    let (name, pattern_name) = Default::default();
    let compared =
        Comparison { name, pattern_name, pattern: vec![0.9, 0.7, 0.3, 0.5], passage: SAMPLE[..4].into(), offset: 0 };
    let entries = [
        (chips.join(" "), "Each class has a colour, and its name always goes with it."),
        (
            "<b>82% sure</b>".into(),
            "Confidence: the chance that the verdict is right, for a text like those that the model learned from.",
        ),
        (
            format!("<b {} class=\"for\">+1.2</b>", colour(class)),
            "Points that a pattern gives to the verdict, or with a minus to its nearest rival. They add up to the \
            log-odds: a lead of 1 is about 3 to 1, and a lead of 3 about 20 to 1.",
        ),
        (
            format!(
                "<mark {} data-rank=\"1\">for it</mark> <mark class=\"against\" {} data-rank=\"4\">against</mark>",
                colour(class),
                colour(rival)
            ),
            "A passage that matches one of the model's patterns, numbered from the strongest. A solid line under it \
            speaks for the verdict, and a dotted one for another class.",
        ),
        (
            points.stretched(PANEL_WIDTH),
            "The points through a text, from start to end. Bars above the line lean to the verdict, and bars below it \
            to the rival.",
        ),
        (
            channel.stretched(PANEL_WIDTH),
            "One measurement through a text. Half the height is usual in the training texts. The stronger bars lie in a marked \
            passage.",
        ),
        (
            plots::comparison(&compared, class).marks.stretched(PANEL_WIDTH),
            "The text as bars, under a dashed line for what it is compared with: a pattern, or what is usual.",
        ),
    ];
    let entry = |(sample, meaning): &(String, &str)| format!("<div><dt>{sample}</dt>{}</div>\n", tag("dd", meaning));
    let entries: String = entries.iter().filter(|(sample, _)| !sample.is_empty()).map(entry).collect();
    format!("<section id=\"legend\">\n<h2>Legend</h2>\n<dl class=\"legend\">\n{entries}</dl>\n</section>\n")
}
