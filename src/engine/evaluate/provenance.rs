//! What it takes to repeat an evaluation.

use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::engine::learn::Options;
use crate::{Corpus, Markup, Unit};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Provenance {
    /// Of tots.
    pub version: &'static str,
    pub seed: u64,
    /// As they were resolved, with every channel by name.
    pub options: Value,
    /// Of the texts, labels and groups in order, so it does not depend on where or how they are stored.
    pub corpus_sha256: String,
}

impl Provenance {
    pub(super) fn new(corpus: &Corpus, options: &Options, unit: Unit) -> Self {
        let features = super::cross_validation::features_of(options);
        let channels: Vec<_> = features.channels().into_iter().map(|channel| channel.name).collect();
        let resolved = json!({
            "unit": unit, "channels": channels, "words": features.words, "embedding": features.embedding,
            "aggregate": options.aggregation, "recipe": spelled(&options.recipe), "tests": spelled(&options.tests),
            "z_normalise": options.z_normalise, "chunk": options.chunk, "order": options.order,
        });
        Self {
            version: env!("CARGO_PKG_VERSION"),
            seed: options.seed,
            options: resolved,
            corpus_sha256: digest(corpus),
        }
    }
}

fn spelled(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

fn digest(corpus: &Corpus) -> String {
    let mut hasher = Sha256::new();
    for document in corpus.documents() {
        hasher.update(
            json!([document.label, document.group, document.markup == Markup::Markdown, document.text]).to_string(),
        );
        if !matches!(document.markup, Markup::Plain | Markup::Markdown) {
            hasher.update(spelled(&document.markup));
        }
        hasher.update(document.score.map(|score| score.to_string()).unwrap_or_default());
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
