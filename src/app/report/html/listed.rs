//! What the summary and the index know of one text.

use serde::{Deserialize, Serialize};

use crate::app::present::resample;
use crate::app::report::drawing::Drawing;
use crate::app::report::{Explanation, plots};
use crate::engine::text::scripts::rough_word_count;

const OPENING_CELLS: usize = 90;
/// Enough steps to fill an opening, even where a step is a word.
const OPENING_STEPS: usize = 30;
const COURSE_BARS: usize = 16;
const COURSE_WIDTH: f32 = 96.0;
const COURSE_HEIGHT: f32 = 24.0;

/// A class's place in its model, which gives its colour, and its name.
pub type Class = (usize, String);

#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub(super) id: String,
    pub(super) opening: String,
    pub(super) words: usize,
    pub(super) verdict: Option<Class>,
    pub(super) confidence: Option<f32>,
    pub(super) score: Option<String>,
    /// The label that it came with, if that is one of the model's classes.
    pub(super) label: Option<Class>,
    /// Whether the model was trained on it.
    pub(super) is_training: bool,
    /// What its label is checked against. For a training text that is what it got when held out, since a model
    /// repeats even the wrong labels that it has seen.
    pub(super) judged: Option<Class>,
    /// What is wanted of it, if anything.
    pub(super) wanted: String,
    /// Nothing where nothing is wanted, or it has no verdict.
    pub(super) is_wanted: Option<bool>,
    /// A small picture of its points, from start to end.
    pub(super) course: Option<String>,
    /// A sentence on its model.
    pub(super) model: String,
    pub(super) warnings: Vec<String>,
}

impl Listed {
    pub fn new(explanation: &Explanation) -> Self {
        let Explanation { document, prose, setup, analysis, .. } = explanation;
        let (model, verdict) = (&analysis.model, analysis.verdict.ok());
        let class = |class: usize| (class, analysis.class_name(class).to_owned());
        let opening = &analysis.steps[..analysis.steps.len().min(OPENING_STEPS)];
        let course = verdict.map(|verdict| {
            let mut marks = Drawing::of_height(COURSE_HEIGHT);
            let heights: Vec<_> = resample(&analysis.course(), COURSE_BARS).collect();
            plots::leaning(&mut marks, COURSE_WIDTH, &heights, [verdict.class, verdict.rival]);
            marks.stretched(COURSE_WIDTH)
        });
        Self {
            id: document.id.clone(),
            opening: if opening.is_empty() { String::new() } else { explanation.quote_steps(opening, OPENING_CELLS) },
            words: analysis.steps.iter().map(|step| rough_word_count(&prose.text_of(step))).sum(),
            verdict: verdict.map(|verdict| class(verdict.class)),
            confidence: verdict.map(|verdict| verdict.confidence),
            score: analysis.score_text(),
            label: document.label.as_ref().and_then(|label| model.class_named(label).ok()).map(class),
            is_training: model.report().held_out_verdict(&document.text).is_some(),
            judged: analysis.fair_class(&document.text).map(class),
            wanted: analysis.wish_text(),
            is_wanted: verdict.filter(|_| analysis.has_wish()).map(|_| !analysis.is_unwanted()),
            course,
            model: format!("Made by tots with the model {}. {}", setup.model_name(), model.report().summary()),
            warnings: setup.warnings.clone(),
        }
    }

    /// Nothing unless it has both a label and a verdict.
    pub(super) fn is_mistake(&self) -> Option<bool> {
        Some(self.label.as_ref()? != self.judged.as_ref()?)
    }

    /// What it got when held out, where that is not its verdict.
    pub(super) fn held_out_otherwise(&self) -> Option<&str> {
        self.judged.as_ref().filter(|_| self.judged != self.verdict).map(|(_, name)| name.as_str())
    }
}
