//! Walks the tree.

use std::ops::Range;

use super::{Grounds, Test};
use crate::Model;
use crate::engine::model::{Leaf, Node, Pattern, Split};
use crate::engine::numeric::{argmax, mean};
use crate::engine::series::Series;
use crate::engine::series::distance::{nearest, share_within};

pub(super) struct Decision<'a> {
    pub leaf: &'a Leaf,
    pub path: Vec<Test>,
    /// For each test, each window that matches its shapelet over named channels, with its distance.
    pub matches: Vec<Vec<(Range<usize>, f32)>>,
}

pub(super) fn decide<'a>(model: &'a Model, percentiles: &Series, evidence: &Series) -> Decision<'a> {
    let (mut node, mut path, mut matches) = (0, Vec::new(), Vec::new());
    loop {
        match &model.tree.nodes[node] {
            Node::Leaf(leaf) => return Decision { leaf, path, matches },
            Node::Split(split) => {
                let (test, found) = test(split, model.tree.shapelet_at(node), percentiles, evidence);
                node = split.next(test.passed);
                path.push(test);
                matches.push(found);
            }
        }
    }
}

pub(super) fn test(
    split: &Split,
    number: usize,
    percentiles: &Series,
    evidence: &Series,
) -> (Test, Vec<(Range<usize>, f32)>) {
    let test = |value, against, nearest| Test {
        shapelet: number,
        value,
        threshold: split.threshold,
        passed: split.passes(value),
        against,
        grounds: Grounds::default(),
        nearest,
    };
    let (shapelet, radius) = match &split.pattern {
        Pattern::Nearest(shapelet) => (shapelet, split.threshold),
        Pattern::Share { shapelet, radius } => (shapelet, *radius),
        &Pattern::Evidence { class } => {
            let means = evidence
                .columns()
                .enumerate()
                .map(|(other, column)| if other == class { f32::NEG_INFINITY } else { mean(column) });
            let rival = argmax(means);
            return (
                test(weighted_share(evidence.column(class), evidence.column(rival)), Some(rival), None),
                Vec::new(),
            );
        }
    };
    let mut distances = Vec::new();
    shapelet.profile(percentiles, 0..percentiles.steps(), &mut distances);
    let value =
        if let Pattern::Nearest(_) = split.pattern { nearest(&distances) } else { share_within(&distances, radius) };
    let window = |start: usize| start..percentiles.steps().min(start + shapelet.steps());
    let closest = window(argmax(distances.iter().map(|distance| -distance)));
    let within = distances.iter().enumerate().filter(|&(_, &distance)| distance <= radius);
    (test(value, None, Some(closest)), within.map(|(start, &distance)| (window(start), distance)).collect())
}

/// The steps that favour one class, as a share of all steps, each weighted by the size of its lead.
fn weighted_share(class: &[f32], rival: &[f32]) -> f32 {
    let leads = class.iter().zip(rival).map(|(class, rival)| f64::from(class - rival));
    let (favour, all) = leads.fold((0.0, 0.0), |(favour, all), lead| (favour + lead.max(0.0), all + lead.abs()));
    if all > 0.0 { (favour / all) as f32 } else { 0.5 }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_step_counts_by_how_far_it_leans() {
        // The leads are 3, −0.5 and −0.5.
        assert_eq!(super::weighted_share(&[2.0, 0.0, 1.0], &[-1.0, 0.5, 1.5]), 0.75);
    }
}
