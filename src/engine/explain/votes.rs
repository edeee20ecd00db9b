//! What each pattern that took part in a verdict gave to each class, step by step.

use crate::Model;
use crate::engine::model::{Decision, Matcher, Node, Split};
use crate::engine::numeric::{add_scaled, centred, mean};
use crate::engine::series::Series;

/// A step gives a class its part times the class's weight. The mean over the steps is what the pattern gave.
#[derive(Debug, Clone)]
pub(super) struct Vote {
    pub pattern: usize,
    pub weights: Vec<f32>,
    /// Positive where a step has more of the pattern than is usual.
    pub parts: Vec<f32>,
    /// Their mean.
    pub amount: f32,
}

impl Vote {
    /// The points that a unit of the pattern gives one class over another.
    pub fn lean(&self, class: usize, against: usize) -> f32 {
        self.weights[class] - self.weights[against]
    }

    pub fn lead(&self, class: usize, against: usize) -> f32 {
        self.amount * self.lean(class, against)
    }
}

/// Each step's part in how much more of a pattern the text has than `usual`.
pub(super) fn parts(model: &Model, decision: &Decision, pattern: usize, usual: f32) -> Vec<f32> {
    let matcher = &model.patterns[pattern].matcher;
    let mut parts = matcher.parts(&decision.findings[pattern], decision.courses.column(pattern), usual);
    if let Matcher::Nearest(_) = matcher {
        parts.iter_mut().for_each(|part| *part = -*part);
    }
    parts
}

/// Each class's log-odds before any pattern, and the votes that take them to the text's.
pub(super) fn cast(model: &Model, decision: &Decision) -> (Vec<f32>, Vec<Vote>) {
    let mut votes = Vec::new();
    let mut start = log_shares(model, 0);
    if let Some((card, (length, _))) = model.scorecard.as_ref().zip(decision.points.as_ref()) {
        start.clone_from(&length.start);
        votes.extend(card.weights.iter().enumerate().map(|(pattern, weights)| Vote {
            pattern,
            weights: weights.iter().map(|weight| weight * length.factors[pattern]).collect(),
            parts: parts(model, decision, pattern, length.usual[pattern]),
            amount: decision.findings[pattern].value.map_or(0.0, |value| value - length.usual[pattern]),
        }));
    }
    for pair in decision.nodes.windows(2) {
        if let Node::Split(split) = &model.tree.nodes[pair[0]] {
            votes.push(of_test(model, decision, split, pair[0], pair[1]));
        }
    }
    (start, votes)
}

/// A test moves the odds from those of its node to those of the next. The steps that carried it share that out.
fn of_test(model: &Model, decision: &Decision, split: &Split, node: usize, next: usize) -> Vote {
    let way = if next == split.present { 1.0 } else { -1.0 };
    let mut parts = parts(model, decision, split.pattern, split.threshold);
    parts.iter_mut().for_each(|part| *part = (way * *part).max(0.0));
    let size = mean(&parts);
    parts.iter_mut().for_each(|part| *part = way * if size > 1e-9 { *part / size } else { 1.0 });
    let changes = log_shares(model, next).into_iter().zip(log_shares(model, node));
    Vote {
        pattern: split.pattern,
        weights: changes.map(|(after, before)| way * (after - before)).collect(),
        parts,
        amount: way,
    }
}

/// The logarithm of each class's share of the training texts at a node, less the mean of those.
fn log_shares(model: &Model, node: usize) -> Vec<f32> {
    centred(model.tree.counts(node).iter().map(|count| (count + 0.5).ln()).collect())
}

/// Steps × classes.
pub(super) fn evidence<'a>(start: &[f32], votes: impl Iterator<Item = &'a Vote>, steps: usize) -> Series {
    let mut evidence = Series::zeros(steps, start.len());
    evidence.columns_mut().zip(start).for_each(|(column, &start)| column.fill(start));
    for vote in votes {
        evidence.columns_mut().zip(&vote.weights).for_each(|(column, &weight)| add_scaled(column, weight, &vote.parts));
    }
    evidence
}
