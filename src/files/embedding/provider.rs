//! Gives the engine its pretrained models. One copy of each serves the whole process.

use std::sync::{Arc, Mutex, OnceLock};

#[cfg(feature = "libtorch")]
use super::SentimentClassifier;
use super::{Download, Embedder};
use crate::Result;
use crate::engine::embedding::{self, Pretrained};
use crate::engine::features::{Builtin, Features};
use crate::engine::parallel::lock;

static EMBEDDER: OnceLock<Embedder> = OnceLock::new();
#[cfg(feature = "libtorch")]
static CLASSIFIER: OnceLock<SentimentClassifier> = OnceLock::new();

/// Opens the pretrained models that `features` need. Call it before training on such features.
pub fn open(features: &Features, download: Download) -> Result<()> {
    open_on_demand();
    if features.embedding {
        open_once(&EMBEDDER, || Embedder::open(download))?;
    }
    if features.has(Builtin::TransformerSentiment) {
        #[cfg(feature = "libtorch")]
        open_once(&CLASSIFIER, || SentimentClassifier::open(download))?;
        #[cfg(not(feature = "libtorch"))]
        return Err(needs_libtorch());
    }
    Ok(())
}

/// From now on measuring opens the models that it needs, but never downloads one.
pub fn open_on_demand() {
    embedding::provide(&OnDisk);
}

fn open_once<T>(cell: &OnceLock<T>, open: impl FnOnce() -> super::Result<T>) -> Result<&T> {
    static OPENING: Mutex<()> = Mutex::new(());
    let _alone = lock(&OPENING);
    if let Some(model) = cell.get() {
        return Ok(model);
    }
    let model = open()?;
    Ok(cell.get_or_init(|| model))
}

#[cfg(not(feature = "libtorch"))]
fn needs_libtorch() -> crate::Error {
    crate::Error::Options("transformer_sentiment needs tots built with `--features libtorch`".into())
}

struct OnDisk;

impl Pretrained for OnDisk {
    fn vectors(&self, steps: &[&str], wait: bool) -> Result<Vec<Option<Arc<[f32]>>>> {
        if !wait {
            return Ok(steps.iter().map(|step| EMBEDDER.get()?.cached(step)).collect());
        }
        let embedder = open_once(&EMBEDDER, || Embedder::open(Download::Forbidden))?;
        Ok(embedder.embed(steps)?.into_iter().map(Some).collect())
    }

    #[cfg(feature = "libtorch")]
    fn sentiment(&self, steps: &[&str], wait: bool) -> Result<Vec<Option<f32>>> {
        if !wait {
            return Ok(steps.iter().map(|step| CLASSIFIER.get()?.cached(step)).collect());
        }
        let classifier = open_once(&CLASSIFIER, || SentimentClassifier::open(Download::Forbidden))?;
        Ok(classifier.sentiment(steps)?.into_iter().map(Some).collect())
    }

    #[cfg(not(feature = "libtorch"))]
    fn sentiment(&self, _: &[&str], _: bool) -> Result<Vec<Option<f32>>> {
        Err(needs_libtorch())
    }
}
