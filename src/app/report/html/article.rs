//! One text's explanation, as part of a page.

use super::Listed;
use super::pieces::{aside, chip, colour, tag};
use crate::app::present::lines;
use crate::app::report::Explanation;
use crate::app::report::drawing::WIDTH;
use crate::app::report::markup::{escaped, escaped_lines};
use crate::app::report::plots::{self, PANEL_WIDTH, Plot};
use crate::engine::explain::Region;
use crate::engine::phrases::{points, sentence};

const QUOTE_CELLS: usize = 600;
const TOOLTIP_CHANNELS: usize = 4;

/// From the index to the article of that number, counted from 1.
pub(super) fn link(number: usize, id: &str) -> String {
    format!("<a id=\"row-{number}\" href=\"#text-{number}\">{}</a>", escaped(id))
}

/// A [`body`] as the article of that number, with the way back to its row.
pub fn numbered(number: usize, body: &str) -> String {
    format!(
        "<article id=\"text-{number}\">\n<nav><span>No. {number}</span> <a href=\"#row-{number}\">Index</a> \
        <a href=\"#legend\">Legend</a></nav>\n{body}</article>\n"
    )
}

pub fn body(explanation: &Explanation, listed: &Listed) -> String {
    let Explanation { document, analysis, regions, .. } = explanation;
    let mut out = tag("h1", &document.id) + &verdict(explanation, listed);
    if !regions.is_empty() {
        out += &tag("h2", &explanation.passages_heading());
        out.extend((1..).zip(*regions).map(|(rank, region)| passage(explanation, rank, region)));
    }
    if !analysis.steps.is_empty() {
        out += &course(explanation);
        out += &format!("<h2>The text</h2>\n<div class=\"text\">{}</div>\n", text(explanation));
    }
    out
}

/// The label that the text came with, and whether the verdict agrees.
fn given_label(listed: &Listed) -> Option<String> {
    let (class, name) = listed.label.as_ref()?;
    let held_out = listed.held_out_otherwise().map(|name| format!(" While it was held out it read as {name}."));
    let training = if listed.is_training { " The model was trained on this text." } else { "" };
    let lead =
        if listed.is_mistake() == Some(true) { "<b class=\"faulty\">✗ Mistake:</b> labelled" } else { "Labelled" };
    let notes = escaped(&format!("{training}{}", held_out.unwrap_or_default()));
    Some(format!("<p>{lead} {}.{notes}</p>\n", chip(*class, name)))
}

fn course(explanation: &Explanation) -> String {
    let about = format!(
        "The bars measure each {} against the training texts: a bar of half the height is usual there.",
        explanation.analysis.model.unit()
    );
    let plot = |Plot { name, note, marks }: &Plot| {
        format!(
            "<figure><figcaption>{}{}</figcaption>{}</figure>\n",
            tag("b", name),
            tag("span", note),
            marks.stretched(WIDTH)
        )
    };
    let rank = |(rank, region): (usize, &Region)| {
        let (place, colour) = (100.0 * plots::place(explanation, region), colour(region.supports));
        format!("<span style=\"left: {place:.1}%\"><b class=\"rank\" {colour}>{rank}</b></span>")
    };
    format!(
        "<section class=\"course\">\n<h2>From start to end</h2>\n{}{}<div class=\"ranks\">{}</div>\n<p class=\"axis\">{}</p>\n</section>\n",
        aside(&about),
        plots::course(explanation).iter().map(plot).collect::<String>(),
        (1..).zip(explanation.regions).map(rank).collect::<String>(),
        plots::axis(explanation).map(|words| tag("span", &words)).concat()
    )
}

fn verdict(explanation: &Explanation, listed: &Listed) -> String {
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
    out.extend(given_label(listed));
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
    let reasons: String = analysis.region_notes(region).iter().map(|reason| tag("li", reason)).collect();
    let panel = |comparison| {
        let Plot { name, note, marks } = plots::comparison(&comparison, region.supports);
        let (name, key) = (tag("b", &name), tag("span class=\"dashed\"", &note));
        format!("<figure><figcaption>{name}</figcaption>{}{key}</figure>\n", marks.stretched(PANEL_WIDTH))
    };
    format!(
        "<section class=\"passage\" {}>\n<h3><b class=\"rank\">{rank}</b> {} <small>{}</small></h3>\n{}<ul>\n{reasons}</ul>\n\
        <div class=\"panels\">{}</div>\n</section>\n",
        colour(region.supports),
        escaped(&analysis.class_text(region.supports)),
        lines(region.first_line, region.last_line),
        tag("blockquote", &explanation.quote(region, QUOTE_CELLS)),
        analysis.compare(region).into_iter().map(panel).collect::<String>()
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
            let is_for = analysis.verdict.is_ok_and(|verdict| verdict.class == region.supports);
            let side = if is_for { "" } else { " class=\"against\"" };
            out += &format!("<mark{side} {} data-rank=\"{rank}\">", colour(region.supports));
        }
        let values: Vec<_> =
            channels.iter().map(|(channel, values)| channel.quantity(&channel.number(values[at]), unit)).collect();
        let piece = |(text, is_marked): (String, bool)| {
            if is_marked { format!("<b>{}</b>", escaped(&text)) } else { escaped(&text) }
        };
        let (title, words) =
            (escaped(&values.join(" · ")), explanation.marked_pieces(at).into_iter().map(piece).collect::<String>());
        out += &format!("<span title=\"line {}: {title}\">{words}</span>", step.line);
        if region.is_some_and(|(_, region)| region.steps.end == at + 1) {
            out += "</mark>";
        }
    }
    out
}
