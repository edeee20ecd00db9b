//! Which texts of a large corpus are measured in full.

use super::chunks::Piece;
use crate::engine::corpus::Corpus;
use crate::engine::text::{Prose, Unit};

/// A scorecard has few weights, and more texts than this would not change them. Words are learned from all.
const MOST_TEXTS: usize = 5000;
/// However rare a class is, it has this many texts in the sample, if the corpus has them.
const LEAST_OF_A_CLASS: usize = 20;
const DISPLAY_BYTES: usize = 150_000;

pub(super) fn choose(corpus: &Corpus, pieces: &mut [Piece], unit: Unit, seed: u64) {
    if pieces.len() <= MOST_TEXTS {
        return;
    }
    let (mut order, mut sizes, mut taken) = (Vec::from_iter(0..pieces.len()), vec![0; corpus.classes().len()], 0);
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    for at in order {
        let piece = &mut pieces[at];
        let size = &mut sizes[corpus.class_of(piece.document)];
        piece.is_sampled = (taken < MOST_TEXTS || *size < LEAST_OF_A_CLASS)
            && Prose::new(piece.text, piece.document.markup).steps(unit).next().is_some();
        *size += usize::from(piece.is_sampled);
        taken += usize::from(piece.is_sampled);
    }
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
