//! All that is known of one text under one model. Every front end shows this value, and takes its wording from here.

mod advice;
mod analyzer;
mod attribution;
mod comparison;
mod findings;
pub mod json;
mod marks;
mod names;
mod reasons;
mod regions;
pub mod rules;
mod votes;
mod wording;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use analyzer::Extent;
pub use analyzer::{Analyzer, Detail, Prediction};
pub use attribution::{Attribution, Shown};
pub use comparison::Comparison;
pub use marks::Mark;
pub use wording::TallyLine;

use crate::Model;
use crate::engine::model::{Decision, Goal, Matcher, NoLabel, ScoreRange};
use crate::engine::series::Series;
use crate::engine::text::Step;

/// Front ends tint this many regions, and show the rest on request.
pub const TOP_REGIONS: usize = 3;

/// Classes and channels are places in [`Model::classes`] and [`Model::channels`].
#[derive(Debug, Clone)]
pub struct Analysis {
    pub model: Arc<Model>,
    pub steps: Vec<Step>,
    /// Steps × channels. With [`Detail::Verdict`], only the channels that the model reads are filled in.
    pub series: Series,
    /// The same, as percentiles of the training corpus, from 0 to 1.
    pub percentiles: Series,
    /// Steps × classes, in log-odds. The mean over the steps is the text's. It has no columns where there is no label.
    pub evidence: Series,
    /// For a model with an aggregate, the weight in it of each of
    /// [`Features::channels_with_embedding`](crate::engine::features::Features::channels_with_embedding).
    pub loadings: Vec<f32>,
    pub verdict: Result<Verdict, NoLabel>,
    /// The tests from the root to the verdict.
    pub path: Vec<Test>,
    /// The sum of the points, where a scorecard was asked.
    pub scorecard: Option<Tally>,
    /// Strongest first. Where something is wanted these are the findings: all that there is to mend, and no more.
    pub regions: Vec<Region>,
    /// The acceptable classes, if any were named.
    pub wanted: Vec<usize>,
    /// The acceptable scores.
    pub range: ScoreRange,
    /// Steps that still await a downloaded model; see [`Analyzer::for_editing`].
    pub pending: Vec<String>,
    decision: Decision,
    /// Each class's log-odds before the votes, and after them.
    start: Vec<f32>,
    log_odds: Vec<f32>,
    votes: Vec<votes::Vote>,
    /// For each theme, the text's words that count most in it. Empty with [`Detail::Verdict`].
    theme_words: Vec<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Verdict {
    pub class: usize,
    /// The chance that it is right, from 0 to 1.
    pub confidence: f32,
    /// The other class with the highest log-odds.
    pub rival: usize,
    /// Where the classes are grades.
    pub score: Option<f32>,
}

/// One test on the path, or the scorecard.
#[derive(Debug, Clone, PartialEq)]
pub struct Test {
    /// The number of its pattern, from 1. For the scorecard, of the row that most speaks for its winner in general.
    pub shapelet: usize,
    /// For the scorecard, its lead.
    pub value: f32,
    pub threshold: f32,
    /// Whether the pattern is present.
    pub passed: bool,
    pub is_scorecard: bool,
}

/// `start` and the rows' points add up to `lead`: the log-odds of the winner against its rival.
#[derive(Debug, Clone, PartialEq)]
pub struct Tally {
    pub winner: usize,
    pub against: usize,
    pub start: f32,
    pub lead: f32,
    pub rows: Vec<Points>,
}

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Points {
    /// The number of the row's pattern.
    pub shapelet: usize,
    pub points: f32,
    /// The pattern's value in the text, unless that is too short to have one.
    pub value: Option<f32>,
}

/// A stretch of the text that speaks for a class.
#[derive(Debug, Clone, PartialEq)]
pub struct Region {
    pub steps: Range<usize>,
    /// UTF-8 byte offsets.
    pub span: Range<usize>,
    pub first_line: usize,
    pub last_line: usize,
    pub supports: usize,
    /// The class that it is contrasted with.
    pub against: usize,
    /// The number of the pattern that it matches, from 1.
    pub shapelet: usize,
    /// Whether it matches the pattern as named, or the reverse of a level or an arc.
    pub is_high: bool,
    /// Its pattern's points, over its rank among that pattern's matches. For a finding, how far outside it is.
    pub strength: f32,
    /// Whether it is a finding by itself, and not only one of those that would bring its text to a pass.
    pub is_clear: bool,
    /// The words that put it there. Empty with [`Detail::Verdict`].
    pub words: Vec<Mark>,
    /// Only with [`Detail::Full`].
    pub attribution: Attribution,
    /// Less the steps that a level only looks back to.
    own_steps: Range<usize>,
}

impl Analysis {
    pub fn label(&self) -> Option<&str> {
        self.verdict.ok().map(|verdict| self.class_name(verdict.class))
    }

    /// The class to check its `text`'s label against. For a training text that is what it got when held out, since a
    /// model repeats even the wrong labels that it has seen.
    pub fn fair_class(&self, text: &str) -> Option<usize> {
        let class = self.verdict.ok()?.class;
        self.model.report().held_out_verdict(text).unwrap_or(Some(class))
    }

    pub fn class_name(&self, class: usize) -> &str {
        &self.model.classes()[class]
    }

    /// Whether the text came through a node of the tree.
    pub fn came_through(&self, node: usize) -> bool {
        self.decision.nodes.contains(&node)
    }

    fn matcher(&self, pattern: usize) -> &Matcher {
        &self.model.patterns[pattern].matcher
    }

    /// Whether some classes, or some scores, are wanted.
    pub fn has_wish(&self) -> bool {
        !self.wanted.is_empty() || self.range.is_set()
    }

    /// Whether the text has a label, and its class or its score is not as wanted.
    pub fn is_unwanted(&self) -> bool {
        self.has_wish() && self.verdict.is_ok() && !self.goal().is_met(&self.decision)
    }

    fn goal(&self) -> Goal<'_> {
        Goal::new(&self.model, &self.wanted, self.range)
    }

    pub fn score(&self) -> Option<f32> {
        self.verdict.ok()?.score
    }

    /// The regions, where something is wanted; otherwise nothing.
    pub fn findings(&self) -> &[Region] {
        if self.has_wish() { &self.regions } else { &[] }
    }

    /// The regions that are tinted by default: every finding, or else the strongest few.
    pub fn top_regions(&self) -> &[Region] {
        if self.has_wish() { &self.regions } else { &self.regions[..self.regions.len().min(TOP_REGIONS)] }
    }

    /// The steps that touch a line, counted from 1.
    pub fn steps_on_line(&self, line: usize) -> Range<usize> {
        self.steps.partition_point(|step| step.last_line < line)..self.steps.partition_point(|step| step.line <= line)
    }

    /// The text's course: at each step from 0, all for the rival, to 1, all for the verdict.
    /// Without a verdict it is the model's leading channel.
    pub fn course(&self) -> Vec<f32> {
        match self.verdict {
            Ok(Verdict { class, rival, .. }) => self.leaning(0..self.steps.len(), class, rival),
            _ => self
                .model
                .leading_channels(1)
                .into_iter()
                .flat_map(|channel| self.percentiles.column(channel))
                .copied()
                .collect(),
        }
    }

    /// How far some steps lean to `class`, at 1, or to `rival`, at 0.
    fn leaning(&self, steps: Range<usize>, class: usize, rival: usize) -> Vec<f32> {
        let lead = |step: usize| self.evidence.column(class)[step] - self.evidence.column(rival)[step];
        let usual = (0..self.steps.len()).map(|step| lead(step).abs()).sum::<f32>() / self.steps.len() as f32 + 1e-6;
        steps.map(lead).map(|lead| 0.5 + 0.5 * lead / (lead.abs() + usual)).collect()
    }
}
