//! Questions put to every text: does it hold a phrase, and how well does it match a rule?

use std::ops::Range;
use std::sync::Arc;

use crate::Model;
use crate::engine::explain::Detail;

use super::Item;
use crate::app::tui::search::{excerpt, fold, is_whole, occurrences};

/// About this many bytes before a phrase are shown with it.
const CONTEXT_BYTES: usize = 16;

#[derive(Clone)]
pub enum Query {
    /// Folded.
    Phrase(String),
    Rule {
        model: Arc<Model>,
        subject: Subject,
        /// A pattern's first words. A match is quoted from the first that it has.
        words: Vec<String>,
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
                Some(Hit { score: (true, 0.0), offset, excerpt: excerpt_around(&text, offset) })
            }
            Self::Rule { model, subject, words } => {
                item.setup.as_ref().ok().filter(|setup| Arc::ptr_eq(&setup.model, model))?;
                let document = item.load().ok()?;
                let analysis = item.analyse(&document, Detail::Verdict).ok()?;
                let has_passed = |shapelet| {
                    analysis.path.iter().any(|test| test.passed && !test.is_scorecard && test.shapelet == shapelet)
                };
                let text = &document.text;
                match *subject {
                    Subject::Pattern(shapelet) => {
                        // Nearly every text has some word of a theme, and some step that is high on a level.
                        let is_everywhere = model.patterns()[shapelet - 1].matcher.form().is_stepwise();
                        let best = analysis.matches(shapelet).into_iter().next();
                        let best = best.filter(|best| !is_everywhere || best.strength > 0.0 || has_passed(shapelet))?;
                        let excerpt = match first_word(text, best.span.clone(), words) {
                            Some(word) => excerpt_around(text, word),
                            None => excerpt(text, best.span.start),
                        };
                        Some(Hit { score: (has_passed(shapelet), best.strength), offset: best.span.start, excerpt })
                    }
                    Subject::Leaf(node) => {
                        let verdict = analysis.verdict.ok().filter(|_| analysis.came_through(node))?;
                        let offset = analysis.regions.first().map_or(0, |region| region.span.start);
                        Some(Hit { score: (true, verdict.confidence), offset, excerpt: excerpt(text, offset) })
                    }
                }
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

/// From a word or two before `offset`.
fn excerpt_around(text: &str, offset: usize) -> String {
    let before = text.floor_char_boundary(offset.saturating_sub(CONTEXT_BYTES));
    let word = text[before..offset].find(char::is_whitespace).map_or(offset, |space| before + space);
    excerpt(text, if before == 0 { 0 } else { word })
}

/// Where a passage has the first of `words` that it has at all.
fn first_word(text: &str, passage: Range<usize>, words: &[String]) -> Option<usize> {
    let folded = fold(&text[passage.clone()]);
    let found = |word: &String| occurrences(&folded, 0..folded.len(), word).find(|found| is_whole(&folded, found));
    Some(passage.start + words.iter().find_map(found)?.start)
}
