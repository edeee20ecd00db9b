//! Counts parts of speech. `examples/train_tagger` makes the weights.

mod perceptron;

use perceptron::{Piece, Tag};

use super::builtin::{Builtin, Row};
use super::interner::{Interner, PerWord, WordId};
use super::word::Kind;

static WEIGHTS: &[perceptron::Row] = include_bytes!("../../../models/tagger.bin").as_chunks().0;

#[derive(Default)]
pub(super) struct Tagger {
    /// Each word's piece, and that of a contraction's ending.
    known: PerWord<(Piece, Option<Piece>)>,
    pieces: Vec<Piece>,
    /// Whether each piece is a word, and so may count.
    are_words: Vec<bool>,
    tags: Vec<Tag>,
}

impl Tagger {
    pub(super) fn measure(&mut self, tokens: &[WordId], interner: &Interner, row: &mut Row) {
        self.pieces.clear();
        self.are_words.clear();
        for &id in tokens {
            let (word, ending) = *self.known.get(id, || pieces_of(id, interner));
            self.pieces.push(word);
            self.pieces.extend(ending);
            self.are_words.resize(self.pieces.len(), !id.is_mark());
        }
        perceptron::tag(WEIGHTS, &self.pieces, &mut self.tags);
        for (tag, _) in self.tags.iter().zip(&self.are_words).filter(|(_, is_word)| **is_word) {
            let channel = match tag {
                Tag::Verb | Tag::Participle | Tag::Modal => Builtin::Verbs,
                Tag::Noun => Builtin::Nouns,
                Tag::Adjective => Builtin::Adjectives,
                Tag::Adverb => Builtin::Adverbs,
                Tag::Interjection => Builtin::Interjections,
                _ => continue,
            };
            row[channel] += 1.0;
        }
    }
}

fn pieces_of(id: WordId, interner: &Interner) -> (Piece, Option<Piece>) {
    // Inline code and web addresses stand where a noun would.
    let text = if interner.word(id).kind == Kind::Code { "website" } else { interner.text(id) };
    let (word, ending) = perceptron::split(text);
    (Piece::new(word), ending.map(Piece::new))
}
