//! The classifiers that are compared.

use crate::engine::learn::{Options, Recipe};

/// A way to classify texts. All but the first are baselines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// tots, with the options given
    Tots,
    /// The same, with each text's steps in random order
    Shuffled,
    /// Always the largest class
    Largest,
    /// A decision tree on each channel's mean and spread over the whole text
    Statistics,
    /// A linear SVM on the TF-IDF of words and word pairs
    Words,
    /// Logistic regression on mean Sentence-BERT vectors
    Embedding,
    /// The vote of the nearest texts by dynamic time warping
    Neighbours,
    /// The paper's recipe
    Paper,
}

impl Method {
    /// Every baseline that differs from tots under these `options`, and needs no download that they do not.
    pub fn baselines(options: &Options) -> Vec<Self> {
        let embeds = options.features.as_ref().is_some_and(|features| features.embedding);
        let always = [Self::Shuffled, Self::Largest, Self::Statistics, Self::Words, Self::Neighbours];
        let (embedding, paper) =
            (embeds.then_some(Self::Embedding), (options.recipe != Recipe::Paper).then_some(Self::Paper));
        always.into_iter().chain(embedding).chain(paper).collect()
    }

    pub(super) fn learns_patterns(self) -> bool {
        matches!(self, Self::Tots | Self::Shuffled | Self::Paper)
    }

    /// As flags and exports spell it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Tots => "tots",
            Self::Shuffled => "tots, steps shuffled",
            Self::Largest => "Largest class",
            Self::Statistics => "Tree on text statistics",
            Self::Words => "Linear word model",
            Self::Embedding => "Mean embedding",
            Self::Neighbours => "Neighbours by DTW",
            Self::Paper => "The paper's recipe",
        }
    }
}
