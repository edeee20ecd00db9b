//! Which texts must stay together: those of one named group, the chunks of one text, near-copies and excerpts.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::examples::{Example, Examples};
use crate::engine::loops::set_to_kept;
use crate::engine::parallel;

/// A text's sketch is this many of its runs of so many tokens: those with the lowest hashes.
const SKETCH: usize = 32;
const RUN: usize = 4;
/// A text is a copy or an excerpt of another that has this share of its sketch.
const NEAR: f32 = 0.3;
/// Fewer shared runs than this may be a stock phrase, unless they are most of both texts.
const LEAST_RUNS: usize = 8;
/// A run is followed to this many of the sketches that have it. Those lead on to the others.
const NEIGHBOURS: usize = 8;

/// Each example's group, numbered from 0 in order of first appearance.
pub fn find(examples: &Examples) -> Vec<usize> {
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
    let sketches = parallel::map(&examples.all, |example| sketch(&example.words, &hashes));
    let mut holders = FxHashMap::<u64, Vec<usize>>::default();
    // A bit for each hash that some sketch may have, which spares nearly all look-ups.
    let mut filter = vec![0_u64; (sketches.len() * SKETCH).next_power_of_two()];
    let place = |run: u64, words: usize| (run as usize >> 6 & (words - 1), 1 << (run & 63));
    for (at, &run) in sketches.iter().enumerate().flat_map(|(at, sketch)| sketch.iter().map(move |run| (at, run))) {
        let (word, bit) = place(run, filter.len());
        filter[word] |= bit;
        let holders = holders.entry(run).or_default();
        if holders.len() < NEIGHBOURS {
            holders.push(at);
        }
    }
    let contained_in = |(at, example): (usize, &Example)| {
        let is_sketched = |run: u64| {
            let (word, bit) = place(run, filter.len());
            filter[word] & bit != 0
        };
        let mut own = Vec::new();
        set_to_kept(&mut own, example.words.len(), runs(&example.words, &hashes).map(|run| (run, is_sketched(run))));
        own.sort_unstable();
        own.dedup();
        let mut others: Vec<usize> = own.iter().filter_map(|run| holders.get(run)).flatten().copied().collect();
        others.sort_unstable();
        let is_contained = |shared: &&[usize]| {
            let (sketch, longer) = (sketches[shared[0]].len(), sketches[shared[0]].len().max(sketches[at].len()));
            shared.len() as f32 >= NEAR * sketch as f32 && (shared.len() >= LEAST_RUNS || 2 * shared.len() > longer)
        };
        others.chunk_by(|a, b| a == b).filter(is_contained).map(|shared| (shared[0], at)).collect::<Vec<_>>()
    };
    let pairs = parallel::flat_map(examples.all.iter().enumerate(), contained_in);
    pairs.into_iter().for_each(|(a, b)| sets.join(a, b));
}

/// The hash of each run; a shorter text is one run.
fn runs(words: &[u32], hashes: &[u64]) -> impl Iterator<Item = u64> {
    let mix =
        |hash: u64, &word: &u32| (hash ^ hashes[word as usize]).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    words.windows(RUN.min(words.len()).max(1)).map(move |run| run.iter().fold(0, mix))
}

fn sketch(words: &[u32], hashes: &[u64]) -> Vec<u64> {
    let mut lowest = Vec::with_capacity(SKETCH + 1);
    for run in runs(words, hashes) {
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

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        let (small, large) = if self.sizes[a] <= self.sizes[b] { (a, b) } else { (b, a) };
        if small != large {
            self.parents[small] = large;
            self.sizes[large] += self.sizes[small];
        }
    }
}
