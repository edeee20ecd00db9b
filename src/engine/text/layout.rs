//! What a text's line ends mean: verse, the wrapping of prose, or the ends of sentences and paragraphs.

use super::sentences::ends_sentence;
use super::tokens::is_gap;

/// Verse lines are no longer than this on average, in bytes.
const LONGEST_VERSE: usize = 90;

/// Counts over the line ends inside blocks.
#[derive(Default)]
pub(super) struct Layout {
    breaks: usize,
    after_sentence: usize,
    before_capital: usize,
    /// Breaks where the next word would not have fitted on the line.
    forced: usize,
    bytes: usize,
}

impl Layout {
    /// Reads each pair of neighbouring lines.
    pub(super) fn new<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Self {
        let width = pairs.clone().map(|(line, _)| line.trim_end().len()).max().unwrap_or_default();
        let mut layout = Self::default();
        for (line, next) in pairs {
            let (length, next) = (line.trim_end().len(), next.trim_start_matches(is_gap));
            let first_letter = next.chars().find(|c| c.is_alphabetic());
            layout.breaks += 1;
            layout.bytes += length;
            layout.after_sentence += usize::from(ends_sentence(line));
            layout.before_capital += usize::from(first_letter.is_some_and(char::is_uppercase));
            // The slack allows for wrapping by hand, and for lines that accents make longer in bytes.
            let with_next_word = length + 1 + next.find(' ').unwrap_or(next.len());
            layout.forced += usize::from(with_next_word * 10 > width * 9);
        }
        layout
    }

    fn share(&self, count: usize) -> f32 {
        count as f32 / self.breaks.max(1) as f32
    }

    /// Whether the text was saved a sentence or a paragraph a line.
    pub(super) fn is_unwrapped(&self) -> bool {
        self.breaks >= 4 && self.share(self.after_sentence) >= 0.8
    }

    pub(super) fn is_verse(&self) -> bool {
        let short = self.breaks >= 2 && self.bytes <= self.breaks * LONGEST_VERSE;
        let deliberate = self.share(self.before_capital) >= 0.75 || self.share(self.forced) < 0.6;
        short && deliberate && self.share(self.after_sentence) < 0.8
    }
}
