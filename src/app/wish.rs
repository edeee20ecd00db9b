//! The flags that say what is wanted of a text, and how a text then fares.

use unicode_segmentation::UnicodeSegmentation;

use super::status::Status;
use crate::engine::model::{NoLabel, ScoreRange};
use crate::files::settings::{Choices, Setup};
use crate::{Analysis, Document, Error, Result};

/// A text with fewer words than this is too short to check, whatever else keeps it from a label.
const ENOUGH_WORDS: usize = 20;

/// Any of these replaces the project's whole wish.
#[derive(clap::Args)]
pub struct Wanting {
    /// The classes that a text should be of [default: the project's `want`]
    #[arg(long, value_delimiter = ',', value_name = "LABEL")]
    expect: Vec<String>,
    /// The lowest score that a text should have, under a model that gives scores
    #[arg(long, value_name = "SCORE", allow_hyphen_values = true, value_parser = score)]
    min_score: Option<f32>,
    /// The highest score that a text should have
    #[arg(long, value_name = "SCORE", allow_hyphen_values = true, value_parser = score)]
    max_score: Option<f32>,
}

#[derive(clap::Args)]
pub struct Wishing {
    #[command(flatten)]
    wanting: Wanting,
    /// Fail a text on any finding, even where its verdict is as wanted
    #[arg(long)]
    pub strict: bool,
}

fn score(argument: &str) -> Result<f32, &'static str> {
    argument.parse().ok().filter(|score: &f32| score.is_finite()).ok_or("give a number, such as 2.5 or -1")
}

impl Wanting {
    pub fn choices(&self) -> Choices {
        let range = ScoreRange { min: self.min_score, max: self.max_score };
        Choices { want: self.expect.clone(), range, ..Choices::default() }
    }
}

impl Wishing {
    pub fn choices(&self) -> Choices {
        Choices { strict: self.strict, ..self.wanting.choices() }
    }
}

/// The error for a flag or a command that means nothing until something is wanted.
pub fn needs_wish(what: &str) -> Error {
    Error::Options(format!(
        "{what} needs wanted classes or scores; give --expect, --min-score or --max-score, or put `want` in tots.toml"
    ))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Wanted,
    Unwanted,
    /// Of another class, but by a verdict less sure than the user asked for.
    Unsure,
    TooShort,
    /// It has enough prose, and still no label.
    Unchecked,
}

impl Outcome {
    /// Nothing where nothing is wanted.
    pub fn of(document: &Document, analysis: &Analysis, setup: &Setup, min_confidence: f32) -> Option<Self> {
        if !analysis.has_wish() {
            return None;
        }
        let words = analysis.steps.iter().flat_map(|step| document.text[step.start..step.end].unicode_words());
        Some(match analysis.verdict {
            Ok(_) if setup.is_strict && !analysis.findings().is_empty() => Self::Unwanted,
            Ok(_) if !analysis.is_unwanted() => Self::Wanted,
            Ok(verdict) if verdict.confidence < min_confidence => Self::Unsure,
            Ok(_) => Self::Unwanted,
            Err(NoLabel::Empty | NoLabel::TooShort { .. }) => Self::TooShort,
            Err(_) if words.take(ENOUGH_WORDS).count() < ENOUGH_WORDS => Self::TooShort,
            Err(_) => Self::Unchecked,
        })
    }

    pub fn status(self) -> Status {
        match self {
            Self::Wanted | Self::Unsure | Self::TooShort => Status::Success,
            Self::Unwanted => Status::Unwanted,
            Self::Unchecked => Status::Failed,
        }
    }
}

/// Refuses a model under which a check would pass every text unseen.
pub fn require_wish_kept(setup: &Setup) -> Result<()> {
    match &setup.lost_wish {
        Some(lost) => Err(Error::Options(format!(
            "{lost}; say what is wanted of it with --expect, --min-score or --max-score, or leave out -m"
        ))),
        None => Ok(()),
    }
}

/// What is said of a text with enough prose and no label.
pub fn unchecked_text(reason: &str) -> String {
    format!("cannot be checked ({reason}); if that is expected, exclude it in tots.toml")
}
