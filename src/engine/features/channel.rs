//! What a channel is called, and how its values are worded.

use std::borrow::Cow;
use std::fmt;

use crate::engine::series::aggregate::Aggregation;
use crate::engine::text::Unit;

/// A set of channels that are chosen together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    Linguistic,
    Style,
    Flow,
    Sentiment,
    Emotion,
    Surprisal,
    Words,
    Embedding,
}

impl Group {
    pub const ALL: [Self; 8] = [
        Self::Linguistic,
        Self::Style,
        Self::Flow,
        Self::Sentiment,
        Self::Emotion,
        Self::Surprisal,
        Self::Words,
        Self::Embedding,
    ];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|group| group.to_string().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What a channel's values are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Count,
    /// From 0 to 1, shown as a percentage.
    Share,
    Score,
}

/// One named measurement over the steps. In its phrases, `{step}` stands for "line", "sentence" and so on.
#[derive(Debug, Clone, PartialEq)]
pub struct Channel {
    pub name: Cow<'static, str>,
    /// A word of at most eight characters, for a column's heading.
    pub label: Cow<'static, str>,
    pub group: Option<Group>,
    pub measure: Measure,
    pub description: Cow<'static, str>,
    /// What a value counts, as in "12 words"; after a score, what is scored.
    pub(super) noun: Cow<'static, str>,
    /// What a step has when the value is low, and when it is high.
    pub(super) phrases: [Cow<'static, str>; 2],
}

impl Channel {
    /// A channel that is not built in: a word list, an aggregate or one dimension of an embedding.
    pub(crate) fn custom(name: String, description: String, group: Option<Group>) -> Self {
        Self {
            label: name.chars().take(8).collect(),
            group,
            measure: Measure::Score,
            description: description.into(),
            noun: name.clone().into(),
            phrases: [format!("a low {name} score").into(), format!("a high {name} score").into()],
            name: name.into(),
        }
    }

    pub fn of_aggregate(aggregation: Aggregation) -> Self {
        let name = aggregation.name();
        Self::custom(name.into(), format!("All channels, standardised and reduced to one by {name}"), None)
    }

    /// With another noun wherever it speaks of words.
    pub(super) fn counting(mut self, noun: &str) -> Self {
        if noun != "word" {
            for text in [&mut self.noun, &mut self.description].into_iter().chain(&mut self.phrases) {
                *text = text.replace("wording", "text").replace("word", noun).into();
            }
            if self.label == "words" {
                self.label = "length".into();
            }
        }
        self
    }

    /// Whether a value, with its noun, says something to a reader. Other channels are given by their rank.
    pub fn has_unit(&self) -> bool {
        self.measure != Measure::Score
    }

    /// A value alone: "38", "25%" or "0.41".
    pub fn number(&self, value: f32) -> String {
        match self.measure {
            Measure::Share => format!("{:.0}%", value * 100.0),
            _ => self.rounded(value).to_string(),
        }
    }

    /// A value with no more digits than are shown.
    pub(crate) fn rounded(&self, value: f32) -> f32 {
        let digits = match self.measure {
            Measure::Share => 2,
            Measure::Count if value.abs() >= 10.0 => 0,
            Measure::Score if value.abs() < 1.0 => 2,
            _ => 1,
        };
        let factor = 10_f32.powi(digits);
        // Adding zero turns −0 into 0.
        (value * factor).round() / factor + 0.0
    }

    /// What is measured, as in "hard words".
    pub fn noun(&self, unit: Unit) -> String {
        in_unit(&self.noun, unit)
    }

    /// A value with what it measures: "38 words", "25% hard words" or "sentiment 0.41".
    pub fn quantity(&self, number: &str, unit: Unit) -> String {
        let noun = self.noun(unit);
        match self.measure {
            Measure::Count if number == "1" => format!("1 {}", singular(&noun)),
            Measure::Count | Measure::Share => format!("{number} {noun}"),
            Measure::Score => format!("{noun} {number}"),
        }
    }

    /// What a step has when the value is high or low, as in "many hard words".
    pub fn phrase(&self, high: bool, unit: Unit) -> String {
        in_unit(&self.phrases[usize::from(high)], unit)
    }
}

fn in_unit(phrase: &str, unit: Unit) -> String {
    phrase.replace("{step}", &unit.to_string())
}

/// Drops the "s" of the first plural: "lines in the stanza" becomes "line in the stanza".
fn singular(noun: &str) -> String {
    format!("{noun} ").replacen("s ", " ", 1).trim_end().into()
}
