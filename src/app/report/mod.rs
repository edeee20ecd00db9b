//! Explanations and rules, laid out for people: on a terminal, as a web page, and as pictures.

mod bars;
pub mod dot;
pub mod html;
mod markup;
pub mod rules;
pub mod svg;
pub mod terminal;

use crate::app::present::{lines, on_one_line, quoted};
use crate::engine::explain::Region;
use crate::engine::explain::rules::loadings_text;
use crate::engine::phrases::percent;
use crate::files::settings::Setup;
use crate::{Analysis, Document, Unit};

use crate::app::verdict::wanted_names;

/// One text's analysis, with the words that every layout of it shares.
pub struct Explanation<'a> {
    pub document: &'a Document,
    pub setup: &'a Setup,
    pub analysis: &'a Analysis,
    /// Those that are marked, strongest first.
    pub regions: &'a [Region],
}

impl Explanation<'_> {
    /// The marked region that holds a step, after its rank from 1.
    fn region_at(&self, step: usize) -> Option<(usize, &Region)> {
        (1..).zip(self.regions).find(|(_, region)| region.steps.contains(&step))
    }

    /// The start of a region's text. Slashes part lines of verse.
    fn quote(&self, region: &Region, cells: usize) -> String {
        let rows = self.document.text[region.span.clone()].lines().filter(|row| !row.trim().is_empty());
        let joint = if self.analysis.model.unit() == Unit::Line { " / " } else { " " };
        quoted(&rows.collect::<Vec<_>>().join(joint), cells)
    }

    fn passages_heading(&self) -> String {
        match () {
            () if !self.analysis.wanted.is_empty() => {
                format!("Passages that pull away from {}", wanted_names(self.analysis))
            }
            () if self.regions.iter().all(|region| region.shapelet.is_none()) => "Passages with most evidence".into(),
            () => "Passages that decide it".into(),
        }
    }

    /// What follows the verdict's label: "82% sure; wanted elementary".
    fn certainty(&self, confidence: f32) -> String {
        let wanted = match () {
            () if self.analysis.wanted.is_empty() => String::new(),
            () if self.analysis.is_unwanted() => format!("; wanted {}", wanted_names(self.analysis)),
            () => ", as wanted".into(),
        };
        format!("{} sure{wanted}", percent(confidence))
    }

    /// What follows the tests: how an aggregate is made, and how far the verdict is from changing.
    fn afterthoughts(&self) -> impl Iterator<Item = String> {
        let Analysis { model, loadings, .. } = self.analysis;
        let aggregate = model.aggregator().map(|aggregator| {
            loadings_text(aggregator.aggregation.name(), &model.features().channels_with_embedding(), loadings)
        });
        aggregate.into_iter().chain(self.analysis.margin_text())
    }
}
