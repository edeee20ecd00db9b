//! A shapelet beside the passage that matched it, ready to draw.

use super::{Analysis, Region, rules};
use crate::engine::numeric::argmax;

/// One channel of a shapelet, over a region's steps. Heights are from 0 to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    /// What is drawn, such as "hard words".
    pub name: String,
    /// What `pattern` is, such as "the rule's pattern" or "usual for advanced".
    pub pattern_name: String,
    pub pattern: Vec<f32>,
    pub passage: Vec<f32>,
    /// The step of the passage at which the pattern starts.
    pub offset: usize,
}

impl Analysis {
    /// For a shapelet over named channels, each of them. For evidence, the lead against the level that it has to pass,
    /// then each channel behind it against what is usual for the class that lost.
    pub fn compare(&self, region: &Region) -> Vec<Comparison> {
        let (model, steps) = (&*self.model, region.steps.clone());
        let passage = |channel: usize| self.percentiles.column(channel)[steps.clone()].to_vec();
        if let Some(shapelet) = region.shapelet.and_then(|number| model.tree().split(number)?.pattern.shapelet()) {
            let mut distances = Vec::new();
            shapelet.profile(&self.percentiles, steps.clone(), &mut distances);
            let offset = argmax(distances.iter().map(|distance| -distance));
            let compare = |track: &crate::engine::model::Track| Comparison {
                name: model.channel(track.channel).noun(model.unit()),
                pattern_name: "the rule's pattern".into(),
                pattern: track.values.clone(),
                passage: passage(track.channel),
                offset,
            };
            return shapelet.tracks.iter().map(compare).collect();
        }
        let level = |name, pattern_name, height, passage| Comparison {
            name,
            pattern_name,
            pattern: vec![height; steps.len()],
            passage,
            offset: 0,
        };
        let against = self.class_name(region.against);
        let leaning = self.leaning(steps.clone(), region.supports, region.against);
        let evidence =
            level(rules::evidence_name(model, region.supports), format!("level with {against}"), 0.5, leaning);
        let channels = region.grounds.channels.iter().map(|ground| {
            let (name, usual) =
                (model.channel(ground.channel).noun(model.unit()), model.usual(ground.channel, region.against));
            level(name, format!("usual for {against}"), usual.percentile, passage(ground.channel))
        });
        std::iter::once(evidence).chain(channels).collect()
    }
}
