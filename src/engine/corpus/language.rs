//! Which language some texts are in, and what can be measured in it.

use std::sync::Arc;

use super::Document;
use crate::engine::features::{Features, Language, Measurer};
use crate::engine::phrases::list;
use crate::engine::text::scripts::is_unspaced;
use crate::engine::text::{Markup, Prose, Unit};

/// The language is told from about this many bytes of prose, taken from up to so many texts.
const SAMPLE_BYTES: usize = 8000;
const TEXTS: usize = 32;

/// Records the language of most of the texts, and leaves out the channels that do not hold in it. Returns a note for the
/// user, unless it is English.
pub fn suit_to_language(features: &mut Features, documents: &[Document]) -> Option<String> {
    let dropped = features.suit_to_language(language(documents));
    let name = features.language.as_ref()?.name();
    let names: Vec<_> = dropped.iter().map(|channel| channel.channel().name).collect();
    Some(match names.len() {
        0 => format!("the texts are in {name}"),
        1..=4 => format!("the texts are in {name}, so left out {}, which only English has", list(&names, "and")),
        _ => format!("the texts are in {name}, so left out the channels that need English"),
    })
}

fn language(documents: &[Document]) -> Option<Language> {
    let (mut sample, count) = (String::new(), documents.len().min(TEXTS));
    for document in (0..count).map(|at| &documents[at * documents.len() / count]) {
        let (prose, end) = (Prose::new(&document.text, document.markup), sample.len() + SAMPLE_BYTES / count);
        for step in prose.steps(Unit::Sentence) {
            let text = prose.text_of(&step);
            sample.extend([&text[..text.floor_char_boundary(end - sample.len())], "\n\n"]);
            if sample.len() >= end {
                break;
            }
        }
    }
    let stats = Measurer::new(Arc::default()).measure(&sample, Markup::Plain, Unit::Paragraph).ok()?.stats;
    let letters = || sample.chars().filter(|c| c.is_alphabetic());
    Language::of(&stats, 3 * letters().filter(|&c| is_unspaced(c)).count() > letters().count())
}
