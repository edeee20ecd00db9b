//! Classifiers that tots is measured against. Each learns from the other folds, and gives a class to each text of one.

use linfa::prelude::Fit;
use linfa_trees::DecisionTree;
use ndarray::{Array1, Array2};

use crate::engine::explore::{BAND, Space, outline};
use crate::engine::features::Features;
use crate::engine::learn::prepare::folds::{FoldSet, Folds};
use crate::engine::numeric::{argmax, mean, mean_and_spread};
use crate::engine::parallel;
use crate::engine::series::Series;
use crate::engine::series::dtw::{Index, Neighbour};
use crate::{Error, Result};

const TREE_DEPTH: usize = 6;
/// A leaf holds at least a hundredth of the training texts.
const LEAF_SHARE: f32 = 0.01;
const NEIGHBOURS: usize = 5;
/// Texts are warped as outlines of this many parts, against at most this many others, so that time grows linearly.
const OUTLINE_PARTS: usize = 16;
const REFERENCE_TEXTS: usize = 2000;
const TEXTS_A_SEARCH: usize = 16;

pub(super) fn largest_class(plan: &Folds, fold: FoldSet) -> Vec<usize> {
    vec![argmax(plan.class_sizes(plan.outside(fold)).into_iter().map(|size| size as f32)); plan.inside(fold).len()]
}

/// The number of steps, and each channel's mean and spread.
pub(super) fn statistics(series: &Series) -> Vec<f32> {
    let moments = series.columns().flat_map(|column| <[f32; 2]>::from(mean_and_spread(column)));
    moments.chain([series.steps() as f32]).collect()
}

/// A tree for each class against the rest; the purest leaf wins. With two classes that is simply one tree.
///
/// One tree for all classes would differ from run to run, since linfa adds up their impurity in the order of a hash map.
pub(super) fn tree(plan: &Folds, rows: &[Vec<f32>], fold: FoldSet) -> Result<Vec<usize>> {
    let (training, tested) = (plan.outside(fold), plan.inside(fold));
    let table = Array2::from_shape_fn((training.len(), rows[0].len()), |(at, column)| rows[training[at]][column]);
    let shares_of = |class: usize| -> Result<_> {
        let labels: Array1<bool> = training.iter().map(|&text| plan.labels[text] == class).collect();
        // Slightly uneven weights leave the hash map no tie to settle either.
        let weights = labels.mapv(|is_in| 1.0 + f32::from(is_in) / 4096.0);
        let tree = DecisionTree::params()
            .max_depth(Some(TREE_DEPTH))
            .min_weight_leaf((LEAF_SHARE * training.len() as f32).max(1.0))
            .fit(&linfa::Dataset::new(table.clone(), labels.clone()).with_weights(weights))
            .map_err(|error| Error::Corpus(error.to_string()))?;
        let mut leaves = vec![Vec::new(); 2 << TREE_DEPTH];
        training
            .iter()
            .zip(labels)
            .for_each(|(&text, is_in)| leaves[leaf_of(&tree, &rows[text])].push(f32::from(is_in)));
        let shares: Vec<f32> = leaves.iter().map(|leaf| mean(leaf)).collect();
        Ok(tested.iter().map(|&text| shares[leaf_of(&tree, &rows[text])]).collect())
    };
    let shares: Vec<Vec<f32>> = parallel::try_map(0..plan.classes, shares_of)?;
    Ok((0..tested.len()).map(|at| argmax(shares.iter().map(|of_class| of_class[at]))).collect())
}

/// The root is 1, and the children of n are 2n and 2n + 1.
fn leaf_of(tree: &DecisionTree<f32, bool>, row: &[f32]) -> usize {
    let (mut node, mut number) = (tree.root_node(), 1);
    loop {
        let (column, threshold, _) = node.split();
        let side = usize::from(row[column] > threshold);
        let Some(child) = node.children()[side] else { return number };
        (node, number) = (child, 2 * number + side);
    }
}

pub(super) fn neighbours(
    plan: &Folds,
    series: &[&Series],
    features: &Features,
    fold: FoldSet,
    seed: u64,
) -> Vec<usize> {
    let mut references = plan.outside(fold);
    fastrand::Rng::with_seed(seed).shuffle(&mut references);
    references.truncate(REFERENCE_TEXTS);
    let space = Space::between_texts(features, &references.iter().map(|&text| series[text]).collect::<Vec<_>>());
    let course = |&text: &usize| outline(&space.apply(series[text]), OUTLINE_PARTS);
    let index = Index::new(&parallel::map(&references, course), BAND);
    let vote = |nearest: Vec<Neighbour>| {
        let labels: Vec<usize> = nearest.iter().map(|neighbour| plan.labels[references[neighbour.index]]).collect();
        // The first of equals is the nearest.
        let votes = labels.iter().map(|label| labels.iter().filter(|&other| other == label).count() as f32);
        labels.get(argmax(votes)).copied().unwrap_or_default()
    };
    let search = |texts: &[usize]| index.nearest_to_each(&Vec::from_iter(texts.iter().map(course)), NEIGHBOURS);
    parallel::flat_map(plan.inside(fold).chunks(TEXTS_A_SEARCH), search).into_iter().map(vote).collect()
}
