//! Which words and channels make up some steps' evidence.

use super::{Analysis, Region};
use crate::Model;
use crate::engine::features::Measured;
use crate::engine::features::vocabulary::UNKNOWN;
use crate::engine::model::{Pattern, Scored};
use crate::engine::numeric::mean;
use crate::engine::series::Series;
use crate::engine::series::scale::height_at;

const MOST_WORDS: usize = 5;
const MOST_CHANNELS: usize = 3;
/// A test is explained by this many of its strongest steps.
const STRONGEST_STEPS: usize = 30;
/// A word or channel goes unnamed if it gives less than this share of what the largest one gives.
const NEGLIGIBLE: f32 = 0.1;

/// The largest parts of a lead in evidence, largest first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Grounds {
    pub words: Vec<String>,
    pub channels: Vec<ChannelGround>,
    /// Whether the words named give more than the channels named.
    pub words_lead: bool,
    /// Whether the embedding gives more than the largest word or channel.
    pub meaning: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ChannelGround {
    pub channel: usize,
    /// Its mean over the steps.
    pub value: f32,
    /// Whether that is above what is usual for the class that lost.
    pub high: bool,
}

/// What evidence was summed from.
pub(super) struct Sources<'a> {
    model: &'a Model,
    measured: &'a Measured,
    places: &'a Series,
    scored: &'a Scored,
}

impl<'a> Sources<'a> {
    pub fn new(model: &'a Model, measured: &'a Measured, places: &'a Series, scored: &'a Scored) -> Self {
        Self { model, measured, places, scored }
    }

    /// Fills in the grounds of each test and region.
    pub fn explain(&self, analysis: &mut Analysis) {
        for at in 0..analysis.path.len() {
            let test = &analysis.path[at];
            let pattern = self.model.tree.split(test.shapelet).map(|split| &split.pattern);
            let (Some(&Pattern::Evidence { class }), Some(rival)) = (pattern, test.against) else { continue };
            let (winner, loser) = if test.passed { (class, rival) } else { (rival, class) };
            let leads = analysis
                .evidence
                .column(winner)
                .iter()
                .zip(analysis.evidence.column(loser))
                .map(|(winner, loser)| winner - loser);
            let steps = largest(leads.enumerate().collect(), STRONGEST_STEPS);
            analysis.path[at].grounds =
                self.grounds(analysis, &steps.into_iter().map(|(step, _)| step).collect::<Vec<_>>(), winner, loser);
        }
        for at in 0..analysis.regions.len() {
            let Region { ref steps, supports, against, shapelet, .. } = analysis.regions[at];
            let steps: Vec<usize> = steps.clone().collect();
            let mut grounds = self.grounds(analysis, &steps, supports, against);
            if let Some(shapelet) = shapelet.and_then(|number| self.model.tree.split(number)?.pattern.shapelet()) {
                grounds.channels = shapelet
                    .tracks
                    .iter()
                    .map(|track| self.channel_ground(analysis, &steps, track.channel, against))
                    .collect();
            }
            analysis.regions[at].grounds = grounds;
        }
    }

    fn grounds(&self, analysis: &Analysis, steps: &[usize], class: usize, rival: usize) -> Grounds {
        let (mut words, mut channels) = (self.words(steps, class, rival), self.channels(analysis, steps, class, rival));
        let top = words.iter().map(|word| word.1).chain(channels.iter().map(|channel| channel.1)).fold(0.0, f32::max);
        // Single words are small beside a channel, yet together they may be most of the lead.
        let from_words: f32 = words.iter().map(|word| word.1).sum();
        let words_matter = from_words >= NEGLIGIBLE * top;
        let top_word = words.first().map_or(0.0, |word| word.1);
        words.retain(|word| words_matter && word.1 >= NEGLIGIBLE * top_word);
        channels.retain(|channel| channel.1 >= NEGLIGIBLE * top);
        Grounds {
            words_lead: from_words > channels.iter().map(|channel| channel.1).sum(),
            words: words.into_iter().map(|(word, _)| word).collect(),
            channels: channels.into_iter().map(|(ground, _)| ground).collect(),
            meaning: self.meaning(steps, class, rival) > top,
        }
    }

    fn words(&self, steps: &[usize], class: usize, rival: usize) -> Vec<(String, f32)> {
        let Some(words) = self.model.evidence.as_ref().and_then(|evidence| evidence.words.as_ref()) else {
            return Vec::new();
        };
        let (scorer, mut leads) = (&words.scorer, rustc_hash::FxHashMap::<u32, f32>::default());
        for token in steps.iter().flat_map(|&step| self.measured.token_span(step..step + 1)) {
            for (term, share) in
                self.scored.terms[token].into_iter().zip(self.scored.shares[token]).filter(|&(term, _)| term != UNKNOWN)
            {
                let weights = scorer.weights(term);
                *leads.entry(term).or_default() += share * (f32::from(weights[class]) - f32::from(weights[rival]));
            }
        }
        let mut named: Vec<(String, f32)> = Vec::new();
        for (term, lead) in largest(leads.into_iter().collect(), 4 * MOST_WORDS) {
            let text = scorer.vocabulary.text(term);
            let repeats =
                named.iter().any(|(other, _)| other.split(' ').any(|word| text.split(' ').any(|own| own == word)));
            if named.len() < MOST_WORDS && scorer.vocabulary.is_wordy(term) && !repeats {
                named.push((text, lead));
            }
        }
        named
    }

    fn channels(&self, analysis: &Analysis, steps: &[usize], class: usize, rival: usize) -> Vec<(ChannelGround, f32)> {
        let lead = |curve: &crate::engine::model::Curve| {
            let places = steps.iter().map(|&step| self.places.column(curve.channel)[step]);
            (
                curve.channel,
                places
                    .map(|place| height_at(&curve.heights[class], place) - height_at(&curve.heights[rival], place))
                    .sum(),
            )
        };
        let leads = self.model.evidence.iter().flat_map(|evidence| &evidence.curves).map(lead);
        let mut named: Vec<(ChannelGround, f32)> = Vec::new();
        let leads = largest(leads.collect(), usize::MAX);
        for &(channel, lead) in &leads {
            let ground = self.channel_ground(analysis, steps, channel, rival);
            // A channel may count only to offset a related one. That is no reason that a reader could use.
            let tells_apart =
                ground.high == (self.model.usual(channel, class).mean > self.model.usual(channel, rival).mean);
            let [low, high] = self.model.usual(channel, rival).range;
            let stands_out = steps.len() > 3 || !(low..=high).contains(&ground.value);
            let repeats = named.iter().any(|(other, _)| self.model.say_the_same(other.channel, channel));
            if tells_apart && stands_out && !repeats {
                named.push((ground, lead));
            }
            if named.len() == MOST_CHANNELS {
                break;
            }
        }
        // Where nothing stands out, the largest part is still a reason.
        let fallback = leads.first().filter(|_| named.is_empty());
        named.extend(fallback.map(|&(channel, lead)| (self.channel_ground(analysis, steps, channel, rival), lead)));
        named
    }

    fn channel_ground(&self, analysis: &Analysis, steps: &[usize], channel: usize, rival: usize) -> ChannelGround {
        let value = mean(&steps.iter().map(|&step| analysis.series.column(channel)[step]).collect::<Vec<_>>());
        ChannelGround { channel, value, high: value > self.model.usual(channel, rival).mean }
    }

    fn meaning(&self, steps: &[usize], class: usize, rival: usize) -> f32 {
        let weights =
            self.model.evidence.as_ref().map(|evidence| &evidence.embedding).filter(|weights| !weights.is_empty());
        let Some((weights, embedding)) = weights.zip(self.measured.embedding.as_ref()) else { return 0.0 };
        let lead = |&step: &usize| {
            embedding
                .row(step)
                .zip(&weights[class])
                .zip(&weights[rival])
                .map(|((value, a), b)| value * (a - b))
                .sum::<f32>()
        };
        steps.iter().map(lead).sum()
    }
}

/// The `count` largest positive leads, largest first.
fn largest<T: Ord + Copy>(mut leads: Vec<(T, f32)>, count: usize) -> Vec<(T, f32)> {
    let order = |a: &(T, f32), b: &(T, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    leads.retain(|&(_, lead)| lead > 0.0);
    if count < leads.len() {
        leads.select_nth_unstable_by(count, order);
        leads.truncate(count);
    }
    leads.sort_unstable_by(order);
    leads
}
