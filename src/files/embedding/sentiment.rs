//! Sentiment by DistilBERT, fine-tuned on SST-2.

use rust_bert::pipelines::sentiment::SentimentModel;

use super::cache::Cache;
use super::catalogue::DISTILBERT_SST2;
use super::error::Result;
use super::libtorch::Shared;
use super::store::{self, Download};

pub struct SentimentClassifier {
    model: Shared<SentimentModel>,
    cache: Cache<f32>,
}

impl SentimentClassifier {
    pub fn open(download: Download) -> Result<Self> {
        let model = Shared::load(&store::locate(&DISTILBERT_SST2, download)?)?;
        Ok(Self { model, cache: Cache::default() })
    }

    /// For each text, the probability that it is positive minus that it is negative: −1 to 1.
    pub fn sentiment(&self, texts: &[&str]) -> Result<Vec<f32>> {
        self.cache.get_or_compute(texts, |unknown| self.model.run(unknown))
    }

    /// The text's sentiment if it is already known. Never waits for the model.
    pub fn cached(&self, text: &str) -> Option<f32> {
        self.cache.get(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "downloads the model"]
    fn sentiment_has_the_right_sign_whatever_is_scored_with_it() {
        let classifier = SentimentClassifier::open(Download::Allowed(&|_| {})).unwrap();
        let long = "dull and ".repeat(1000);
        let texts = ["What a lovely film.", "I don’t love it.", "The bus stops here.", "", &long];
        let scores = classifier.sentiment(&texts).unwrap();
        assert!(scores[0] > 0.9 && scores[1] < -0.9, "{scores:?}");
        for (text, score) in texts.into_iter().zip(scores) {
            assert!((-1.0..=1.0).contains(&score));
            assert!((classifier.model.run(&[text]).unwrap()[0] - score).abs() < 1e-4, "{text}");
        }
    }
}
