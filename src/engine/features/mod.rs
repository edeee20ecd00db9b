//! From steps to channels.

mod abstractness;
mod channel;
mod cohesion;
mod emoticon;
mod emotion;
mod flow;
mod ignored;
mod interner;
pub(crate) mod language;
mod lexicon;
mod markov;
pub(crate) mod meaning;
mod measure;
mod rhyme;
mod selection;
mod sentiment;
mod step;
mod tagger;
pub mod transformers;
pub(crate) mod vocabulary;
mod word;
pub(crate) mod word_parts;
pub(crate) mod word_scorer;

use crate::engine::text::dictionary;
pub use channel::{Builtin, Channel, Group, Measure};
pub(crate) use dictionary::valence;
pub(crate) use flow::LONGEST_STANZA;
pub use ignored::Ignored;
pub(crate) use ignored::Remainder;
pub(crate) use interner::{Interner, PerWord, WordId};
pub use language::Language;
pub use lexicon::Lexicon;
pub use markov::Markov;
pub use measure::{Measured, Measurer, ProseStats};
pub use selection::Features;
