//! Finds the passage that changed a verdict.

use std::hash::BuildHasher;
use std::ops::Range;

use crate::engine::text::Step;
use crate::{Analysis, Document};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

/// What is kept of a text until its next save.
pub struct Memory {
    pub label: Option<String>,
    /// A hash of each step's words, sorted.
    steps: Vec<u32>,
}

#[derive(Serialize)]
pub struct Passage {
    pub start: usize,
    pub end: usize,
    pub first_line: usize,
    pub last_line: usize,
    /// Whether this save wrote it. If not, a cut or another model changed the verdict, and this is what now leads.
    pub edited: bool,
}

/// Blind to line breaks, so that wrapping a paragraph again edits none of it.
fn hash(document: &Document, step: &Step) -> u32 {
    FxBuildHasher.hash_one(document.text[step.start..step.end].split_whitespace().collect::<Vec<_>>()) as u32
}

impl Memory {
    pub fn of(document: &Document, analysis: &Analysis) -> Self {
        let mut steps: Vec<_> = analysis.steps.iter().map(|step| hash(document, step)).collect();
        steps.sort_unstable();
        Self { label: analysis.label().map(String::from), steps }
    }

    /// The edited passage that speaks most for a new verdict, or else the strongest of all. Nothing for an old verdict.
    pub fn cause(&self, document: &Document, analysis: &Analysis) -> Option<Passage> {
        let verdict = analysis.verdict.ok().filter(|_| analysis.label() != self.label.as_deref())?;
        let is_edited = |&step: &usize| self.steps.binary_search(&hash(document, &analysis.steps[step])).is_err();
        let old_class = self.label.as_ref().and_then(|label| analysis.model.class_named(label).ok());
        let evidence = |class: usize, step: usize| analysis.evidence.column(class)[step];
        let lead = |step: usize| evidence(verdict.class, step) - evidence(old_class.unwrap_or(verdict.rival), step);
        let leading = (0..analysis.steps.len()).filter(|&step| lead(step) > 0.0);
        let best_step = |edited: bool| {
            let best =
                leading.clone().filter(|step| is_edited(step) == edited).max_by(|&a, &b| lead(a).total_cmp(&lead(b)));
            best.map(|step| step..step + 1)
        };
        let best_region = |edited: bool| {
            let supporting = analysis.regions.iter().filter(|region| region.supports == verdict.class);
            supporting
                .map(|region| region.steps.clone())
                .find(|steps| steps.clone().any(|step| is_edited(&step)) == edited)
        };
        let passage = |steps: Range<usize>, edited| {
            let (first, last) = (&analysis.steps[steps.start], &analysis.steps[steps.end - 1]);
            Passage { start: first.start, end: last.end, first_line: first.line, last_line: last.last_line, edited }
        };
        [true, false]
            .into_iter()
            .find_map(|edited| Some(passage(best_step(edited).or_else(|| best_region(edited))?, edited)))
    }
}
