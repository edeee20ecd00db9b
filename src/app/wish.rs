//! How a text fares when something is wanted of it.

use unicode_segmentation::UnicodeSegmentation;

use super::status::Status;
use crate::engine::model::NoLabel;
use crate::files::settings::Setup;
use crate::{Analysis, Document, Error, Result};

/// A text with fewer words than this is too short to check, whatever else keeps it from a label.
const ENOUGH_WORDS: usize = 20;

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
        Some(lost) => Err(Error::Options(format!("{lost}; name some of its own with --expect, or leave out -m"))),
        None => Ok(()),
    }
}
