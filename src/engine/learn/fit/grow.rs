//! Grows a tree best-first, one split at a time, so that every smaller tree is a prefix of it.

use super::split::{Questions, Search, SplitCandidate};
use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::model::{Leaf, Node, Pattern, Split, Tree};
use crate::engine::numeric::argmax;
use crate::engine::order::Sort;

/// Deeper nodes try this many questions for each class: those that did best at the root.
const SHORTLIST: usize = 400;

struct GrownNode {
    leaf: Leaf,
    /// The question, and the node that follows a pass. The node after that follows a failure.
    split: Option<(SplitCandidate, usize)>,
}

/// The n-th split made the nodes 2n − 1 and 2n.
pub struct Grown {
    nodes: Vec<GrownNode>,
}

impl Grown {
    /// From the texts outside `without`, the most informative split first.
    pub fn new(questions: &Questions, without: FoldSet, most_leaves: usize) -> Self {
        let (sample, mut tree) = (questions.sample, Self { nodes: Vec::new() });
        let rows = sample.rows_outside(without);
        let search = Search::new(questions, rows.len(), (rows.len() / 10).clamp(1, 5) as u32);
        let mut shortlist = questions.usable_without(without);
        // The texts in each node, and its best split.
        let (mut members, mut splits) = (vec![rows], Vec::new());
        loop {
            crate::engine::workers::checkpoint();
            for rows in &members[tree.nodes.len()..] {
                let mut counts = vec![0; sample.classes()];
                rows.iter().for_each(|&row| counts[sample.labels[row]] += 1);
                let leaf = Leaf::new(argmax(counts.iter().map(|&count| count as f32)), counts);
                let mut ranked = search.splits(&leaf, rows, &shortlist);
                ranked.sort_falling(|entry| entry.gain);
                if tree.nodes.is_empty() && ranked.len() > SHORTLIST * sample.classes() {
                    shortlist = ranked[..SHORTLIST * sample.classes()].iter().map(|split| split.question).collect();
                }
                splits.push(ranked.first().copied());
                tree.nodes.push(GrownNode { leaf, split: None });
            }
            let node = argmax(splits.iter().map(|split| split.map_or(0.0, |split| split.gain)));
            let Some(split) = splits[node].take().filter(|_| tree.nodes.len().div_ceil(2) < most_leaves) else {
                return tree;
            };
            tree.nodes[node].split = Some((split, members.len()));
            let (present, absent) = members[node].iter().partition(|&&row| questions.passes(split, row));
            members.extend([present, absent]);
        }
    }

    /// The leaf that a text reaches when the tree has at most `leaves` leaves.
    pub fn leaf_of(&self, questions: &Questions, row: usize, leaves: usize) -> &Leaf {
        let mut node = &self.nodes[0];
        while let Some((split, present)) = node.split.filter(|&(_, present)| present < 2 * leaves - 1) {
            node = &self.nodes[present + usize::from(!questions.passes(split, row))];
        }
        &node.leaf
    }

    pub fn gives(&self, class: usize) -> bool {
        self.nodes.iter().any(|node| node.split.is_none() && node.leaf.class == class)
    }

    /// The tree as a model keeps it, less the splits that change no verdict.
    pub fn finish(&self, questions: &Questions, held_out: FoldSet) -> (Tree, Vec<Pattern>) {
        let (mut nodes, mut splits) = (Vec::new(), Vec::new());
        self.copy(0, questions, &mut nodes, &mut splits);
        (
            Tree { nodes },
            splits.into_iter().map(|split| questions.candidates[split.question].pattern(held_out)).collect(),
        )
    }

    fn copy(
        &self,
        from: usize,
        questions: &Questions,
        nodes: &mut Vec<Node>,
        splits: &mut Vec<SplitCandidate>,
    ) -> usize {
        let (at, pattern, node) = (nodes.len(), splits.len(), &self.nodes[from]);
        nodes.push(Node::Leaf(node.leaf.clone()));
        let Some((split, first)) = node.split else { return at };
        splits.push(split);
        let present = self.copy(first, questions, nodes, splits);
        let absent = self.copy(first + 1, questions, nodes, splits);
        match (&nodes[present], &nodes[absent]) {
            (Node::Leaf(a), Node::Leaf(b)) if a.class == b.class && a.class == node.leaf.class => {
                nodes.truncate(at + 1);
                splits.truncate(pattern);
            }
            _ => nodes[at] = Node::Split(Split { pattern, threshold: questions.threshold(split), present, absent }),
        }
        at
    }
}
