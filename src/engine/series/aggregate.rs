//! Reduces many channels to one, as the paper does.

use serde::{Deserialize, Serialize};

use super::Series;
use super::pca::Pca;
use crate::engine::numeric::{add_scaled, mean_and_spread};
use crate::engine::parallel;

/// In standard deviations. A channel that hardly varied in the corpus would otherwise swamp the rest where it does.
const FURTHEST: f32 = 4.0;

/// A way to reduce standardised channels to one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    /// The mean of the channels
    Avg,
    /// The largest channel at each step
    Max,
    /// The first principal component of the corpus
    Pca,
    /// The first principal component of each text
    LocalPca,
}

impl Aggregation {
    pub const ALL: [Self; 4] = [Self::Avg, Self::Max, Self::Pca, Self::LocalPca];

    /// The name of the channel that it makes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avg => "avg",
            Self::Max => "max",
            Self::Pca => "pca",
            Self::LocalPca => "local-pca",
        }
    }
}

/// Gives every channel mean 0 and spread 1 over a corpus, and clips it. A channel that never varies there becomes 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Standardiser {
    /// Each channel's mean and standard deviation.
    moments: Vec<(f32, f32)>,
}

impl Standardiser {
    pub fn fit(corpus: &[&Series]) -> Self {
        let channels = corpus.first().map_or(0, |series| series.channels());
        let moments =
            |channel| mean_and_spread(&corpus.iter().map(|series| series.column(channel)).collect::<Vec<_>>().concat());
        Self { moments: parallel::map(0..channels, moments) }
    }

    pub fn apply(&self, series: &Series) -> Series {
        let mut standard = Series::zeros(series.steps(), self.moments.len());
        for (channel, &(mean, spread)) in self.moments.iter().enumerate().filter(|(_, (_, spread))| *spread > 0.0) {
            let values = standard.column_mut(channel).iter_mut().zip(series.column(channel));
            values.for_each(|(standard, value)| *standard = ((value - mean) / spread).clamp(-FURTHEST, FURTHEST));
        }
        standard
    }
}

/// An aggregation, fitted to a corpus.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Aggregator {
    pub aggregation: Aggregation,
    standardiser: Standardiser,
    /// Each standardised channel's weight, where it is the same for every text.
    loadings: Vec<f32>,
}

impl Aggregator {
    pub fn fit(aggregation: Aggregation, corpus: &[&Series]) -> Self {
        let standardiser = Standardiser::fit(corpus);
        let channels = standardiser.moments.len();
        let loadings = match aggregation {
            Aggregation::Avg => vec![1.0 / channels as f32; channels],
            Aggregation::Pca => first_component(&parallel::map(corpus, |series| standardiser.apply(series))),
            Aggregation::Max | Aggregation::LocalPca => Vec::new(),
        };
        Self { aggregation, standardiser, loadings }
    }

    pub(crate) fn is_sound(&self, channels: usize) -> bool {
        self.standardiser.moments.len() == channels
    }

    /// Each channel's weight in every text; nothing for `max` and `local-pca`.
    pub fn corpus_loadings(&self) -> &[f32] {
        &self.loadings
    }

    /// Each channel's weight in this text. For `max` it is the share of the steps at which the channel is largest.
    pub fn loadings(&self, series: &Series) -> Vec<f32> {
        self.loadings_of_standard(&self.standardiser.apply(series))
    }

    fn loadings_of_standard(&self, standard: &Series) -> Vec<f32> {
        match self.aggregation {
            Aggregation::Avg | Aggregation::Pca => self.loadings.clone(),
            Aggregation::LocalPca => first_component(std::slice::from_ref(standard)),
            Aggregation::Max => {
                let mut shares = vec![0.0; standard.channels()];
                let winners = (0..standard.steps()).map(|step| crate::engine::numeric::argmax(standard.row(step)));
                winners.for_each(|channel| shares[channel] += 1.0 / standard.steps() as f32);
                shares
            }
        }
    }

    /// One value for each step.
    pub fn apply(&self, series: &Series) -> Vec<f32> {
        let standard = self.standardiser.apply(series);
        if self.aggregation == Aggregation::Max {
            return (0..standard.steps()).map(|step| standard.row(step).reduce(f32::max).unwrap_or_default()).collect();
        }
        let mut values = vec![0.0; standard.steps()];
        let weighted = self.loadings_of_standard(&standard).into_iter().zip(standard.columns());
        weighted.for_each(|(loading, column)| add_scaled(&mut values, loading, column));
        values
    }
}

/// Nothing where there are no steps.
fn first_component(corpus: &[Series]) -> Vec<f32> {
    Pca::fit(corpus, 1).ok().and_then(|pca| Some(pca.components().first()?.loadings.clone())).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_channel_that_hardly_varied_in_the_corpus_does_not_swamp_the_rest() {
        let steady = (0..1000).map(|step| f32::from(step == 0)).collect();
        let varied = || (0..1000).map(|step| (step % 2) as f32).collect::<Vec<_>>();
        let corpus = Series::from_columns([vec![steady], vec![varied(); 9]].concat());
        // The first channel is 32 deviations up, and each of the other nine is one down.
        let text = Series::from_columns([vec![vec![1.0]], vec![vec![0.0]; 9]].concat());
        let average = Aggregator::fit(Aggregation::Avg, &[&corpus]).apply(&text)[0];
        assert!((average - (4.0 - 9.0) / 10.0).abs() < 1e-3, "{average}");
    }

    #[test]
    fn aggregates_standardised_channels() {
        // The channels standardise to [-1, 1], [1, -1] and [-1, 1].
        let series = Series::from_columns(vec![vec![0.0, 2.0], vec![30.0, 10.0], vec![5.0, 6.0]]);
        let check = |aggregation, expected: [f32; 2]| {
            let values = Aggregator::fit(aggregation, &[&series]).apply(&series);
            assert!(values.iter().zip(expected).all(|(value, expected)| (value - expected).abs() < 1e-5), "{values:?}");
        };
        check(Aggregation::Avg, [-1.0 / 3.0, 1.0 / 3.0]);
        check(Aggregation::Max, [1.0, 1.0]);
        check(Aggregation::Pca, [-3_f32.sqrt(), 3_f32.sqrt()]);
        check(Aggregation::LocalPca, [-3_f32.sqrt(), 3_f32.sqrt()]);
    }
}
