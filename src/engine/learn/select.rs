//! Chooses the kind and size of the tree, by how each does on texts that it was not grown on.

use super::calibrate::{self, Outcome};
use super::folds::FoldSet;
use super::grow::Grown;
use super::options::Tests;
use super::split::{Answers, clearly_more};
use crate::engine::model::{Calibration, Leaf, Node};

/// With fewer texts than this, a tie with the evidence is too easily luck.
const TEXTS_FOR_A_TIE: usize = 100;

pub(super) struct Choice {
    pub tree: Grown,
    pub leaves: usize,
    pub calibration: Calibration,
}

/// What a tree starts from.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Root,
    EvidenceList,
}

/// A kind of tree, grown without each fold in turn.
struct Trial<'a> {
    answers: Answers<'a>,
    /// Each tree, with the texts that it has not seen.
    folds: Vec<(Grown, Vec<usize>)>,
}

impl Trial<'_> {
    fn outcomes(&self, leaves: usize) -> impl Iterator<Item = (usize, &Leaf)> {
        self.folds.iter().flat_map(move |(tree, texts)| {
            texts.iter().map(move |&text| (text, tree.leaf_of(self.answers, text, leaves)))
        })
    }

    fn right(&self, leaves: usize) -> impl Iterator<Item = bool> {
        self.outcomes(leaves).map(|(text, leaf)| leaf.class == self.answers.plan.labels[text])
    }

    /// The fewest leaves that come within half a standard error of the best.
    fn best_size(&self, sizes: std::ops::RangeInclusive<usize>) -> usize {
        let errors: Vec<f32> =
            sizes.clone().map(|leaves| self.right(leaves).filter(|right| !right).count() as f32).collect();
        let least = errors.iter().copied().fold(f32::INFINITY, f32::min);
        let texts = self.folds.iter().map(|(_, texts)| texts.len()).sum::<usize>().max(1) as f32;
        let enough = least + 0.5 * (least * (1.0 - least / texts)).sqrt();
        sizes.start() + errors.iter().position(|&errors| errors <= enough).unwrap_or_default()
    }

    /// The texts that only this trial gets right, and those that only the plain evidence list does.
    fn against(&self, leaves: usize, list: &Trial) -> (usize, usize) {
        let pairs = self.right(leaves).zip(list.right(self.answers.plan.classes));
        pairs.fold((0, 0), |(wins, losses), (this, that)| {
            (wins + usize::from(this && !that), losses + usize::from(that && !this))
        })
    }
}

/// Learns a tree from the texts outside `held_out`.
pub(super) fn choose(answers: Answers, held_out: FoldSet, tests: Tests) -> Choice {
    let (plan, classes) = (answers.plan, answers.plan.classes);
    let (training, most_leaves) = (plan.outside(held_out), (2 * classes).max(8));
    let grow = |start, without: FoldSet, leaves| {
        let seed = match start {
            Start::Root => Grown::root(plan, plan.outside(without)),
            Start::EvidenceList => Grown::evidence_list(answers, plan.outside(without)),
        };
        seed.grow(answers, &answers.pool.usable_without(without), leaves)
    };
    // Gives up on a kind of tree once `hopeless` says so.
    let try_out = |start, leaves, hopeless: &dyn Fn(&Trial) -> bool| {
        let mut trial = Trial { answers, folds: Vec::new() };
        for fold in plan.other_folds(held_out) {
            trial.folds.push((grow(start, held_out | fold, leaves), plan.inside(fold)));
            if hopeless(&trial) {
                return Err(trial);
            }
        }
        Ok(trial)
    };
    let complete = |start, leaves| try_out(start, leaves, &|_| false).unwrap_or_else(|trial| trial);
    let choice = |tree: Grown, trial: &Trial, leaves, prior| {
        let outcome = |(text, leaf): (usize, &Leaf)| Outcome::new(answers.evidence.get(text), leaf, plan.labels[text]);
        Choice {
            tree,
            leaves,
            calibration: calibrate::fit(&trial.outcomes(leaves).map(outcome).collect::<Vec<_>>(), prior),
        }
    };

    if tests == Tests::Channels {
        let trial = complete(Start::Root, most_leaves);
        let leaves = trial.best_size(2..=most_leaves);
        let prior = if answers.evidence.is_empty() { calibrate::BY_LEAF } else { calibrate::BY_BOTH };
        return choice(grow(Start::Root, held_out, leaves), &trial, leaves, prior);
    }
    let list = complete(Start::EvidenceList, classes);
    let is_behind = |trial: &Trial| {
        let (wins, losses) = trial.against(trial.best_size(2..=most_leaves), &list);
        clearly_more(losses, wins)
    };
    if tests == Tests::Auto
        && let Ok(named) = try_out(Start::Root, most_leaves, &is_behind)
    {
        let leaves = named.best_size(classes..=most_leaves);
        let (wins, losses) = named.against(leaves, &list);
        // The size was chosen on these same texts, so each further leaf has to win a little more.
        let ties = wins >= losses + 2 * (leaves - classes) && training.len() >= TEXTS_FOR_A_TIE;
        if ties || clearly_more(wins, losses) {
            let tree = grow(Start::Root, held_out, leaves);
            let nodes = tree.finish(answers.pool, leaves).nodes;
            if (0..classes)
                .all(|class| nodes.iter().any(|node| matches!(node, Node::Leaf(leaf) if leaf.class == class)))
            {
                return choice(tree, &named, leaves, calibrate::BY_BOTH);
            }
        }
    }
    let tree = grow(Start::EvidenceList, held_out, most_leaves);
    if tree.leaves() > classes {
        let mended = complete(Start::EvidenceList, most_leaves);
        let leaves = mended.best_size(classes..=tree.leaves());
        let (wins, losses) = mended.against(leaves, &list);
        if clearly_more(wins, losses) {
            return choice(tree, &mended, leaves, calibrate::BY_BOTH);
        }
    }
    choice(tree, &list, classes, calibrate::BY_EVIDENCE)
}
