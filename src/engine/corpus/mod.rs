//! Texts in memory, alone and as a labelled corpus.

mod bands;
mod labelled;
mod language;

use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

pub use labelled::Corpus;
pub(crate) use labelled::label_key;
pub use language::suit_to_language;

use crate::engine::text::{Markup, Unit};

/// One text, with what is known of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    /// Its path, or its `id` in a table.
    pub id: String,
    pub text: String,
    pub markup: Markup,
    pub label: Option<String>,
    /// A number to learn from, in place of a label.
    pub score: Option<f32>,
    /// Texts of one group are never split between training and validation.
    pub group: Option<String>,
    /// The file that holds this text and nothing else.
    pub path: Option<PathBuf>,
    /// A table's other columns, where they were asked for.
    pub columns: Vec<(String, Cell)>,
}

/// One value in a row of a table.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Cell {
    #[default]
    Null,
    Text(String),
    /// Any other JSON value as it was written, so that a number keeps every digit.
    Json(String),
}

impl Document {
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id: id.into(), text: text.into(), ..Self::default() }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub fn scored(self, score: f32) -> Self {
        Self { score: Some(score), ..self }
    }
}

/// The unit that suits most of the documents, judged on an even sample of them.
pub fn suited_unit(documents: &[Document]) -> Unit {
    const SAMPLE: usize = 200;
    let sample = documents.iter().step_by((documents.len() / SAMPLE) | 1);
    Unit::suited_to(sample.map(|document| (document.text.as_str(), document.markup)))
}

/// The form in which names of labels and columns are compared.
pub(crate) fn folded(name: &str) -> String {
    name.nfkc().collect::<String>().to_lowercase()
}
