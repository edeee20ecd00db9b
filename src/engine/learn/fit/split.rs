//! Finds the best split of a node, by entropy.

use crate::engine::learn::prepare::folds::FoldSet;
use crate::engine::learn::propose::{Candidate, Candidates, Sample};
use crate::engine::model::Leaf;
use crate::engine::parallel;

/// Fewer are not worth a second thread.
const QUESTIONS_AT_ONCE: usize = 64;
/// A value is kept as a whole number below this, so that splits are quick to find.
const BINS: usize = 64;
/// The bins cover values up to this many standard deviations from the mean.
const REACH: f32 = 2.5;
/// A test for one match, or for a share below this, fires more easily the longer a text is. It has to be clearly better.
const FEW_WINDOWS: f32 = 0.03;
const ONE_MATCH_HANDICAP: f32 = 0.7;
/// Each further value of a shapelet costs it about this share of its gain: it is harder to read, and fits by chance.
const COMPLEXITY_HANDICAP: f32 = 0.03;

/// A candidate's values in bins. A higher bin has more of the pattern.
struct Binned {
    bins: Vec<u8>,
    /// The standardised value at which the first bin starts, and a bin's width; negative for a distance.
    from: f32,
    width: f32,
}

impl Binned {
    fn new(candidate: &Candidate) -> Self {
        let (low, high) =
            candidate.values.iter().fold((0.0_f32, 0.0_f32), |(low, high), &value| (low.min(value), high.max(value)));
        let (low, high) = (low.max(-REACH), high.min(REACH));
        let (from, to) = if candidate.is_distance { (high, low) } else { (low, high) };
        let width = (to - from) / BINS as f32;
        let bin = |value: &f32| (((value - from) / width) as u8).min(BINS as u8 - 1);
        Self { bins: candidate.values.iter().map(bin).collect(), from, width }
    }
}

/// All that a tree may ask of the sample's texts.
pub struct Questions<'a> {
    pub sample: &'a Sample<'a>,
    pub candidates: Candidates<'a>,
    binned: Vec<Binned>,
}

/// The best split of one node on one question.
#[derive(Clone, Copy)]
pub struct SplitCandidate {
    pub question: usize,
    least_bin: u8,
    pub gain: f32,
}

impl<'a> Questions<'a> {
    pub fn new(sample: &'a Sample<'a>, candidates: Candidates<'a>) -> Self {
        Self { sample, binned: parallel::map(&candidates, |candidate| Binned::new(candidate)), candidates }
    }

    /// The questions that owe nothing to the texts in `folds`.
    pub fn usable_without(&self, folds: FoldSet) -> Vec<usize> {
        (0..self.candidates.len()).filter(|&at| self.candidates[at].source & folds == 0).collect()
    }

    pub fn passes(&self, split: SplitCandidate, row: usize) -> bool {
        self.binned[split.question].bins[row] >= split.least_bin
    }

    /// In the pattern's own units.
    pub fn threshold(&self, split: SplitCandidate) -> f32 {
        let (candidate, Binned { from, width, .. }) = (&self.candidates[split.question], &self.binned[split.question]);
        candidate.usual + candidate.spread * (from + width * f32::from(split.least_bin))
    }
}

pub struct Search<'a> {
    questions: &'a Questions<'a>,
    /// n ln n, for every count of texts.
    weighted_logs: Vec<f32>,
    least_leaf: u32,
}

impl<'a> Search<'a> {
    pub fn new(questions: &'a Questions<'a>, texts: usize, least_leaf: u32) -> Self {
        let weighted_logs = (0..=texts).map(|count| count as f32 * (count.max(1) as f32).ln()).collect();
        Self { questions, weighted_logs, least_leaf }
    }

    /// The entropy of some texts' classes, times their number.
    #[inline]
    fn entropy(&self, counts: impl Iterator<Item = u32>) -> f32 {
        let (total, parts) =
            counts.fold((0, 0.0), |(total, parts), count| (total + count, parts + self.weighted_logs[count as usize]));
        self.weighted_logs[total as usize] - parts
    }

    pub fn splits(&self, leaf: &Leaf, rows: &[usize], questions: &[usize]) -> Vec<SplitCandidate> {
        if rows.len() < 2 * self.least_leaf as usize || leaf.counts[leaf.class] as usize == rows.len() {
            return Vec::new();
        }
        let labelled: Vec<(u32, u32)> =
            rows.iter().map(|&row| (row as u32, self.questions.sample.labels[row] as u32)).collect();
        parallel::flat_map(questions.chunks(QUESTIONS_AT_ONCE), |questions| {
            let (mut histogram, labelled) = (Vec::new(), &labelled);
            questions.iter().filter_map(move |&question| self.split(question, labelled, &leaf.counts, &mut histogram))
        })
    }

    fn split(
        &self,
        question: usize,
        labelled: &[(u32, u32)],
        totals: &[u32],
        histogram: &mut Vec<u32>,
    ) -> Option<SplitCandidate> {
        let (bins, classes) = (&self.questions.binned[question].bins, totals.len());
        histogram.clear();
        histogram.resize((BINS + 1) * classes, 0);
        let (below, histogram) = histogram.split_at_mut(classes);
        let mut occupied = 0_u64;
        for &(row, class) in labelled {
            let bin = bins[row as usize];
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
        let ((entropy, gap, least_bin), candidate) = (found, &self.questions.candidates[question]);
        let split = SplitCandidate { question, least_bin: least_bin as u8, gain: 0.0 };
        let asks_for_one =
            candidate.is_distance || (candidate.is_share && self.questions.threshold(split) < FEW_WINDOWS);
        let handicap = if asks_for_one { ONE_MATCH_HANDICAP } else { 1.0 }
            / (1.0 + COMPLEXITY_HANDICAP * candidate.complexity as f32);
        // Of splits that are equally pure, the one with the wider gap is the safer.
        let gain = (self.entropy(totals.iter().copied()) - entropy) * handicap * (1.0 + 0.002 * gap as f32);
        (gap > 0).then_some(SplitCandidate { gain, ..split })
    }
}
