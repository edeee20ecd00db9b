//! Which texts a model will label at all.

use std::fmt;

use serde::{Deserialize, Serialize};
use whatlang::Lang;

use crate::engine::features::language::{self, UNKNOWN_WORDS};
use crate::engine::features::{Features, ProseStats};
use crate::engine::numeric::quantile;
use crate::engine::phrases::count;
use crate::engine::text::Unit;

/// No model asks for more words than this.
const LEAST_WORDS: f32 = 20.0;
/// Prose stays below this share.
const CODE_MARKS: f32 = 0.12;

/// No verse averages more words a line than this.
const LINE_WORDS: f32 = 30.0;
/// A corpus of verse has fewer texts than this that are laid out as prose.
const STRAY_PROSE: f32 = 0.1;
/// A language with a smaller share of the training texts got among them by accident.
const STRAY_LANGUAGE: f32 = 0.01;

/// Why a text gets no label.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoLabel {
    Empty,
    TooShort {
        words: u32,
        least: u32,
        /// "word" or "character".
        noun: &'static str,
    },
    NotEnglish,
    /// The text is in this language, and the training texts were not.
    Language(&'static str),
    Code,
    /// The model reads verse by line.
    Prose,
}

impl fmt::Display for NoLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => f.write_str("the text is empty, or has no prose in it"),
            Self::TooShort { words, least, noun } => {
                write!(f, "too short: {}, and this model needs {least}", count(words as usize, noun))
            }
            Self::NotEnglish => f.write_str("unlike the training texts: too many of its words are not English"),
            Self::Language(name) => write!(f, "unlike the training texts: it is in {name}, and they were not"),
            Self::Prose => f.write_str("unlike the training texts: it is prose, and they were verse"),
            Self::Code => f.write_str("unlike the training texts: it looks like source code or data"),
        }
    }
}

/// Limits wide enough for ordinary English, and for the training texts whatever they were.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    pub(super) least_words: u32,
    /// Texts shorter than nearly all training texts get less confidence.
    short_words: f32,
    most_unknown_words: f32,
    most_code_marks: f32,
    /// For a model that reads by line.
    most_line_words: Option<f32>,
    /// Whether the model reads by line, and its training texts were verse.
    #[serde(default)]
    only_verse: bool,
    /// Whether the training texts were in other languages than English.
    #[serde(default)]
    never_english: bool,
    /// The ISO 639-3 codes of those other languages, where they could be told.
    #[serde(default)]
    other_languages: Option<Vec<String>>,
}

/// A few are forgiven, so that one odd mark cannot rule out a short text.
fn code_marks(stats: &ProseStats) -> f32 {
    stats.code_marks.saturating_sub(3) as f32 / stats.words.max(1) as f32
}

fn step_words(stats: &ProseStats) -> f32 {
    stats.words as f32 / stats.steps.max(1) as f32
}

fn share(all_stats: &[ProseStats], test: impl Fn(&ProseStats) -> bool) -> f32 {
    all_stats.iter().filter(|&stats| test(stats)).count() as f32 / all_stats.len().max(1) as f32
}

/// Whether the training texts leave out English, and which other languages they are in.
fn languages(all_stats: &[ProseStats], features: &Features) -> (bool, Option<Vec<String>>) {
    let is_used = |language: Lang| share(all_stats, |stats| stats.language == Some(language)) >= STRAY_LANGUAGE;
    let used = Lang::all().iter().filter(|&&language| language != Lang::Eng && is_used(language));
    let can_be_told = share(all_stats, |stats| stats.language.is_some()) > 0.5
        || features.language.as_ref().is_some_and(|own| own.known().is_some());
    (
        !features.is_english() && !is_used(Lang::Eng),
        can_be_told.then(|| used.map(|language| language.code().into()).collect()),
    )
}

impl Domain {
    pub(crate) fn of(all_stats: &[ProseStats], features: &Features, unit: Unit) -> Self {
        let at = |share, value: fn(&ProseStats) -> f32| {
            quantile(&mut all_stats.iter().map(value).collect::<Vec<_>>(), share)
        };
        let (never_english, other_languages) = languages(all_stats, features);
        Self {
            least_words: (at(0.0, |stats| stats.words as f32) / 3.0).clamp(1.0, LEAST_WORDS) as u32,
            short_words: at(0.05, |stats| stats.words as f32),
            most_unknown_words: UNKNOWN_WORDS.max(1.2 * at(0.999, ProseStats::unknown_share)),
            most_code_marks: CODE_MARKS.max(1.2 * at(0.999, code_marks)),
            most_line_words: (unit == Unit::Line).then(|| LINE_WORDS.max(1.2 * at(0.999, step_words))),
            only_verse: unit == Unit::Line && share(all_stats, |stats| stats.is_prose) < STRAY_PROSE,
            never_english,
            other_languages,
        }
    }

    pub(crate) fn check(&self, stats: &ProseStats, features: &Features) -> Result<(), NoLabel> {
        let own = features.language.as_ref().and_then(language::Language::known);
        let other_language = stats.language.filter(|&language| Some(language) != own);
        let is_strange = features.is_english() && stats.unknown_share() > self.most_unknown_words;
        if stats.words == 0 {
            Err(NoLabel::Empty)
        } else if code_marks(stats) > self.most_code_marks {
            Err(NoLabel::Code)
        } else if let Some(other) = other_language.filter(|&other| is_strange || !self.reads(other)) {
            Err(NoLabel::Language(language::name(other)))
        } else if is_strange {
            Err(NoLabel::NotEnglish)
        } else if (self.only_verse && stats.is_prose)
            || self.most_line_words.is_some_and(|most| step_words(stats) > most)
        {
            Err(NoLabel::Prose)
        } else if stats.words < self.least_words {
            Err(NoLabel::TooShort { words: stats.words, least: self.least_words, noun: features.length_noun() })
        } else {
            Ok(())
        }
    }

    fn reads(&self, language: Lang) -> bool {
        if language == Lang::Eng {
            return !self.never_english;
        }
        self.other_languages.as_ref().is_none_or(|codes| codes.iter().any(|code| code == language.code()))
    }

    /// Nearly all training texts had at least this many words.
    pub(crate) fn short_words(&self) -> f32 {
        self.short_words.max(1.0)
    }

    /// From 0, for a text as long as the training texts, towards 1.
    pub(crate) fn shortness(&self, words: f32) -> f32 {
        1.0 - (words / self.short_words()).min(1.0).sqrt()
    }
}
