//! The measurements that depend on a step's neighbours or on the whole text: one pass over measured steps.

use std::hash::Hash;
use std::hint::select_unpredictable;
use std::iter::{repeat, repeat_n};

use multiversion::multiversion;
use prefetch_index::prefetch_index;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Measured;
use super::builtin::Builtin as B;
use super::cohesion::Cohesion;
use super::columns::{Columns, Wanted};
use super::interner::{EveryWord, Interner, PerWord, WordId};
use super::rhyme::{Ending, Endings};
use super::step::Outline;
use crate::engine::numeric::add_scaled;
use crate::engine::text::Unit;

const RHYME_REACH: usize = 4;
const ECHO_REACH: u32 = 8;
/// Steps this far back show what neighbours would share by chance.
const FAR: std::ops::Range<usize> = 5..13;
/// Longer stanzas read alike, so that a text with no blank line does not give its own length away.
pub const LONGEST_STANZA: usize = 24;
/// A word remembers whether it was in so many steps.
const REMEMBERED: u64 = 16;

/// Whether any of the wanted channels is measured here.
pub(super) fn is_wanted(wanted: &Wanted) -> bool {
    wanted.channels().any(|(channel, _)| !channel.is_of_step_alone() || channel == B::Quoted)
}

#[derive(Default)]
pub(super) struct Flow {
    endings: PerWord<Ending>,
    /// The serial number of the last step that held each word. Numbers run on from text to text.
    /// Below it is a bit for that step and for each one before it, set where the word was in it.
    seen_in: EveryWord<u64>,
    serial: u64,
    counts: EveryWord<u32>,
    cohesion: Cohesion,
}

impl Flow {
    pub(super) fn measure(&mut self, text: &Measured, steps: &[Outline], interner: &Interner, out: &mut Columns) {
        measure_places(text, steps, out);
        measure_repeats(steps, out);
        if out.wanted.any(&[B::Rhyme1, B::Rhyme2, B::Rhyme3, B::Rhymed, B::RhymeFar]) {
            self.measure_rhymes(steps, interner, out);
        }
        if out.wanted.any(&[B::Overlap, B::Overlap2, B::OverlapFar, B::Echo]) {
            self.measure_overlap(text, interner, out);
        }
        if out.wanted.any(&[B::WordRepeats, B::WordCounts]) {
            self.measure_word_counts(text, interner, out);
        }
        self.cohesion.measure(text, interner, out);
    }

    fn measure_rhymes(&mut self, steps: &[Outline], interner: &Interner, out: &mut Columns) {
        let ending = |step: &Outline| *self.endings.get(step.last_word, || Ending::of(interner.text(step.last_word)));
        let (endings, mut rhymes) = (Endings::new(steps.iter().map(ending)), Vec::new());
        for back in 1..=RHYME_REACH {
            endings.rhymes(back, &mut rhymes);
            if let Some(&channel) = B::RHYMES.get(back - 1) {
                out.fill(channel, back, rhymes.iter().copied());
            }
            for first in [0, back] {
                let partners = out.get(B::Rhymed).and_then(|column| column.get_mut(first..)).unwrap_or_default();
                partners
                    .iter_mut()
                    .zip(&rhymes)
                    .for_each(|(best, &rhyme)| *best = if rhyme > *best { rhyme } else { *best });
            }
        }
        if let Some(column) = out.get(B::RhymeFar) {
            for back in FAR.rev().filter(|&back| back < steps.len()) {
                endings.rhymes(back, &mut rhymes);
                add_scaled(&mut column[back..], 1.0, &rhymes);
            }
            column.iter_mut().enumerate().for_each(|(at, sum)| *sum /= far_steps(at));
        }
    }

    fn measure_overlap(&mut self, text: &Measured, interner: &Interner, out: &mut Columns) {
        self.serial += REMEMBERED;
        let counts = count_overlap(text, self.serial, self.seen_in.all(interner, |_| 0));
        self.serial += counts.len() as u64;
        let shares = |kind: usize| {
            counts.iter().zip(&text.step_words).map(move |(counts, &words)| counts[kind] as f32 / words.max(1) as f32)
        };
        out.fill(B::Overlap, 0, shares(0));
        out.fill(B::Overlap2, 0, shares(1));
        out.fill(B::Echo, 0, shares(2));
        out.fill(B::OverlapFar, 0, shares(3).enumerate().map(|(at, share)| share / far_steps(at)));
    }

    fn measure_word_counts(&mut self, text: &Measured, interner: &Interner, out: &mut Columns) {
        let counts = self.counts.all(interner, |_| 0);
        text.tokens.iter().for_each(|id| counts[id.index()] += u32::from(!id.is_mark()));
        let mean_count = |(step, &words): (usize, &u32)| {
            let uses: u64 = text.tokens_of(step).iter().map(|id| u64::from(counts[id.index()])).sum();
            uses as f32 / words.max(1) as f32
        };
        let means = || text.step_words.iter().enumerate().map(mean_count);
        out.fill(B::WordCounts, 0, means());
        out.fill(B::WordRepeats, 0, means().map(|mean| mean / text.stats.words.max(1) as f32));
        text.tokens.iter().for_each(|id| counts[id.index()] = 0);
    }
}

/// How many steps lie [`FAR`] before one, and at least 1.
fn far_steps(at: usize) -> f32 {
    at.saturating_sub(FAR.start - 1).clamp(1, FAR.len()) as f32
}

/// For each step, its words that are in the step before, in that two back, in a recent one, and in each distant one.
#[multiversion(targets = "simd")]
fn count_overlap(text: &Measured, first_serial: u64, seen_in: &mut [u64]) -> Vec<[u32; 4]> {
    let (far, recent) = ((1_u32 << FAR.end) - (1 << FAR.start), (2 << ECHO_REACH) - 2);
    let mut all = vec![[0; 4]; text.steps.len()];
    for (step, (serial, counts)) in (first_serial..).zip(&mut all).enumerate() {
        let (mut before, mut two_back, mut echoes, mut distant) = (0, 0, 0, 0);
        for (id, later) in text.tokens_with_later(step) {
            prefetch_index(&*seen_in, later.index());
            let seen = &mut seen_in[id.index()];
            let held = (*seen << (serial - (*seen >> REMEMBERED)).min(REMEMBERED)) % (1 << REMEMBERED);
            *seen = serial << REMEMBERED | held | 1;
            let held = select_unpredictable(id.is_mark(), 0, held as u32);
            before += held >> 1 & 1;
            two_back += held >> 2 & 1;
            echoes += u32::from(held & recent != 0);
            distant += (held & far).count_ones();
        }
        *counts = [before, two_back, echoes, distant];
    }
    all
}

/// The steps whose stanza is whole. A text that breaks off in mid-sentence may have lost lines from its last one.
pub(super) fn steps_in_whole_stanzas(text: &Measured, last: Option<&Outline>) -> usize {
    match text.steps.last().zip(last) {
        Some((last, outline)) if !outline.is_stopped => text.steps.partition_point(|step| step.block < last.block),
        _ => text.steps.len(),
    }
}

/// Poems of one form have the same period alone and joined, so it does not measure length.
fn period(text: &Measured) -> usize {
    let mut stanzas = Vec::with_capacity(text.steps.len());
    stanzas.extend(text.steps.chunk_by(|a, b| a.block == b.block).map(<[_]>::len));
    // A line by itself among stanzas is a title, a number or a signature.
    if stanzas.iter().any(|&lines| lines > 1) {
        stanzas.retain(|&lines| lines > 1);
    }
    let is_period = |&lines: &usize| {
        let left = stanzas
            .iter()
            .try_fold(0, |filled, &stanza| (filled + stanza <= lines).then_some((filled + stanza) % lines));
        left == Some(0)
    };
    (1..LONGEST_STANZA).find(is_period).unwrap_or(LONGEST_STANZA)
}

fn measure_places(text: &Measured, steps: &[Outline], out: &mut Columns) {
    let blocks = || text.steps.chunk_by(|a, b| a.block == b.block).map(<[_]>::len);
    let last = steps.len().saturating_sub(1).max(1) as f32;
    out.fill(B::Position, 0, (0..steps.len()).map(|at| at as f32 / last));
    out.fill(B::OpensBlock, 0, blocks().flat_map(|steps| (0..steps).map(|place| f32::from(place == 0))));
    if text.unit == Unit::Line && out.wanted.any(&[B::Stanza, B::Period]) {
        out.fill(B::Stanza, 0, blocks().flat_map(|lines| repeat_n(lines.min(LONGEST_STANZA) as f32, lines)));
        out.fill(B::Period, 0, repeat(period(text) as f32));
    }
    out.fill(B::SameStart, 1, steps.windows(2).map(|pair| f32::from(pair[0].first_word == pair[1].first_word)));
    out.fill(B::LengthChange, 1, steps.windows(2).map(|pair| pair[0].syllables.abs_diff(pair[1].syllables) as f32));
    if let Some(quoted) = out.get(B::Quoted) {
        let (mut block, mut in_quotation) = (usize::MAX, false);
        for ((step, outline), quoted) in text.steps.iter().zip(steps).zip(quoted) {
            in_quotation &= std::mem::replace(&mut block, step.block) == step.block;
            match outline.leaves_quote_open {
                Some(open) => in_quotation = open,
                None => *quoted = f32::from(in_quotation),
            }
        }
    }
}

fn measure_repeats(steps: &[Outline], out: &mut Columns) {
    if out.wanted.any(&[B::SameLink]) {
        let link = |pair: &[Outline]| -> (WordId, WordId) { (pair[0].last_word, pair[1].first_word) };
        out.fill(B::SameLink, 1, seen_before(steps.windows(2).map(link)).map(f32::from));
    }
    if !out.wanted.any(&B::REPEATS_OF_STEPS) {
        return;
    }
    // A step goes by the place of its first copy.
    let mut places = FxHashMap::with_capacity_and_hasher(steps.len(), Default::default());
    let firsts: Vec<u32> = (0..).zip(steps).map(|(at, step)| *places.entry(step.fingerprint).or_insert(at)).collect();
    if let Some(column) = out.get(B::Recurrence) {
        let mut copies = vec![0.0; steps.len()];
        firsts.iter().for_each(|&first| copies[first as usize] += 1.0);
        column.iter_mut().zip(&firsts).for_each(|(share, &first)| *share = copies[first as usize] / steps.len() as f32);
    }
    if let Some(column) = out.get(B::LastSeen) {
        let mut lasts: Vec<usize> = (0..steps.len()).collect();
        for (at, (distance, &first)) in column.iter_mut().zip(&firsts).enumerate() {
            *distance = (at - std::mem::replace(&mut lasts[first as usize], at)) as f32;
        }
    }
    if out.wanted.any(&[B::SameLead, B::NewLead]) {
        let same_leads: Vec<bool> = seen_before(firsts.windows(2).map(|pair| (pair[0], pair[1]))).collect();
        out.fill(B::SameLead, 1, same_leads.iter().map(|&same| f32::from(same)));
        let is_new = |(at, &same): (usize, &bool)| f32::from((firsts[at] as usize != at) & !same);
        out.fill(B::NewLead, 1, (1..).zip(&same_leads).map(is_new));
    }
}

fn seen_before<T: Hash + Eq>(items: impl ExactSizeIterator<Item = T>) -> impl Iterator<Item = bool> {
    let mut seen = FxHashSet::with_capacity_and_hasher(2 * items.len(), Default::default());
    items.map(move |item| !seen.insert(item))
}
