//! The channels that a pretrained model measures.

use super::{Builtin, Features};
use crate::Result;
use crate::engine::embedding::{self, DIMENSIONS};
use crate::engine::series::Series;

/// Whether `features` need a pretrained model.
pub fn needed_by(features: &Features) -> bool {
    features.embedding || features.has(Builtin::TransformerSentiment)
}

/// Runs the models on steps that an impatient measurer left pending, so that the next measurement finds them cached.
pub fn catch_up(features: &Features, pending: &[String]) -> Result<()> {
    measure(features, pending, true).map(drop)
}

/// What the models make of some steps.
#[derive(Default)]
pub(super) struct Readings {
    pub embedding: Option<Series>,
    pub sentiment: Vec<f32>,
    /// The steps that were not cached, and so read as zeros.
    pub pending: Vec<String>,
}

pub(super) fn measure(features: &Features, steps: &[String], wait: bool) -> Result<Readings> {
    let texts: Vec<&str> = steps.iter().map(String::as_str).collect();
    let mut readings = Readings::default();
    if features.embedding {
        let vectors = embedding::provided()?.vectors(&texts, wait)?;
        readings.note_pending(steps, &vectors);
        let column =
            |at: usize| vectors.iter().map(|vector| vector.as_ref().map_or(0.0, |vector| vector[at])).collect();
        readings.embedding = Some(Series::from_columns((0..DIMENSIONS).map(column).collect()));
    }
    if features.has(Builtin::TransformerSentiment) {
        let scores = embedding::provided()?.sentiment(&texts, wait)?;
        readings.note_pending(steps, &scores);
        readings.sentiment = scores.into_iter().map(Option::unwrap_or_default).collect();
    }
    Ok(readings)
}

impl Readings {
    fn note_pending<T>(&mut self, steps: &[String], answers: &[Option<T>]) {
        let unanswered = steps.iter().zip(answers).filter(|(_, answer)| answer.is_none());
        self.pending.extend(unanswered.map(|(step, _)| step.clone()));
    }
}
