//! What training can be asked for.

use crate::engine::features::Features;
use crate::engine::series::aggregate::Aggregation;
use crate::engine::series::distance::Matching;
use crate::engine::text::Unit;

/// A whole method.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Recipe {
    /// Patterns of every form, over named and learned channels
    #[default]
    Standard,
    /// The TOTS paper's: linguistic channels, corpus PCA, shapelets learned by gradient descent
    Paper,
}

/// What kind of model is learned.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Tests {
    /// A plain tree where it is as accurate, and a scorecard otherwise
    #[default]
    Auto,
    /// A plain tree, over named and learned channels
    Shapelets,
    /// A plain tree over named channels only: the plainest rules, often less accurate
    Channels,
    /// A scorecard
    Evidence,
}

/// How a channel's value may turn into points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Curves {
    /// Any shape: the most accurate on texts like the corpus
    #[default]
    Free,
    /// Straight lines that add up to one scale, with the classes as grades on it: safer on unfamiliar texts
    Graded,
}

/// The defaults suit most corpora.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// By default lines for verse and sentences for prose.
    pub unit: Option<Unit>,
    /// By default the recipe's.
    pub features: Option<Features>,
    /// Learn from this one series alone.
    pub aggregation: Option<Aggregation>,
    pub recipe: Recipe,
    pub tests: Tests,
    pub curves: Curves,
    /// Every class, from the lowest up, where they are grades of one thing. The model then gives scores, as it does
    /// for a corpus from [`Corpus::scored`](crate::Corpus::scored).
    pub order: Vec<String>,
    /// Match shapelets by shape alone. The tree then tests only named channels.
    pub z_normalise: bool,
    /// Cut texts into chunks of about this many words. By default only a few long texts are cut.
    pub chunk: Option<usize>,
    /// At most this many patterns. By default 16, or 6 for each class if that is more.
    pub patterns: Option<usize>,
    pub seed: u64,
}

impl Recipe {
    pub fn features(self) -> Features {
        match self {
            Self::Standard => Features::standard(),
            Self::Paper => Features::paper(),
        }
    }
}

impl Options {
    pub(super) fn effective_aggregation(&self) -> Option<Aggregation> {
        self.aggregation.or((self.recipe == Recipe::Paper).then_some(Aggregation::Pca))
    }

    pub(super) fn effective_tests(&self) -> Tests {
        if self.effective_aggregation().is_some() || self.z_normalise { Tests::Channels } else { self.tests }
    }

    pub(super) fn most_patterns(&self, classes: usize) -> usize {
        let most = (6 * classes).max(16);
        self.patterns.map_or(most, |asked| asked.clamp(1, most))
    }

    pub(super) fn matching(&self) -> Matching {
        if self.z_normalise { Matching::Shape } else { Matching::Level }
    }
}
