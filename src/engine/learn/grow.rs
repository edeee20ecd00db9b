//! Grows a tree best-first, one split at a time, so that every smaller tree is a prefix of it.

use super::candidates::Pool;
use super::folds::Folds;
use super::split::{Answers, Question, Search, SplitCandidate, best};
use crate::engine::model::{Leaf, Node, Pattern, Split, Tree};
use crate::engine::numeric::argmax;

#[derive(Clone)]
struct GrownNode {
    leaf: Leaf,
    /// The question, and the node that follows a pass. The node after that follows a failure.
    split: Option<(Question, usize)>,
}

/// The n-th split made the nodes 2n − 1 and 2n.
#[derive(Clone)]
pub(super) struct Grown {
    nodes: Vec<GrownNode>,
    /// The training texts in each node that is still a leaf.
    members: Vec<Vec<usize>>,
}

impl Grown {
    pub fn root(plan: &Folds, training: Vec<usize>) -> Self {
        let mut tree = Self { nodes: Vec::new(), members: Vec::new() };
        tree.add_leaf(plan, training);
        tree
    }

    /// Asks of each class in turn, the largest first, whether it has the most evidence. Every class gets a leaf.
    pub fn evidence_list(answers: Answers, training: Vec<usize>) -> Self {
        let mut tree = Self::root(answers.plan, training);
        let mut classes: Vec<usize> = (0..answers.plan.classes).collect();
        classes.sort_by_key(|&class| std::cmp::Reverse(tree.nodes[0].leaf.counts[class]));
        for pair in classes.windows(2) {
            let present = tree.split(answers, tree.nodes.len() - 1, Question::Evidence(pair[0]));
            tree.nodes[present].leaf.class = pair[0];
            tree.nodes[present + 1].leaf.class = pair[1];
        }
        tree
    }

    pub fn leaves(&self) -> usize {
        self.nodes.len().div_ceil(2)
    }

    fn add_leaf(&mut self, plan: &Folds, texts: Vec<usize>) {
        let counts = plan.class_sizes(texts.iter().copied());
        self.nodes.push(GrownNode {
            leaf: Leaf { class: argmax(counts.iter().map(|&count| count as f32)), counts },
            split: None,
        });
        self.members.push(texts);
    }

    fn split(&mut self, answers: Answers, node: usize, question: Question) -> usize {
        let (present, absent) = self.members[node].drain(..).partition(|&text| answers.passes(question, text));
        let first = self.nodes.len();
        self.nodes[node].split = Some((question, first));
        self.add_leaf(answers.plan, present);
        self.add_leaf(answers.plan, absent);
        first
    }

    /// Adds splits on `statistics`, the most informative first, up to `most_leaves`.
    ///
    /// A tree that already has splits is only mended: a split has to put right more texts than chance would.
    pub fn grow(mut self, answers: Answers, statistics: &[usize], most_leaves: usize) -> Self {
        let only_mending = self.leaves() > 1;
        let texts: usize = self.members.iter().map(Vec::len).sum();
        let search = Search::new(answers, texts, (texts / 10).clamp(1, 5) as u32);
        let mut shortlist = statistics.to_vec();
        let mut offers: Vec<Option<SplitCandidate>> = Vec::new();
        while self.leaves() < most_leaves {
            for node in offers.len()..self.nodes.len() {
                let (leaf, members) = (&self.nodes[node].leaf, &self.members[node]);
                let mut ranked = search.offers(leaf, members, &shortlist);
                if node == 0 && !only_mending {
                    // Deeper nodes try each shapelet only in the way that was best at the root.
                    let same_shapelet =
                        |a: &SplitCandidate, b: &SplitCandidate| search.candidate(a) == search.candidate(b);
                    ranked = ranked.chunk_by(same_shapelet).filter_map(|offers| best(offers.iter().copied())).collect();
                    shortlist = ranked.iter().map(|offer| offer.statistic).collect();
                }
                offers
                    .push(best(ranked.into_iter()).filter(|offer| !only_mending || search.mends(offer, leaf, members)));
            }
            let node = argmax(offers.iter().map(|offer| offer.map_or(0.0, |offer| offer.gain)));
            let Some(SplitCandidate { statistic, least_bin, .. }) = offers[node].take() else { break };
            self.split(answers, node, Question::Statistic { statistic, least_bin });
        }
        self
    }

    /// The leaf that a text reaches when the tree has at most `leaves` leaves.
    pub fn leaf_of(&self, answers: Answers, text: usize, leaves: usize) -> &Leaf {
        let mut node = &self.nodes[0];
        while let Some((question, present)) = node.split.filter(|&(_, present)| present < 2 * leaves - 1) {
            node = &self.nodes[present + usize::from(!answers.passes(question, text))];
        }
        &node.leaf
    }

    /// The tree at that size, as a model keeps it, less the splits that change no verdict.
    pub fn finish(&self, pool: &Pool, leaves: usize) -> Tree {
        let mut nodes = Vec::new();
        self.copy(0, pool, leaves, &mut nodes);
        Tree { nodes }
    }

    fn copy(&self, from: usize, pool: &Pool, leaves: usize, nodes: &mut Vec<Node>) -> usize {
        let (at, node) = (nodes.len(), &self.nodes[from]);
        nodes.push(Node::Leaf(node.leaf.clone()));
        if let Some((question, first)) = node.split.filter(|&(_, present)| present < 2 * leaves - 1) {
            let (present, absent) = (self.copy(first, pool, leaves, nodes), self.copy(first + 1, pool, leaves, nodes));
            let (pattern, threshold) = match question {
                Question::Evidence(class) => (Pattern::Evidence { class }, 0.5),
                Question::Statistic { statistic, least_bin } => pool.test(statistic, least_bin),
            };
            match (&nodes[present], &nodes[absent]) {
                (Node::Leaf(a), Node::Leaf(b)) if a.class == b.class && a.class == node.leaf.class => {
                    nodes.truncate(at + 1)
                }
                _ => nodes[at] = Node::Split(Split { pattern, threshold, present, absent }),
            }
        }
        at
    }
}
