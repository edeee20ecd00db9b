//! Classes' mean courses: a panel for each class, and one scale for all the panels of a channel.

pub mod svg;
pub mod terminal;

use crate::Unit;
use crate::engine::explore::MeanCourse;
use crate::engine::features::{Channel, Measure};
use crate::engine::phrases::{count, list};

pub struct Charts {
    pub unit: Unit,
    pub charts: Vec<Chart>,
    /// Where tots chose the channel, the names of those that came next.
    pub runners_up: Vec<String>,
}

/// One channel.
pub struct Chart {
    pub channel: Channel,
    pub classes: Vec<MeanCourse>,
}

impl Charts {
    /// How to read them, given what the band looks like.
    fn key(&self, band: &str) -> String {
        let parts = self.charts.first().map_or(0, |chart| chart.classes[0].parts.len());
        format!(
            "Each text is cut into {parts} equal parts, {} by {0}. The line is the mean of the texts, and {band} holds \
            the middle half of them.",
            self.unit
        )
    }

    /// Why this channel, if tots chose it.
    fn choice(&self) -> Option<String> {
        let has_classes = self.charts.first()?.classes.len() > 1;
        let why = if has_classes { "differs most between the classes" } else { "is the least flat" };
        (!self.runners_up.is_empty()).then(|| {
            let next = list(&self.runners_up, "and");
            format!("Of all the channels, this one's shape {why}. Next come {next}; --channels draws any.")
        })
    }
}

impl Chart {
    /// A class's name, and "165 texts".
    fn heading(&self, class: &MeanCourse) -> (String, String) {
        let unlabelled = if self.classes.len() > 1 { "no label" } else { "all" };
        (class.label.clone().unwrap_or(unlabelled.into()), count(class.texts, "text"))
    }

    /// The least and the greatest value drawn, which always differ.
    fn range(&self) -> [f32; 2] {
        let parts = self.classes.iter().flat_map(|class| class.parts.iter().flatten());
        let values: Vec<f32> = parts.flat_map(|part| [part.low, part.mean, part.high]).collect();
        let [least, most] = [f32::min, f32::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or_default());
        [least, if most - least > 1e-6 { most } else { least + 1.0 }]
    }

    /// Values at even steps from the least to the greatest, with enough digits to tell them apart.
    fn ticks<const COUNT: usize>(&self) -> [String; COUNT] {
        let [least, most] = self.range();
        let (factor, sign) = if self.channel.measure == Measure::Share { (100.0, "%") } else { (1.0, "") };
        let decimals = (1.0 - (factor * (most - least)).log10().floor()).clamp(0.0, 6.0) as usize;
        std::array::from_fn(|tick| {
            let value = factor * (least + (most - least) * tick as f32 / (COUNT - 1) as f32);
            let number = format!("{:.decimals$}", value.abs());
            let is_negative = value < 0.0 && number.contains(|digit| ('1'..='9').contains(&digit));
            format!("{}{number}{sign}", if is_negative { "−" } else { "" })
        })
    }

    /// For each part its lower quartile, its mean and its upper quartile, from 0 at the foot of the scale to 1.
    fn heights(&self, class: &MeanCourse) -> Vec<Option<[f32; 3]>> {
        let [least, most] = self.range();
        let height = |value: f32| (value - least) / (most - least);
        class.parts.iter().map(|part| part.map(|part| [part.low, part.mean, part.high].map(height))).collect()
    }
}

/// How many panels go in a row, so that no row has more than `most` and the rows are about equal.
fn across(panels: usize, most: usize) -> usize {
    panels.div_ceil(panels.div_ceil(most.max(1)))
}
