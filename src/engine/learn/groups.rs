//! Which texts must stay together: those of one named group, the chunks of one text, and near-duplicates.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::examples::Examples;

/// A text's sketch is this many of its three-word runs, those with the lowest hashes.
const SKETCH: usize = 32;
/// Texts are near-duplicates where their sketches share this much.
const NEAR: f32 = 0.375;
/// A run that many texts have is boilerplate: a text is compared with only the last few of them.
const NEIGHBOURS: usize = 8;

/// Each example's group, numbered from 0 in order of first appearance.
pub(super) fn find(examples: &Examples) -> Vec<usize> {
    let mut sets = Sets::new(examples.all.len());
    let mut first_of = FxHashMap::default();
    for (at, example) in examples.all.iter().enumerate() {
        let named = example.piece.document.group.as_deref().ok_or(example.piece.source);
        sets.join(*first_of.entry(named).or_insert(at), at);
    }
    join_duplicates(examples, &mut sets);
    let mut numbers = FxHashMap::default();
    let number = |at| {
        let next = numbers.len();
        *numbers.entry(sets.root(at)).or_insert(next)
    };
    (0..examples.all.len()).map(number).collect()
}

fn join_duplicates(examples: &Examples, sets: &mut Sets) {
    let hashes: Vec<u64> = examples.spellings.iter().map(|word| FxBuildHasher.hash_one(word)).collect();
    let sketches: Vec<_> = examples.all.par_iter().map(|example| sketch(&example.words, &hashes)).collect();
    // Texts made from one template would otherwise chain into a single group, and leave nothing to validate on.
    let largest_chain = (examples.all.len() / 10).max(4);
    let (mut holders, mut copies) = (FxHashMap::<u64, Vec<usize>>::default(), FxHashMap::default());
    for (at, sketch) in sketches.iter().enumerate() {
        sets.join(*copies.entry(&examples.all[at].words).or_insert(at), at);
        let mut others = Vec::new();
        for &run in sketch {
            let holders = holders.entry(run).or_default();
            others.extend(holders.iter().rev().take(NEIGHBOURS).copied());
            holders.push(at);
        }
        others.sort_unstable();
        for shared in others.chunk_by(|a, b| a == b) {
            let is_near = shared.len() as f32 >= NEAR * sketch.len().max(sketches[shared[0]].len()) as f32;
            if is_near && sets.size(at) + sets.size(shared[0]) <= largest_chain {
                sets.join(shared[0], at);
            }
        }
    }
}

fn sketch(words: &[u32], hashes: &[u64]) -> Vec<u64> {
    let mix =
        |hash: u64, &word: &u32| (hash.rotate_left(29) ^ hashes[word as usize]).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut lowest = Vec::with_capacity(SKETCH + 1);
    for run in words.windows(3).map(|run| run.iter().fold(0, mix)) {
        if lowest.get(SKETCH - 1).is_none_or(|&highest| run < highest)
            && let Err(at) = lowest.binary_search(&run)
        {
            lowest.insert(at, run);
            lowest.truncate(SKETCH);
        }
    }
    lowest
}

/// Disjoint sets.
struct Sets {
    parents: Vec<usize>,
    sizes: Vec<usize>,
}

impl Sets {
    fn new(count: usize) -> Self {
        Self { parents: (0..count).collect(), sizes: vec![1; count] }
    }

    fn root(&self, mut at: usize) -> usize {
        while self.parents[at] != at {
            at = self.parents[at];
        }
        at
    }

    fn size(&self, at: usize) -> usize {
        self.sizes[self.root(at)]
    }

    fn join(&mut self, a: usize, b: usize) {
        let mut roots = [self.root(a), self.root(b)];
        roots.sort_by_key(|&root| self.sizes[root]);
        if let [small, large] = roots
            && small != large
        {
            self.parents[small] = large;
            self.sizes[large] += self.sizes[small];
        }
    }
}
