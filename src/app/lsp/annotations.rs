//! The answers to the server's own requests.

use crate::app::present::{class_colour, printable};
use crate::engine::model::bundled;
use crate::engine::phrases::{list, points, sentence};
use crate::files::settings::Setup;

use super::document::{DEFAULT_CHANNELS, View};
use super::protocol::{Annotations, ChannelChoice, Choices, LineValues, Lines, ModelChoice, Region, Verdict};
use super::values::Values;

/// The rows of a scorecard that a verdict's detail shows.
const TALLY_ROWS: usize = 4;

fn plain(text: &str) -> String {
    printable(text).into()
}

pub fn annotations(view: &View, mut ranges: Vec<Lines>) -> Annotations {
    ranges.sort_by_key(|range| range.start);
    let values = Values::of(view);
    let (mut lines, mut covered) = (Vec::new(), 0);
    for (values, range) in values.iter().flat_map(|values| ranges.iter().map(move |range| (values, range))) {
        lines.extend(values.lines(range.start.max(covered)..range.end).map(|(line, steps)| LineValues {
            line,
            columns: values.columns(&steps),
            labelled: values.labelled(&steps),
        }));
        covered = covered.max(range.end);
    }
    Annotations {
        version: view.version,
        model: model_name(view),
        verdict: verdict(view),
        legend: values.as_ref().map(Values::legend).unwrap_or_default(),
        lines,
        regions: regions(view),
    }
}

pub fn model_name(view: &View) -> String {
    view.setup.map_or("no model".into(), |setup| plain(&setup.model_name()))
}

pub fn verdict(view: &View) -> Verdict {
    let reason = view.obstacle.clone().or_else(|| view.analysis?.reason());
    let Some(analysis) = view.analysis.filter(|_| reason.is_none()) else {
        let detail = format!("No label: {}.", plain(&reason.unwrap_or_default()));
        return Verdict { label: None, text: "no label".into(), detail };
    };
    let wanted: Vec<_> = analysis.wanted.iter().map(|&class| analysis.class_name(class)).collect();
    let wish = analysis.is_unwanted().then(|| sentence(&format!("the project wants {}", list(&wanted, "or"))));
    let tally =
        analysis.tally_lines(TALLY_ROWS).into_iter().map(|line| format!("{} {}", points(line.points), line.text));
    let tests = analysis.path.iter().filter(|test| !test.is_scorecard).map(|test| analysis.test_text(test));
    let tests = analysis.tally_title().map(|title| title + ":").into_iter().chain(tally).chain(tests);
    let detail: Vec<_> = wish.into_iter().chain(tests).chain(analysis.margin_text()).map(|line| plain(&line)).collect();
    Verdict { label: analysis.label().map(plain), text: plain(&analysis.verdict_text()), detail: detail.join("\n") }
}

pub fn regions(view: &View) -> Vec<Region> {
    let Some(analysis) = view.analysis else { return Vec::new() };
    let describe = |region: &crate::engine::explain::Region| Region {
        range: view.buffer.range(&region.span),
        class: plain(analysis.class_name(region.supports)),
        color: class_colour(region.supports).hex(),
        message: plain(&analysis.region_message(region)),
    };
    view.regions.iter().map(describe).collect()
}

pub fn choices(setup: Option<&Setup>) -> Choices {
    let shown = setup.map(|setup| setup.shown_channels(DEFAULT_CHANNELS)).unwrap_or_default();
    let channels = setup.into_iter().flat_map(|setup| setup.model.channels()).enumerate();
    let channels = channels.map(|(at, channel)| ChannelChoice {
        name: plain(&channel.name),
        label: plain(&channel.label),
        description: plain(&channel.description),
        shown: shown.contains(&at),
    });
    let models = bundled::ALL.map(|model| ModelChoice { name: model.name, description: model.description() });
    Choices { models: models.into(), channels: channels.collect() }
}
