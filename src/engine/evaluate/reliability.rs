//! Whether verdicts were right as often as their confidence said.

use serde::Serialize;

use super::Evaluation;
use crate::engine::numeric::{mean, wilson_interval};

const BINS: usize = 10;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Reliability {
    /// The expected calibration error: the mean gap between a bin's confidence and its accuracy, over all verdicts.
    pub error: f32,
    /// Those that hold a verdict, the least sure first.
    pub bins: Vec<Bin>,
}

/// The verdicts whose confidence lies in one tenth of its range.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Bin {
    pub range: [f32; 2],
    pub texts: usize,
    /// Their mean.
    pub confidence: f32,
    pub accuracy: f32,
    /// At 95%, with each text as one trial.
    pub interval: [f32; 2],
}

impl Reliability {
    /// From each verdict's confidence, and whether it was right.
    fn new(verdicts: impl Iterator<Item = (f32, bool)>) -> Self {
        let mut members = vec![(Vec::new(), Vec::new()); BINS];
        for (confidence, is_right) in verdicts {
            let (confidences, hits) = &mut members[((confidence * BINS as f32) as usize).min(BINS - 1)];
            confidences.push(confidence);
            hits.push(f32::from(is_right));
        }
        let bin = |(at, (confidences, hits)): (usize, &(Vec<f32>, Vec<f32>))| Bin {
            range: [at, at + 1].map(|edge| edge as f32 / BINS as f32),
            texts: hits.len(),
            confidence: mean(confidences),
            accuracy: mean(hits),
            interval: wilson_interval(mean(hits), hits.len()),
        };
        let bins: Vec<_> = members.iter().enumerate().map(bin).filter(|bin| bin.texts > 0).collect();
        let gaps: f32 = bins.iter().map(|bin| bin.texts as f32 * (bin.confidence - bin.accuracy).abs()).sum();
        Self { error: gaps / bins.iter().map(|bin| bin.texts).sum::<usize>().max(1) as f32, bins }
    }
}

impl Evaluation {
    /// Of the verdicts of tots.
    pub fn reliability(&self) -> Reliability {
        let tested = self.texts.iter().zip(&self.outcomes[0].predictions);
        Reliability::new(tested.filter_map(|(text, own)| Some((own.confidence?, own.class? == text.class))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_worked_out_by_hand() {
        let verdicts = [(0.55, false), (1.0, true), (0.9, true), (0.95, false)];
        let Reliability { error, bins } = Reliability::new(verdicts.into_iter());
        assert_eq!(
            bins.iter().map(|bin| (bin.range, bin.texts)).collect::<Vec<_>>(),
            [([0.5, 0.6], 1), ([0.9, 1.0], 3)]
        );
        assert!((error - (0.55 + 3.0 * (0.95 - 2.0 / 3.0)) / 4.0).abs() < 1e-6, "{error}");
    }
}
