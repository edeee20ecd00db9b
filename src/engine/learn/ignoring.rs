//! Training reads a corpus with its ignored phrases cut out, but a model speaks of the texts as they were given.

use super::Options;
use super::prepare::examples::Example;
use crate::engine::corpus::Corpus;
use crate::engine::features::Ignored;
use crate::engine::text::LineIndex;

/// The ignored phrases, and the options for a corpus that is rid of them.
pub fn set_apart(options: &Options) -> (Ignored, Options) {
    let mut options = options.clone();
    let ignored = options.features.as_mut().map(|features| std::mem::take(&mut features.ignored));
    (ignored.unwrap_or_default(), options)
}

/// Gives the examples their documents and lines in `given`, from which fingerprints and sources are taken.
pub fn point_back<'a>(examples: &mut [Example<'a>], given: &'a Corpus, ignored: &Ignored) {
    for chunks in examples.chunk_by_mut(|a, b| a.piece.source == b.piece.source) {
        let document = &given.documents()[chunks[0].piece.source];
        let rest = ignored.cut_from(&document.text);
        if rest.is_whole() {
            continue;
        }
        let (lines_left, lines) = (LineIndex::new(&rest.text), LineIndex::new(&document.text));
        for Example { piece, measured, .. } in chunks {
            let before = std::mem::take(&mut piece.lines_before);
            let line_of = |line: usize| lines.line_of(rest.source_offset(lines_left.start_of(before + line)));
            for step in &mut measured.steps {
                (step.line, step.last_line) = (line_of(step.line), line_of(step.last_line));
            }
            piece.document = document;
        }
    }
}
