//! Why a region is marked, in plain words.

use super::attribution::Shown;
use super::names::{ingredients, leading_words, name, place, quoted, rhyme_scheme, span};
use super::rules::condition;
use super::{Analysis, Region};
use crate::engine::features::Measure;
use crate::engine::model::{Form, Learned, Matcher, Summary};
use crate::engine::numeric::mean;
use crate::engine::phrases::{percent, points, sentence};

/// A blend of many channels gives at most this many of them as reasons.
const MOST_CHANNELS: usize = 2;

impl Analysis {
    /// What there is to say of a region: for a finding what would help, and otherwise its reasons.
    pub fn region_notes(&self, region: &Region) -> Vec<String> {
        self.region_advice(region).map_or_else(|| self.region_reasons(region), |advice| vec![advice])
    }

    /// A region's class and its notes, on one line.
    pub fn region_message(&self, region: &Region) -> String {
        let (class, reasons) = (self.class_text(region.supports), self.region_notes(region));
        if reasons.is_empty() { format!("leans {class}") } else { format!("{class}: {}", reasons.join(" · ")) }
    }

    /// The patterns that put a region there, as its own steps show them: "38 words; elementary is usually 9–17".
    pub fn region_reasons(&self, region: &Region) -> Vec<String> {
        region.attribution.patterns.iter().flat_map(|shown| self.reasons_from(region, shown)).collect()
    }

    /// The pattern that a region matches, and its part in the verdict.
    pub fn region_rule(&self, region: &Region) -> String {
        let (pattern, number) = (region.shapelet - 1, region.shapelet);
        let vote = self.votes.iter().find(|vote| vote.pattern == pattern);
        let test = self.path.iter().find(|test| !test.is_scorecard && test.shapelet == number);
        match (test, self.model.tree.split_on(pattern), vote) {
            (Some(test), ..) => self.test_text(test),
            (None, Some(split), _) => {
                sentence(&format!("counts towards pattern {number}: {}", condition(&self.model, split, true)))
            }
            (None, None, vote) => {
                let (class, against) = (self.class_text(region.supports), self.class_text(region.against));
                let lead = points(vote.map_or(0.0, |vote| vote.lead(region.supports, region.against)));
                format!(
                    "Pattern {number} of the scorecard. In the whole text it gives {lead} points to {class} over {against}."
                )
            }
        }
    }

    fn reasons_from(&self, region: &Region, shown: &Shown) -> Vec<String> {
        let (model, matcher) = (&*self.model, self.matcher(shown.pattern));
        let own_words = (!shown.words.is_empty()).then(|| {
            format!(
                "the word{} {}",
                if shown.words.len() == 1 && !shown.words[0].contains(' ') { "" } else { "s" },
                quoted(&shown.words)
            )
        });
        match matcher {
            _ if !shown.is_high && !matches!(matcher, Matcher::Learned(_, Summary::Mean | Summary::Arc(_))) => {
                vec![format!("too little of {}", name(model, shown.pattern, true).replacen("somewhere, ", "", 1))]
            }
            Matcher::Figure(figure) if rhyme_scheme(model, figure).is_some() && !shown.words.is_empty() => {
                vec![format!("{}: {}", name(model, shown.pattern, true), shown.words.join(" / "))]
            }
            Matcher::Learned(channel, Summary::Arc(_)) => {
                let place = place(region.steps.start, region.steps.end, self.steps.len());
                let phase = own_words.unwrap_or_else(|| ingredients(model, channel, shown.is_high, 3));
                vec![
                    format!("{place}, {phase}"),
                    format!("one phase of an arc: {}", name(model, shown.pattern, region.is_high)),
                ]
            }
            Matcher::Learned(channel, _) => {
                let words = own_words.map(|words| match leading_words(model, channel, shown.is_high, 3) {
                    _ if matcher.is_leftover() => format!("{words} (leftover words, in no theme)"),
                    theme if theme.is_empty() || shown.words.iter().all(|word| theme.contains(word)) => words,
                    theme => format!(
                        "{words} ({} {})",
                        if matcher.form() == Form::Theme { "theme:" } else { "like" },
                        theme.join(", ")
                    ),
                });
                let passage = (matcher.form() == Form::Passage).then(|| "a passage unlike the rest of the text".into());
                let mut reasons: Vec<_> = passage
                    .into_iter()
                    .chain(words)
                    .chain(self.channel_reasons(region, channel, shown.is_high))
                    .collect();
                if reasons.is_empty() {
                    reasons.push(name(model, shown.pattern, shown.is_high));
                }
                reasons
            }
            Matcher::Figure(figure) if figure.steps == 1 => {
                let mut channels = figure.tracks.iter().map(|track| (track.channel, model.channel(track.channel)));
                let own = channels.find(|(at, channel)| channel.has_unit() && !model.features.is_of_stanzas(*at));
                let here =
                    own.map(|(at, channel)| format!(" (here {})", channel.number(self.mean_of(at, &region.own_steps))));
                vec![name(model, shown.pattern, true) + &here.unwrap_or_default()]
            }
            _ => vec![name(model, shown.pattern, true).replacen("somewhere, ", "", 1)],
        }
    }

    /// The named channels of a learned one in which the region is clearly unlike the class that it speaks against.
    fn channel_reasons(&self, region: &Region, learned: &Learned, is_high: bool) -> Vec<String> {
        let (model, steps, mut named) = (&*self.model, &region.own_steps, Vec::new());
        for curve in &learned.curves {
            let (channel, is_high) = (curve.channel, curve.rises() == is_high);
            // A passage stands out from its own text, whatever the classes' averages.
            let stands_out = if self.matcher(region.shapelet - 1).form() == Form::Passage {
                let rank = self.rank(channel, region);
                if is_high {
                    rank > 0.75
                } else {
                    rank < 0.25 && model.usual(channel, region.against).range[0] > self.mean_of(channel, steps)
                }
            } else {
                self.stands_out(channel, steps, is_high, region.supports, region.against)
            };
            if stands_out
                && named.len() < MOST_CHANNELS
                && !named.iter().any(|&(other, _)| model.say_the_same(other, channel))
            {
                named.push((channel, is_high));
            }
        }
        named.into_iter().map(|(channel, is_high)| self.channel_reason(region, channel, is_high)).collect()
    }

    /// The percentile of a channel's mean over a region.
    fn rank(&self, channel: usize, region: &Region) -> f32 {
        mean(&self.model.scale(channel).apply(&[self.mean_of(channel, &region.own_steps)]))
    }

    pub(super) fn channel_reason(&self, region: &Region, at: usize, is_high: bool) -> String {
        let (channel, unit) = (self.model.channel(at), self.model.unit);
        if channel.has_unit() {
            let [low, high] = self.model.usual(at, region.against).range.map(|value| channel.number(value));
            let quantity = channel.quantity(&channel.number(self.mean_of(at, &region.own_steps)), unit);
            let each = if region.own_steps.len() > 1 && channel.measure == Measure::Count {
                format!(" a {unit}")
            } else {
                String::new()
            };
            return format!("{quantity}{each}; {} is usually {}", self.class_text(region.against), span(&low, &high));
        }
        // A bare score says nothing to a reader, but its rank does.
        let (phrase, rank) = (channel.phrase(is_high, unit), self.rank(at, region));
        match if is_high { rank } else { 1.0 - rank } {
            share if share < 0.6 || rank == 0.0 || self.model.scale(at).knots().len() <= 4 => phrase,
            share => format!("{phrase}, more so than in {} of training {unit}s", percent(share.min(0.99))),
        }
    }
}
