//! Finds the best split of a node, by entropy.

use rayon::prelude::*;

use super::candidates::{Pool, TOP_BIN};
use super::folds::Folds;
use crate::engine::model::Leaf;
use crate::engine::numeric::argmax;

/// A nearest test fires more easily the longer a text is, so it has to be clearly the better one.
const NEAREST_HANDICAP: f32 = 0.8;
/// Each further value of a shapelet costs it this share of its gain.
const COMPLEXITY_HANDICAP: f32 = 0.005;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Question {
    /// Whether the text's evidence is strongest for this class.
    Evidence(usize),
    Statistic {
        statistic: usize,
        least_bin: u8,
    },
}

/// All that questions are answered from.
#[derive(Clone, Copy)]
pub(super) struct Answers<'a> {
    pub plan: &'a Folds,
    pub pool: &'a Pool,
    /// For each text, its mean evidence for each class; empty where there is none.
    pub evidence: &'a [Vec<f32>],
}

impl Answers<'_> {
    pub fn passes(&self, question: Question, text: usize) -> bool {
        match question {
            Question::Evidence(class) => argmax(self.evidence[text].iter().copied()) == class,
            Question::Statistic { statistic, least_bin } => self.pool.statistics[statistic].bins[text] >= least_bin,
        }
    }
}

/// The best split of one node on one statistic.
#[derive(Clone, Copy)]
pub(super) struct SplitCandidate {
    pub statistic: usize,
    pub least_bin: u8,
    pub gain: f32,
}

/// The first of equals.
pub(super) fn best(offers: impl Iterator<Item = SplitCandidate>) -> Option<SplitCandidate> {
    offers.reduce(|best, offer| if offer.gain > best.gain { offer } else { best })
}

pub(super) struct Search<'a> {
    answers: Answers<'a>,
    /// n ln n, for every count of texts.
    weighted_logs: Vec<f32>,
    least_leaf: u32,
}

impl<'a> Search<'a> {
    pub fn new(answers: Answers<'a>, texts: usize, least_leaf: u32) -> Self {
        Self {
            answers,
            weighted_logs: (0..=texts).map(|count| count as f32 * (count.max(1) as f32).ln()).collect(),
            least_leaf,
        }
    }

    pub fn candidate(&self, offer: &SplitCandidate) -> usize {
        self.answers.pool.statistics[offer.statistic].candidate
    }

    /// The entropy of some texts' classes, times their number.
    #[inline]
    fn entropy(&self, counts: impl Iterator<Item = u32>) -> f32 {
        let (total, parts) =
            counts.fold((0, 0.0), |(total, parts), count| (total + count, parts + self.weighted_logs[count as usize]));
        self.weighted_logs[total as usize] - parts
    }

    pub fn offers(&self, leaf: &Leaf, members: &[usize], statistics: &[usize]) -> Vec<SplitCandidate> {
        if members.len() < 2 * self.least_leaf as usize || leaf.counts[leaf.class] as usize == members.len() {
            return Vec::new();
        }
        let labelled: Vec<(u32, u32)> =
            members.iter().map(|&text| (text as u32, self.answers.plan.labels[text] as u32)).collect();
        let offer =
            |histogram: &mut Vec<u32>, &statistic: &usize| self.offer(statistic, &labelled, &leaf.counts, histogram);
        statistics.par_iter().with_min_len(64).map_init(Vec::new, offer).flatten_iter().collect()
    }

    fn offer(
        &self,
        statistic: usize,
        labelled: &[(u32, u32)],
        totals: &[u32],
        histogram: &mut Vec<u32>,
    ) -> Option<SplitCandidate> {
        let (source, classes) = (&self.answers.pool.statistics[statistic], totals.len());
        histogram.clear();
        histogram.resize((TOP_BIN + 2) * classes, 0);
        let (below, histogram) = histogram.split_at_mut(classes);
        let mut occupied = 0_u64;
        for &(text, class) in labelled {
            let bin = source.bins[text as usize];
            histogram[usize::from(bin) * classes + class as usize] += 1;
            occupied |= 1 << bin;
        }
        // The least entropy, the gap between the bins on either side of it, and the bin in the middle of that gap.
        let mut found = (self.entropy(totals.iter().copied()) - 1e-3, 0, 0);
        let (mut texts_below, mut previous) = (0, 0);
        while occupied != 0 {
            let bin = occupied.trailing_zeros() as usize;
            occupied &= occupied - 1;
            if texts_below >= self.least_leaf && labelled.len() as u32 - texts_below >= self.least_leaf {
                let above = totals.iter().zip(&*below).map(|(total, below)| total - below);
                let entropy = self.entropy(below.iter().copied()) + self.entropy(above);
                if entropy < found.0 {
                    found = (entropy, bin - previous, (previous + bin).div_ceil(2));
                }
            }
            for (below, count) in below.iter_mut().zip(&histogram[bin * classes..]) {
                *below += count;
                texts_below += count;
            }
            previous = bin;
        }
        let (entropy, gap, least_bin) = found;
        let shapelet = &self.answers.pool.candidates[source.candidate].shapelet;
        let complexity = (shapelet.steps() * shapelet.tracks.len()) as f32;
        let handicap =
            if source.is_nearest() { NEAREST_HANDICAP } else { 1.0 } * (1.0 - COMPLEXITY_HANDICAP * complexity);
        // Of splits that are equally pure, the one with the wider gap is the safer.
        let gain = (self.entropy(totals.iter().copied()) - entropy) * handicap * (1.0 + 0.002 * gap as f32);
        (gap > 0).then_some(SplitCandidate { statistic, least_bin: least_bin as u8, gain })
    }

    /// Whether one side of the split is clearly of another class than the leaf's.
    pub fn mends(&self, offer: &SplitCandidate, leaf: &Leaf, members: &[usize]) -> bool {
        let question = Question::Statistic { statistic: offer.statistic, least_bin: offer.least_bin };
        [true, false].into_iter().any(|side| {
            let counts = self
                .answers
                .plan
                .class_sizes(members.iter().copied().filter(|&text| self.answers.passes(question, text) == side));
            clearly_more(counts.iter().copied().max().unwrap_or_default() as usize, counts[leaf.class] as usize)
        })
    }
}

/// A sign test: whether `wins` exceed `losses` by two standard deviations of a fair coin.
pub(super) fn clearly_more(wins: usize, losses: usize) -> bool {
    wins as f32 - losses as f32 > 2.0 * ((wins + losses) as f32).sqrt()
}
