//! The channels that a downloaded model measures. One copy of each model serves the whole process.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Builtin, Features};
#[cfg(feature = "libtorch")]
use crate::engine::embedding::SentimentClassifier;
use crate::engine::embedding::{self, DIMENSIONS, Download, Embedder};
use crate::engine::series::Series;
use crate::{Error, Result};

static EMBEDDER: OnceLock<Embedder> = OnceLock::new();
#[cfg(feature = "libtorch")]
static CLASSIFIER: OnceLock<SentimentClassifier> = OnceLock::new();

/// Whether `features` need a downloaded model.
pub fn needed_by(features: &Features) -> bool {
    features.embedding || features.has(Builtin::TransformerSentiment)
}

/// Opens the models that `features` need. Measuring opens them too, but never downloads.
pub fn open(features: &Features, download: Download) -> Result<()> {
    if features.embedding {
        open_once(&EMBEDDER, || Embedder::open(download))?;
    }
    if features.has(Builtin::TransformerSentiment) {
        #[cfg(feature = "libtorch")]
        open_once(&CLASSIFIER, || SentimentClassifier::open(download))?;
        if cfg!(not(feature = "libtorch")) {
            return Err(Error::Options("transformer_sentiment needs tots built with `--features libtorch`".into()));
        }
    }
    Ok(())
}

fn open_once<T>(cell: &OnceLock<T>, open: impl FnOnce() -> embedding::Result<T>) -> Result<()> {
    static OPENING: Mutex<()> = Mutex::new(());
    let _alone = OPENING.lock().unwrap_or_else(PoisonError::into_inner);
    if cell.get().is_none() {
        let model = open()?;
        cell.get_or_init(|| model);
    }
    Ok(())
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
    if wait {
        open(features, Download::Forbidden)?;
    }
    let texts: Vec<&str> = steps.iter().map(String::as_str).collect();
    let mut readings = Readings::default();
    if features.embedding {
        let vectors: Vec<Option<Arc<[f32]>>> =
            readings.fetch(&texts, wait, &EMBEDDER, Embedder::embed, Embedder::cached)?;
        let column =
            |at: usize| vectors.iter().map(|vector| vector.as_ref().map_or(0.0, |vector| vector[at])).collect();
        readings.embedding = Some(Series::from_columns((0..DIMENSIONS).map(column).collect()));
    }
    #[cfg(feature = "libtorch")]
    if features.has(Builtin::TransformerSentiment) {
        let scores =
            readings.fetch(&texts, wait, &CLASSIFIER, SentimentClassifier::sentiment, SentimentClassifier::cached)?;
        readings.sentiment = scores.into_iter().map(Option::unwrap_or_default).collect();
    }
    Ok(readings)
}

impl Readings {
    fn fetch<M, T>(
        &mut self,
        texts: &[&str],
        wait: bool,
        model: &OnceLock<M>,
        compute: impl Fn(&M, &[&str]) -> embedding::Result<Vec<T>>,
        cached: impl Fn(&M, &str) -> Option<T>,
    ) -> Result<Vec<Option<T>>> {
        if let Some(model) = model.get().filter(|_| wait) {
            return Ok(compute(model, texts)?.into_iter().map(Some).collect());
        }
        let found: Vec<_> = texts.iter().map(|text| cached(model.get()?, text)).collect();
        self.pending
            .extend(texts.iter().zip(&found).filter(|(_, found)| found.is_none()).map(|(&text, _)| text.into()));
        Ok(found)
    }
}
