//! What would mend a finding, in one line.

use super::names::quoted;
use super::{Analysis, Region};
use crate::engine::features::Builtin;
use crate::engine::model::Form;
use crate::engine::text::Unit;

impl Analysis {
    /// "split this sentence (38 words; elementary is usually 9–17), and use plainer words for “ubiquitous”". Nothing
    /// where nothing is wanted. It needs [`Detail::Full`](super::Detail::Full).
    pub fn region_advice(&self, region: &Region) -> Option<String> {
        if !self.has_wish() {
            return None;
        }
        if !self.matcher(region.shapelet - 1).form().is_stepwise() {
            return Some(self.rewriting(region));
        }
        let words = [(true, "use plainer words for"), (false, "reword")].into_iter().filter_map(|(is_hard, verb)| {
            let mut words: Vec<String> = Vec::new();
            for mark in region.words.iter().filter(|mark| mark.is_hard == is_hard) {
                if !words.contains(&mark.word) {
                    words.push(mark.word.clone());
                }
            }
            (!words.is_empty()).then(|| format!("{verb} {}", quoted(&words)))
        });
        let steps: Vec<String> = self.resizing(region).into_iter().chain(words).collect();
        Some(if steps.is_empty() { self.rewriting(region) } else { steps.join(", and ") })
    }

    fn rewriting(&self, region: &Region) -> String {
        match self.region_reasons(region) {
            reasons if reasons.is_empty() => "rewrite this".into(),
            reasons => format!("rewrite this ({})", reasons.join(" · ")),
        }
    }

    /// Where the step's length pulls it away, and is beyond what is usual.
    fn resizing(&self, region: &Region) -> Option<String> {
        let (model, unit) = (&*self.model, self.model.unit);
        let levels = self.votes.iter().filter(|vote| self.matcher(vote.pattern).form() == Form::Level);
        let mut lengths = levels.filter_map(|vote| {
            let curve = self.matcher(vote.pattern).learned()?.curves.first()?;
            let is_length =
                matches!(model.features.builtin.get(curve.channel), Some(Builtin::Words | Builtin::Syllables));
            is_length.then(|| (curve.channel, curve.rises() == (vote.lean(region.supports, region.against) > 0.0)))
        });
        let (channel, is_long) = lengths.find(|&(channel, is_long)| {
            self.stands_out(channel, &region.own_steps, is_long, region.supports, region.against)
        })?;
        let verb = match is_long {
            false => "lengthen",
            true if unit == Unit::Line => "shorten",
            true => "split",
        };
        Some(format!("{verb} this {unit} ({})", self.channel_reason(region, channel, is_long)))
    }
}
