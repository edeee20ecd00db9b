//! The rows that a scorecard of verse starts from.

use std::sync::Arc;

use super::card::Search;
use crate::engine::learn::propose::{Candidate, Candidates};
use crate::engine::numeric::mean;
use crate::engine::order::Sort;

/// A class has up to this many signatures, in which it lies this many standard deviations above the other classes.
const SIGNATURES: usize = 2;
const SIGNATURE_GAP: f32 = 0.5;
/// Each line past a quatrain costs a scheme this share of its gap.
const BREVITY: f32 = 0.07;
/// That gap must also be this many standard errors.
const CLEAR: f32 = 3.0;

impl<'a> Search<'a, '_> {
    /// The rhyme schemes that most mark each class. Rows chosen only to mend errors would often know a form by what it
    /// lacks, and a reader knows it by what it has.
    pub(super) fn signatures(&self, pool: &[Arc<Candidate<'a>>]) -> Candidates<'a> {
        let is_rhyme = |candidate: &&Arc<Candidate>| {
            self.figures.zip(candidate.figure.as_ref()).is_some_and(|(all, own)| all.is_rhyme(own))
        };
        let (schemes, rows): (Vec<_>, _) =
            (pool.iter().filter(is_rhyme).collect(), self.sample.rows_outside(self.held_out));
        let mut chosen = Candidates::new();
        for class in 0..self.sample.classes() {
            let (own, others): (Vec<usize>, Vec<usize>) =
                rows.iter().partition(|&&row| self.sample.labels[row] == class);
            let gap = |scheme: &Candidate| {
                let [own, others] =
                    [&own, &others].map(|rows| mean(&rows.iter().map(|&row| scheme.values[row]).collect::<Vec<_>>()));
                (own - others)
                    * (1.0 - BREVITY * scheme.figure.as_ref().map_or(0, |figure| figure.steps.saturating_sub(4)) as f32)
            };
            let mut ranked: Vec<_> = schemes.iter().map(|&scheme| (gap(scheme), scheme)).collect();
            ranked.sort_falling(|&(gap, _)| gap);
            let is_clear =
                |gap: f32| gap >= SIGNATURE_GAP && gap * (own.len().min(others.len()) as f32).sqrt() >= CLEAR;
            for &(_, scheme) in ranked.iter().take(SIGNATURES).filter(|(gap, _)| is_clear(*gap)) {
                if chosen.len() < self.most_rows / 3 && !chosen.iter().any(|other| scheme.repeats(other)) {
                    chosen.push(scheme.clone());
                }
            }
        }
        chosen
    }
}
