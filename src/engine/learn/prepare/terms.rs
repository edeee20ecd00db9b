//! The corpus's vocabulary, and each text as counts of its terms.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bag::{self, Bag};
use super::examples::{Example, Examples};
use super::folds::Folds;
use crate::engine::features::Markov;
use crate::engine::features::vocabulary::{UNKNOWN, Vocabulary, stem};
use crate::engine::features::word_scorer::TermCounter;
use crate::engine::loops::set_to_kept;
use crate::engine::order::Sort;
use crate::engine::parallel;

/// The most words and the most pairs kept, the commonest first.
const MOST_TERMS: usize = 250_000;
const _: () = assert!(2 * MOST_TERMS <= bag::TERMS);
/// In a corpus of more tokens and groups than these, terms from only two groups double the model and add nothing.
const MANY_TOKENS: usize = 600_000;
const MANY_GROUPS: usize = 100;
/// For each this many tokens a term needs one more group, or rare terms would push the weights out of the cache.
const TOKENS_A_GROUP: usize = 3_000_000;
const TOKENS_A_SHARE: usize = 4_000_000;
/// A word stays whole if one in this many groups has it, and at least so many.
const GROUPS_A_COMMON_WORD: usize = 50;
const LEAST_COMMON_GROUPS: usize = 4;

/// The groups that have a term, counted over texts in group order.
#[derive(Clone, Copy)]
pub struct Spread {
    pub groups: u32,
    last_group: u32,
}

impl Spread {
    pub const NONE: Self = Self { groups: 0, last_group: u32::MAX };

    #[inline]
    pub fn meet(&mut self, group: usize) {
        self.groups += u32::from(self.last_group != group as u32);
        self.last_group = group as u32;
    }
}

pub struct TermCorpus {
    pub vocabulary: Arc<Vocabulary>,
    pub texts: Vec<Bag>,
    /// A term must be in this many groups, so that no one text's wording is learned or stored.
    pub least_groups: u32,
}

pub fn in_group_order(plan: &Folds, texts: &[usize]) -> Vec<usize> {
    let mut texts = texts.to_vec();
    texts.sort_rising(|&text| plan.groups[text]);
    texts
}

impl TermCorpus {
    /// Also gives each example its terms, and blanks its private words. With `has_stems`, uncommon words count by those.
    pub fn new(examples: &mut Examples, plan: &Folds, has_stems: bool) -> Self {
        let blank = examples.spellings.len() as u32;
        examples.spellings.push(Box::default());
        for Example { words, private, .. } in &mut examples.all {
            private.iter().for_each(|&token| words[token as usize] = blank);
        }
        let tokens: usize = examples.all.iter().map(|example| example.words.len()).sum();
        let is_large = tokens > MANY_TOKENS && plan.groups.iter().any(|&group| group >= MANY_GROUPS);
        let least_groups = if is_large { 3 + (tokens / TOKENS_A_GROUP) as u32 } else { 2 };
        let ordered = in_group_order(plan, &plan.outside(0));
        if has_stems {
            stem_uncommon_words(examples, plan, &ordered);
        }
        let mut spreads = word_spreads(examples, plan, &ordered);
        spreads[blank as usize] = Spread::NONE;
        let words = spreads.into_iter().enumerate().map(|(word, spread)| ((&examples.spellings[word], word), spread));
        let words = commonest(words.collect(), least_groups);
        let mut word_terms = vec![UNKNOWN; examples.spellings.len()];
        words.iter().zip(0..).for_each(|(&(_, word), term)| word_terms[word] = term);

        // Pairs are counted in shares, by their first word: one for each thread, or more where that bounds memory.
        let shares = (tokens / TOKENS_A_SHARE).max(rayon::current_num_threads()).min(8).next_power_of_two() as u32;
        let count_pairs = |share| {
            let (mut followers, mut own) = (vec![Vec::new(); words.len() / shares as usize + 1], Vec::new());
            for &text in &ordered {
                find_pairs(&examples.all[text], &word_terms, |first| first & (shares - 1) == share, &mut own);
                for &(first, second) in &own {
                    followers[(first >> shares.ilog2()) as usize].push((second, plan.groups[text] as u32));
                }
            }
            pair_spreads((share..).step_by(shares as usize).zip(followers), words.len(), least_groups)
        };
        let pairs = commonest(parallel::flat_map(0..shares, count_pairs), least_groups);

        let mut vocabulary = Vocabulary::new(words.into_iter().map(|(spelling, _)| spelling.clone()).collect(), pairs);
        vocabulary.has_stems = has_stems;
        let count = |counter: &mut TermCounter, example: &mut Example| {
            example.find_terms(&vocabulary, &word_terms);
            let bag = Bag::new(counter.count(&example.terms, vocabulary.count()));
            if !example.piece.is_sampled {
                example.forget_tokens();
            }
            bag
        };
        let texts = parallel::map_with(&mut examples.all, count);
        Self { vocabulary: Arc::new(vocabulary), texts, least_groups }
    }

    /// Gives their terms to examples that were measured apart from the corpus.
    pub fn look_up(&self, examples: &mut Examples) {
        let word_terms: Vec<u32> = examples.spellings.iter().map(|word| self.vocabulary.term_of(word)).collect();
        examples.all.iter_mut().for_each(|example| example.find_terms(&self.vocabulary, &word_terms));
    }

    /// For each term, how many of `texts` hold it, and whether those are of enough groups.
    pub fn holders(&self, plan: &Folds, texts: &[usize]) -> (Vec<f32>, Vec<bool>) {
        let mut held = vec![(0.0, Spread::NONE); self.vocabulary.count()];
        for text in in_group_order(plan, texts) {
            let group = plan.groups[text];
            for term in self.texts[text].terms() {
                let (holders, spread) = &mut held[term];
                *holders += 1.0;
                spread.meet(group);
            }
        }
        held.into_iter().map(|(holders, spread)| (holders, spread.groups >= self.least_groups)).unzip()
    }

    pub fn markov(&self, examples: &Examples, plan: &Folds, texts: &[usize]) -> Markov {
        let (_, usable) = self.holders(plan, texts);
        let mut markov =
            Markov { vocabulary: (*self.vocabulary).clone(), counts: vec![0; usable.len()], ..Markov::default() };
        for &text in texts {
            self.texts[text]
                .counts()
                .filter(|&(term, _)| usable[term])
                .for_each(|(term, count)| markov.counts[term] += count);
            markov.tokens += examples.all[text].tokens() as u64;
        }
        let known: u64 = markov.counts[..self.vocabulary.word_count()].iter().copied().map(u64::from).sum();
        markov.unknown_tokens = markov.tokens - known;
        markov
    }
}

/// Replaces `pairs` by an example's pairs of known words, of those whose first `is_wanted`.
fn find_pairs(example: &Example, word_terms: &[u32], is_wanted: impl Fn(u32) -> bool, pairs: &mut Vec<(u32, u32)>) {
    let terms = |words| <[u32]>::iter(words).map(|&word| word_terms[word as usize]);
    let all = example.words_by_step().flat_map(|words| terms(words).zip(terms(words).skip(1)));
    let judged = all.map(|(first, second)| ((first, second), (first.max(second) != UNKNOWN) & is_wanted(first)));
    set_to_kept(pairs, example.words.len(), judged);
}

/// The pairs that enough groups have. Each first word comes with those that follow it and their groups, in group order.
/// Word by word, the counts stay in the cache, as those of all pairs would not.
fn pair_spreads(
    followers: impl Iterator<Item = (u32, Vec<(u32, u32)>)>,
    words: usize,
    least_groups: u32,
) -> Vec<((u32, u32), Spread)> {
    let (mut spreads, mut pairs) = (vec![Spread::NONE; words], Vec::new());
    for (first, followers) in followers {
        followers.iter().for_each(|&(second, group)| spreads[second as usize].meet(group as usize));
        for (second, _) in followers {
            let spread = std::mem::replace(&mut spreads[second as usize], Spread::NONE);
            if spread.groups >= least_groups {
                pairs.push(((first, second), spread));
            }
        }
    }
    pairs
}

/// `ordered` are the texts, in group order.
fn word_spreads(examples: &Examples, plan: &Folds, ordered: &[usize]) -> Vec<Spread> {
    let mut spreads = vec![Spread::NONE; examples.spellings.len()];
    for &text in ordered {
        examples.all[text].words.iter().for_each(|&word| spreads[word as usize].meet(plan.groups[text]));
    }
    spreads
}

fn stem_uncommon_words(examples: &mut Examples, plan: &Folds, ordered: &[usize]) {
    let groups = plan.groups.iter().max().map_or(0, |last| last + 1);
    let common = (groups / GROUPS_A_COMMON_WORD).max(LEAST_COMMON_GROUPS) as u32;
    let (mut stems, mut replacements) = (FxHashMap::default(), Vec::new());
    for (word, spread) in (0..).zip(word_spreads(examples, plan, ordered)) {
        let own = (spread.groups < common).then(|| stem(&examples.spellings[word as usize])).flatten();
        replacements.push(own.map_or(word, |own| {
            *stems.entry(own).or_insert_with_key(|own| {
                examples.spellings.push(own.as_str().into());
                examples.spellings.len() as u32 - 1
            })
        }));
    }
    examples
        .all
        .iter_mut()
        .flat_map(|example| &mut example.words)
        .for_each(|word| *word = replacements[*word as usize]);
}

/// Commonest first, which also keeps the weights that are used most together in the cache.
fn commonest<T: Ord + Copy>(mut terms: Vec<(T, Spread)>, least_groups: u32) -> Vec<T> {
    terms.retain(|(_, spread)| spread.groups >= least_groups);
    terms.sort_unstable_by_key(|&(term, spread)| (Reverse(spread.groups), term));
    terms.into_iter().take(MOST_TERMS).map(|(term, _)| term).collect()
}
