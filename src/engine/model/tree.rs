//! The tree. A node tests a pattern, or asks the scorecard for its winner.

use serde::{Deserialize, Serialize};

use crate::engine::numeric::argmax;
use crate::engine::phrases::count;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// A place in [`Model::patterns`](super::Model::patterns).
    pub pattern: usize,
    pub threshold: f32,
    /// The nodes that follow where the pattern is present and absent.
    pub present: usize,
    pub absent: usize,
}

impl Split {
    pub fn next(&self, passed: bool) -> usize {
        if passed { self.present } else { self.absent }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    pub class: usize,
    /// The training texts of each class that the model sends here.
    pub counts: Vec<u32>,
    /// The share that were of its class while the tree grew, when no learned channel had seen the text that it scored.
    pub purity: f32,
}

impl Leaf {
    pub fn new(class: usize, counts: Vec<u32>) -> Self {
        let own = counts.get(class).copied().unwrap_or_default() as f32;
        // Drawn a little towards a half.
        Self { class, purity: (own + 1.0) / (counts.iter().map(|&count| count as f32).sum::<f32>() + 2.0), counts }
    }

    pub fn texts(&self) -> usize {
        self.counts.iter().map(|&count| count as usize).sum()
    }

    /// How it does on the training texts.
    pub fn record(&self) -> String {
        match self.texts() {
            0 => "no training text came here".into(),
            texts => format!("right on {} of {}", self.counts[self.class], count(texts, "training text")),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Node {
    Split(Split),
    /// For each class, the node that follows where it has most points.
    Scorecard(Vec<usize>),
    Leaf(Leaf),
}

impl Node {
    /// The branch where a pattern is present comes first.
    pub fn children(&self) -> Vec<usize> {
        match self {
            Self::Split(split) => vec![split.present, split.absent],
            Self::Scorecard(next) => next.clone(),
            Self::Leaf(_) => Vec::new(),
        }
    }
}

/// The root is the first node, and every node comes before its children.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

impl Tree {
    /// A scorecard alone, whose winner is the verdict.
    pub(crate) fn of_scorecard(classes: usize) -> Self {
        let leaves = (0..classes).map(|class| Node::Leaf(Leaf::new(class, vec![0; classes])));
        Self { nodes: [Node::Scorecard((1..=classes).collect())].into_iter().chain(leaves).collect() }
    }

    /// The split that tests a pattern.
    pub fn split_on(&self, pattern: usize) -> Option<&Split> {
        self.nodes.iter().find_map(|node| match node {
            Node::Split(split) if split.pattern == pattern => Some(split),
            _ => None,
        })
    }

    /// The training texts of each class that reach a node.
    pub fn counts(&self, node: usize) -> Vec<f32> {
        if let Node::Leaf(leaf) = &self.nodes[node] {
            return leaf.counts.iter().map(|&count| count as f32).collect();
        }
        let below = self.nodes[node].children().into_iter().map(|child| self.counts(child));
        below.reduce(|sum, counts| sum.iter().zip(counts).map(|(a, b)| a + b).collect()).unwrap_or_default()
    }

    /// The class that a node speaks for: that of its leaf, or else its largest.
    pub fn class_at(&self, node: usize) -> usize {
        if let Node::Leaf(leaf) = &self.nodes[node] { leaf.class } else { argmax(self.counts(node)) }
    }

    pub(super) fn is_sound(&self, classes: usize, patterns: usize, has_scorecard: bool) -> bool {
        let mut has_parent = vec![false; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate() {
            let node_fits = match node {
                Node::Leaf(leaf) => {
                    leaf.class < classes && leaf.counts.len() == classes && (0.0..=1.0).contains(&leaf.purity)
                }
                Node::Split(split) => split.pattern < patterns,
                Node::Scorecard(next) => has_scorecard && at == 0 && next.len() == classes,
            };
            if !node_fits || (at > 0 && !has_parent[at]) {
                return false;
            }
            for child in node.children() {
                if child <= at || has_parent.get(child) != Some(&false) {
                    return false;
                }
                has_parent[child] = true;
            }
        }
        (1..=8 * classes.max(4)).contains(&self.nodes.len())
    }
}
