//! A verdict with no explanation, for callers that need a class and probabilities for every text.

use super::{Analyzer, Read};
use crate::engine::features::TextTerms;
use crate::engine::model::{Courses, Decision, NoLabel, Node};
use crate::engine::numeric::{argmax, softmax};
use crate::engine::text::Markup;
use crate::{Model, Result};

/// The predicted class leads every other by at least this much, so that it is the likeliest in any order of classes.
const LEAD: f64 = 1e-4;

/// What a model says of a text, even of one that it would not label.
///
/// A text that is only too short is decided as any other. An empty one, or one unlike the training texts, gets what is
/// known without reading it: the largest class, the classes' shares of the training texts, and a usual text's score.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    pub class: usize,
    /// One for each class, adding up to 1. That of `class` is the largest. It is the verdict's confidence, unless that
    /// is no more than an even share.
    pub probabilities: Vec<f64>,
    /// Where the classes are grades.
    pub score: Option<f32>,
    /// Why [`Analyzer::analyse`] gives this text no label, if it gives none.
    pub no_label: Option<NoLabel>,
}

impl Analyzer {
    /// Quickest with [`Detail::Verdict`](super::Detail::Verdict).
    pub fn predict(&mut self, text: &str, markup: Markup) -> Result<Prediction> {
        let rest = self.model.features.ignored.cut_from(text);
        let Read { measured, .. } = self.read(&rest.text, markup)?;
        let model = &*self.model;
        let no_label = model.domain.check(&measured.stats, &model.features).err();
        if !matches!(no_label, None | Some(NoLabel::TooShort { .. })) {
            return Ok(Prediction { no_label, ..unread(model) });
        }
        let terms = TextTerms::ByWord(model.terms_by_word(self.measurer.interner(), &mut self.word_terms));
        let decision = model.decide(&measured, terms, &mut self.weigher, Courses::Dropped);
        let confidence = model.calibration.confidence(decision.grounds);
        let probabilities = probabilities(decision.class, confidence, log_odds(model, &decision));
        Ok(Prediction { class: decision.class, probabilities, score: decision.score, no_label })
    }
}

fn unread(model: &Model) -> Prediction {
    let sizes: Vec<f32> = model.report.class_sizes.iter().map(|&size| size.max(1) as f32).collect();
    let (class, log_sizes) = (argmax(sizes.iter().copied()), sizes.iter().map(|size| size.ln()).collect());
    let scale = model.grades.as_ref().zip(model.scorecard.as_ref());
    Prediction {
        class,
        probabilities: probabilities(class, model.report.largest_class(), log_sizes),
        score: scale.map(|(grades, card)| grades.score(&card.whole().start)),
        no_label: None,
    }
}

/// By the scorecard, or else by the training texts that came to the same leaf.
pub(super) fn log_odds(model: &Model, decision: &Decision) -> Vec<f32> {
    match (&decision.points, decision.nodes.last().map(|&node| &model.tree.nodes[node])) {
        (Some((_, points)), _) => points.clone(),
        (None, Some(Node::Leaf(leaf))) => leaf.counts.iter().map(|&count| (count as f32 + 0.5).ln()).collect(),
        _ => vec![0.0; model.classes.len()],
    }
}

/// `class` gets its confidence. The others share the rest by their odds, evened out as far as keeps them all behind it.
fn probabilities(class: usize, confidence: f32, mut log_odds: Vec<f32>) -> Vec<f64> {
    let classes = log_odds.len() as f64;
    let own = f64::from(confidence).max(1.0 / classes + LEAD);
    log_odds[class] = f32::NEG_INFINITY;
    softmax(&mut log_odds);
    let total: f64 = log_odds.iter().copied().map(f64::from).sum();
    let by_odds: Vec<f64> = log_odds.into_iter().map(|share| (1.0 - own) * f64::from(share) / total).collect();
    let (even, most) = ((1.0 - own) / (classes - 1.0), by_odds.iter().copied().fold(0.0, f64::max));
    let kept = if most > own - LEAD { (own - LEAD - even) / (most - even) } else { 1.0 };
    let mut probabilities: Vec<f64> = by_odds.into_iter().map(|share| even + kept * (share - even)).collect();
    probabilities[class] = own;
    probabilities
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::explain::Detail;
    use crate::engine::model::bundled;

    #[test]
    fn the_verdict_is_the_likeliest_class_and_has_its_confidence() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let (classes, confidence, scale) = (random.usize(2..9), random.f32(), random.f32().powi(4) * 500.0);
            let (class, log_odds) = (random.usize(..classes), (0..classes).map(|_| random.f32() * scale).collect());
            let found = probabilities(class, confidence, log_odds);
            assert!((found.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            assert!((0..classes).all(|other| other == class || (0.0..found[class]).contains(&found[other])));
            assert!(confidence < 1.01 / classes as f32 || found[class] == f64::from(confidence));
        }
    }

    #[test]
    fn the_other_classes_keep_their_odds() {
        let found = probabilities(1, 0.6, vec![3_f32.ln(), 9.0, 0.0]);
        assert!(found.iter().zip([0.3, 0.6, 0.1]).all(|(found, expected)| (found - expected).abs() < 1e-6));
    }

    #[test]
    fn a_prediction_passes_over_ignored_phrases() {
        let mut model = Model::from_bytes(bundled::ALL[0].bytes, "bundled").unwrap();
        Arc::make_mut(&mut model.features).ignored = crate::features::Ignored::parse("ubiquitous", "list").unwrap();
        let mut analyzer = Analyzer::new(model);
        let [with, without] =
            ["The ubiquitous cat sat.", "The cat sat."].map(|text| analyzer.predict(text, Markup::Plain).unwrap());
        assert_eq!(with, without);
    }

    #[test]
    fn a_prediction_agrees_with_the_analysis_and_never_abstains() {
        let poem = "I loved the sea, and she did not.\nWhat a dreadful, unforgettable night!\n".repeat(3);
        for bundled in bundled::ALL {
            let model = Arc::new(Model::from_bytes(bundled.bytes, bundled.name).unwrap());
            let mut analyzer = Analyzer::with_detail(model.clone(), Detail::Verdict);
            let verdict = Analyzer::new(model.clone()).analyse(&poem, Markup::Plain).unwrap().verdict.unwrap();
            let [whole, short, empty] =
                [&*poem, "Dreadful!", ""].map(|text| analyzer.predict(text, Markup::Plain).unwrap());
            assert_eq!((whole.class, whole.score, whole.no_label), (verdict.class, verdict.score, None));
            assert_eq!(whole.probabilities[whole.class], f64::from(verdict.confidence));
            assert!(matches!(short.no_label, Some(NoLabel::TooShort { .. })));
            assert_eq!(empty.no_label, Some(NoLabel::Empty));
            assert!((empty.probabilities[empty.class] - f64::from(model.report.largest_class())).abs() < 1e-3);
            assert_eq!([short.score.is_some(), empty.score.is_some()], [model.grades.is_some(); 2]);
        }
    }
}
