//! What training makes: all that classifying a text needs, and no passage of the training texts.

pub mod bundled;
mod calibration;
mod decision;
mod domain;
mod drift_check;
pub(crate) mod format;
mod format_1;
mod goal;
mod grades;
pub(crate) mod learned;
mod own_points;
mod pattern;
mod recent_parts;
mod report;
mod scorecard;
mod shapelet;
mod tree;
mod weigher;
mod word_index;
mod words;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub(crate) use calibration::Calibration;
pub(crate) use decision::{Courses, Decision};
pub use domain::{Domain, NoLabel};
pub(crate) use drift_check::DriftCheck;
pub use goal::ScoreRange;
pub(crate) use goal::{Bar, Contest, Goal};
pub use grades::{Grades, ScoreError};
pub(crate) use learned::{Curve, Learned, Reading};
pub(crate) use pattern::{Finding, Summary, arc_value, stretched};
pub use pattern::{Form, Matcher, Pattern};
pub(crate) use report::fingerprint;
pub use report::{HeldOut, Report};
pub use scorecard::{AtLength, Scorecard};
pub use shapelet::{Band, Bands, Figure, Shapelet, Source, Track};
pub use tree::{Leaf, Node, Split, Tree};
pub(crate) use weigher::Weigher;
pub(crate) use word_index::WordIndex;
pub(crate) use words::{Weighing, WordList, Words, step_factor};

use crate::engine::features::{Channel, Features, Language};
use crate::engine::numeric::argmax;
use crate::engine::phrases::{class_name, list};
use crate::engine::series::aggregate::Aggregator;
use crate::engine::series::scale::Scale;
use crate::engine::text::Unit;
use crate::{Error, Result};

/// A trained classifier. Apply it with an [`Analyzer`](crate::Analyzer).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    pub(crate) classes: Vec<String>,
    pub(crate) unit: Unit,
    pub(crate) features: Arc<Features>,
    /// Adds one last channel.
    pub(crate) aggregator: Option<Aggregator>,
    /// One for each channel.
    pub(crate) scales: Vec<Scale>,
    /// For each channel, one for each class.
    pub(crate) usual: Vec<Vec<Usual>>,
    /// Where a pattern reads words.
    pub(crate) words: Option<Arc<Words>>,
    pub(crate) patterns: Vec<Pattern>,
    pub(crate) scorecard: Option<Scorecard>,
    /// Where the classes are bands of one score.
    #[serde(default)]
    pub(crate) grades: Option<Grades>,
    /// One for each class. A plain tree has none.
    #[serde(default)]
    pub(crate) bars: Vec<Bar>,
    pub(crate) tree: Tree,
    pub(crate) calibration: Calibration,
    pub(crate) domain: Domain,
    pub(crate) report: Report,
    pub(crate) drift_check: DriftCheck,
    #[serde(skip)]
    pub(crate) word_index: OnceLock<WordIndex>,
}

/// A channel's values in the training steps of one class.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Usual {
    /// The lower and upper quartile.
    pub range: [f32; 2],
    pub mean: f32,
    /// The mean of the values' percentiles.
    pub percentile: f32,
}

impl Model {
    /// In alphabetical order. Everything else refers to a class by its place here.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// Finds a class by its name, in any letter case.
    pub fn class_named(&self, name: &str) -> Result<usize> {
        let found = self.classes.iter().position(|class| class.to_lowercase() == name.trim().to_lowercase());
        found.ok_or_else(|| {
            Error::Options(format!("the model has no class {name:?}; choose {}", list(&self.classes, "or")))
        })
    }

    /// That of its corpus; nothing for English.
    pub fn language(&self) -> Option<&Language> {
        self.features.language.as_ref()
    }

    pub fn unit(&self) -> Unit {
        self.unit
    }

    pub fn features(&self) -> &Arc<Features> {
        &self.features
    }

    pub fn aggregator(&self) -> Option<&Aggregator> {
        self.aggregator.as_ref()
    }

    /// The columns of this model's series. Everything else refers to a channel by its place here.
    pub fn channels(&self) -> Vec<Channel> {
        (0..self.scales.len()).map(|channel| self.channel(channel)).collect()
    }

    pub fn channel(&self, channel: usize) -> Channel {
        match self.aggregator.as_ref().filter(|_| channel == self.features.count()) {
            Some(aggregator) => Channel::of_aggregate(aggregator.aggregation),
            None => self.features.channel(channel),
        }
    }

    /// Finds a channel by its name, in any letter case.
    pub fn channel_named(&self, name: &str) -> Option<usize> {
        (0..self.scales.len()).find(|&channel| self.channel(channel).name.eq_ignore_ascii_case(name.trim()))
    }

    pub fn scale(&self, channel: usize) -> &Scale {
        &self.scales[channel]
    }

    pub fn usual(&self, channel: usize, class: usize) -> Usual {
        self.usual[channel][class]
    }

    /// All that takes part in a verdict. What users see numbers them from 1.
    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// Whether it holds any word of its training texts.
    pub fn holds_words(&self) -> bool {
        self.words.is_some() || self.features.markov.is_some()
    }

    pub fn scorecard(&self) -> Option<&Scorecard> {
        self.scorecard.as_ref()
    }

    /// For a model that gives scores.
    pub fn grades(&self) -> Option<&Grades> {
        self.grades.as_ref()
    }

    /// Whether any text could be of one of the classes, if some are named, and within the range.
    pub fn can_give(&self, classes: &[usize], range: ScoreRange) -> bool {
        Goal::new(self, classes, range).can_be_met()
    }

    /// What the scores mean, and how far off they were on held-out texts.
    pub fn score_summary(&self) -> Option<String> {
        let grades = self.grades.as_ref()?;
        let band = |&class: &usize| match grades.band(class) {
            [low, f32::INFINITY] => format!("{} above {}", class_name(&self.classes[class]), grades.text(low)),
            [_, high] => format!("{} up to {}", class_name(&self.classes[class]), grades.text(high)),
        };
        let bands = list(&grades.order.iter().map(band).collect::<Vec<_>>(), "and");
        let error = self.report.held_out.as_ref().and_then(|held_out| held_out.score_error);
        let error =
            error.map(|error| format!(" Held-out scores were {}.", error.text(grades.spread))).unwrap_or_default();
        Some(format!("Each text gets a score: {bands}.{error}"))
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The fewest words that get a label.
    pub fn least_words(&self) -> u32 {
        self.domain.least_words
    }

    /// What a user should hear wherever the model is used.
    pub fn warnings(&self) -> Vec<String> {
        let is_uncut = self.features.is_english() && self.words.as_ref().is_some_and(|words| words.has_uncut_runs());
        let uncut = is_uncut.then(|| "tots now reads this model's script by characters; train it again".into());
        self.report.warning().into_iter().chain(self.drift_check.warning(self)).chain(uncut).collect()
    }

    /// The channels on which a verdict depends.
    pub fn channels_read(&self) -> Vec<usize> {
        let all = (0..self.scales.len()).filter(|_| self.aggregator.is_some());
        let mut channels: Vec<_> =
            self.patterns.iter().flat_map(|pattern| pattern.matcher.channels()).chain(all).collect();
        channels.sort_unstable();
        channels.dedup();
        channels
    }

    /// The `count` channels most worth showing: those in the rules, then those that most tell the classes apart.
    pub fn leading_channels(&self, count: usize) -> Vec<usize> {
        let read = self.channels_read();
        let worth = |channel: usize| {
            let percentiles = || self.usual[channel].iter().map(|usual| usual.percentile);
            let gap = percentiles().fold(0.0, f32::max) - percentiles().fold(1.0, f32::min);
            // Of channels that say the same, the plainest is the one to show.
            let is_plain = self.features.builtin.get(channel).is_none_or(|&builtin| builtin.family() == builtin);
            let is_opaque = self.features.builtin.get(channel).is_some_and(|builtin| builtin.is_opaque());
            gap * if is_plain { 1.3 } else { 1.0 } + f32::from(read.contains(&channel))
                - f32::from(is_opaque || self.features.drifts(channel))
        };
        let worths: Vec<f32> = (0..self.scales.len()).map(worth).collect();
        let mut chosen: Vec<usize> = Vec::new();
        let mut rest: Vec<usize> = (0..self.scales.len()).collect();
        // A tree has few patterns, and each is worth showing.
        let tested = self.patterns.iter().filter(|_| self.scorecard.is_none());
        let mut in_rules = tested.filter_map(|pattern| pattern.matcher.channels().first().copied());
        while chosen.len() < count && !rest.is_empty() {
            // A channel that says much the same as one already shown would waste its place.
            let repeats = |channel| chosen.iter().any(|&shown| self.say_the_same(shown, channel));
            let next = in_rules.find_map(|channel| rest.iter().position(|&other| other == channel));
            let next = next.unwrap_or_else(|| {
                argmax(rest.iter().map(|&channel| worths[channel] - f32::from(repeats(channel)) * 0.9))
            });
            chosen.push(rest.remove(next));
        }
        chosen
    }

    /// Whether two channels are so alike that an explanation names only one of them.
    pub(crate) fn say_the_same(&self, a: usize, b: usize) -> bool {
        let family = |channel: usize| self.features.builtin.get(channel).map(|builtin| builtin.family());
        family(a).is_some() && family(a) == family(b)
    }

    /// Whether every part fits the others, so that applying the model cannot go out of bounds.
    fn is_sound(&self) -> bool {
        let (classes, channels) = (self.classes.len(), self.features.count() + usize::from(self.aggregator.is_some()));
        let aggregated = self.features.channels_with_embedding().len();
        (2..=crate::engine::limits::CLASSES).contains(&classes)
            && self.scales.len() == channels
            && self.scales.iter().all(Scale::is_sound)
            && self.usual.len() == channels
            && self.usual.iter().all(|usual| usual.len() == classes)
            && self.features.markov.as_ref().is_none_or(|markov| markov.is_sound())
            && self.aggregator.as_ref().is_none_or(|aggregator| aggregator.is_sound(aggregated))
            && self.words.as_ref().is_none_or(|words| words.is_sound())
            && self.patterns.iter().all(|pattern| pattern.is_sound(self.words.as_deref(), &self.scales))
            && self.scorecard.as_ref().is_none_or(|card| card.is_sound(classes, self.patterns.len()))
            && self.grades.as_ref().is_none_or(|grades| self.scorecard.is_some() && grades.is_sound(classes))
            && [0, classes].contains(&self.bars.len())
            && self.tree.is_sound(classes, self.patterns.len(), self.scorecard.is_some())
            && self.report.is_sound(classes)
    }
}
