//! Trains the bundled scorer behind the `emotion` channels.

use super::prepare::folds::Folds;
use super::prepare::terms::TermCorpus;
use super::prepare::{chunks, measuring};
use super::propose::svm::{Settings, WordModel};
use crate::engine::corpus::Corpus;
use crate::engine::features::Features;
use crate::engine::features::word_scorer::WordScorer;
use crate::engine::text::Unit;
use crate::{Error, Result};

/// The classes that the corpus must have, in the order that the channels expect.
pub const CLASSES: [&str; 7] = ["anger", "disgust", "fear", "joy", "sadness", "surprise", "neutral"];

/// The contents of `models/emotions.bin`, learned from short texts of one emotion each.
pub fn train(corpus: &Corpus) -> Result<Vec<u8>> {
    let pieces = chunks::pieces(corpus.documents(), Unit::Paragraph, None);
    let mut examples = measuring::measure(&pieces, &Features::default(), Unit::Paragraph, &|_| {})?;
    let class_of = |label: &Option<String>| CLASSES.iter().position(|&class| Some(class) == label.as_deref());
    let labels: Option<Vec<_>> = examples.all.iter().map(|example| class_of(&example.piece.document.label)).collect();
    let labels = labels.ok_or_else(|| Error::Corpus(format!("every label must be one of {CLASSES:?}")))?;
    let plan = Folds::new(CLASSES.len(), labels, (0..examples.all.len()).collect(), 1, 0);
    let terms = TermCorpus::new(&mut examples, &plan, false);
    let settings = Settings { cost: 0.2, even_scale: 1.0, balanced: true };
    let model = WordModel::fit(&terms, &plan, &plan.outside(0), settings);
    let scorer = WordScorer::new((*terms.vocabulary).clone(), &model.importance, &model.weights, CLASSES.len());
    rmp_serde::to_vec(&(scorer, model.intercepts)).map_err(|error| Error::input("the emotion scorer", error))
}
