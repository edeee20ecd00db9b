//! The one way in which a model is applied: by `classify`, and by training when it tests itself.

use super::learned::{self, Reading};
use super::{AtLength, Calibration, Finding, Model, Node, Pattern, Weigher, WordIndex};
use crate::engine::features::{EveryWord, Interner, Measured, TextTerms};
use crate::engine::numeric::{argmax, softmax};
use crate::engine::series::Series;

/// What a model makes of one text.
#[derive(Debug, Clone, Default)]
pub struct Decision {
    /// One for each pattern.
    pub findings: Vec<Finding>,
    /// Steps × patterns: the values of each one's learned channel, if they were kept.
    pub courses: Series,
    /// How the scorecard counts at this text's length, and each class's points.
    pub points: Option<(AtLength, Vec<f32>)>,
    /// From the root to the leaf.
    pub nodes: Vec<usize>,
    pub class: usize,
    pub score: Option<f32>,
    /// What its confidence is worked out from.
    pub grounds: [f32; Calibration::INPUTS],
}

/// What becomes of the steps' values on each pattern's learned channel. A book's are large, and a verdict needs none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Courses {
    Kept,
    Dropped,
}

impl Model {
    pub(crate) fn word_index(&self) -> &WordIndex {
        let channels = self.patterns.iter().map(|pattern| pattern.matcher.learned());
        self.word_index.get_or_init(|| learned::index(self.words.as_deref(), channels))
    }

    /// Empty where it has no vocabulary.
    pub(crate) fn terms_by_word<'a>(&self, interner: &Interner, known: &'a mut EveryWord<u32>) -> &'a [u32] {
        self.words.as_ref().map_or(&[], |words| words.vocabulary.terms_by_word(interner, known))
    }

    /// What each pattern finds, and the values of its learned channel if those are kept.
    pub(crate) fn find(
        &self,
        text: &Measured,
        terms: TextTerms,
        weigher: &mut Weigher,
        courses: Courses,
    ) -> (Vec<Finding>, Series) {
        let reading = Reading { text, terms, features: &self.features, scales: &self.scales };
        let words = self.words.as_deref().map(|words| (words, self.word_index()));
        let (mut all, mut one) = (learned::measure_words(self.patterns.len(), words, reading, weigher), Vec::new());
        let find = |(column, Pattern { matcher, .. }): (usize, &Pattern)| {
            let Some(channel) = matcher.learned() else { return matcher.find(reading, &[]) };
            let course = if courses == Courses::Kept || channel.words.is_some() {
                all.column_mut(column)
            } else {
                one.clear();
                one.resize(text.steps.len(), 0.0);
                &mut one[..]
            };
            channel.add_all_but_words(reading, course);
            matcher.find(reading, course)
        };
        let findings = self.patterns.iter().enumerate().map(find).collect();
        (findings, if courses == Courses::Kept { all } else { Series::default() })
    }

    /// `terms` are those of the text's tokens in the model's vocabulary, if it has one.
    pub(crate) fn decide(
        &self,
        text: &Measured,
        terms: TextTerms,
        weigher: &mut Weigher,
        courses: Courses,
    ) -> Decision {
        let ((findings, courses), words) = (self.find(text, terms, weigher, courses), text.stats.words as f32);
        let points = self.scorecard.as_ref().map(|card| {
            let length = card.at(words).into_owned();
            let points = card.log_odds(&length, findings.iter().map(|finding| finding.value));
            (length, points)
        });
        let mut chances = points.as_ref().map(|(_, points)| points.clone()).unwrap_or_default();
        let (mut nodes, winner) = (vec![0], argmax(chances.iter().copied()));
        let leaf = loop {
            nodes.push(match &self.tree.nodes[nodes[nodes.len() - 1]] {
                Node::Leaf(leaf) => break leaf,
                Node::Scorecard(next) => next[winner],
                Node::Split(split) => {
                    let pattern = &self.patterns[split.pattern];
                    let value = findings[split.pattern].value.unwrap_or(pattern.usual);
                    split.next(pattern.matcher.passes(value, split.threshold))
                }
            });
        };
        softmax(&mut chances);
        let grounds = Calibration::inputs(chances.get(leaf.class).copied(), leaf.purity, self.domain.shortness(words));
        let score = self.grades.as_ref().zip(points.as_ref()).map(|(grades, (_, points))| grades.score(points));
        Decision { findings, courses, points, nodes, class: leaf.class, score, grounds }
    }
}
