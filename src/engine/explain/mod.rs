//! All that is known of one text under one model. Every front end shows this value, and takes its wording from here.

mod analyzer;
mod comparison;
mod decision;
mod grounds;
pub mod json;
mod regions;
pub mod rules;
mod wording;

use std::ops::Range;
use std::sync::Arc;

pub use analyzer::{Analyzer, Detail};
pub use comparison::Comparison;
pub use grounds::{ChannelGround, Grounds};

use crate::Model;
use crate::engine::model::NoLabel;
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
    /// Steps × classes, in log-odds. It has no columns where the model has no evidence.
    pub evidence: Series,
    /// For a model with an aggregate, the weight in it of each of
    /// [`Features::channels_with_embedding`](crate::engine::features::Features::channels_with_embedding).
    pub loadings: Vec<f32>,
    pub verdict: Result<Verdict, NoLabel>,
    /// The tests from the root to the verdict.
    pub path: Vec<Test>,
    /// Strongest first. Where classes are wanted, only those that pull away from them.
    pub regions: Vec<Region>,
    /// The acceptable classes, if any were named.
    pub wanted: Vec<usize>,
    /// Steps that still await a downloaded model; see [`Analyzer::for_editing`].
    pub pending: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Verdict {
    pub class: usize,
    /// The chance that it is right, from 0 to 1.
    pub confidence: f32,
    /// The other class with most evidence, or else with most training texts in the leaf.
    pub rival: usize,
}

/// One test on the path.
#[derive(Debug, Clone, PartialEq)]
pub struct Test {
    /// For [`Tree::split`](crate::engine::model::Tree::split).
    pub shapelet: usize,
    pub value: f32,
    pub threshold: f32,
    /// Whether the pattern is present.
    pub passed: bool,
    /// For a test on evidence, the class that its class was weighed against.
    pub against: Option<usize>,
    /// For a test on evidence, what makes up the side that won. Empty with [`Detail::Verdict`].
    pub grounds: Grounds,
    /// The window nearest to a shapelet over named channels. Where the test failed, it is a miss and not a match.
    pub nearest: Option<Range<usize>>,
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
    /// The shapelet that it matches; none for a passage that is only strong in evidence.
    pub shapelet: Option<usize>,
    /// Its evidence, or else its closeness to the shapelet.
    pub strength: f32,
    /// Empty with [`Detail::Verdict`].
    pub grounds: Grounds,
}

impl Analysis {
    pub fn label(&self) -> Option<&str> {
        self.verdict.ok().map(|verdict| self.class_name(verdict.class))
    }

    pub fn class_name(&self, class: usize) -> &str {
        &self.model.classes()[class]
    }

    /// Whether the text has a label, and it is none of the wanted classes.
    pub fn is_unwanted(&self) -> bool {
        !self.wanted.is_empty() && self.verdict.is_ok_and(|verdict| !self.wanted.contains(&verdict.class))
    }

    /// The regions that are tinted by default.
    pub fn top_regions(&self) -> &[Region] {
        &self.regions[..self.regions.len().min(TOP_REGIONS)]
    }

    /// The steps that touch a line, counted from 1.
    pub fn steps_on_line(&self, line: usize) -> Range<usize> {
        self.steps.partition_point(|step| step.last_line < line)..self.steps.partition_point(|step| step.line <= line)
    }

    /// The text's course: at each step from 0, all for the rival, to 1, all for the verdict.
    /// Without evidence or a verdict it is the model's leading channel.
    pub fn course(&self) -> Vec<f32> {
        match self.verdict {
            Ok(Verdict { class, rival, .. }) if self.evidence.channels() > 0 => {
                self.leaning(0..self.steps.len(), class, rival)
            }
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
