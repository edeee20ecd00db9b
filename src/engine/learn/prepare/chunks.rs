//! Cuts a few long texts into many of ordinary length.

use crate::engine::corpus::{Corpus, Document};
use crate::engine::parallel;
use crate::engine::text::scripts::rough_word_count;
use crate::engine::text::{Prose, Unit};

/// A corpus of fewer texts than this, of more words than that on average, is cut into chunks of the last size.
const FEW_TEXTS: usize = 100;
const LONG_WORDS: usize = 5000;
const CHUNK_WORDS: usize = 1000;

/// A whole document, or a chunk of one.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub document: &'a Document,
    /// The document's place in the corpus.
    pub source: usize,
    pub text: &'a str,
    /// The document's lines before this piece.
    pub lines_before: usize,
    /// Whether patterns are tried on it. Of the others only the counts of their terms are kept.
    pub is_sampled: bool,
}

/// The size of chunks, if the corpus is to be cut.
pub fn chunk_size(corpus: &Corpus, asked: Option<usize>) -> Option<usize> {
    let documents = corpus.documents();
    let words = || documents.iter().map(|document| rough_word_count(&document.text)).sum::<usize>();
    asked.or_else(|| (documents.len() < FEW_TEXTS && words() > LONG_WORDS * documents.len()).then_some(CHUNK_WORDS))
}

pub fn pieces(documents: &[Document], unit: Unit, chunk_size: Option<usize>) -> Vec<Piece<'_>> {
    let whole = documents.iter().enumerate().map(|(source, document)| Piece {
        document,
        source,
        text: &document.text,
        lines_before: 0,
        is_sampled: true,
    });
    match chunk_size {
        Some(words) => parallel::flat_map(whole, |piece| cut(piece, unit, words.max(1))),
        None => whole.collect(),
    }
}

/// Cuts between steps, into chunks of about equal length.
fn cut(whole: Piece, unit: Unit, chunk_words: usize) -> Vec<Piece> {
    let prose = Prose::new(whole.text, whole.document.markup);
    let steps: Vec<_> = prose.steps(unit).map(|step| (step, rough_word_count(&prose.text_of(&step)))).collect();
    let total: usize = steps.iter().map(|(_, words)| words).sum();
    let chunks = ((total + chunk_words / 2) / chunk_words).max(1);
    let (mut pieces, mut rest, mut words_before) = (Vec::new(), whole, 0);
    for (step, words) in steps {
        if words_before * chunks >= total * (pieces.len() + 1) {
            let (chunk, after) = rest.text.split_at(step.start - (whole.text.len() - rest.text.len()));
            pieces.push(Piece { text: chunk, ..rest });
            rest = Piece { text: after, lines_before: step.line - 1, ..rest };
        }
        words_before += words;
    }
    pieces.push(rest);
    pieces
}
