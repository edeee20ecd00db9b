//! From a text to its steps, each with its true span in the source.

pub(crate) mod dictionary;
mod layout;
mod lines;
mod markup;
mod plain;
mod references;
mod rows;
pub(crate) mod scripts;
mod sentences;
mod steps;
pub(crate) mod tokens;
mod uncut;
pub(crate) mod windows;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use lines::LineIndex;
pub(crate) use lines::line_ends;
pub use markup::Markup;
pub use steps::{Prose, Step};

/// What one step of a series is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Line,
    Sentence,
    Paragraph,
    Word,
}

impl Unit {
    /// Lines where most of the texts are verse, and sentences otherwise.
    pub fn suited_to<'a>(texts: impl IntoIterator<Item = (&'a str, Markup)>) -> Self {
        let vote = |(text, markup)| if Prose::new(text, markup).is_verse() { 1 } else { -1_i64 };
        if texts.into_iter().map(vote).sum::<i64>() > 0 { Self::Line } else { Self::Sentence }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Line => "line",
            Self::Sentence => "sentence",
            Self::Paragraph => "paragraph",
            Self::Word => "word",
        })
    }
}
