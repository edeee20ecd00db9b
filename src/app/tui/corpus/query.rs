//! Questions put to every text: does it hold a phrase, and how well does it match a rule?

use std::sync::Arc;

use crate::Model;
use crate::engine::explain::Detail;

use super::Item;
use crate::app::tui::search::{excerpt, fold};

/// About this many bytes before a phrase are shown with it.
const CONTEXT_BYTES: usize = 16;

#[derive(Clone)]
pub enum Query {
    /// Folded.
    Phrase(String),
    Rule {
        model: Arc<Model>,
        subject: Subject,
    },
}

/// A part of a model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// By its number. Asks for the passages that match it.
    Pattern(usize),
    /// By its node. Asks for the texts that end there.
    Leaf(usize),
}

pub struct Hit {
    /// Whether the text passes the rule's test, and then how well it matches. Higher is better.
    pub score: (bool, f32),
    /// The byte at which the text matches.
    pub offset: usize,
    pub excerpt: String,
}

impl Query {
    pub fn hit(&self, item: &Item) -> Option<Hit> {
        match self {
            Self::Phrase(phrase) => {
                let text = item.load().map(|document| document.text).unwrap_or_default();
                let offset = fold(&text).find(phrase).or_else(|| item.folded_id.contains(phrase).then_some(0))?;
                let before = text.floor_char_boundary(offset.saturating_sub(CONTEXT_BYTES));
                let word = text[before..offset].find(char::is_whitespace).map_or(offset, |space| before + space);
                Some(Hit { score: (true, 0.0), offset, excerpt: excerpt(&text, if before == 0 { 0 } else { word }) })
            }
            Self::Rule { model, subject } => {
                item.setup.as_ref().ok().filter(|setup| Arc::ptr_eq(&setup.model, model))?;
                let document = item.load().ok()?;
                let analysis = item.analyse(&document, Detail::Verdict).ok()?;
                let has_passed = |shapelet| {
                    analysis.path.iter().any(|test| test.passed && !test.is_scorecard && test.shapelet == shapelet)
                };
                let (score, offset) = match *subject {
                    Subject::Pattern(shapelet) => analysis
                        .matches(shapelet)
                        .first()
                        .map(|best| ((has_passed(shapelet), best.strength), best.span.start))?,
                    Subject::Leaf(node) => {
                        let verdict = analysis.verdict.ok().filter(|_| analysis.came_through(node))?;
                        ((true, verdict.confidence), analysis.regions.first().map_or(0, |region| region.span.start))
                    }
                };
                Some(Hit { score, offset, excerpt: excerpt(&document.text, offset) })
            }
        }
    }

    /// The number of the pattern that is looked for.
    pub fn shapelet(&self) -> Option<usize> {
        if let &Self::Rule { subject: Subject::Pattern(shapelet), .. } = self { Some(shapelet) } else { None }
    }

    pub fn describe(&self) -> String {
        match (self, self.shapelet()) {
            (Self::Phrase(phrase), _) => format!("containing “{phrase}”"),
            (_, Some(shapelet)) => format!("matching pattern {shapelet}, best first"),
            (_, None) => "decided by that rule, surest first".into(),
        }
    }
}
