//! Which language a text is in.

use whatlang::Lang;

use super::ProseStats;
use crate::engine::text::{Prose, Step};

/// Enough to tell a language by, in bytes.
const SAMPLE: usize = 600;

/// Nothing where the text is too short or too mixed to tell.
pub(super) fn of(stats: &ProseStats, prose: &Prose, steps: &[Step]) -> Option<Lang> {
    if is_english(stats) {
        return Some(Lang::Eng);
    }
    // Names and lists say little, so only a text with many words that the dictionary lacks is worth the search.
    if stats.unknown_words * 4 <= stats.plain_words {
        return None;
    }
    let mut sample = String::new();
    for step in steps {
        sample.extend([&prose.text_of(step), " "]);
        if sample.len() >= SAMPLE {
            break;
        }
    }
    let guess = whatlang::detect(&sample[..sample.floor_char_boundary(SAMPLE)])?;
    (guess.is_reliable() && guess.lang() != Lang::Eng).then(|| guess.lang())
}

/// Jargon has few words that the dictionary knows, but the little words between them are still English.
fn is_english(stats: &ProseStats) -> bool {
    let english = stats.little_english_words;
    let by_little_words = english >= 3 && english * 20 >= stats.plain_words && english * 10 >= stats.little_words * 7;
    by_little_words || (stats.plain_words >= 10 && stats.unknown_words * 10 <= stats.plain_words)
}
