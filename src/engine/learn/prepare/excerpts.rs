//! The openings of training texts, from which a model learns how far to trust a short text.

use super::chunks::Piece;
use super::examples::Example;
use crate::engine::text::scripts::rough_words;

/// In words. Only those well below the length of nearly all training texts are used.
const LENGTHS: [usize; 4] = [24, 60, 150, 400];
const MOST_OF_A_LENGTH: usize = 600;

/// Openings of about one length.
pub struct Excerpts<'a> {
    pub words: usize,
    /// The text that each was cut from.
    pub texts: Vec<usize>,
    pub examples: Vec<Example<'a>>,
}

pub(super) fn lengths(short_words: f32) -> impl Iterator<Item = usize> {
    LENGTHS.into_iter().filter(move |&words| (words as f32) < 0.8 * short_words)
}

/// Each with the text as its `source`. Half stop at the end of a step and half within one, as short texts do.
pub(super) fn cut<'a>(examples: &[Example<'a>], order: &[usize], words: usize) -> Vec<Piece<'a>> {
    // Longer openings are less noisy, so fewer will do.
    let count = MOST_OF_A_LENGTH.min(MOST_OF_A_LENGTH * 100 / words);
    let opening = |(turn, &text): (usize, &usize)| {
        let Example { piece, measured, .. } = &examples[text];
        let mut left = words;
        for (at, step) in measured.steps.iter().enumerate() {
            let own: Vec<&str> = rough_words(&piece.text[step.start..step.end]).collect();
            let mut ends = own.iter().scan(step.start, |end, word| {
                *end += word.len();
                Some((*end, !word.trim().is_empty()))
            });
            let length = own.iter().filter(|word| !word.trim().is_empty()).count();
            if length >= left {
                let within = ends.by_ref().filter(|&(_, is_word)| is_word).nth(left - 1)?.0;
                let nearest_stop = if at > 0 && 2 * left < length { measured.steps[at - 1].end } else { step.end };
                let end = if turn % 2 == 0 { within } else { nearest_stop };
                return Some(Piece { text: &piece.text[..end], source: text, ..*piece });
            }
            left -= length;
        }
        None
    };
    order.iter().enumerate().filter_map(opening).take(count).collect()
}
