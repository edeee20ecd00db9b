//! The answers to the server's own requests.

use crate::app::present::{class_colour, printable};
use crate::engine::model::bundled;
use crate::engine::order::Sort;
use crate::files::settings::Setup;

use super::document::{DEFAULT_CHANNELS, View};
use super::protocol::{Annotations, ChannelChoice, Choices, LineValues, Lines, ModelChoice, Region};
use super::status::verdict;
use super::values::Values;

fn plain(text: &str) -> String {
    printable(text).into()
}

pub fn annotations(view: &View, mut ranges: Vec<Lines>, skips_regions: bool) -> Annotations {
    ranges.sort_rising(|range| range.start);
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
        regions: if skips_regions { Vec::new() } else { regions(view) },
    }
}

pub fn model_name(view: &View) -> String {
    view.setup.map_or("no model".into(), |setup| plain(&setup.model_name()))
}

pub fn regions(view: &View) -> Vec<Region> {
    let Some(analysis) = view.analysis else { return Vec::new() };
    let describe = |region: &crate::engine::explain::Region| Region {
        range: view.buffer.range(&region.span),
        class: plain(analysis.class_name(region.supports)),
        color: class_colour(region.supports).hex(),
        message: plain(&analysis.region_message(region)),
        words: region.words.iter().map(|word| view.buffer.range(&word.span)).collect(),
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
