//! Folds the merger into the scorers, which leaves the one sum that a model stores as its evidence.

use super::Curves;
use super::merge::{Merger, Part};
use super::prepare::Prepared;
use super::scorers::Fitted;
use crate::engine::features::word_scorer::WordScorer;
use crate::engine::model::{Curve, Evidence, WordEvidence};
use crate::engine::numeric::{add_scaled, quantile};

/// `fitted` has a scorer for each of the merger's parts.
pub(super) fn evidence(merger: &Merger, fitted: &[Fitted], data: &Prepared, curves: Curves, emphasis: f32) -> Evidence {
    let Prepared { examples, scaled, .. } = data;
    let classes = merger.intercepts.len();
    let mut evidence =
        Evidence { intercepts: merger.intercepts.clone(), words: None, curves: Vec::new(), embedding: Vec::new() };
    for (part, fitted) in merger.parts.iter().zip(fitted) {
        let intercepts = match fitted {
            Fitted::Words(corpus, model) => {
                let weights: Vec<f32> = model.weights.chunks(classes).flat_map(|weights| part.apply(weights)).collect();
                let mut lengths: Vec<f32> = examples.all.iter().map(|example| example.words.len() as f32).collect();
                evidence.words = Some(WordEvidence {
                    scorer: WordScorer::new(corpus.vocabulary.clone(), &model.importance, &weights, classes),
                    longest: 2 * quantile(&mut lengths, 0.95) as usize,
                    typical: quantile(&mut lengths, 0.75) as usize,
                    emphasis,
                    share: part.weight.abs() / merger.parts.iter().map(|part| part.weight.abs()).sum::<f32>().max(1e-6),
                });
                model.intercepts.clone()
            }
            Fitted::Style(channels, table, model) => {
                let mut columns = merged(part, table.raw_weights(model)).zip(table.means());
                let of_channel = |&channel: &usize| match curves {
                    Curves::Free => curve(channel, columns.by_ref().take(scaled.ramps(channel)), classes),
                    Curves::Graded => line(channel, columns.next().unwrap_or_default(), scaled.scales[channel].knots()),
                };
                evidence.curves.extend(channels.iter().map(of_channel));
                table.intercepts(model)
            }
            Fitted::Embedding(table, model) => {
                evidence.embedding = vec![Vec::new(); classes];
                for (weights, mean) in merged(part, table.raw_weights(model)).zip(table.means()) {
                    evidence.embedding.iter_mut().zip(&weights).for_each(|(row, &weight)| row.push(weight));
                    add_scaled(&mut evidence.intercepts, -mean, &weights);
                }
                table.intercepts(model)
            }
        };
        add_scaled(&mut evidence.intercepts, 1.0, &part.apply(&intercepts));
    }
    evidence
}

fn merged(part: &Part, weights: Vec<Vec<f32>>) -> impl Iterator<Item = Vec<f32>> {
    weights.into_iter().map(|weights| part.apply(&weights))
}

/// Sums ramps, each with its class weights and its mean, into heights at the knots that average zero in training.
fn curve(channel: usize, ramps: impl Iterator<Item = (Vec<f32>, f32)>, classes: usize) -> Curve {
    let mut heights = vec![vec![0.0]; classes];
    for (weights, mean) in ramps {
        for (heights, weight) in heights.iter_mut().zip(weights) {
            heights.push(heights[heights.len() - 1] + weight);
            heights.iter_mut().for_each(|height| *height -= weight * mean);
        }
    }
    Curve::new(channel, heights)
}

/// A straight line, from each class's slope and the mean rise above the first knot, that averages zero in training.
fn line(channel: usize, (slopes, mean): (Vec<f32>, f32), knots: &[f32]) -> Curve {
    let heights = |slope: f32| knots.iter().map(|knot| slope * (knot - knots[0] - mean)).collect();
    Curve::new(channel, slopes.into_iter().map(heights).collect())
}
