//! Which texts of a large corpus are measured in full.

use super::chunks::Piece;
use crate::engine::corpus::Corpus;
use crate::engine::text::{Prose, Unit};

/// A scorecard has few weights, and more texts than this would not change them. Words are learned from all.
const MOST_TEXTS: usize = 5000;
/// Where each word is a step, a text takes many times the memory. The sample then has about so many bytes, unless that
/// would leave it with too few texts.
const BYTES_BY_WORD: usize = 2_500_000;
const LEAST_TEXTS: usize = 800;
/// However rare a class is, it has this many texts in the sample, if the corpus has them.
const LEAST_OF_A_CLASS: usize = 20;
const DISPLAY_BYTES: usize = 150_000;

pub(super) fn choose(corpus: &Corpus, pieces: &mut [Piece], unit: Unit, seed: u64) {
    let most_texts = if unit == Unit::Word { most_by_word(pieces) } else { MOST_TEXTS };
    if pieces.len() <= most_texts {
        return;
    }
    let (mut order, mut sizes, mut taken) = (Vec::from_iter(0..pieces.len()), vec![0; corpus.classes().len()], 0);
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    for at in order {
        let piece = &mut pieces[at];
        let size = &mut sizes[corpus.class_of(piece.document)];
        piece.is_sampled = (taken < most_texts || *size < LEAST_OF_A_CLASS)
            && Prose::new(piece.text, piece.document.markup).steps(unit).next().is_some();
        *size += usize::from(piece.is_sampled);
        taken += usize::from(piece.is_sampled);
    }
}

fn most_by_word(pieces: &[Piece]) -> usize {
    let usual_bytes = pieces.iter().map(|piece| piece.text.len()).sum::<usize>() / pieces.len().max(1);
    (BYTES_BY_WORD / usual_bytes.max(1)).clamp(LEAST_TEXTS, MOST_TEXTS)
}

/// The texts on which some channels are measured only so that they can be shown; or none, in a corpus small enough to
/// measure whole. In a large one, words already tell all that parts of speech and emotions would.
pub(super) fn for_display<'a>(corpus: &Corpus, pieces: &[Piece<'a>]) -> Vec<Piece<'a>> {
    let stride = pieces.iter().map(|piece| piece.text.len()).sum::<usize>() / DISPLAY_BYTES;
    if stride < 3 {
        return Vec::new();
    }
    let of_class = |class| pieces.iter().filter(move |piece| corpus.class_of(piece.document) == class).step_by(stride);
    (0..corpus.classes().len()).flat_map(of_class).map(|&piece| Piece { is_sampled: true, ..piece }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Document;
    use crate::engine::learn::prepare::chunks;

    #[test]
    fn a_sample_by_word_is_smaller_but_keeps_its_rare_class() {
        let sampled = |words: usize, unit: Unit| {
            let text = |at: usize| {
                let class = if at < 5 { "rare" } else { "common" };
                Document::new(at.to_string(), format!("{at} {}", "word ".repeat(words))).labelled(class)
            };
            let corpus = Corpus::new((0..1200).map(text).collect()).unwrap();
            let mut pieces = chunks::pieces(corpus.documents(), unit, None);
            choose(&corpus, &mut pieces, unit, 0);
            assert!(pieces[..5].iter().all(|piece| piece.is_sampled));
            pieces.iter().filter(|piece| piece.is_sampled).count()
        };
        assert_eq!([sampled(1000, Unit::Sentence), sampled(100, Unit::Word)], [1200; 2]);
        assert!((LEAST_TEXTS..=LEAST_TEXTS + 5).contains(&sampled(1000, Unit::Word)));
    }
}
