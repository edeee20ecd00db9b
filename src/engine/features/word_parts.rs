//! Which of a step's words raise a channel.

use super::step::DALE_CHALL_SLOPE;
use super::word::{Case, Kind, Word};
use super::{Builtin as B, Interner, WordId};

/// One word of a step.
#[derive(Clone, Copy)]
pub struct Occurrence<'a> {
    word: &'a Word,
    case: Case,
    is_first: bool,
}

impl<'a> Occurrence<'a> {
    /// Nothing for a mark or for code. `written` is the token as the text has it.
    pub fn new(interner: &'a Interner, id: WordId, written: &str, is_first: bool) -> Option<Self> {
        let word = interner.word(id);
        matches!(word.kind, Kind::Word | Kind::Number).then(|| Self { word, case: Case::of(written), is_first })
    }

    /// Whether it is a hard word, which the user could accept as familiar.
    pub fn is_hard(self) -> bool {
        // A letter or two is a label or a scrap, and has no plainer word.
        self.word.is_hard && self.word.letters > 2 && !self.word.is_name(self.case, self.is_first)
    }

    /// Whether a writer could do without it.
    pub fn is_avoidable(self) -> bool {
        !self.word.is_unavoidable
    }

    /// Whether a word could have a part in it: single words do not make up the flow, nor lower a share.
    pub fn can_move(channel: B, is_up: bool) -> bool {
        matches!(channel, B::Sentiment | B::Polarity) || (is_up && channel.is_of_step_alone())
    }

    /// About how far it moves a channel up, or else down, in a step of so many `words`. A familiar word is never a
    /// difficult one.
    pub fn part_in(self, channel: B, is_up: bool, words: f32) -> f32 {
        let Self { word, case, is_first } = self;
        let valence = f32::from(if is_up { word.valence } else { -word.valence }).max(0.0);
        match channel {
            B::Sentiment => valence / 50.0,
            B::Polarity => valence.min(1.0),
            _ if !is_up => 0.0,
            B::FirstPerson => f32::from(word.person == 1) / words,
            B::SecondPerson => f32::from(word.person == 2) / words,
            B::Digits => f32::from(word.kind == Kind::Number) / words,
            B::Capitals => f32::from(case != Case::Lower && !is_first) / words,
            _ if !self.is_hard() => 0.0,
            B::HardWords => 1.0 / words,
            B::DaleChall => DALE_CHALL_SLOPE / words,
            B::RareWords => f32::from(word.is_rare()) / words,
            B::UnlistedWords => f32::from(!word.is_known) / words,
            B::SpokenRarity => f32::from(word.spoken_rarity) / 10.0 / words,
            B::WrittenRarity => f32::from(word.written_rarity) / 10.0 / words,
            // Without it, the next rarest word would take its place.
            B::RarestWord => f32::from(word.rarity()) / 20.0 / 2.0,
            B::Abstractness => f32::from(word.abstractness.max(0)) / 100.0 / words,
            B::Register => f32::from(word.register.max(0)) / 100.0 / words,
            B::DifficultWords => f32::from(word.is_difficult()),
            B::LongWords => f32::from(word.syllables >= 3),
            B::WordLength => f32::from(word.letters.saturating_sub(5)) / words,
            _ => 0.0,
        }
    }
}
