//! Which language a text is in.

use serde::{Deserialize, Serialize};
use whatlang::{Detector, Lang};

use super::ProseStats;
use crate::engine::text::{Prose, Step};

/// Enough to tell a language by, in bytes, and the most places that it is taken from.
const SAMPLE: usize = 600;
const PLACES: usize = 8;
/// English stays below this share of unknown words, even when it is archaic or misspelled.
pub const UNKNOWN_WORDS: f32 = 0.3;

/// A language other than English.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Language {
    /// Its ISO 639-3 code, or "und" where it cannot be told.
    pub code: String,
    /// Whether its script has no spaces between words, so that it is read by characters.
    pub is_unspaced: bool,
}

impl Language {
    /// That of a long sample, if it is not English.
    pub(crate) fn of(stats: &ProseStats, is_unspaced: bool) -> Option<Self> {
        let code = stats.language.map_or("und", |language| language.code()).into();
        (stats.unknown_share() > UNKNOWN_WORDS).then_some(Self { code, is_unspaced })
    }

    pub(crate) fn known(&self) -> Option<Lang> {
        Lang::from_code(&*self.code)
    }

    pub fn name(&self) -> &'static str {
        self.known().map_or("a language other than English", name)
    }
}

pub fn name(language: Lang) -> &'static str {
    if language == Lang::Cmn { "Chinese" } else { language.eng_name() }
}

impl ProseStats {
    /// The share of its words that English lacks. A few are forgiven, so that one odd word cannot rule out a short text.
    pub(crate) fn unknown_share(&self) -> f32 {
        if self.language == Some(Lang::Eng) {
            return 0.0;
        }
        self.unknown_words.saturating_sub(2) as f32 / self.plain_words.max(self.words / 4).max(1) as f32
    }
}

/// Nothing where the text is too short or too mixed to tell. It is enough to be sure that it is not the `expected` one.
pub(super) fn of(stats: &ProseStats, prose: &Prose, steps: &[Step], expected: Option<Lang>) -> Option<Lang> {
    if is_english(stats) {
        return Some(Lang::Eng);
    }
    // Names and lists say little, so only a text with many words that the dictionary lacks is worth the search.
    if stats.unknown_words * 4 <= stats.plain_words {
        return None;
    }
    let (mut sample, places) = (String::new(), steps.len().min(PLACES));
    for place in 0..places {
        let (text, room) = (prose.text_of(&steps[place * steps.len() / places]), SAMPLE * (place + 1) / places);
        sample.extend([&text[..text.floor_char_boundary(room.saturating_sub(sample.len()))], " "]);
    }
    let mut guess = whatlang::detect(&sample)?;
    if let Some(expected) = expected.filter(|&expected| !guess.is_reliable() && expected != guess.lang()) {
        guess = Detector::with_allowlist(vec![guess.lang(), expected]).detect(&sample)?;
    }
    (guess.is_reliable() && guess.lang() != Lang::Eng).then(|| guess.lang())
}

/// Jargon has few words that the dictionary knows, but the little words between them are still English.
fn is_english(stats: &ProseStats) -> bool {
    let english = stats.little_english_words;
    let by_little_words = english >= 3 && english * 20 >= stats.plain_words && english * 10 >= stats.little_words * 7;
    by_little_words || (stats.plain_words >= 10 && stats.unknown_words * 10 <= stats.plain_words)
}
