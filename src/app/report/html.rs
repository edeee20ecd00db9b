//! Explanations as one web page, which has no script and fetches nothing.

use std::path::PathBuf;

use crate::app::present::class_colour;
use crate::engine::explain::Region;
use crate::engine::phrases::{points, sentence};

use super::markup::{escaped, escaped_lines};
use super::{Explanation, lines, svg};

const QUOTE_CELLS: usize = 600;
const TOOLTIP_CHANNELS: usize = 4;
pub const CLOSING: &str = "</body>\n</html>\n";

pub fn opening(inputs: &[PathBuf]) -> String {
    let more = if inputs.len() > 1 { " and others" } else { "" };
    let title = inputs.first().map(|input| escaped(&input.to_string_lossy())).unwrap_or_default();
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}{more} · tots</title>
<style>
{}</style>
</head>
<body>
"#,
        include_str!("page.css")
    )
}

pub fn article(explanation: &Explanation) -> String {
    let Explanation { document, setup, analysis, regions, .. } = explanation;
    let mut out = format!("<article>\n<h1>{}</h1>\n{}", escaped(&document.id), verdict(explanation));
    out.extend(setup.warnings.iter().map(|warning| tag("p class=\"warning\"", &sentence(warning))));
    if !regions.is_empty() {
        out += &tag("h2", &explanation.passages_heading());
        out.extend((1..).zip(*regions).map(|(rank, region)| passage(explanation, rank, region)));
    }
    if !analysis.steps.is_empty() {
        let about = format!(
            "The bars measure each {} against the training texts: a bar of half the height is usual there.",
            analysis.model.unit()
        );
        out += &format!("<h2>From start to end</h2>\n{}", tag("p class=\"aside\"", &about));
        out += &format!("<figure>{}</figure>\n", svg::course(explanation));
        out += &format!("<h2>The text</h2>\n<div class=\"text\">{}</div>\n", text(explanation));
    }
    let model = format!("Made by tots with the model {}. {}", setup.model_name(), setup.model.report().summary());
    out + &tag("footer", &model) + "</article>\n"
}

/// An element that holds only text. `opening` is its name, then any attributes.
fn tag(opening: &str, text: &str) -> String {
    format!("<{opening}>{}</{}>\n", escaped(text), opening.split(' ').next().unwrap_or_default())
}

fn colour(class: usize) -> String {
    format!("style=\"--class: {}\"", class_colour(class).hex())
}

fn verdict(explanation: &Explanation) -> String {
    let analysis = explanation.analysis;
    let verdict = match analysis.verdict {
        Ok(verdict) => verdict,
        Err(reason) => return tag("p class=\"verdict\"", "No label") + &tag("p", &sentence(&reason.to_string())),
    };
    let (label, certainty) = (&analysis.class_text(verdict.class), explanation.certainty(verdict.confidence));
    let mut out = format!(
        "<p class=\"verdict\" {}>Reads as <strong>{}</strong>, {}</p>\n",
        colour(verdict.class),
        escaped(label),
        escaped(&certainty)
    );
    out.extend(explanation.afterthoughts().map(|text| tag("p", &text)));
    let test = |test: &crate::engine::explain::Test| {
        let (class, word) = if test.passed { ("met", "met") } else { ("unmet", "not met") };
        format!("<li><span class=\"{class}\">{word}</span> <span>{}</span></li>\n", escaped(&analysis.test_text(test)))
    };
    if let Some((title, lines, lead)) = explanation.tally() {
        let row = |given: f32, text: &str| {
            let side = if given > 0.0 { "for" } else { "against" };
            format!("<tr class=\"{side}\"><th>{}</th><td>{}</td></tr>\n", points(given), escaped(text))
        };
        let rows: String = lines.iter().map(|line| row(line.points, &line.text)).collect();
        out += &tag("h2", &title);
        out += &format!(
            "<table class=\"tally\" {}>\n{rows}<tfoot>{}</tfoot></table>\n",
            colour(verdict.class),
            row(lead, "in all")
        );
    }
    if !explanation.tests().is_empty() {
        let tests: String = explanation.tests().into_iter().map(test).collect();
        out += &format!("<h2>The model's tests, in order</h2>\n<ol class=\"tests\">\n{tests}</ol>\n");
    }
    out
}

fn passage(explanation: &Explanation, rank: usize, region: &Region) -> String {
    let analysis = explanation.analysis;
    let reasons: String = analysis.region_reasons(region).iter().map(|reason| tag("li", reason)).collect();
    format!(
        "<section class=\"passage\" {}>\n<h3><b class=\"rank\">{rank}</b> {} <small>{}</small></h3>\n{}<ul>\n{reasons}</ul>\n\
        <figure>{}</figure>\n</section>\n",
        colour(region.supports),
        escaped(&analysis.class_text(region.supports)),
        lines(region.first_line, region.last_line),
        tag("blockquote", &explanation.quote(region, QUOTE_CELLS)),
        svg::comparison(explanation, region)
    )
}

/// Only the prose that was measured, as a page is passed on. Each step tells its measurements on hover.
fn text(explanation: &Explanation) -> String {
    let (analysis, source, unit) =
        (explanation.analysis, &explanation.document.text, explanation.analysis.model.unit());
    let shown = explanation.setup.shown_channels(TOOLTIP_CHANNELS);
    let channels: Vec<_> =
        shown.into_iter().map(|at| (analysis.model.channel(at), analysis.series.column(at))).collect();
    let mut out = String::new();
    for (at, step) in analysis.steps.iter().enumerate() {
        let region = explanation.region_at(at);
        if let Some(before) = analysis.steps[..at].last() {
            let gap = &source[before.end..step.start];
            out += &escaped_lines(match step.line - before.last_line {
                _ if gap.trim().is_empty() => gap,
                0 => " ",
                1 => "\n",
                _ => "\n\n",
            });
        }
        if let Some((rank, region)) = region.filter(|(_, region)| region.steps.start == at) {
            out += &format!("<mark {} data-rank=\"{rank}\">", colour(region.supports));
        }
        let values: Vec<_> =
            channels.iter().map(|(channel, values)| channel.quantity(&channel.number(values[at]), unit)).collect();
        let (title, words) = (escaped(&values.join(" · ")), escaped(&explanation.prose.spoken_text_of(step)));
        out += &format!("<span title=\"line {}: {title}\">{words}</span>", step.line);
        if region.is_some_and(|(_, region)| region.steps.end == at + 1) {
            out += "</mark>";
        }
    }
    out
}
