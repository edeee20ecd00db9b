//! Counts parts of speech with Harper's Brill tagger.

use harper_brill::{Tagger as _, UPOS, brill_tagger};

use super::channel::{Builtin, Row};
use super::interner::{Interner, WordId};
use super::word::Kind;

/// Keeps its strings between steps, to spare their allocation.
#[derive(Default)]
pub(super) struct Tagger {
    pieces: Vec<String>,
    kinds: Vec<Kind>,
}

impl Tagger {
    pub(super) fn measure(&mut self, tokens: &[WordId], interner: &Interner, row: &mut Row) {
        self.kinds.clear();
        for &id in tokens {
            // The tagger learned from text in which "don't" is "do" and "n't".
            let text = interner.text(id);
            let cut = text.strip_suffix("n't").map(str::len).or_else(|| text.rfind('\'')).filter(|&cut| cut > 0);
            let (head, tail) = text.split_at(cut.unwrap_or(text.len()));
            self.push(head, interner.word(id).kind);
            if !tail.is_empty() {
                self.push(tail, Kind::Mark('\''));
            }
        }
        let tags = brill_tagger().tag_sentence(&self.pieces[..self.kinds.len()]);
        for ((tag, kind), piece) in tags.into_iter().zip(&self.kinds).zip(&self.pieces) {
            let is_word = matches!(kind, Kind::Word | Kind::Code);
            let channel = match tag.or_else(|| is_word.then(|| guess(piece))) {
                Some(UPOS::VERB | UPOS::AUX) => Builtin::Verbs,
                Some(UPOS::NOUN | UPOS::PROPN) => Builtin::Nouns,

                Some(UPOS::ADJ) => Builtin::Adjectives,
                Some(UPOS::ADV) => Builtin::Adverbs,
                Some(UPOS::INTJ) => Builtin::Interjections,
                _ => continue,
            };
            row[channel] += 1.0;
        }
    }

    fn push(&mut self, piece: &str, kind: Kind) {
        match self.pieces.get_mut(self.kinds.len()) {
            Some(spare) => piece.clone_into(spare),
            None => self.pieces.push(piece.into()),
        }
        self.kinds.push(kind);
    }
}

/// For a word that the tagger does not know: a noun, unless its ending says otherwise.
fn guess(word: &str) -> UPOS {
    if ["ous", "ful", "less", "able", "ible", "ical"].iter().any(|ending| word.ends_with(ending)) {
        UPOS::ADJ
    } else if word.ends_with("ly") {
        UPOS::ADV
    } else {
        UPOS::NOUN
    }
}
